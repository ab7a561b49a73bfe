"""Where a 16-bit model goes wrong although every kernel is right."""

import numpy as np

from opconform import dtypes
from opconform.common.percent import percent
from opconform.dtypes import Array
from opconform.ops.core import Tensor
from opconform.ops.core.validation import TooLarge
from opconform.reference.evaluator import Float64
from opconform.tools.onnx_models.trace import Trace, is_tensor

LOST = 0.05  # of a tensor's root mean square, which is 13 roundings in bfloat16


def troubles(trace: Trace) -> dict[str, str]:
    """By node: those where the model as written first departs from the same model with no rounding."""
    if not any(is_tensor(x) and dtypes.name_of(x) in dtypes.HALVES for x in trace.values.values()):
        return {}
    evaluator, found = Float64(), {}
    wide: dict[str, Tensor] = {}
    errors: dict[str, float] = {}

    def operand(name: str) -> Tensor | None:
        return wide[name] if name in wide else evaluator.given(name, trace.values[name]) if name else None

    for visit in (visit for visit in trace.visits if not visit.lacking):
        before = max((errors.get(name, 0.0) for name in visit.inputs), default=0.0)
        with np.errstate(all="ignore"):
            try:
                for node in visit.nodes:
                    results = evaluator.node(node, list(map(operand, node.inputs)))
                    wide.update((name, y) for name, y in zip(node.outputs, results) if name)
            except (ValueError, TooLarge):  # the two have gone different ways
                break
            evaluator.forget()
            for name in visit.outputs:
                narrow, right = dtypes.widest(trace.values[name]), wide[name].array
                errors[name] = _error(narrow, right) if dtypes.is_float(wide[name].dtype) else 0.0
                if before <= LOST < errors[name] and wide[name].dtype in dtypes.HALVES:
                    found[visit.name] = _in_words(right, wide[name].dtype, errors[name], before)
    return found


def _error(narrow: Array, right: Array) -> float:
    if narrow.shape != right.shape:
        return np.inf
    finite = np.isfinite(right)
    gap, size = np.linalg.norm((narrow - right)[finite]), np.linalg.norm(right[finite])
    return float(np.nan_to_num(gap / size, nan=np.inf, posinf=np.inf)) if gap else 0.0


def _in_words(right: Array, dtype: str, error: float, before: float) -> str:
    largest, most = np.abs(right[np.isfinite(right)]).max(initial=0), dtypes.FORMATS[dtype].largest
    if largest > most:
        return f"overflows {dtype}: its result reaches {largest:.3g}, and the largest {dtype} is {most:.5g}"
    if not np.isfinite(error):
        return f"gives NaN, infinity or mere noise in {dtype}, and does not without rounding"
    how = "underflows" if largest < dtypes.FORMATS[dtype].smallest_normal else "loses its digits in"
    return f"{how} {dtype}: its result is {percent(error)} off, where its inputs are within {percent(before)}"

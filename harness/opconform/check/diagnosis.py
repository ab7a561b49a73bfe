"""The mildest declaration that explains a numeric failure.

To pass under it is not enough, since a wide allowance hides real faults too. The errors must also look like
its roundings: about as large, in most elements, and no mere factor or offset.
"""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.answer.sliced import Effort
from opconform.answer.solve import Solver
from opconform.common.result import IMPRECISE, WRONG, Result
from opconform.dtypes import Array
from opconform.ops.accuracy.precision import PRODUCT_ROUNDOFF, Declared, Precision, filled, precision_for
from opconform.ops.users.followed import dtypes_in
from opconform.verdict.tally import Tally, concluded

_SCALE_ERROR = re.compile(r"too (?:large|small) overall")
_GROSS = 0.5  # a relative error that no declaration is tried for
_LEAST_MEDIAN = 0.03  # of error / σ. A kernel that does what it declares has 0.1 to 0.4.
_MOSTLY = 0.9  # of the squared error, which a factor explains; and of the errors, which have an offset's sign


def diagnosed(
    result: Result, answer: Answer, values: Mapping[str, Array], declared: Declared, effort: Effort
) -> Result:
    """`result`, of those `values`, with a last line that names the declaration, if there is one."""
    names = [tensor["name"] for tensor in result.tensors]
    is_numeric = {result.symptom, *result.other_symptoms} <= {IMPRECISE, WRONG}
    is_usual = not (result.variant or answer.demands.tolerances or answer.ways) and {*names} <= values.keys()
    if not (names and is_numeric and is_usual and (result.relative_error or 0) < _GROSS):
        return result
    if "precision=Precision(" in result.reason:  # that of torch's own kernel, which fails alike
        return result

    def judged(more: Precision) -> Mapping[str, Tally] | None:
        """None if a tensor still fails."""
        walk = Solver(filled(declared, more), effort=effort).solve(answer.program, judged=names).walk
        tallies = walk(lambda name: Tally(values[name]), names)
        return None if any(each.problem for each in concluded(walk, tallies, False).values()) else tallies

    found = _candidates(present := dtypes_in(answer.program))
    if len(_SCALE_ERROR.findall(result.reason)) == len(names):
        # Only truncation is a factor. It makes sums smaller, and but for float8's by less than 16 bits show.
        may_show = not present.isdisjoint(dtypes.FLOAT8S) or any(
            t["dtype"] == "float32" for t in result.tensors
        )
        if "too large" in result.reason or not may_show:
            return result
    candidates = {
        more: words for more, words in found if filled(declared, more) != filled(declared, Precision())
    }
    # All at once first, which is where most real faults end.
    if not (candidates and judged(functools.reduce(filled, reversed(candidates)))):
        return result
    for more, words in candidates.items():
        if (tallies := judged(more)) and all(_is_rounding(each, more) for each in tallies.values()):
            whole = filled(precision_for(declared, answer.program.nodes[0].op), more)
            line = f"it is as accurate as {words}; if that is meant, pass precision={whole!r}"
            return replace(result, reason=f"{result.reason}\n{line}")
    return result


def _candidates(present: set[str]) -> Iterator[tuple[Precision, str]]:
    """The mildest first."""
    halves = [dtype for dtype in ("float16", "bfloat16") if dtype in present]
    for hardware in ("hopper", "ampere"):
        yield Precision(hardware=hardware), f"the arithmetic of a GPU such as {hardware.title()}"
    yield Precision(ulps=16), "functions that are 16 ULP off"
    if not halves:
        yield Precision(products="tf32"), "TF32"
    for dtype in halves or ["bfloat16"]:
        yield Precision(products=dtype), f"products of {dtype} factors"
    for dtype in halves:
        yield Precision(partial_sums=dtype), f"a split sum whose parts are stored in {dtype}"
    for dtype in halves:
        yield (
            Precision(intermediates=dtype, accumulator="float32"),
            f"a kernel that stores each step in {dtype}",
        )
    if not present.isdisjoint(dtypes.FLOAT8S):
        yield Precision(float8_sums="fast"), "float8 sums that are never moved into float32"


@np.errstate(all="ignore")
def _is_rounding(tally: Tally, more: Precision) -> bool:
    got, expected = tally.sample
    if expected.bound is None:
        return False
    sigma = expected.bound if expected.sigma is None else expected.sigma
    counts = (sigma > 0) & (expected.value != 0) & np.isfinite(got) & np.isfinite(sigma)
    errors, values = ((x / sigma)[counts] for x in (got - expected.value, expected.value))
    if not errors.size or np.median(np.abs(errors)) < _LEAST_MEDIAN:
        return False
    slope = errors @ values / (values @ values)
    if slope * (errors @ values) < _MOSTLY * (errors @ errors):
        # Storing the result blurs an offset, but leaves its sign.
        signs = np.sign(got - dtypes.widest(expected.rounded))[counts]
        return bool(abs(signs.sum()) <= _MOSTLY * np.abs(signs).sum())
    # Truncation does shrink a sum whose terms agree in sign, and that to TF32 by a known share.
    if more.products == "tf32":
        return bool(0.5 < -slope / PRODUCT_ROUNDOFF["tf32"] < 1)
    return bool(slope < 0 and (more.float8_sums or more.hardware))

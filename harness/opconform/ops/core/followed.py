"""The steps of a reference that was written in a framework, and followed into a program."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.model.graph import Program
from opconform.ops.accuracy.error import Call, Error, rounding
from opconform.ops.accuracy.movement import moved
from opconform.ops.accuracy.opaque import opaque
from opconform.ops.core.axes import pointwise
from opconform.ops.core.catalogue import lookup, unlisted
from opconform.ops.core.operator import Function, Operator
from opconform.ops.core.tensor import Tensor
from opconform.ops.core.validation import CannotFollow

# As for a user's own primitive.
_ULPS = 4
_FORWARD, _GRADIENT = opaque(_ULPS), opaque(_ULPS, from_stored=True)


@dataclass(frozen=True)
class Opaque:
    """One output of an operation that the catalogue lacks, which its framework computes in float64."""

    name: str
    dtype: str
    compute: Callable[[Sequence[Array]], Array]
    # `derived(index)`: the same for that operand's gradient, whose first array is the upstream gradient.
    derived: Callable[[int], Any]
    is_gradient: bool = False


def _opaque(*arrays: Array, step: Opaque) -> Array:
    return step.compute(arrays)


def _opaque_error(call: Call) -> Error:
    return (_GRADIENT if call.attrs["step"].is_gradient else _FORWARD)(call).plus(_frameworks_own_error(call))


def _frameworks_own_error(call: Call) -> Error:
    """The reference says what is right, so the roundings that its framework makes inside are allowed."""
    if call.dtype not in (*dtypes.HALVES, "float32") or not call.result.size:
        return Error()
    narrow = [dtypes.convert(x.array, x.dtype) for x in call.operands if x is not None]
    try:
        wide = call.forward(*map(dtypes.widest, narrow)) if call.inexact() else call.result
        gap = np.abs(dtypes.widest(call.forward(*narrow)) - wide)
    except (ValueError, CannotFollow):  # it has no such kernel on the CPU
        return Error()
    gap = np.where(np.isfinite(gap), gap, 0)
    return Error(np.maximum(gap / 2, np.sqrt(np.mean(np.square(gap)))))


def _opaque_gradient(g: Tensor, y: Tensor, *inputs: Tensor, step: Opaque, index: int) -> Tensor:
    derived = step.derived(index)
    back = Opaque(step.name, inputs[index].dtype, derived, derived.derived, is_gradient=True)
    return g.evaluator.call(OPAQUE, [g, *inputs], {"step": back}, 1)[0]


def replayed(*inputs: Tensor, program: Program) -> list[Tensor]:
    """The outputs of `program`, whose constants are as they were written and not yet rounded.

    Inputs that come wider than it has them are a kernel's promise to keep float32 inside, so all stays wide.
    """
    evaluator = inputs[0].evaluator
    values = dict(zip(program.inputs, inputs))
    is_wide = any(x.dtype != program.types[name].dtype for name, x in values.items())
    kept: Callable[[str], str] = dtypes.working if is_wide else str
    for name, array in program.constants.items():
        values[name] = evaluator.constant(array, kept(program.types[name].dtype))
    for node in program.nodes:
        attrs = dict(node.attrs)
        if node.op == "Cast":
            attrs["to"] = dtypes.ONNX_CODES[kept(dtypes.BY_ONNX_CODE[attrs["to"]])]
        elif node.op == OPAQUE.name:
            attrs["step"] = replace(attrs["step"], dtype=kept(attrs["step"].dtype))
        operands = [values[name] if name else None for name in node.inputs]
        values.update(zip(node.outputs, evaluator.call(lookup(node.op), operands, attrs, len(node.outputs))))
    return [values[name] for name in program.outputs]


def _step(name: str, function: Function, **details: Any) -> Operator:
    return unlisted(Operator(name, function, family="custom", outputs=("y",), **details))


OPAQUE = _step(
    "opaque step",
    _opaque,
    is_composite=False,
    error=_opaque_error,
    gradient=_opaque_gradient,
    result_dtypes=lambda *given, step: [step.dtype],
)
DETACH = _step(
    "detached step",
    lambda x: x,
    is_composite=False,
    error=moved(0),
    axes=pointwise,
    result_dtypes=lambda x: [x],
)
SUBSTITUTE = _step(
    "unrecorded write",
    lambda new, old: new,
    is_composite=False,
    error=lambda call: moved(0)(call._replace(operands=[call.operands[0], None])),
    axes=pointwise,
    gradient=(None, lambda g, y, new, old: g),
    result_dtypes=lambda new, old: [new],
)
UNORDERED = _step(
    "step without an order among equals",
    lambda x: x,
    is_composite=False,
    # Any error at all leaves that order open.
    error=lambda call: moved(0)(call).plus(Error(rounding(call.result, "float64"))),
    axes=pointwise,
    gradient=lambda g, y, x: g,
    result_dtypes=lambda x: [x],
)
FOLLOWED = _step(
    "followed reference",
    replayed,
    is_composite=True,
    result_dtypes=lambda *given, program: [program.types[name].dtype for name in program.outputs],
)

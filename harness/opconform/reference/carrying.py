"""How far the twins of a step's operands move its results."""

from collections.abc import Sequence

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.error import Error, rounding
from opconform.ops.accuracy.movement import Moved
from opconform.ops.core import Tensor
from opconform.ops.core.signature import call_with
from opconform.ops.core.tensor import present
from opconform.reference import shaking
from opconform.reference.evaluator import compute
from opconform.reference.shaking import TWINS
from opconform.reference.tape import Use


def has_twins(x: Tensor | None) -> bool:
    return x is not None and x.error.twins is not None and x.dtype in dtypes.FLOATS


def carried_by(use: Use, results: Sequence[Array]) -> list[Array]:
    if (shift := _shift(use, results[0])) is not None:
        return [shift]
    moved: list[Array] = [
        np.empty_like(y, shaking.type_for(y), "C", shape=(TWINS, *y.shape)) for y in results
    ]
    rule = use.operator.error
    # An operator that only copies elements copies their deviations too.
    data = (rule.data or range(len(use.inputs))) if isinstance(rule, Moved) else ()
    for twin in range(TWINS):
        arrays = [_of_twin(twin, x, index in data) for index, x in enumerate(use.inputs)]
        try:
            for deviations, y, other in zip(moved, results, compute(use, arrays)):
                np.subtract(
                    other.reshape(y.shape), 0 if data else y, out=deviations[twin, ...], casting="unsafe"
                )
        except ValueError:  # an inexact operand decides the shape, or whether the input is valid
            for deviations in moved:
                deviations[twin] = np.nan
    return moved


def of_codes(use: Use, y: Tensor) -> Array | None:
    """A narrow float's twins are for the verdict alone: later steps go by its bound."""
    if isinstance(use.operator.error, Moved):
        return carried_by(use, [y.array])[0]
    if use.operator.name != "Cast" or (x := use.inputs[0]) is None or not has_twins(x):
        return None
    own = shaking.of_step("code", x.array, y.dtype, Error(rounding(y.array, y.dtype)))
    return as_array(x.error.twins + own)


def _of_twin(twin: int, x: Tensor | None, is_moved: bool) -> Array | None:
    if x is None:
        return None
    if x.error.twins is None or not (is_moved or x.dtype in dtypes.FLOATS):
        return np.zeros_like(x.array, np.float32) if is_moved else x.array
    return as_array(x.error.twins[twin] if is_moved else x.array + x.error.twins[twin])


def _shift(use: Use, y: Array) -> Array | None:
    """By the primitive's own rule, where it has one."""
    if not use.operator.shift or use.dtypes[0] not in (*dtypes.HALVES, "float32"):
        return None

    def move(x: Tensor) -> Array | None:
        shape = (TWINS, *[1] * (y.ndim - x.ndim), *x.shape)
        return x.error.twins.astype(kind, copy=False).reshape(shape) if has_twins(x) else None

    kind = shaking.type_for(max((y, *(x.array for x in use.inputs if x is not None)), key=np.size))
    shift = call_with(use.operator.shift, [present(move, use.inputs), y, *use.arrays], use.settings)
    return (
        None
        if shift is None
        else np.broadcast_to(shift.astype(shaking.type_for(y), copy=False), (TWINS, *y.shape))
    )

"""Room for gradients whose sums a kernel groups in another way than the definition does.

A chunked recurrence finds the gradient of its gates as a difference of two sums. Where the definition gives
exactly zero, those sums are equal but for their roundings, which are as large as anywhere else.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.common.graph import Program
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.ops.accuracy.error import SIGMAS

# A bound of up to this many roundings is that of a few elementwise steps, which leave nothing to regroup.
_FEW_STEPS = 4
# A float32 sum of a few hundred terms of the tensor's usual size is about this many roundings of one off.
_OF_A_SUM = 64


class Room(NamedTuple):
    of_any: float = 0.0  # the least σ of an element
    of_zero: float = 0.0  # that of a zero which has less


def may_be_regrouped(program: Program) -> bool:
    """The catalogue's own operators know their kernels' algorithms; graphs and users' operators do not."""
    first = lookup(program.nodes[0].op, program.nodes[0].opset)
    return len(program.nodes) > 1 or first.is_users or first.chunked or program.order > 1


def usual_elements(gradient: Expected) -> Array:
    """The size, σ and bound of each, as three rows."""
    if gradient.derived_bound is None or gradient.typical is None:
        return np.zeros((3, 0))
    size = np.abs(gradient.value)
    usual = (size > 0) & (size < np.inf) & (True if gradient.open is None else ~gradient.open)
    return np.array(
        [each[usual] for each in np.broadcast_arrays(size, gradient.typical, gradient.derived_bound)]
    )


def room_for(usual: Array, dtype: str, has_sums: bool) -> Room:
    """In powers of two, so that a large tensor's first piece mostly foretells it."""
    if not usual.size:
        return Room()
    size, error, bound = np.median(usual, 1)
    of_any = min(_OF_A_SUM * dtypes.FORMATS[dtypes.working(dtype)].roundoff * size, error)
    of_zero = min(error, bound / SIGMAS)
    if error < _FEW_STEPS * dtypes.FORMATS[dtype].roundoff * size:
        # One 16-bit rounding hides any number of steps in float32.
        if not (has_sums and dtype in dtypes.HALVES):
            return Room()
        of_zero = of_any
    return Room(*np.exp2(np.round(np.log2([of_any, of_zero]))).tolist())


def quietest(gradient: Expected) -> tuple[float, float]:
    """The least bound of any element, and of a zero, as a σ."""
    bound = np.inf if gradient.derived_bound is None else gradient.derived_bound
    bound = np.broadcast_to(bound, gradient.value.shape)
    return bound.min(initial=np.inf) / SIGMAS, bound[gradient.value == 0].min(initial=np.inf) / SIGMAS


def as_it_acts(room: Room, quietest: Array) -> Room:
    """Without what raises no element."""
    return Room(*(each if room.of_any > least else 0.0 for each, least in zip(room, quietest)))


def with_room(gradient: Expected, room: Room) -> Expected:
    if gradient.typical is None or gradient.bound is None or gradient.derived_bound is None:
        return gradient
    least = np.where(gradient.value == 0, max(room), room.of_any)
    raised = gradient.derived_bound < SIGMAS * room.of_any
    return replace(
        gradient,
        bound=np.where(raised, SIGMAS * least, gradient.bound),
        typical=np.maximum(gradient.typical, least * raised),
        twins=None if gradient.twins is None else np.where(raised, np.float32(np.nan), gradient.twins),
    )

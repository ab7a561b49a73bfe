"""Room for gradients whose sums a kernel groups in another way than the definition does.

A chunked recurrence finds the gradient of its gates as a difference of two sums. Where the definition gives
exactly zero, those sums are equal but for their roundings, which are as large as anywhere else.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.model.graph import Program
from opconform.ops import lookup
from opconform.ops.accuracy.error import SIGMAS

# A bound of up to this many roundings is that of a few elementwise steps, which leave nothing to regroup.
_FEW_STEPS = 4
# A float32 sum of a few hundred terms of the tensor's usual size is about this many roundings of one off.
_OF_A_SUM = 64


class Room(NamedTuple):
    """The least σ of an element."""

    of_any: float = 0.0
    of_zero: float = 0.0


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


def room_for(usual: Array, dtype: str) -> Room:
    """In powers of two, so that a large tensor's first piece mostly foretells it."""
    if not usual.size:
        return Room()
    size, error, bound = np.median(usual, 1)
    if error < _FEW_STEPS * dtypes.FORMATS[dtype].roundoff * size:
        return Room()
    of_any = min(_OF_A_SUM * dtypes.FORMATS[dtypes.working(dtype)].roundoff * size, error)
    return Room(*np.exp2(np.round(np.log2([of_any, min(error, bound / SIGMAS)]))).tolist())


def guessed_from(piece: Expected) -> Room:
    """A few zeros, as in the first row of a causal attention, mostly have as much as they need."""
    usual = usual_elements(piece)
    room = room_for(usual, piece.dtype)
    return room if usual.shape[1] < 0.9 * piece.value.size else room._replace(of_zero=0.0)


def room_taken(gradient: Expected) -> Room:
    """As much as its elements have already."""
    if gradient.typical is None:
        return Room(np.inf, np.inf)
    is_zero = gradient.value == 0
    parts = (
        (gradient.typical[mask] for mask in (~is_zero, is_zero)) if is_zero.any() else (gradient.typical, [])
    )
    return Room(*(float(np.min(each, initial=np.inf)) for each in parts))


def with_room(gradient: Expected, room: Room) -> Expected:
    if gradient.typical is None or gradient.bound is None:
        return gradient
    least = np.where(gradient.value == 0, room.of_zero, room.of_any)
    raised = least > gradient.typical
    return replace(
        gradient,
        bound=np.where(raised, SIGMAS * least, gradient.bound),
        typical=np.where(raised, least, gradient.typical),
        twins=None if gradient.twins is None else np.where(raised, np.float32(np.nan), gradient.twins),
    )

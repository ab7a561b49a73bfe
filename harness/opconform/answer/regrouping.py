"""Room for gradients whose sums a kernel groups in another way than the definition does.

A chunked recurrence finds the gradient of its gates as a difference of two sums. Where the definition gives
exactly zero, those sums are equal but for their roundings, which are as large as anywhere else.
"""

from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.model.graph import Program
from opconform.ops import lookup
from opconform.ops.accuracy.error import SIGMAS

# A bound of up to this many roundings is that of a few elementwise steps, which leave nothing to regroup.
_FEW_STEPS = 4
# A float32 sum of a few hundred terms of the tensor's usual size is about this many roundings of one off.
_OF_A_SUM = 64


def may_be_regrouped(program: Program) -> bool:
    """The catalogue's own operators know their kernels' algorithms; graphs and users' operators do not."""
    first = lookup(program.nodes[0].op, program.nodes[0].opset)
    return len(program.nodes) > 1 or first.is_users or first.chunked or program.order > 1


def with_room_to_regroup(gradient: Expected) -> Expected:
    bound, typical, size = gradient.bound, gradient.typical, np.abs(gradient.value)
    if bound is None or typical is None:
        return gradient
    usual = (size > 0) & (size < np.inf) & (True if gradient.open is None else ~gradient.open)
    if not usual.any():
        return gradient
    usual_size, usual_error = np.median(size[usual]), np.median(typical[usual])
    if usual_error < _FEW_STEPS * dtypes.FORMATS[gradient.dtype].roundoff * usual_size:
        return gradient
    least = min(_OF_A_SUM * dtypes.FORMATS[dtypes.working(gradient.dtype)].roundoff * usual_size, usual_error)
    of_zero = min(usual_error, np.median(bound[usual]) / SIGMAS)
    room = np.where(size == 0, of_zero, least)
    raised = room > typical
    return replace(
        gradient,
        bound=np.where(raised, np.maximum(bound, SIGMAS * room), bound),
        typical=np.where(raised, room, typical),
        twins=None if gradient.twins is None else np.where(raised, np.float32(np.nan), gradient.twins),
    )

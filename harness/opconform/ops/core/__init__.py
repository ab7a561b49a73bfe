"""What operator definitions are written with."""

from opconform.ops.core.catalogue import composite, op, primitive
from opconform.ops.core.disputes import disputed, may_be_invalid
from opconform.ops.core.tensor import Tensor, detached, full_like, sum_to_shape, zero_gradient, zeros_like
from opconform.ops.core.validation import (
    InvalidInput,
    broadcast_shape,
    checked_axes,
    checked_axis,
    limit_size,
    require,
    require_broadcasts_to,
    vector,
)

__all__ = [
    "InvalidInput",
    "Tensor",
    "broadcast_shape",
    "checked_axes",
    "checked_axis",
    "composite",
    "detached",
    "disputed",
    "full_like",
    "limit_size",
    "may_be_invalid",
    "op",
    "primitive",
    "require",
    "require_broadcasts_to",
    "sum_to_shape",
    "vector",
    "zero_gradient",
    "zeros_like",
]

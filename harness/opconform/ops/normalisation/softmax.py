"""Softmax and its relatives."""

import math

from opconform.ops.accuracy import exactly
from opconform.ops.core import Tensor, checked_axis, composite, detached, op


def shifted(x: Tensor, axis: int) -> Tensor:
    """`x` less its maximum. Any shift near that gives the same softmax, so the shift's error is no error."""
    return x - detached(exactly(op.ReduceMax(x, [checked_axis(axis, x.ndim)])))


# Kernels differentiate from the stored output, so its 16-bit rounding rightly enters the gradient.
@composite("Softmax", since=13, wide=True, gradient=lambda g, y, x, *, axis: y * (g - (g * y).sum([axis])))
def softmax(x: Tensor, *, axis: int) -> Tensor:
    weights = op.Exp(shifted(x, axis))
    return weights / weights.sum([axis])


def as_matrix(x: Tensor, axis: int) -> Tensor:
    axis = checked_axis(axis, x.ndim)
    return x.reshape((math.prod(x.shape[:axis]), math.prod(x.shape[axis:])))


@composite("Softmax", since=7, until=12)
def softmax_of_flattened(x: Tensor, *, axis: int) -> Tensor:
    return op.Softmax(as_matrix(x, axis), axis=1).reshape(x.shape)

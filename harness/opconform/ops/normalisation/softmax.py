"""Softmax and its relatives."""

import math
from functools import partial

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import (
    EXACT,
    Error,
    clear_of_poles,
    coarsest_rounding,
    revised,
    unspecified,
    widened,
)
from opconform.ops.core import Tensor, checked_axis, composite, op, zero_gradient
from opconform.ops.reductions.logarithms import exp_of_shifted, peak_of

_MASKED = -60_000.0  # near the lowest float16


def shifted(x: Tensor, axis: int) -> Tensor:
    return x - peak_of(x, (checked_axis(axis, x.ndim),))


def _error_without_masked(x: Tensor, *, axis: int) -> Error:
    if x.error.exact or not np.fmin.reduce(x.array, None, initial=0) < _MASKED:
        return x.error
    is_far_below = x.array < np.minimum(2 * x.array.max(axis, keepdims=True), _MASKED)
    counts = ~(is_far_below & (x.error.reach < np.abs(x.array) / 4))
    return x.error.map(lambda part: part * counts)


def _with_masks_settled(x: Tensor, axis: int) -> Tensor:
    """A score plus its dtype's lowest number may or may not overflow, and has no weight either way."""
    return revised(x, partial(_error_without_masked, axis=axis))


def _finite_beside_infinity(y: Tensor, x: Tensor, *, axis: int) -> Array:
    return np.isposinf(x.array.max(axis, keepdims=True, initial=0)) & (x.array < np.inf)


def _open_beside_infinity(y: Tensor, x: Tensor, axis: int) -> Tensor:
    """Beside +inf the specification's formula gives a weight of 0, and its function body NaN."""
    return unspecified(y, partial(_finite_beside_infinity, axis=axis), x)


def _from_the_next_output(total: Tensor, g: Tensor, y: Tensor, *, axis: int) -> Error:
    """Where g is dO·V, flash attention takes the sum as dO·O, with O rounded. The terms of that product
    are as large as the row's g and the other rows' sums suggest, even where this sum happens to be small.
    """
    if g.error.exact or not g.size:
        return EXACT
    usual, sums = (np.square(np.where(np.isfinite(t.array), t.array, 0)) for t in (g, total))
    of_row = usual.mean(axis, keepdims=True) * np.square(y.array).sum(axis, keepdims=True)
    return Error(coarsest_rounding(g, np.sqrt(np.maximum(of_row, np.maximum(sums, np.median(sums))))))


def _softmax_gradient(g: Tensor, y: Tensor, x: Tensor, *, axis: int) -> Tensor:
    """Kernels differentiate from the stored output, so its 16-bit rounding rightly enters the gradient."""
    total = (g * y).sum([axis])
    return y * (g - widened(total, partial(_from_the_next_output, axis=axis), g, y))


@composite("Softmax", since=13, wide=True, gradient=_softmax_gradient)
def softmax(x: Tensor, *, axis: int) -> Tensor:
    """exp(x - max) / Σ exp(x - max)."""
    x = _with_masks_settled(x, checked_axis(axis, x.ndim))
    weights = exp_of_shifted(shifted(x, axis), x)
    total = weights.sum([axis])
    return _open_beside_infinity(clear_of_poles(weights / total, total), x, axis)


@composite(
    "LogSoftmax",
    since=13,
    wide=True,
    gradient=lambda g, y, x, *, axis: g - exp_of_shifted(y, x) * g.sum([axis]),
)
def log_softmax(x: Tensor, *, axis: int) -> Tensor:
    """x - max - log Σ exp(x - max)."""
    exponent = shifted(x, axis)
    total = exp_of_shifted(exponent, x).sum([axis])
    return _open_beside_infinity(exponent - clear_of_poles(op.Log(total), total), x, axis)


@composite("Hardmax", since=13, gradient=zero_gradient)
def hardmax(x: Tensor, *, axis: int) -> Tensor:
    axis = checked_axis(axis, x.ndim)
    if not x.size:
        return op.Identity(x)
    places = np.arange(x.shape[axis]).reshape([-1] + [1] * (x.ndim - 1 - axis))
    return op.Equal(op.ArgMax(x, axis=axis), places).to(x.dtype)


def as_matrix(x: Tensor, axis: int) -> Tensor:
    axis = checked_axis(axis, x.ndim)
    return x.reshape((math.prod(x.shape[:axis]), math.prod(x.shape[axis:])))


def _once_flattened(name: str) -> None:
    @composite(name, since=7, until=12)
    def of_flattened(x: Tensor, *, axis: int) -> Tensor:
        return getattr(op, name)(as_matrix(x, axis), axis=1).reshape(x.shape)


for _name in ("Softmax", "LogSoftmax", "Hardmax"):
    _once_flattened(_name)

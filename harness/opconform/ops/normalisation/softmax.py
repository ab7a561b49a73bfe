"""Softmax and its relatives."""

import math
from functools import partial
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import (
    EXACT,
    Error,
    clear_of_poles,
    coarsest_rounding,
    revised,
    rounding,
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
    if x.error.open is None and not ((x.array < _MASKED) & (x.array > -np.inf)).any():
        return x.error
    is_far_below = x.array < np.minimum(2 * x.array.max(axis, keepdims=True), _MASKED)
    counts = ~(is_far_below & (x.error.reach < np.abs(x.array) / 4))
    if x.error.open is not None:  # an overflow that has met a mask's infinity, which may give NaN
        counts |= x.error.open & np.isneginf(x.array)
    return x.error.map(lambda part: part * counts)


def _with_masks_settled(x: Tensor, axis: int) -> Tensor:
    """A score plus its dtype's lowest number may or may not overflow, and has no weight either way."""
    return revised(x, partial(_error_without_masked, axis=axis))


def _finite_beside_infinity(y: Tensor, x: Tensor, *, axis: int) -> Array | bool:
    has_infinity = np.isposinf(x.array.max(axis, keepdims=True, initial=0))
    return bool(has_infinity.any()) and has_infinity & (x.array < np.inf)


def _open_beside_infinity(y: Tensor, x: Tensor, axis: int) -> Tensor:
    """Beside +inf the specification's formula gives a weight of 0, and its function body NaN."""
    return unspecified(y, partial(_finite_beside_infinity, axis=axis), x)


def _from_the_next_output(total: Tensor, squares: Tensor) -> Error:
    return Error(coarsest_rounding(total, np.sqrt(np.nan_to_num(squares.array, posinf=0))))


def _through_the_maximum(gradient: Tensor, x: Tensor, terms: Tensor, total: Tensor, *, axis: int) -> Error:
    """Autograd also goes back through x - max. A row's gradients add up to zero, and what their roundings
    leave of that sum lands on its largest element.
    """
    if not x.size:
        return EXACT
    squares = np.square(terms.array).sum(axis, keepdims=True) + np.square(total.array)
    left = rounding(2 * np.sqrt(np.nan_to_num(squares, posinf=0)), gradient.dtype)
    return Error(np.where(x.array == x.array.max(axis, keepdims=True), left, 0))


def _softmax_gradient(g: Tensor, y: Tensor, x: Tensor, *, axis: int, squares: Tensor | None = None) -> Tensor:
    """Kernels differentiate from the stored output, so its 16-bit rounding rightly enters the gradient.

    Where y is multiplied with values next, flash attention takes the sum from that product's stored output.
    The reference then gives the `squares` of those terms.
    """
    terms = g * y
    total = terms.sum([axis])
    if squares is not None:
        return y * (g - widened(total, _from_the_next_output, squares))
    return widened(y * (g - total), partial(_through_the_maximum, axis=axis), x, terms, total)


def _as_a_log_sum_exp(total: Tensor, peak: Tensor, x: Tensor) -> Error:
    """A kernel that computes the scores may keep max + log Σ, and take the weights from that."""
    if x.error.exact:
        return EXACT
    return Error(total.array * rounding(np.where(np.isfinite(peak.array), peak.array, 0), total.dtype))


@composite("Softmax", since=13, wide=True, gradient=_softmax_gradient)
def softmax(x: Tensor, *, axis: int) -> Tensor:
    """exp(x - max) / Σ exp(x - max)."""
    x = _with_masks_settled(x, checked_axis(axis, x.ndim))
    peak = peak_of(x, (checked_axis(axis, x.ndim),))
    weights = exp_of_shifted(x - peak, x)
    total = widened(weights.sum([axis]), _as_a_log_sum_exp, peak, x)
    return _open_beside_infinity(clear_of_poles(weights / total, total), x, axis)


def _with_the_sum_stored(total: Tensor, y: Tensor, *, axis: int, dtype: str) -> Error:
    """torch rounds Σ exp and its logarithm to 16 bits. A torch reference that does not widen allows that."""
    reference: Any = total.evaluator
    if not (reference.follows_torch and dtype in dtypes.HALVES and y.size):
        return EXACT
    logarithm = np.nan_to_num(y.array.max(axis, keepdims=True), neginf=0)
    return Error(rounding(total.array, dtype) * np.hypot(1, logarithm))


def _log_softmax_gradient(g: Tensor, y: Tensor, x: Tensor, *, axis: int, types: tuple[str, ...]) -> Tensor:
    total = widened(g.sum([axis]), partial(_with_the_sum_stored, axis=axis, dtype=types[0]), y)
    return widened(g - exp_of_shifted(y, x) * total, partial(_through_the_maximum, axis=axis), x, g, total)


@composite("LogSoftmax", since=13, wide=True, gradient=_log_softmax_gradient, reads_dtypes=True)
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

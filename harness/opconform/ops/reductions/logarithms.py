"""Logarithms of sums, and of sums of exponentials."""

from functools import partial

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import (
    Call,
    Error,
    clear_of_poles,
    extremum,
    kept_in,
    no_error,
    revised,
    revised_for_bounds,
    stored,
    unspecified,
    where_infinite,
)
from opconform.ops.core import Tensor, checked_axis, composite, detached, op, primitive
from opconform.ops.core.axes import along_its_axis
from opconform.ops.reductions.axes import once_had_axes_attribute, reduced_axes, reduction_gradient

# Below this, exp is zero even in float64.
VANISHING = -746.0


def at_least_float32(x: Tensor) -> Tensor:
    """For definitions that widen by hand, because they also need the dtype that their tensors are kept in."""
    return x.to(dtypes.working(x.dtype))


def peak_of(x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """The maximum, to subtract before `exp`. Any shift near it cancels, so its error is no error."""
    return detached(revised_for_bounds(op.ReduceMax(x, list(axes), noop_with_empty_axes=1), no_error))


def _unless_vanishing(weights: Tensor, exponent: Tensor, source: Tensor) -> Error:
    if weights.error.twins is not None and weights.error.open is None:  # then they have vanished too
        return weights.error.plus(Error(open=source.error.open))
    counts = ~(exponent.array + exponent.error.reach < VANISHING)
    return weights.error.map(lambda part: part * counts).plus(Error(open=source.error.open))


def exp_of_shifted(exponent: Tensor, source: Tensor) -> Tensor:
    """`exp` of what is at most about 0. One made from `source` may overflow downwards at no cost, which
    masks made of the dtype's lowest number rely on.
    """
    return revised(op.Exp(exponent), _unless_vanishing, exponent, source)


_POSITIVE = {"data": {"uniform": [0.05, 8]}}


@composite("ReduceLogSum", since=18, wide=True, domain=_POSITIVE)
def reduce_log_sum(x: Tensor, axes: Tensor | None, *, keepdims: int, noop_with_empty_axes: int) -> Tensor:
    return op.Log(x.sum(reduced_axes(x.ndim, axes, noop_with_empty_axes), bool(keepdims)))


def _log_sum_exp_gradient(g: Tensor, y: Tensor, x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """Kernels work from the stored output, so its rounding rightly enters. An infinite one has no slope."""
    return unspecified(g * exp_of_shifted(x - y, x), where_infinite, y)


@composite("ReduceLogSumExp", since=18, gradient=reduction_gradient(_log_sum_exp_gradient))
def reduce_log_sum_exp(x: Tensor, axes: Tensor | None, *, keepdims: int, noop_with_empty_axes: int) -> Tensor:
    over, x = reduced_axes(x.ndim, axes, noop_with_empty_axes), at_least_float32(x)
    peak = peak_of(x, over)
    shift = op.Where(abs(peak) < np.inf, peak, 0)
    total = exp_of_shifted(x - shift, x).sum(over, bool(keepdims))
    logarithm = clear_of_poles(op.Log(total), total)
    return logarithm + shift.reshape(logarithm.shape)


# ONNX once listed integers for these two, and withdrew them.
_FLOATS_ONLY = {"data": dtypes.FLOATS, "reduced": dtypes.FLOATS}
once_had_axes_attribute("ReduceLogSum", port_dtypes=_FLOATS_ONLY, domain=_POSITIVE)
once_had_axes_attribute("ReduceLogSumExp", port_dtypes=_FLOATS_ONLY)


def _running_error(call: Call) -> Error:
    """The least accurate usual way keeps the logarithm itself and rounds it at every step. Like a sum's,
    those roundings may all go one way; the 1 is for the exp and log1p inside a step.
    """
    y, axis = call.result, call.attrs["axis"]
    steps = np.cumsum(np.ones(y.shape), axis)
    each = call.roundoff() * (1 + np.abs(y))
    return extremum(call).plus(Error(each * np.sqrt(steps), each * steps / 2)).plus(stored(call))


def _feeding_infinity(gradient: Tensor, y: Tensor, *, axis: int) -> Array:
    """An infinite output has no slope, and every earlier input feeds it."""
    return ~np.isfinite(gradient.array) | np.isposinf(y.array).any(axis, keepdims=True)


def _running_gradient(g: Tensor, y: Tensor, x: Tensor, *, axis: int) -> Tensor:
    """Σ g[j]·exp(x[i] - y[j]) over j ≥ i, gathered in doubling strides so that no exponent is positive."""
    length, stride, total = x.shape[axis], 1, at_least_float32(g)
    level, source = at_least_float32(y), at_least_float32(x)
    while stride < length:
        places = np.arange(length) + stride
        ahead = np.minimum(places, length - 1)
        inside = (places < length).reshape([-1] + [1] * (x.ndim - 1 - axis % x.ndim))
        carried = exp_of_shifted(level - op.Gather(level, ahead, axis=axis), x) * op.Gather(
            total, ahead, axis=axis
        )
        total, stride = total + op.Where(inside, carried, 0), 2 * stride
    gradient = exp_of_shifted(kept_in(source - level, x.dtype), x) * total
    return unspecified(gradient, partial(_feeding_infinity, axis=axis), y)


@primitive("LogCumSumExp", axes=along_its_axis, error=_running_error, gradient=_running_gradient)
def log_cum_sum_exp(x: Array, *, axis: int) -> Array:
    return np.logaddexp.accumulate(x, checked_axis(axis, x.ndim))

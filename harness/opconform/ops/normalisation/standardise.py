"""The stage that normalisation layers share: subtract a mean, and divide by a deviation.

The mean's error is taken to reach the variance in full. In a two-pass kernel it cancels there, but in
Welford's on ordered data it does not. Either way the error grows with mean/deviation, whereas that of
E[x²] - E[x]² grows with its square.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import (
    Error,
    exactly,
    kept_in,
    revised,
    revised_for_bounds,
    rounding,
    unspecified,
    widened,
)
from opconform.ops.accuracy.error import SIGMAS
from opconform.ops.core import Tensor, op, sum_to_shape
from opconform.ops.reductions.sums import mean_over, squared

STASH_TYPES = tuple(dtypes.ONNX_CODES[dtype] for dtype in dtypes.FLOATS)


class Moments(NamedTuple):
    mean: Tensor
    centred: Tensor
    variance: Tensor


def centred_on(x: Tensor, mean: Tensor) -> Tensor:
    """Kernels fold a layer into a·x + b, which rounds before the mean is taken off."""
    return widened(x - mean, lambda centred, mean: Error(rounding(mean.array, centred.dtype)), mean)


def moments(x: Tensor, axes: tuple[int, ...]) -> Moments:
    mean = mean_over(x, axes)
    centred = centred_on(x, mean)
    # A running mean turns to NaN after an infinity, where a sum stays infinite.
    mean = unspecified(mean, lambda _, x: np.isinf(x.array).any(axes, keepdims=True), x)
    return Moments(mean, centred, mean_over(squared(centred), axes))


class Standardised(NamedTuple):
    value: Tensor
    inverse_deviation: Tensor
    mean: Tensor


@dataclass(frozen=True)
class Standardiser:
    axes: tuple[int, ...]
    epsilon: float
    stash_type: int | None = None  # the precision that the operator asks for, if it does
    centres: bool = True

    def __call__(self, x: Tensor) -> Standardised:
        """In float32 at least, with the bound of the stash type where that is coarser."""
        working, stash = dtypes.working(x.dtype), self._stash(x)
        if dtypes.FORMATS[stash].digits >= dtypes.FORMATS[working].digits:
            return self._as_it_stands(x.to(stash))
        parts = enumerate(self._as_it_stands(x.to(working)))
        return Standardised(*(revised(part, partial(self._stashed_error, index=i), x) for i, part in parts))

    def _stashed_error(self, part: Tensor, x: Tensor, *, index: int) -> Error:
        return self._as_it_stands(x.to(self._stash(x)))[index].error

    def _stash(self, x: Tensor) -> str:
        return dtypes.BY_ONNX_CODE[self.stash_type] if self.stash_type else dtypes.working(x.dtype)

    def _as_it_stands(self, x: Tensor) -> Standardised:
        if self.centres:
            mean, centred, variance = moments(x, self.axes)
        else:
            mean, centred, variance = x.constant(0), x, mean_over(squared(x), self.axes)
        inverse = 1 / op.Sqrt(variance + self.epsilon)
        return Standardised(centred * inverse, inverse, mean)

    def saved(self, x: Tensor) -> Standardised:
        """As a backward kernel finds it, having kept the statistics in the dtype of `x`."""
        value, inverse, mean = self(x)
        if x.dtype not in dtypes.HALVES:
            return Standardised(value, inverse, mean)
        inverse, mean = kept_in(inverse, x.dtype), kept_in(mean, x.dtype)
        wide = x.to(mean.dtype)
        return Standardised((wide - mean if self.centres else wide) * inverse, inverse, mean)

    def input_gradient(self, g: Tensor, x: Tensor) -> Tensor:
        """Given `g`, the gradient of the standardised value."""
        saved = self.saved(x)
        g, count = g.to(saved.value.dtype), math.prod(x.shape[axis] for axis in self.axes)
        explained = saved.value * (self._correlation(g, x, saved, self.axes) / max(count, 1))
        if self.centres:
            explained = explained + mean_over(g, self.axes)
        return saved.inverse_deviation * (g - explained)

    def scale_gradient(self, g: Tensor, x: Tensor, shape: tuple[int, ...]) -> Tensor:
        """Given `g`, the gradient of the standardised value times a scale of that shape."""
        saved, padded = self.saved(x), (1,) * (x.ndim - len(shape)) + shape
        within = tuple(axis for axis in self.axes if padded[axis] == 1)
        return sum_to_shape(self._correlation(g.to(saved.value.dtype), x, saved, within), shape)

    def _correlation(self, g: Tensor, x: Tensor, saved: Standardised, axes: tuple[int, ...]) -> Tensor:
        """Σ g·value over some axes of each row."""
        total = (g * self._as_stored(saved.value, x)).sum(axes)
        statistics = saved.inverse_deviation, saved.mean
        total = revised_for_bounds(total, partial(self._correlation_error, axes=axes), g, x, *statistics)
        return (
            widened(total, partial(_without_centring, axes=axes), g, *statistics) if self.centres else total
        )

    def _as_stored(self, value: Tensor, x: Tensor) -> Tensor:
        return kept_in(kept_in(value, x.dtype), self._stash(x))

    def _correlation_error(
        self,
        correlation: Tensor,
        g: Tensor,
        x: Tensor,
        inverse: Tensor,
        mean: Tensor,
        *,
        axes: tuple[int, ...],
    ) -> Error:
        """A row's statistics are off alike for all its terms, so their errors scale with the sum and not with
        the terms' magnitudes; between rows they are independent.
        """
        centred = x.to(g.dtype) - exactly(mean) if self.centres else x.to(g.dtype)
        total = (g * self._as_stored(centred * exactly(inverse), x)).sum(axes)
        # The slack of a long sum is alike in rows that are alike.
        stretch = np.abs(total.array) / inverse.array
        error: Error = total.error.plus(inverse.error.map(lambda part: part * stretch))
        return error


def _without_centring(
    total: Tensor, g: Tensor, inverse: Tensor, mean: Tensor, *, axes: tuple[int, ...]
) -> Error:
    """Kernels may take Σ g·x - mean·Σ g, which rounds both its terms even where the mean is exact."""
    weight = np.abs(g.array.sum(axes, keepdims=True)) + np.sqrt(np.square(g.array).sum(axes, keepdims=True))
    offset = np.maximum(mean.error.reach / SIGMAS, rounding(mean.array, mean.dtype))
    return Error(offset * inverse.array * weight)


def product(a: Tensor, b: Tensor) -> Tensor:
    """In float32 at least, and in float64 if either is."""
    dtype = "float64" if "float64" in (a.dtype, b.dtype) else "float32"
    return a.to(dtype) * b.to(dtype)


def scaled(value: Tensor, scale: Tensor, bias: Tensor | None) -> Tensor:
    """The second stage. Specifications do it in the tensors' dtype, so each step may be stored."""
    y = product(kept_in(value, scale.dtype), scale)
    return y if bias is None else kept_in(y, scale.dtype) + bias.to(y.dtype)

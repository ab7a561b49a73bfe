"""The stage that normalisation layers share: subtract a mean, and divide by a deviation.

The mean's error is taken to reach the variance in full. In a two-pass kernel it cancels there, but in
Welford's on ordered data it does not. Either way the error grows with mean/deviation, whereas that of
E[x²] - E[x]² grows with its square.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import Error, kept_in, revised, unspecified
from opconform.ops.core import Tensor, op
from opconform.ops.reductions.logarithms import at_least_float32
from opconform.ops.reductions.sums import mean_over, squared

STASH_TYPES = tuple(dtypes.ONNX_CODES[dtype] for dtype in dtypes.FLOATS)


class Moments(NamedTuple):
    mean: Tensor
    centred: Tensor
    variance: Tensor


def moments(x: Tensor, axes: tuple[int, ...]) -> Moments:
    mean = mean_over(x, axes)
    centred = x - mean
    # A running mean turns to NaN after an infinity, where a sum stays infinite.
    mean = unspecified(mean, lambda: np.isinf(x.array).any(axes, keepdims=True))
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
        working = dtypes.working(x.dtype)
        stash = dtypes.BY_ONNX_CODE[self.stash_type] if self.stash_type else working
        if dtypes.FORMATS[stash].digits >= dtypes.FORMATS[working].digits:
            return self._as_it_stands(x.to(stash))
        coarse: list[Standardised] = []

        def error_of(index: int) -> Error:
            coarse[:] = coarse or [self._as_it_stands(x.to(stash))]
            return coarse[0][index].error

        parts = self._as_it_stands(x.to(working))
        return Standardised(*(revised(part, partial(error_of, i)) for i, part in enumerate(parts)))

    def _as_it_stands(self, x: Tensor) -> Standardised:
        if self.centres:
            mean, centred, variance = moments(x, self.axes)
        else:
            mean, centred, variance = x.constant(0), x, mean_over(squared(x), self.axes)
        inverse = 1 / op.Sqrt(variance + self.epsilon)
        return Standardised(centred * inverse, inverse, mean)

    def saved(self, x: Tensor) -> Standardised:
        """As a backward kernel finds it, having kept the statistics in the dtype of `x`."""
        value, inverse, mean = (part.to(dtypes.working(x.dtype)) for part in self(x))
        if x.dtype not in dtypes.HALVES:
            return Standardised(value, inverse, mean)
        inverse = kept_in(inverse, x.dtype)
        return Standardised((at_least_float32(x) - kept_in(mean, x.dtype)) * inverse, inverse, mean)

    def input_gradient(self, g: Tensor, x: Tensor) -> Tensor:
        """Given `g`, the gradient of the standardised value."""
        value, inverse, _ = self.saved(x)
        g = g.to(value.dtype)
        explained = value * mean_over(g * value, self.axes)
        return inverse * (g - (explained + mean_over(g, self.axes) if self.centres else explained))


def product(a: Tensor, b: Tensor) -> Tensor:
    """In float32 at least, and in float64 if either is."""
    dtype = "float64" if "float64" in (a.dtype, b.dtype) else "float32"
    return a.to(dtype) * b.to(dtype)


def scaled(value: Tensor, scale: Tensor, bias: Tensor | None) -> Tensor:
    """The second stage. Specifications do it in the tensors' dtype, so each step may be stored."""
    y = product(kept_in(value, scale.dtype), scale)
    return y if bias is None else kept_in(y, scale.dtype) + bias.to(y.dtype)

"""What the resampling operators share: interpolation filters, and results that are not floats."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import Error, everywhere, revised, unspecified
from opconform.ops.accuracy.hints import MaskRule
from opconform.ops.core import Tensor, op

# How far from a point the pixels with any weight lie.
RADIUS = {"linear": 1, "cubic": 2}

# A coordinate takes up to four roundings: a ratio of sizes, its reciprocal, a product and a sum.
COORDINATE_ROUNDINGS = 4

# In absolute terms, a weight is off by the rounding of its largest intermediate. That is 1 in 1 - d; the
# cubic's terms reach 6, and by Horner's rule in float32 its outer piece has a σ of 4.6 roundings.
WEIGHT_NOISE = {"linear": 0.5, "cubic": 5.0}


def cubic_pieces(d: Any, a: float) -> tuple[Any, Any]:
    """Keys's cubic at distance `d`, for d up to 1 and from 1 to 2, factored so that its zeros are exact."""
    return (d - 1) * (((a + 2) * d - 1) * d - 1), a * (d - 1) * (d - 2) * (d - 2)


def _undecided(total: Tensor, pixels: Tensor, weights: Tensor, *, axes: tuple[int, ...]) -> Any:
    counted = np.abs(weights.array) > weights.error.reach
    spoilt = (np.isnan(pixels.array) & counted).any(axes)
    return ~(np.abs(pixels.array) < dtypes.FORMATS[pixels.dtype].largest / 2).all(axes) & ~spoilt


def weighted_sum(pixels: Tensor, weights: Tensor, axes: Sequence[int]) -> Tensor:
    """A NaN with any weight gives NaN. All else that is infinite or nearly so is open, since right kernels
    differ in whether they multiply by a zero weight, and a + t * (b - a) turns an infinity into NaN.
    """
    total = (pixels * weights).sum(axes, keepdims=False)
    return unspecified(total, partial(_undecided, axes=tuple(axes)), pixels, weights)


def interpolated_in(dtype: str) -> str:
    """float32 if that holds every value of `dtype`."""
    return "float32" if dtype == "float32" or dtypes.NUMPY[dtype].itemsize <= 2 else "float64"


def _integer_error(result: Tensor, y: Tensor, *, truncated: bool) -> Error:
    low, high = y.array - y.error.reach, y.array + y.error.reach
    low, high = (np.trunc(low), np.trunc(high)) if truncated else (np.floor(low), np.ceil(high))
    limits, value = np.iinfo(result.dtype), result.array.astype(np.float64)
    outside = (y.array < limits.min) | (y.array > limits.max)
    return Error(slack=np.maximum(value - low, high - value), open=outside).plus(Error(open=y.error.open))


def as_integers(y: Tensor, dtype: str, *, truncated: bool) -> Tensor:
    """`y` cut toward zero, or else rounded either way. Past the dtype's range the result is open."""
    if dtype == "bool":
        return unspecified(y.to(dtype), everywhere)
    result = (y if truncated else op.Round(y)).to(dtype)
    return revised(result, partial(_integer_error, truncated=truncated), y)


def or_else(x: Tensor, other: Tensor, unsure: MaskRule, *operands: Tensor) -> Tensor:
    """`x`, with `other` just as right wherever `unsure` says so, in the value and in its gradient."""
    never = x.constant(np.zeros(x.shape, bool), "bool")
    maybe = revised(never, lambda *tensors: Error(slack=unsure(*tensors) * 1.0), *operands)
    return op.Where(maybe, other, x)

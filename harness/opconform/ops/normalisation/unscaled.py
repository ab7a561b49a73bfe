"""Normalisations that have no parameters to train."""

from functools import partial

import numpy as np

from opconform.ops.accuracy import Error, above, either, exactly, kept_in, unspecified, where_zero, widened
from opconform.ops.core import Tensor, checked_axes, checked_axis, composite, op, require
from opconform.ops.normalisation.standardise import moments
from opconform.ops.reductions.logarithms import at_least_float32
from opconform.ops.reductions.sums import mean_over, squared


def _norm(x: Tensor, axis: int, p: int) -> Tensor:
    """With 1 in place of 0, so that a row of zeros stays one. A kernel may store it between its steps."""
    axes, wide = [checked_axis(axis, x.ndim)], at_least_float32(x)
    norm = op.ReduceL1(wide, axes) if p == 1 else op.ReduceL2(wide, axes)
    return op.Where(op.Equal(exactly(norm), 0), 1, kept_in(norm, x.dtype))


def _lp_gradient(g: Tensor, y: Tensor, x: Tensor, *, axis: int, p: int) -> Tensor:
    """Frameworks have no kernel for it, so autodiff stores each of these steps."""
    direction = y if p == 2 else either(op.Sign(x), op.Where(above(x, 0), x.constant(1), -1))
    gradient = (at_least_float32(g - direction * (g * y).sum([axis])) / _norm(x, axis, p)).to(x.dtype)
    # The function jumps at a row of zeros.
    return unspecified(gradient, lambda _, x: ~x.array.any(axis, keepdims=True), x)


@composite("LpNormalization", gradient=_lp_gradient, choices={"p": (1, 2)})
def lp_normalization(x: Tensor, *, axis: int, p: int) -> Tensor:
    return (at_least_float32(x) / _norm(x, axis, p)).to(x.dtype)


def _listed_or_all(x: Tensor, axes: list[int]) -> tuple[int, ...]:
    return checked_axes(axes, x.ndim) or tuple(range(x.ndim))


def _mean_variance_gradient(g: Tensor, y: Tensor, x: Tensor, *, axes: list[int], epsilon: float) -> Tensor:
    over = _listed_or_all(x, axes)
    _, centred, variance = moments(x, over)
    deviation = op.Sqrt(variance)
    gradient = (g - mean_over(g, over) - centred / deviation * mean_over(g * y, over)) / (deviation + epsilon)
    # A root has no slope at zero, and what autodiff makes of that varies.
    return unspecified(gradient, where_zero, variance)


@composite("MeanVarianceNormalization", since=29, wide=True, gradient=_mean_variance_gradient)
def mean_variance_normalization(x: Tensor, *, axes: list[int], epsilon: float) -> Tensor:
    _, centred, variance = moments(x, _listed_or_all(x, axes))
    return centred / (op.Sqrt(variance) + epsilon)


_FIXED_EPSILON = float(np.float32(1e-9))


def _without_epsilon(y: Tensor, x: Tensor, *, axes: list[int]) -> Error:
    other = mean_variance_normalization(x, axes=axes, epsilon=0.0)
    return Error(slack=np.abs(other.array - y.array))  # 0/0 on a constant row leaves it open


@composite(
    "MeanVarianceNormalization",
    since=9,
    until=28,
    wide=True,
    gradient=lambda g, y, x, *, axes: _mean_variance_gradient(g, y, x, axes=axes, epsilon=_FIXED_EPSILON),
)
def mean_variance_normalization_with_fixed_epsilon(x: Tensor, *, axes: list[int]) -> Tensor:
    """The specification's formula has no epsilon, and its function body has the later default."""
    y = mean_variance_normalization(x, axes=axes, epsilon=_FIXED_EPSILON)
    return widened(y, partial(_without_epsilon, axes=axes), x)


@composite("LRN", wide=True)
def lrn(x: Tensor, *, size: int, alpha: float, beta: float, bias: float) -> Tensor:
    require(x.ndim >= 2, "X needs a batch axis and a channel axis")
    require(size > 0, f"size must be positive, not {size}")
    channels = x.shape[1]
    before, after = (min(half, max(channels - 1, 0)) for half in ((size - 1) // 2, size // 2))
    padded = op.Pad(squared(x), [before, after], None, [1])
    windows = (op.Slice(padded, [start], [start + channels], [1]) for start in range(before + after + 1))
    return x * op.Pow(bias + alpha / size * op.Sum(*windows), x.constant(-beta))

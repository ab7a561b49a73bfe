"""Reductions that pick the largest or the smallest."""

from functools import partial

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, exactly, extremum, widened
from opconform.ops.core import Tensor, op, primitive
from opconform.ops.reductions.axes import (
    once_had_axes_attribute,
    reduced_axes,
    reduction_axes,
    reduction_gradient,
)


def _contested(
    share: Tensor, wins: Tensor, g: Tensor, y: Tensor, x: Tensor, *, axes: tuple[int, ...]
) -> Error:
    near = wins.array | (np.abs(x.array - y.array) <= x.error.reach + y.error.reach)
    tied = near & (near.sum(axes, keepdims=True) > 1)
    return Error(slack=np.where(tied, np.abs(g.array) + g.error.reach, 0), open=np.isnan(y.array))


def shared_among_winners(g: Tensor, y: Tensor, x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """`g` divided among the elements of `x` that equal `y`, their extreme along `axes`.

    Where several are equal, or within their bounds of it, any division among them is right.
    """
    wins = op.Equal(exactly(x), exactly(y))
    share = op.Where(wins, g / wins.to(g.dtype).sum(axes), 0)
    return widened(share, partial(_contested, axes=axes), wins, g, y, x)


def _extreme_error(call: Call) -> Error:
    """ONNX does not say whether NaN wins or is skipped, and IEEE 754 has an operation for each."""
    return extremum(call).plus(Error(open=np.isnan(call.result)))


_extreme_gradient = reduction_gradient(shared_among_winners)


def lowest(x: Array) -> float:
    return -np.inf if x.dtype.kind == "f" else False if x.dtype.kind == "b" else np.iinfo(x.dtype).min


def highest(x: Array) -> float:
    return np.inf if x.dtype.kind == "f" else True if x.dtype.kind == "b" else np.iinfo(x.dtype).max


@primitive("ReduceMax", axes=reduction_axes(), since=18, error=_extreme_error, gradient=_extreme_gradient)
def reduce_max(x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    over = reduced_axes(x.ndim, axes, noop_with_empty_axes)
    return np.max(x, over, keepdims=bool(keepdims), initial=lowest(x))


@primitive("ReduceMin", axes=reduction_axes(), since=18, error=_extreme_error, gradient=_extreme_gradient)
def reduce_min(x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    over = reduced_axes(x.ndim, axes, noop_with_empty_axes)
    return np.min(x, over, keepdims=bool(keepdims), initial=highest(x))


once_had_axes_attribute("ReduceMax")
once_had_axes_attribute("ReduceMin")

"""Reductions that add."""

import math
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy import Call, Error, revised, summed, unspecified, widened
from opconform.ops.core import Tensor, composite, op, primitive
from opconform.ops.reductions.axes import (
    as_rows,
    once_had_axes_attribute,
    overflow_of,
    reduced_axes,
    reduction_axes,
    reduction_gradient,
)


def _terms(call: Call) -> int:
    return call.arrays[0].size // max(call.result.size, 1)


def _rows(call: Call) -> tuple[Array, Array]:
    x, axes = call.arrays
    over = reduced_axes(x.ndim, axes, call.attrs["noop_with_empty_axes"])
    positions, _ = call.positions(sorted(over))
    return as_rows(x, over), positions


def _shift(
    moves: Any, y: Array, x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int
) -> Any:
    over = reduced_axes(x.ndim, axes, noop_with_empty_axes)
    return moves[0].sum(tuple(axis + 1 for axis in over), keepdims=bool(keepdims))


_sum_overflows = overflow_of(np.sum)
_squares_overflow = overflow_of(np.sum, np.square)


@primitive(
    "ReduceSum",
    shift=_shift,
    axes=reduction_axes(sums=True),
    since=13,
    error=summed(terms=_terms, rows=_rows),
    undefined=_sum_overflows,
    gradient=reduction_gradient(lambda g, y, x, axes: g.expand(x.shape)),
)
def reduce_sum(x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    return np.sum(x, reduced_axes(x.ndim, axes, noop_with_empty_axes), x.dtype, keepdims=bool(keepdims))


def _no_mean(x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int) -> Array | bool:
    if x.size:
        return _sum_overflows(x, axes, keepdims=keepdims, noop_with_empty_axes=noop_with_empty_axes)
    # Every element of the result is a mean of nothing, but an empty result is well defined.
    return as_array(np.all(x, reduced_axes(x.ndim, axes, noop_with_empty_axes), keepdims=bool(keepdims)))


@composite("ReduceMean", since=18, wide=True, undefined=_no_mean)
def reduce_mean(x: Tensor, axes: Tensor | None, *, keepdims: int, noop_with_empty_axes: int) -> Tensor:
    over = reduced_axes(x.ndim, axes, noop_with_empty_axes)
    total, count = x.sum(over, bool(keepdims)), math.prod(x.shape[axis] for axis in over)
    if count <= 1:
        return total
    if dtypes.is_float(x.dtype):
        return total / count
    # ONNX does not say which way an integer mean is rounded.
    return widened(total / count, lambda _, total: Error(slack=(total.array % count != 0) * 1.0), total)


def mean_over(x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """With the axes kept; over none if there are none."""
    return op.ReduceMean(x, list(axes)) if axes else x


@composite("ReduceL1", since=18, undefined=overflow_of(np.sum, np.abs))
def reduce_l1(x: Tensor, axes: Tensor | None, *, keepdims: int, noop_with_empty_axes: int) -> Tensor:
    return abs(x).sum(reduced_axes(x.ndim, axes, noop_with_empty_axes), bool(keepdims))


def _out_of_range(square: Tensor, x: Tensor) -> Error:
    tiny = dtypes.FORMATS["float64"].smallest_normal
    vanished = (square.array < tiny) & (x.array != 0)
    return Error(slack=vanished * tiny, open=np.isinf(square.array) & np.isfinite(x.array))


def squared(x: Tensor) -> Tensor:
    """Specifications square as it stands, so a square may overflow or vanish; a kernel that scales first
    is right too. For narrower types the reference sees that by itself, but in float64 it must be told.
    """
    return widened(x * x, _out_of_range, x) if x.dtype == "float64" else x * x


@composite(
    "ReduceSumSquare",
    since=18,
    wide=True,
    undefined=_squares_overflow,
    gradient=reduction_gradient(lambda g, y, x, axes: g * x * 2),
)
def reduce_sum_square(x: Tensor, axes: Tensor | None, *, keepdims: int, noop_with_empty_axes: int) -> Tensor:
    return (x * x).sum(reduced_axes(x.ndim, axes, noop_with_empty_axes), bool(keepdims))


def _length_gradient(g: Tensor, y: Tensor, x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """A length has no derivative at zero, where frameworks give 0 or NaN."""
    gradient = g * (x / op.Where(op.Equal(y, 0), 1, y))
    return unspecified(gradient, lambda _, y: (y.array == 0) | np.isinf(y.array), y)


def _integer_root_error(root: Tensor, total: Tensor) -> Error:
    inexact = (root.array * root.array != total.array) | (total.array > 2**24)
    return total.error.plus(Error(slack=inexact * (1 + root.array * 2.0**-23)))


def _integer_root(total: Tensor) -> Tensor:
    """Rounded either way; the specification's function body takes it in float32."""
    root = op.Sqrt(total.to("float64")).to(total.dtype)
    return revised(root, _integer_root_error, total)


@composite(
    "ReduceL2",
    since=18,
    wide=True,
    undefined=_squares_overflow,
    gradient=reduction_gradient(_length_gradient),
)
def reduce_l2(x: Tensor, axes: Tensor | None, *, keepdims: int, noop_with_empty_axes: int) -> Tensor:
    total = squared(x).sum(reduced_axes(x.ndim, axes, noop_with_empty_axes), bool(keepdims))
    return op.Sqrt(total) if dtypes.is_float(x.dtype) else _integer_root(total)


once_had_axes_attribute("ReduceSum", until=12)
for _name in ("ReduceMean", "ReduceL1", "ReduceSumSquare", "ReduceL2"):
    once_had_axes_attribute(_name)

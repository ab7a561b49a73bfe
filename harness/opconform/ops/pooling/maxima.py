"""Pools that pick the largest element, and their partial inverse.

The specification orders no NaN and breaks no tie, so a window with a NaN is open and any winner is right.
"""

import math
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, extremum, moved, unspecified, widened
from opconform.ops.convolution.windows import Ints, Windows, explicit, folded, require_geometry, unfolded
from opconform.ops.core import Tensor, composite, limit_size, op, primitive, require, vector
from opconform.ops.pooling.geometry import as_one_pixel, as_one_window, as_row, inside, wide, windowed
from opconform.ops.reductions.extrema import lowest, shared_among_winners


def _flat_indices(x: Array, windows: Windows, storage_order: int) -> Array:
    """[N, C, element, window] -> its index in `x`. Column-major order concerns the image's axes alone."""
    size = math.prod(windows.image)
    within = np.arange(size).reshape(windows.image, order="F" if storage_order else "C")
    return np.arange(math.prod(x.shape[:2])).reshape(*x.shape[:2], 1, 1) * size + windows.columns(within)


def _value_error(call: Call) -> Error:
    return extremum(call).plus(Error(open=np.isnan(call.result)))


def _index_error(call: Call) -> Error:
    """As far as the farthest element that may have won."""
    (x,) = call.operands
    assert x is not None
    windows = Windows.over(x.shape[2:], **call.attrs)
    values = x.array.astype(np.float64)
    floor = windows.columns(values - x.error.reach, -np.inf).max(2, keepdims=True)
    may_win = (windows.columns(values + x.error.reach) >= floor) & inside(windows)
    indices = _flat_indices(values, windows, call.attrs["storage_order"])
    distance = np.abs(indices - call.result.reshape(floor.shape)) * may_win
    unknown = np.isnan(values) if x.error.open is None else np.isnan(values) | x.error.open
    error = Error(slack=distance.max(2).astype(np.float64), open=windows.columns(unknown).max(2))
    return error.map(lambda part: part.reshape(call.result.shape))


def _max_gradient(g: tuple[Tensor, ...], y: tuple[Tensor, ...], x: Tensor, **attrs: Any) -> Tensor:
    windows = Windows.over(x.shape[2:], **attrs)
    candidates = unfolded(wide(x), windows, padding=np.nan)  # which equals no maximum
    best = wide(as_row(y[0]))
    if x.dtype in dtypes.HALVES and candidates.size:
        # A runtime may keep x in float32 and yet round y, which would then equal no candidate.
        best = op.Where(op.IsNaN(best), best, op.ReduceMax(unfolded(wide(x), windows, padding=-np.inf), [2]))
    shares = shared_among_winners(wide(as_row(g[0])), best, candidates, (2,))
    return folded(shares, windows, x.dtype)


@primitive("MaxPool", error=(_value_error, _index_error), gradient=_max_gradient, **windowed("storage_order"))
def max_pool(x: Array, *, storage_order: int, outputs: int, **geometry: Any) -> list[Array]:
    windows = Windows.over(x.shape[2:], **geometry)
    columns = windows.columns(x, lowest(x))
    results = [columns.max(2, keepdims=True)]
    if outputs > 1:
        wins = ((columns == results[0]) | (columns != columns)) & inside(windows)
        first = wins.argmax(2, keepdims=True)
        results.append(np.take_along_axis(_flat_indices(x, windows, storage_order), first, 2))
    return [result.reshape(*x.shape[:2], *windows.counts) for result in results]


@composite("GlobalMaxPool", wide=True)
def global_max_pool(x: Tensor) -> Tensor:
    y = as_one_pixel(op.ReduceMax(as_one_window(x), [2]), x)
    return unspecified(y, lambda y: np.isnan(y.array))


def _unpool_defaults(
    x: Ints, *others: Ints | None, kernel_shape: Ints, strides: Ints | None, pads: Ints | None
) -> dict[str, Any]:
    filled = explicit(x[2:], kernel_shape=kernel_shape, strides=strides, pads=pads)
    return {name: filled[name] for name in ("strides", "pads")}


def _repeated(indices: Array) -> Array:
    _, inverse, counts = np.unique(indices, return_inverse=True, return_counts=True)
    return np.asarray(counts[inverse] > 1).reshape(indices.shape)


def _unpool_error(call: Call) -> Error:
    """Overlapping windows name one place twice with one value. If the values differ, either may stay."""
    x, indices = call.arrays[:2]
    kept = call.result.ravel()[indices]
    contested = np.zeros(call.result.shape, bool)
    contested.flat[indices[(kept != x) & _repeated(indices)]] = True
    return moved(0)(call).plus(Error(open=contested)) if contested.any() else moved(0)(call)


def _if_shared(read: Tensor, indices: Tensor) -> Error:
    return Error(slack=np.where(_repeated(indices.array), np.abs(read.array), 0))


def _unpool_gradient(g: Tensor, y: Tensor, x: Tensor, indices: Tensor, shape: Tensor | None) -> Tensor:
    """Elements that name one place may each get its gradient, or share it."""
    read = op.Gather(g.reshape([g.size]), indices)
    return widened(read, _if_shared, indices)


@primitive("MaxUnpool", error=_unpool_error, gradient=_unpool_gradient, fill=_unpool_defaults)
def max_unpool(
    x: Array, indices: Array, output_shape: Array | None, *, kernel_shape: Ints, strides: Ints, pads: Ints
) -> Array:
    rank = x.ndim - 2
    require_geometry(rank, kernel_shape, strides, [1] * rank, pads)
    require(indices.shape == x.shape, f"I must have X's shape {list(x.shape)}, not {list(indices.shape)}")
    axes = zip(x.shape[2:], kernel_shape, strides, pads, pads[rank:])
    shape = [*x.shape[:2], *((n - 1) * s + k - before - after for n, k, s, before, after in axes)]
    if output_shape is not None:
        given = vector("output_shape", output_shape)
        fits = len(given) == x.ndim and given[:2] == shape[:2]
        require(fits, f"output_shape {given} must have X's rank, batch and channels")
        shape = given
    require(min(*shape[2:], *x.shape[2:]) > 0, f"an image of {list(x.shape[2:])} would give {shape[2:]}")
    limit_size(shape)
    y = np.zeros(shape, x.dtype)
    require(np.all((indices >= 0) & (indices < y.size)), f"indices must lie in [0, {y.size})")
    y.flat[indices] = x
    return y

"""Growing and cropping a tensor at its edges."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved, unspecified
from opconform.ops.core import (
    Tensor,
    checked_axes,
    composite,
    limit_size,
    may_be_invalid,
    op,
    primitive,
    require,
    vector,
)
from opconform.ops.core.axes import Axes, along
from opconform.ops.indexing.gather import summed_into

Widths = list[tuple[int, int]]


def _widths(shape: Sequence[int], pads: Array, axes: Array | None) -> Widths:
    """What is added before and after each axis."""
    padded = range(len(shape)) if axes is None else checked_axes(vector("axes", axes), len(shape))
    sizes = vector("pads", pads)
    require(len(sizes) == 2 * len(padded), f"pads has {len(sizes)} entries for {len(padded)} axes")
    given = dict(zip(padded, zip(sizes, sizes[len(padded) :])))
    widths = [given.get(axis, (0, 0)) for axis in range(len(shape))]
    for length, (before, after) in zip(shape, widths):
        require(length + before + after >= 0, f"pads remove more than an axis of {length}")
    limit_size(max(length + sum(width), 1) for length, width in zip(shape, widths))
    return widths


def _continued(positions: Array, length: int, mode: str) -> Array:
    """The element of an axis that stands at each of `positions`, which may lie beyond its ends."""
    require(length or not positions.size, f"an empty axis cannot be padded in {mode} mode")
    if mode == "edge" or length <= 1:
        return np.clip(positions, 0, length - 1)
    if mode == "wrap":
        return positions % length
    return length - 1 - np.abs(positions % (2 * length - 2) - (length - 1))


def _sources(length: int, before: int, after: int, mode: str) -> Array:
    """Where each element of a padded axis comes from, if negative pads are applied first."""
    cut, left = max(-before, 0), length + min(before, 0) + min(after, 0)
    require(left >= 0, f"pads remove more than an axis of {length}")
    return cut + _continued(np.arange(-max(before, 0), left + max(after, 0)), left, mode)


def _depends_on_order(
    data: Array, pads: Array, value: Any, axes: Array | None, *, mode: str
) -> Array | np.bool_:
    """The specification does not say whether an element that is cropped can still be copied."""
    differs: Any = np.False_
    if mode != "constant":
        for length, (before, after) in zip(data.shape, _widths(data.shape, pads, axes)):
            cropped_last = _continued(np.arange(-before, length + after), length, mode)
            differs = np.logical_or.outer(differs, cropped_last != _sources(length, before, after, mode))
    return differs


def _data_gradient(
    g: Tensor, y: Tensor, x: Tensor, pads: Tensor, value: Tensor | None, axes: Tensor | None, *, mode: str
) -> Tensor:
    widths = _widths(x.shape, pads.array, None if axes is None else axes.array)
    if mode == "constant":
        return op.Pad(g, [-width[end] for end in (0, 1) for width in widths])
    if padded := [axis for axis, width in enumerate(widths) if any(width)]:
        # In one sum, since a kernel may add up all the copies of a corner one after another.
        span = slice(padded[0], padded[-1] + 1)
        sizes = x.shape[span]
        sources = np.ix_(*(_sources(size, *width, mode) for size, width in zip(sizes, widths[span])))
        positions = np.arange(math.prod(sizes)).reshape(sizes)[sources]
        g = summed_into(g, g.constant(positions, "int64"), span.start, math.prod(sizes)).reshape(x.shape)
    ambiguous = _depends_on_order(x.array, pads.array, None, None if axes is None else axes.array, mode=mode)
    is_ambiguous = bool(ambiguous.any())
    return unspecified(g, lambda _: is_ambiguous)


def _value_gradient(
    g: Tensor, y: Tensor, x: Tensor, pads: Tensor, value: Tensor, axes: Tensor | None, *, mode: str
) -> Tensor:
    named = None if axes is None else axes.array
    border = pad(np.zeros(x.shape, bool), pads.array, np.array(True), named, mode=mode)
    if not border.any():
        return value.constant(np.zeros(value.shape))
    return op.Gather(g.reshape([g.size]), np.flatnonzero(border)).sum([0]).reshape(value.shape)


def _padded_axes(x: Tensor, pads: Tensor, value: Tensor | None, axes: Tensor | None) -> Axes:
    named = range(x.ndim) if axes is None else axes.static()
    return along((axis for axis, widths in zip(named, pads.array.reshape(2, -1).T) if widths.any()), x)


@primitive(
    "Pad",
    axes=_padded_axes,
    since=11,
    error=moved(0, 2, repeats=True),
    gradient=(_data_gradient, None, _value_gradient),
    undefined=_depends_on_order,
    choices={"mode": ("constant", "reflect", "edge", "wrap")},
    late_choices={"wrap": 19},
)
def pad(data: Array, pads: Array, constant_value: Array | None, axes: Array | None, *, mode: str) -> Array:
    widths = _widths(data.shape, pads, axes)
    # Exporters write the scalar as a vector of one, and every runtime reads that.
    require(constant_value is None or constant_value.shape in ((), (1,)), "constant_value must be a scalar")
    if mode != "constant":
        for axis, width in enumerate(widths):
            if mode == "reflect" and max(width) >= max(data.shape[axis] + min(*width, 0), 1):
                # ONNX had such an example until opset 18, and the reference rejects it.
                may_be_invalid("a reflection as wide as its axis")
            if any(width):
                data = data.take(_sources(data.shape[axis], *width, mode), axis)
        return data
    kept = data[tuple(slice(max(-a, 0), max(n + min(b, 0), 0)) for n, (a, b) in zip(data.shape, widths))]
    shape = [length + sum(width) for length, width in zip(data.shape, widths)]
    result = np.full(shape, 0 if constant_value is None else constant_value.reshape(()), data.dtype)
    result[tuple(slice(max(a, 0), max(a, 0) + n) for n, (a, _) in zip(kept.shape, widths))] = kept
    return result


@composite("CenterCropPad")
def center_crop_pad(x: Tensor, shape: Tensor, *, axes: list[int] | None) -> Tensor:
    resized = range(x.ndim) if axes is None else checked_axes(axes, x.ndim)
    sizes = vector("shape", shape.array)
    require(len(sizes) == len(resized), f"shape has {len(sizes)} entries for {len(resized)} axes")
    require(min(sizes, default=0) >= 0, f"shape {sizes} has a negative size")
    wanted = dict(zip(resized, sizes))
    growth = [wanted.get(axis, length) - length for axis, length in enumerate(x.shape)]
    before = [int(total / 2) for total in growth]  # an odd element is added, or removed, at the end
    return op.Pad(x, before + [total - part for total, part in zip(growth, before)])

"""Reading elements by index. An element that is read twice gets the sum of both gradients."""

import math

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, checked_axis, limit_size, op, primitive, require, vector, zeros_like
from opconform.ops.core.axes import Axes, along
from opconform.ops.indexing.addressing import ANY_AXIS_INDICES, element_positions, from_front, tuple_positions

_READ = moved(0, repeats=True)


def summed_into(g: Tensor, indices: Tensor, axis: int, length: int) -> Tensor:
    """The gradient of `Gather(x, indices, axis)`, where that axis of `x` has `length` elements."""
    before, after = g.shape[:axis], g.shape[axis + indices.ndim :]
    if not g.size:
        return g.constant(np.zeros((*before, length, *after)))
    rows = g.reshape([math.prod(before), indices.size, math.prod(after)])
    zeros = g.constant(0).expand([rows.shape[0], length, rows.shape[2]])
    targets = indices.reshape([1, indices.size, 1]).expand(rows.shape)
    return op.ScatterElements(zeros, targets, rows, axis=1, reduction="add").reshape(
        (*before, length, *after)
    )


def _gather_gradient(g: Tensor, y: Tensor, x: Tensor, indices: Tensor, *, axis: int) -> Tensor:
    return summed_into(g, indices, axis % x.ndim, x.shape[axis])


def _gather_axes(x: Tensor, indices: Tensor, *, axis: int) -> Axes:
    labels, picks = list(along([axis], x).output), [("index", each) for each in range(indices.ndim)]
    return Axes([labels, picks], [*labels[: axis % x.ndim], *picks, *labels[axis % x.ndim + 1 :]])


@primitive(
    "Gather",
    moves_narrow=True,
    axes=_gather_axes,
    since=11,
    error=_READ,
    gradient=_gather_gradient,
    domain=ANY_AXIS_INDICES,
)
def gather(data: Array, indices: Array, *, axis: int) -> Array:
    axis = checked_axis(axis, data.ndim)
    limit_size((*data.shape[:axis], *indices.shape, *data.shape[axis + 1 :]))
    return data.take(from_front(indices, data.shape[axis]), axis)


def _elements_gradient(g: Tensor, y: Tensor, x: Tensor, indices: Tensor, *, axis: int) -> Tensor:
    return op.ScatterElements(zeros_like(x), indices, g, axis=axis, reduction="add")


@primitive(
    "GatherElements",
    axes=lambda x, indices, *, axis: along([axis], x, indices),
    error=_READ,
    gradient=_elements_gradient,
    domain=ANY_AXIS_INDICES,
)
def gather_elements(data: Array, indices: Array, *, axis: int) -> Array:
    return data.take(element_positions(data.shape, indices, axis))


def _nd_gradient(g: Tensor, y: Tensor, x: Tensor, indices: Tensor, *, batch_dims: int) -> Tensor:
    if batch_dims:
        batches = np.moveaxis(np.indices(indices.shape[:-1])[:batch_dims], 0, -1)
        indices = op.Concat(batches, indices, axis=-1)
    return op.ScatterND(zeros_like(x), indices, g, reduction="add")


@primitive("GatherND", error=_READ, gradient=_nd_gradient, domain=ANY_AXIS_INDICES)
def gather_nd(data: Array, indices: Array, *, batch_dims: int) -> Array:
    positions = tuple_positions(data.shape, indices, batch_dims)
    require(indices.shape[-1] > 0, "each tuple of indices must name at least one axis")
    return data.take(positions)


def _compress_gradient(g: Tensor, y: Tensor, x: Tensor, condition: Tensor, *, axis: int | None) -> Tensor:
    length = x.size if axis is None else x.shape[axis]
    chosen = op.Compress(x.constant(np.arange(length), "int64"), condition)
    return summed_into(g, chosen, (axis or 0) % x.ndim, length).reshape(x.shape)


@primitive("Compress", since=11, error=moved(0), gradient=_compress_gradient)
def compress(x: Array, condition: Array, *, axis: int | None) -> Array:
    require(x.ndim > 0, "the input must have an axis")
    length = x.size if axis is None else x.shape[checked_axis(axis, x.ndim)]
    count = len(vector("condition", condition))
    require(count <= length, f"condition has {count} entries for {length} slices")
    return np.compress(condition, x, axis)

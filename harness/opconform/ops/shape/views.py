"""Operators that only change how the same elements are indexed."""

import math

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, broadcast_shape, checked_axes, primitive, require, vector
from opconform.ops.core.axes import EXPANDS, RESHAPES, Axes, pointwise
from opconform.ops.core.signature import INDEX_TYPES


def reshaped_back(g: Tensor, y: Tensor, x: Tensor, *others: Tensor | None) -> Tensor:
    return g.reshape(x.shape)


@primitive("Identity", axes=pointwise, error=moved(0), gradient=lambda g, y, x: g)
def identity(x: Array) -> Array:
    return x


@primitive("Reshape", axes=RESHAPES, error=moved(0), gradient=reshaped_back)
def reshape(data: Array, shape: Array, *, allowzero: int) -> Array:
    sizes = vector("shape", shape)
    require(
        sizes.count(-1) <= 1 and min(sizes, default=0) >= -1, f"shape {sizes} has too many negative sizes"
    )
    if not allowzero:
        require(0 not in sizes[data.ndim :], f"shape {sizes} copies an axis that the input does not have")
        sizes = [size or data.shape[axis] for axis, size in enumerate(sizes)]
    known = math.prod(size for size in sizes if size != -1)
    fits = known > 0 and data.size % known == 0 if -1 in sizes else known == data.size
    require(fits, f"shape {list(data.shape)} cannot become {sizes}")
    return data.reshape(sizes)


@primitive("Flatten", axes=RESHAPES, since=11, error=moved(0), gradient=reshaped_back)
def flatten(x: Array, *, axis: int) -> Array:
    require(-x.ndim <= axis <= x.ndim, f"axis {axis} is out of range for rank {x.ndim}")
    return x.reshape(math.prod(x.shape[:axis]), math.prod(x.shape[axis:]))


@primitive("Squeeze", axes=RESHAPES, error=moved(0), gradient=reshaped_back)
def squeeze(data: Array, axes: Array | None) -> Array:
    if axes is None:
        return data.squeeze()
    dropped = checked_axes(vector("axes", axes), data.ndim)
    ones = all(data.shape[axis] == 1 for axis in dropped)
    require(ones, f"axes {list(dropped)} of shape {list(data.shape)} do not all have size 1")
    return data.squeeze(dropped)


@primitive("Unsqueeze", axes=RESHAPES, error=moved(0), gradient=reshaped_back)
def unsqueeze(data: Array, axes: Array) -> Array:
    return np.expand_dims(data, checked_axes(vector("axes", axes), data.ndim + axes.size))


@primitive(
    "Transpose",
    axes=lambda x, *, perm: Axes([range(x.ndim)], perm),
    shift=lambda moves, y, x, *, perm: moves[0].transpose(0, *(axis + 1 for axis in perm)),
    error=moved(0),
    gradient=lambda g, y, x, *, perm: g.transpose(*np.argsort(perm).tolist()),
    fill=lambda shape, *, perm: {"perm": list(range(len(shape)))[::-1] if perm is None else perm},
)
def transpose(data: Array, *, perm: list[int]) -> Array:
    require(sorted(perm) == list(range(data.ndim)), f"perm {perm} is no permutation of {data.ndim} axes")
    return data.transpose(perm)


@primitive(
    "Expand",
    moves_narrow=True,
    axes=EXPANDS,
    error=moved(0),
    gradient=lambda g, y, x, shape: g,
    port_dtypes={"shape": INDEX_TYPES},
)
def expand(x: Array, shape: Array) -> Array:
    sizes = vector("shape", shape)
    require(min(sizes, default=0) >= 0, f"shape {sizes} has a negative size")
    return np.broadcast_to(x, broadcast_shape(x.shape, sizes))

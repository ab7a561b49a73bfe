"""Indices spread out along a new axis."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, checked_axis, limit_size, may_be_invalid, op, primitive, require


def _values_gradient(
    g: Tensor, y: Tensor, indices: Tensor, depth: Tensor, values: Tensor, *, axis: int
) -> Tensor:
    on = op.OneHot(indices, depth, values.constant([0, 1]), axis=axis).to("bool")
    sums = (part.sum(range(g.ndim)).reshape([1]) for part in (op.Where(on, 0, g), op.Where(on, g, 0)))
    return op.Concat(*sums, axis=0)


def _beyond_int64(indices: Array, depth: Array, values: Array, *, axis: int) -> Array:
    """Indices are cast to int64, which is undefined for these."""
    return np.expand_dims(~(np.abs(indices.astype(float)) < 2.0**63) & (indices.dtype != np.int64), axis)


@primitive(
    "OneHot",
    since=11,
    error=moved(2, repeats=True),
    gradient=(None, None, _values_gradient),
    undefined=_beyond_int64,
)
def one_hot(indices: Array, depth: Array, values: Array, *, axis: int) -> Array:
    axis = checked_axis(axis, indices.ndim + 1)
    require(depth.shape in ((), (1,)), "depth must be a scalar or a vector of one")
    require(values.shape == (2,), "values must be [off_value, on_value]")
    require(1 <= depth.item() < np.inf, f"depth must be at least 1, not {depth.item()}")
    if not indices.ndim:
        # Shape inference rejects it.
        may_be_invalid("a scalar index")
    count = int(depth.item())
    limit_size((max(indices.size, 1), count))
    chosen, classes = indices.astype(np.int64)[..., None], np.arange(count)
    on = (chosen == classes) | (chosen == classes - count)
    return np.moveaxis(values[on.astype(np.intp)], -1, axis)

"""Repeating a tensor, and moving blocks between its axes."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, limit_size, primitive, require, vector, zeros_like


def _tile_gradient(g: Tensor, y: Tensor, x: Tensor, repeats: Tensor) -> Tensor:
    if not g.size:
        return zeros_like(x)
    counts = repeats.static()
    copies = g.reshape(size for pair in zip(counts, x.shape) for size in pair)
    return copies.sum(2 * axis for axis, count in enumerate(counts) if count > 1).reshape(x.shape)


@primitive("Tile", error=moved(0), gradient=_tile_gradient)
def tile(x: Array, repeats: Array) -> Array:
    counts = vector("repeats", repeats)
    require(len(counts) == x.ndim, f"repeats has {len(counts)} entries for {x.ndim} axes")
    require(min(counts, default=0) >= 0, f"repeats {counts} has a negative count")
    limit_size(max(count * size, 1) for count, size in zip(counts, x.shape))
    return np.tile(x, counts)

"""Repeating a tensor, and moving blocks between its axes."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, composite, limit_size, primitive, require, vector, zeros_like
from opconform.ops.core.axes import along


def _tile_gradient(g: Tensor, y: Tensor, x: Tensor, repeats: Tensor) -> Tensor:
    if not g.size:
        return zeros_like(x)
    counts = repeats.static()
    copies = g.reshape(size for pair in zip(counts, x.shape) for size in pair)
    return copies.sum(2 * axis for axis, count in enumerate(counts) if count > 1).reshape(x.shape)


@primitive(
    "Tile",
    moves_narrow=True,
    axes=lambda x, repeats: along(np.flatnonzero(repeats.array != 1), x),
    error=moved(0),
    gradient=_tile_gradient,
)
def tile(x: Array, repeats: Array) -> Array:
    counts = vector("repeats", repeats)
    require(len(counts) == x.ndim, f"repeats has {len(counts)} entries for {x.ndim} axes")
    require(min(counts, default=0) >= 0, f"repeats {counts} has a negative count")
    limit_size(max(count * size, 1) for count, size in zip(counts, x.shape))
    return np.tile(x, counts)


# Which comes first within the channel axis: the position in the block (DCR) or the channel (CRD).
_BLOCK_ORDERS = {"mode": ("DCR", "CRD")}


def _require_image(x: Tensor, blocksize: int) -> None:
    require(x.ndim == 4, f"the input must have 4 axes, not {x.ndim}")
    require(blocksize > 0, f"blocksize must be positive, not {blocksize}")


@composite("DepthToSpace", choices=_BLOCK_ORDERS)
def depth_to_space(x: Tensor, *, blocksize: int, mode: str) -> Tensor:
    _require_image(x, blocksize)
    (n, depth, h, w), b = x.shape, blocksize
    require(depth % (b * b) == 0, f"{depth} channels do not divide into blocks of {b} by {b}")
    c = depth // (b * b)
    if mode == "DCR":
        blocks = x.reshape([n, b, b, c, h, w]).transpose(0, 3, 4, 1, 5, 2)
    else:
        blocks = x.reshape([n, c, b, b, h, w]).transpose(0, 1, 4, 2, 5, 3)
    return blocks.reshape([n, c, h * b, w * b])


@composite("SpaceToDepth", choices=_BLOCK_ORDERS)
def space_to_depth(x: Tensor, *, blocksize: int, mode: str) -> Tensor:
    _require_image(x, blocksize)
    (n, c, h, w), b = x.shape, blocksize
    require(h % b == w % b == 0, f"an image of {h} by {w} does not divide into blocks of {b} by {b}")
    order = (0, 3, 5, 1, 2, 4) if mode == "DCR" else (0, 1, 3, 5, 2, 4)
    return x.reshape([n, c, h // b, b, w // b, b]).transpose(*order).reshape([n, c * b * b, h // b, w // b])

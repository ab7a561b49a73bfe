"""Appending to an attention cache."""

import numpy as np

from opconform import dtypes
from opconform.ops.core import Tensor, checked_axis, composite, op, require


@composite("TensorScatter", choices={"mode": ("linear", "circular")})
def tensor_scatter(
    cache: Tensor, update: Tensor, write_indices: Tensor | None, *, axis: int, mode: str
) -> Tensor:
    axis = checked_axis(axis, cache.ndim)
    require(axis > 0, "axis cannot be the batch axis")
    batch, room = cache.shape[0], cache.shape[axis]
    length = update.shape[axis] if update.ndim == cache.ndim else 0
    fits = length <= room and update.shape == (*cache.shape[:axis], length, *cache.shape[axis + 1 :])
    require(fits, f"an update of shape {list(update.shape)} does not fit a cache of {list(cache.shape)}")
    starts = cache.constant(np.zeros(batch), "int64") if write_indices is None else write_indices
    require(starts.shape == (batch,), f"write_indices must have shape [{batch}]")
    require((starts.array >= 0).all(), "write_indices cannot be negative")
    require(
        mode == "circular" or (starts.array <= room - length).all(), "the update runs past the cache's end"
    )

    offsets = np.arange(length).reshape([length if other == axis else 1 for other in range(cache.ndim)])
    starts = starts.reshape([batch, *[1] * (cache.ndim - 1)])
    wraps = mode == "circular" and room > 0
    positions = op.Mod(op.Mod(starts, room) + offsets, room) if wraps else starts + offsets
    # ScatterElements can add, and so takes no narrow type. float32 holds all of them.
    inside = "float32" if cache.dtype in dtypes.NARROW else cache.dtype
    written = op.ScatterElements(
        cache.to(inside), positions.expand(update.shape), update.to(inside), axis=axis
    )
    return op.Cast(written, to=cache.dtype, saturate=0) if cache.dtype in dtypes.NARROW else written

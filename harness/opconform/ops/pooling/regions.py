"""MaxRoiPool. The specification says next to nothing, so Fast R-CNN's own layer decides."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.core import Tensor, composite, disputed, limit_size, op, require


def _bins(first: Array, last: Array, count: int, length: int) -> tuple[Array, Array]:
    """Along one axis, as [region, bin, place]: the places, and which of them belong to their bin."""
    extent, steps = np.maximum(last - first + 1, 1)[:, None], np.arange(count + 1)
    exact = extent * steps / count
    single = steps.astype(np.float32) * (extent.astype(np.float32) / np.float32(count))
    differs = (np.floor(exact) != np.floor(single)).any() or (np.ceil(exact) != np.ceil(single)).any()
    edges = single if differs and disputed("the edges of the bins are float32 products") else exact
    starts, ends = (
        np.clip(first[:, None] + side, 0, length).astype(np.int64)[..., None]
        for side in (np.floor(edges[:, :-1]), np.ceil(edges[:, 1:]))
    )
    places = starts + np.arange((ends - starts).max(initial=1))
    return np.minimum(places, length - 1), places < ends


@composite("MaxRoiPool", no_gradient=("rois",))
def max_roi_pool(x: Tensor, rois: Tensor, *, pooled_shape: list[int], spatial_scale: float) -> Tensor:
    require(x.ndim == 4 and min(x.shape[2:]) > 0, f"X {list(x.shape)} must be a batch of 2-D images")
    require(rois.ndim == 2 and rois.shape[1] == 5, f"rois must have 5 columns, not shape {list(rois.shape)}")
    require(len(pooled_shape) == 2 and min(pooled_shape) > 0, "pooled_shape must be two positive sizes")
    require(spatial_scale > 0, f"spatial_scale must be positive, not {spatial_scale:g}")
    regions = np.array(rois.static(), np.float32).reshape(rois.shape)
    require((np.abs(regions) * spatial_scale < 2**24).all(), "rois must be finite, and of an image's size")
    images, scaled = regions[:, 0], (regions[:, 1:] * np.float32(spatial_scale)).astype(np.float64)
    require(np.isin(images, np.arange(x.shape[0])).all(), "a batch index is out of range")
    limit_size((max(len(regions), 1), *pooled_shape, max(x.shape[1], 1)))
    left, top, right, bottom = np.trunc(scaled + np.copysign(0.5, scaled)).T
    (rows, in_rows), (columns, in_columns) = map(
        _bins, (top, left), (bottom, right), pooled_shape, x.shape[2:]
    )
    limit_size((*rows.shape, *columns.shape[1:], x.shape[1]))
    # As [region, bin row, bin column, row, column, channel].
    rows = images.astype(np.int64)[:, None, None] * x.shape[2] + rows
    places = rows[:, :, None, :, None] * x.shape[3] + columns[:, None, :, None, :]
    inside = (in_rows[:, :, None, :, None] & in_columns[:, None, :, None, :])[..., None]
    wide = x.to(dtypes.working(x.dtype))  # a pixel's gradient is the sum of those of many bins
    pixels = wide.transpose(0, 2, 3, 1).reshape((x.shape[0] * x.shape[2] * x.shape[3], x.shape[1]))
    largest = op.ReduceMax(op.Where(inside, op.Gather(pixels, places), -np.inf), [3, 4], keepdims=0)
    return op.Where(inside.any((3, 4)), largest, 0).transpose(0, 3, 1, 2)

"""RoiAlign. Where the specification is silent on edges and tiny regions, Mask R-CNN's own kernel decides."""

from functools import partial
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import unspecified
from opconform.ops.core import Tensor, composite, disputed, limit_size, op, require
from opconform.ops.resampling.filters import COORDINATE_ROUNDINGS
from opconform.ops.resampling.sampling import interpolated

_MODES = {"mode": ("avg", "max")}


def _count_in_doubt(shares: Tensor, start: Tensor, extent: Tensor, *, bins: int) -> Any:
    per_bin = extent.array / bins
    u = COORDINATE_ROUNDINGS * dtypes.FORMATS[extent.dtype].roundoff
    doubt = 2 * u * (np.abs(start.array) + np.abs(extent.array)) / bins
    short = (start.array * 2**10 % 1 == 0) & (extent.array * 2**10 % 1 == 0)
    return (per_bin <= 0) | ((np.abs(per_bin - np.rint(per_bin)) < doubt) & ~short)


def _samples(start: Tensor, extent: Tensor, bins: int, sampling_ratio: int) -> tuple[Tensor, Tensor]:
    """Along one axis, as [region, bin, sample]: the points, and each one's share of its bin.

    Regions that need fewer samples than others repeat their last, with no share.
    """
    per_bin = sampling_ratio or np.array(extent.static(), np.float64) / bins
    require(np.isfinite(per_bin).all(), "rois must be finite")
    counts = np.ceil(np.broadcast_to(per_bin, extent.shape))
    limit_size((extent.size, bins, counts.max()))
    order, divisor = np.arange(max(counts.max(), 1)), np.maximum(counts, 1)
    fractions = (np.arange(bins)[:, None] + (np.minimum(order, divisor - 1) + 0.5) / divisor) / bins
    shares = start.constant((order < counts) / divisor)
    points = start + extent * fractions
    if sampling_ratio:
        return points, shares
    return points, unspecified(shares, partial(_count_in_doubt, bins=bins), start, extent)


def _empty_regions(pooled: Tensor, weights: Tensor) -> Any:
    return ~(weights.array > 0).any((3, 4))


@composite(
    "RoiAlign",
    since=16,
    wide=True,
    no_gradient=("rois",),
    choices={**_MODES, "coordinate_transformation_mode": ("half_pixel", "output_half_pixel")},
)
def roi_align(
    x: Tensor,
    rois: Tensor,
    batch_indices: Tensor,
    *,
    mode: str,
    output_height: int,
    output_width: int,
    sampling_ratio: int,
    spatial_scale: float,
    coordinate_transformation_mode: str,
) -> Tensor:
    require(x.ndim == 4 and min(x.shape[2:]) > 0, f"X {list(x.shape)} must be a batch of 2-D images")
    fits = batch_indices.ndim == 1 and rois.shape == (batch_indices.size, 4)
    require(fits, f"rois {list(rois.shape)} and batch_indices {list(batch_indices.shape)} do not fit")
    require(all(0 <= n < x.shape[0] for n in batch_indices.static()), "a batch index is out of range")
    require(
        min(output_height, output_width, sampling_ratio + 1) > 0, "sizes and sampling_ratio are too small"
    )
    count, bins = batch_indices.size, (output_height, output_width)
    if not count:
        return x.constant(np.zeros((0, x.shape[1], *bins)))
    left, top, right, bottom = op.Split(
        (rois * spatial_scale).reshape((count, 4, 1)), [1] * 4, axis=1, outputs=4
    )
    points, shares, seen = [], [], []
    for axis, (start, end) in enumerate([(top, bottom), (left, right)]):
        shifted = coordinate_transformation_mode == "half_pixel"
        start, extent = (start - 0.5, end - start) if shifted else (start, op.Max(end - start, 1))
        at, share = _samples(start, extent, bins[axis], sampling_ratio)
        # Rows and columns as [region, bin row, bin column, sample row, sample column].
        at, share = (op.Unsqueeze(part, [1, 3] if axis else [2, 4]) for part in (at, share))
        points.append(at)
        shares.append(share)
        seen.append((at >= -1) & (at <= x.shape[2 + axis]))  # farther out, a sample is zero
    shape = np.broadcast_shapes(*(at.shape for at in points))
    limit_size((*shape, x.shape[1], 9))
    flat = [at.expand(shape).reshape((count, int(np.prod(shape[1:])))) for at in points]
    # The text takes the largest interpolated sample, but test_roialign_mode_max demands the other way.
    largest = mode == "max" and disputed("a sample is the largest of its four weighted pixels")
    values = interpolated(x, flat, "linear", "border", batch_indices, largest=largest).reshape(
        (*shape, x.shape[1])
    )
    values = op.Where(op.Unsqueeze(seen[0] & seen[1], [5]), values, 0)
    weights = op.Unsqueeze(shares[0] * shares[1], [5])
    if mode == "avg":
        pooled = (values * weights).sum([3, 4], keepdims=False)
    else:
        pooled = op.ReduceMax(op.Where(weights > 0, values, -np.inf), [3, 4], keepdims=0)
        pooled = unspecified(pooled, _empty_regions, weights)
    return pooled.transpose(0, 3, 1, 2)


@composite("RoiAlign", since=10, until=15, no_gradient=("rois",), choices=_MODES)
def unshifted_roi_align(
    x: Tensor, rois: Tensor, batch_indices: Tensor, *, outputs: int, **attrs: Any
) -> Tensor:
    return op.RoiAlign(x, rois, batch_indices, coordinate_transformation_mode="output_half_pixel", **attrs)

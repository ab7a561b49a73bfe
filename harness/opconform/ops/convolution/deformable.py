"""A convolution whose windows' elements are each moved by an offset."""

import math
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import kept_in
from opconform.ops.convolution.conv import conv_defaults, per_channel, require_channels, require_filters
from opconform.ops.convolution.windows import Windows
from opconform.ops.core import Tensor, composite, limit_size, op, require
from opconform.ops.resampling.sampling import interpolated


def _points(offset: Tensor, windows: Windows, images: int) -> list[Tensor]:
    """Along each axis, [image, element * window]."""
    rank, count = windows.rank, math.prod(windows.counts)
    moves = op.Split(offset.reshape((images, windows.size, rank, count)), [1] * rank, axis=2, outputs=rank)
    elements, starts = (np.indices(sizes).reshape(rank, -1) for sizes in (windows.kernel, windows.counts))
    axes = zip(moves, elements, starts, windows.dilations, windows.strides, windows.pads)
    return [
        move.reshape((images, windows.size * count)) + (element[:, None] * d + start * s - before).ravel()
        for move, element, start, d, s, before in axes
    ]


@composite("DeformConv", fill=conv_defaults)
def deform_conv(
    x: Tensor,
    w: Tensor,
    offset: Tensor,
    b: Tensor | None,
    mask: Tensor | None,
    *,
    group: int,
    offset_group: int,
    **geometry: Any,
) -> Tensor:
    require_filters(x.shape, w.shape, group, geometry["kernel_shape"])
    require_channels(x.shape, w.shape[1] * group)
    (batch, channels), filters = x.shape[:2], w.shape[0]
    require(
        offset_group > 0 and channels % offset_group == 0, f"offset_group must divide {channels} channels"
    )
    windows = Windows.over(x.shape[2:], **geometry)
    for name, given, each in (("offset", offset, windows.rank), ("mask", mask, 1)):
        shape = (batch, offset_group * windows.size * each, *windows.counts)
        require(given is None or given.shape == shape, f"{name} must have shape {list(shape)}")
    wide, images, count = dtypes.working(x.dtype), batch * offset_group, math.prod(windows.counts)
    limit_size((batch, channels, windows.size, count, 3**windows.rank))
    grouped = x.to(wide).reshape((images, channels // offset_group, *windows.image))
    columns = interpolated(grouped, _points(offset.to(wide), windows, images), "linear", "zeros").mT
    if mask is not None:
        columns = columns * mask.to(wide).reshape((images, 1, windows.size * count))
    terms = math.prod(w.shape[1:])
    columns = kept_in(columns, x.dtype).reshape((batch, group, terms, count))
    y = w.to(wide).reshape((group, filters // group, terms)) @ columns
    y = y.reshape((batch, filters, *windows.counts))
    return y if b is None else kept_in(y, x.dtype) + per_channel(b.to(wide), y)

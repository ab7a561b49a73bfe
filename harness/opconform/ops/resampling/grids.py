"""Spatial transformers: making a grid of points, and reading an image at them."""

import math
from functools import partial

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import Error, off_by, revised
from opconform.ops.core import Tensor, composite, limit_size, op, require, vector
from opconform.ops.resampling.filters import COORDINATE_ROUNDINGS, RADIUS, as_integers, interpolated_in
from opconform.ops.resampling.sampling import interpolated, nearest

_OLD_MODES = {"bilinear": "linear", "nearest": "nearest", "bicubic": "cubic"}
_FLAG = {"align_corners": (0, 1)}
_CHOICES = {**_FLAG, "padding_mode": ("zeros", "border", "reflection")}
_DOMAIN = {"grid": {"uniform": [-1.2, 1.2]}}


def _pixel_error(at: Tensor, normalised: Tensor, *, half: float) -> Error:
    u = max(dtypes.FORMATS[dtypes.working(kind)].roundoff for kind in (at.dtype, normalised.dtype))
    magnitude = (np.abs(normalised.array) + 1) * half + 0.5
    short = (normalised.array * 2**10 % 1 == 0) & (magnitude < 2**11)
    own = np.where(short, 0, COORDINATE_ROUNDINGS * u * magnitude)
    return Error(slack=own + normalised.error.reach * half, open=normalised.error.open)


def _in_pixels(normalised: Tensor, length: int, align_corners: int, dtype: str) -> Tensor:
    """There is no doubt about a point that needs so few digits that any arithmetic gets it right."""
    half = (length - align_corners) / 2
    at = normalised.to(dtype) * half + (length - 1) / 2
    return revised(at, partial(_pixel_error, half=half), normalised)


@composite("GridSample", since=20, choices={**_CHOICES, "mode": ("nearest", *RADIUS)}, domain=_DOMAIN)
def grid_sample(x: Tensor, grid: Tensor, *, mode: str, padding_mode: str, align_corners: int) -> Tensor:
    rank = x.ndim - 2
    fits = rank > 0 and grid.ndim == x.ndim and (grid.shape[0], grid.shape[-1]) == (x.shape[0], rank)
    require(fits, f"grid {list(grid.shape)} does not hold points in X {list(x.shape)}")
    require(min(x.shape[2:]) > 0, f"the image {list(x.shape[2:])} is empty")
    batch, count = x.shape[0], math.prod(grid.shape[1:-1])
    limit_size((*x.shape[:2], count, *[2 * RADIUS.get(mode, 1) + 1] * rank))
    dtype = interpolated_in(x.dtype)
    innermost_first = op.Split(grid.reshape((batch, count, rank)), [1] * rank, axis=2, outputs=rank)
    points = [
        _in_pixels(along.reshape((batch, count)), length, align_corners, dtype)
        for along, length in zip(innermost_first[::-1], x.shape[2:])
    ]
    padding = padding_mode if padding_mode != "reflection" else "mirror" if align_corners else "symmetric"
    if mode == "nearest":
        y = nearest(x.to(dtypes.working(x.dtype)), points, padding)
    else:
        y = interpolated(x.to(dtype), points, mode, padding)
        y = y if dtypes.is_float(x.dtype) else as_integers(y, x.dtype, truncated=True)
    return y.mT.reshape((*x.shape[:2], *grid.shape[1:-1]))


@composite("GridSample", since=16, until=19, choices={**_CHOICES, "mode": tuple(_OLD_MODES)}, domain=_DOMAIN)
def planar_grid_sample(
    x: Tensor, grid: Tensor, *, mode: str, padding_mode: str, align_corners: int
) -> Tensor:
    require(x.ndim == 4, f"before opset 20, X must have four axes, not {x.ndim}")
    return op.GridSample(
        x, grid, mode=_OLD_MODES[mode], padding_mode=padding_mode, align_corners=align_corners
    )


@composite("AffineGrid", choices=_FLAG)
def affine_grid(theta: Tensor, size: Tensor, *, align_corners: int) -> Tensor:
    sizes = vector("size", size.array)
    rank, image = len(sizes) - 2, sizes[2:]
    require(
        rank in (2, 3) and min(sizes) >= 0 and min(image) > 0, f"size {sizes} is not a 2-D or 3-D image's"
    )
    require(theta.shape == (sizes[0], rank, rank + 1), f"theta {list(theta.shape)} does not fit size {sizes}")
    limit_size((max(sizes[0], 1), *image, rank + 1))
    axes = [(2 * np.arange(n) + 1 - n) / max(n - align_corners, 1) for n in image]
    points = np.stack([*np.meshgrid(*axes, indexing="ij")[::-1], np.ones(image)], -1).reshape(-1, rank + 1)
    # Points are counted off from -1, so those near 0 are as far off as the rest. A lone pixel's centre
    # cannot be both -1 and 1, and may be anywhere between.
    noise = dtypes.FORMATS[theta.dtype].roundoff * np.array([1] * rank + [0])
    slack = np.array([*(n == align_corners for n in image[::-1]), 0], np.float64)
    return (off_by(theta.constant(points), noise=noise, slack=slack) @ theta.mT).reshape(
        (sizes[0], *image, rank)
    )

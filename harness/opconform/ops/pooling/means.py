"""Pools that add: averages and p-norms. 16-bit sums are kept in float32."""

from dataclasses import replace
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Error, exactly, rounding, unspecified, where_not_finite, widened
from opconform.ops.convolution.windows import Windows, folded, unfolded
from opconform.ops.core import Tensor, composite, detached, disputed, op, require
from opconform.ops.pooling.geometry import as_one_pixel, as_one_window, as_row, inside, wide, windowed


def _divisors(windows: Windows, count_include_pad: int) -> Array:
    """Per window. What ceil_mode lets hang over the padding is not padding, and does not count."""
    if count_include_pad:
        ends = zip(windows.image, windows.pads, windows.pads[windows.rank :])
        padded = tuple(n + before + after for n, before, after in ends)
        windows = replace(windows, image=padded, pads=(0,) * len(windows.pads))
        # One of ONNX's tests does count it.
        if max(windows.overhang) > 0 and disputed("what ceil_mode lets hang over the edge counts as padding"):
            return np.asarray(windows.size)
    return np.maximum(inside(windows).sum(0), 1)


def _average_gradient(g: Tensor, y: Tensor, x: Tensor, *, count_include_pad: int, **attrs: Any) -> Tensor:
    windows = Windows.over(x.shape[2:], **attrs)
    share = wide(as_row(g)) / _divisors(windows, count_include_pad)
    return folded(share.expand((*x.shape[:2], windows.size, share.shape[3])), windows, x.dtype)


@composite("AveragePool", gradient=_average_gradient, **windowed("count_include_pad"))
def average_pool(x: Tensor, *, count_include_pad: int, **geometry: Any) -> Tensor:
    windows = Windows.over(x.shape[2:], **geometry)
    means = unfolded(wide(x), windows).sum([2]) / _divisors(windows, count_include_pad)
    return means.reshape((*x.shape[:2], *windows.counts))


@composite("GlobalAveragePool", wide=True)
def global_average_pool(x: Tensor) -> Tensor:
    elements = as_one_window(x)
    return as_one_pixel(elements.sum([2]) / elements.shape[2], x)


def _rounding_of_exponent(norm: Tensor) -> Error:
    """In a kernel that does not divide, the rounding of 1/p is multiplied by the logarithm of the result."""
    return Error(rounding(norm.array * np.log(norm.array + (norm.array == 0)), norm.dtype))


def _norm(elements: Tensor, p: int) -> Tensor:
    """Along axis 2. Dividing by the largest keeps the powers in range, and its own error cancels."""
    require(p > 0, f"p must be positive, not {p}")
    sizes = abs(wide(elements))
    if p == 1:
        return sizes.sum([2])
    largest = detached(exactly(op.ReduceMax(sizes, [2])))
    unit = op.Where((largest > 0) & (largest < np.inf), largest, 1)
    norm = op.Pow(op.Pow(sizes / unit, p).sum([2]), 1 / p) * unit
    return widened(norm, _rounding_of_exponent)


def _norm_gradient(g: Tensor, y: Tensor, elements: Tensor, p: int) -> Tensor:
    """A norm has a kink at zero, where any slope from -1 to 1 is right, and no slope at infinity."""
    g, y, x = wide(as_row(g)), wide(as_row(y)), wide(elements)
    slope = op.Sign(x)
    if p > 1:
        ratio = x / op.Where(exactly(y) > 0, y, 1)
        slope = ratio if p == 2 else slope * op.Pow(abs(ratio), p - 1)
    kink = x if p == 1 else y
    part = widened(g * slope, lambda _, g, kink: Error(slack=np.abs(g.array) * (kink.array == 0)), g, kink)
    return unspecified(part, where_not_finite, y)


def _lp_gradient(g: Tensor, y: Tensor, x: Tensor, *, p: int, **attrs: Any) -> Tensor:
    windows = Windows.over(x.shape[2:], **attrs)
    total = folded(_norm_gradient(g, y, unfolded(x, windows), p), windows, x.dtype)
    return unspecified(total, where_not_finite, x)  # even outside every window: 0 * NaN


@composite("LpPool", gradient=_lp_gradient, **windowed())
def lp_pool(x: Tensor, *, p: int, **geometry: Any) -> Tensor:
    windows = Windows.over(x.shape[2:], **geometry)
    return _norm(unfolded(x, windows), p).reshape((*x.shape[:2], *windows.counts))


@composite(
    "GlobalLpPool", gradient=lambda g, y, x, *, p: _norm_gradient(g, y, as_one_window(x), p).reshape(x.shape)
)
def global_lp_pool(x: Tensor, *, p: int) -> Tensor:
    return as_one_pixel(_norm(as_one_window(x), p), x)

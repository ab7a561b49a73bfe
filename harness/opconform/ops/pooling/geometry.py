"""What the windowed and the global pools share."""

import math
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.convolution.windows import AUTO_PAD, Ints, Windows, explicit
from opconform.ops.core import Tensor, disputed, require


def _defaults(x: Ints, *, ceil_mode: int, auto_pad: str, **attrs: Any) -> dict[str, Any]:
    """With auto_pad, the specification's sizes for the two settings of ceil_mode come to the same."""
    given = {name: attrs[name] for name in ("kernel_shape", "strides", "dilations", "pads")}
    # Shape inference lets ceil_mode apply to VALID all the same.
    applies = auto_pad == "NOTSET" or (
        ceil_mode and auto_pad == "VALID" and disputed("ceil_mode applies to VALID")
    )
    return {**explicit(x[2:], auto_pad=auto_pad, **given), "ceil_mode": ceil_mode if applies else 0}


def wide(x: Tensor) -> Tensor:
    return x.to(dtypes.working(x.dtype))


def inside(windows: Windows) -> Array:
    """[element, window] -> whether it lies in the image."""
    return windows.positions() < math.prod(windows.image)


def _undefined(x: Array, **attrs: Any) -> Array:
    """No value is prescribed for a window with nothing of the image in it. Nor for any, where the formula
    for SAME's padding is so negative that half of it would move the windows.
    """
    windows = Windows.over(x.shape[2:], **attrs)
    moved = attrs["auto_pad"].startswith("SAME") and min(windows.overhang) < -1
    return np.asarray(~inside(windows).any(0) | moved).reshape(windows.counts)


def windowed(*flags: str) -> dict[str, Any]:
    """The details of a pool's definition. `flags` are its own attributes that are 0 or 1."""
    choices = {**AUTO_PAD, **dict.fromkeys(("ceil_mode", *flags), (0, 1))}
    return {"fill": _defaults, "undefined": _undefined, "choices": choices}


def as_one_window(x: Tensor) -> Tensor:
    """[N, C, element, 1], as `unfolded` would give for a window that is the whole image."""
    require(x.ndim > 2, "the input needs a batch axis, a channel axis and at least one more")
    require(min(x.shape[2:]) > 0, f"the image {list(x.shape[2:])} is empty")
    return x.reshape((*x.shape[:2], math.prod(x.shape[2:]), 1))


def as_one_pixel(pooled: Tensor, x: Tensor) -> Tensor:
    return pooled.reshape((*x.shape[:2], *[1] * (x.ndim - 2)))


def as_row(y: Tensor) -> Tensor:
    """A pool's result as [N, C, 1, window], to broadcast against its windows' elements."""
    return y.reshape((*y.shape[:2], 1, math.prod(y.shape[2:])))

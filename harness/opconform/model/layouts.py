"""Buffers that give a careless kernel away: inputs with other strides, outputs not yet written."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array

# Layout -> the lowest rank at which it differs from the plain one.
LAYOUTS = {"transposed": 2, "strided": 1, "channels_last": 3}


def laid_out(array: Array, layout: str | None) -> Array:
    """A fresh copy of `array`, stored as `layout` says."""
    if layout == "transposed":
        return array.copy(order="F")
    if layout == "channels_last":
        return np.moveaxis(np.moveaxis(array, 1, -1).copy(), -1, 1)
    if layout == "strided":
        # What lies between the elements spoils the result of a kernel that ignores the stride.
        spaced = unwritten(dtypes.name_of(array), (*array.shape[:-1], 2 * array.shape[-1]))
        spaced[..., ::2] = array
        return spaced[..., ::2]
    return array.copy()


def strided_copy(array: Array) -> Array:
    """With the same strides, which must not be negative."""
    span = sum((size - 1) * stride for size, stride in zip(array.shape, array.strides)) // array.itemsize + 1
    memory = unwritten(dtypes.name_of(array), (span if array.size else 0,))
    copy = np.lib.stride_tricks.as_strided(
        memory.view(f"u{array.itemsize}"), array.shape, array.strides
    ).view(array.dtype)
    copy[...] = array
    return copy


def unwritten(dtype: str, shape: tuple[int, ...]) -> Array:
    """An output buffer in which an element that is never written shows: NaN, or an unlikely integer."""
    return np.full(shape, np.nan if dtypes.is_float(dtype) else 113, dtypes.NUMPY[dtype])

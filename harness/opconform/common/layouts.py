"""The ways in which a tensor's elements can lie in memory."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array

# Layout -> the lowest rank at which it differs from the plain one.
LAYOUTS = {
    "transposed": 2,
    "strided": 1,
    "channels_last": 3,
    "padded": 2,
    "unaligned": 1,
    "odd_strides": 1,
    "broadcast": 1,
    "broadcast_rows": 2,
    "broadcast_columns": 2,
}
# Layout -> the axes that have stride 0.
REPEATING = {"broadcast": slice(None), "broadcast_rows": slice(-1), "broadcast_columns": slice(-1, None)}
FAR = 2**31  # elements, from which on an offset no longer fits in 32 bits


def differs(shape: tuple[int, ...], layout: str) -> bool:
    """Whether a tensor of that shape lies otherwise in that layout than in the plain one."""
    if len(shape) < LAYOUTS[layout] or 0 in shape:
        return False
    if layout in REPEATING:
        return max(shape[REPEATING[layout]]) > 1
    return layout == "unaligned" or (max(shape) > 1 and (layout != "odd_strides" or 1 in shape))


def fitted(array: Array, layout: str | None) -> Array:
    """With the first elements repeated along the axes that have stride 0 in that layout."""
    if layout not in REPEATING:
        return array
    repeating = range(array.ndim)[REPEATING[layout]]
    first = array[(*(slice(1 if axis in repeating else None) for axis in range(array.ndim)), ...)]
    return np.broadcast_to(first, array.shape).copy()


def strided_copy(array: Array) -> Array:
    """With the same strides, none negative, unless its elements share memory or lie far apart."""
    span = sum((size - 1) * stride for size, stride in zip(array.shape, array.strides)) // array.itemsize + 1
    if span > FAR or 0 in array.strides:
        return array.copy()
    memory = unwritten(dtypes.name_of(array), (span if array.size else 0,))
    copy = np.lib.stride_tricks.as_strided(
        memory.view(f"u{array.itemsize}"), array.shape, array.strides
    ).view(array.dtype)
    copy[...] = array
    return copy


def unwritten(dtype: str, shape: tuple[int, ...]) -> Array:
    """An output buffer in which an element that is never written shows: NaN, or an unlikely number."""
    return np.full(shape, dtypes.convert(np.nan if dtypes.has_nan(dtype) else 113, dtype))

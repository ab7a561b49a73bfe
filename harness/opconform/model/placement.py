"""A tensor inside a larger buffer, so that a kernel which strays from it shows."""

import math
from dataclasses import dataclass

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array

# Wider than any vector register or tile row, and a multiple of every alignment.
GUARD_BYTES = 4096
GUARDED = "guarded"
# Layout -> the lowest rank at which it differs from the plain one.
PLACEMENTS = {GUARDED: 0, "transposed": 2, "strided": 1, "padded": 2, "unaligned": 1}
_ROW_ALIGNMENT = 64  # bytes


@dataclass(frozen=True)
class Placement:
    """In elements."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    size: int  # of the buffer

    def within(self, buffer: Array) -> Array:
        bits = buffer.view(f"u{buffer.itemsize}")[self.offset :]
        strides = [stride * buffer.itemsize for stride in self.strides]
        return np.lib.stride_tricks.as_strided(bits, self.shape, strides).view(buffer.dtype)

    def buffer_with(self, array: Array) -> Array:
        """Around the elements lies NaN. For integers it is 0, which as an index leads nowhere worse."""
        buffer = np.full(self.size, np.nan if dtypes.is_float(dtypes.name_of(array)) else 0, array.dtype)
        self.within(buffer)[...] = array
        return buffer

    def strays(self, before: Array, after: Array) -> str:
        """Where the buffer has changed outside the tensor; empty if it has not."""
        changed = before.view(f"u{before.itemsize}") != after.view(f"u{after.itemsize}")
        self.within(changed)[...] = False
        places = np.flatnonzero(changed) - self.offset
        end = sum((size - 1) * stride for size, stride in zip(self.shape, self.strides))
        if not places.size:
            return ""
        if places[-1] > end:
            return f"written up to {places[-1] - end} element(s) past the end of its buffer"
        if places[0] < 0:
            return f"written up to {-places[0]} element(s) before the start of its buffer"
        return "written between its elements"


def placement(shape: tuple[int, ...], itemsize: int, layout: str) -> Placement:
    sizes, step = list(shape), 2 if layout == "strided" else 1
    if layout == "padded" and len(shape) > 1:
        aligned = _ROW_ALIGNMENT // itemsize
        sizes[-1] += 2 * aligned - sizes[-1] % aligned
    beyond = (lambda axis: sizes[:axis]) if layout == "transposed" else (lambda axis: sizes[axis + 1 :])
    strides = tuple(step * math.prod(beyond(axis)) for axis in range(len(shape)))
    margin = GUARD_BYTES // itemsize
    offset = margin + (layout == "unaligned")
    return Placement(shape, strides, offset, offset + step * math.prod(sizes) + margin)

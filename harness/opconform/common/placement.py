"""A tensor inside a larger buffer, so that a kernel which strays from it shows."""

import math
from dataclasses import dataclass

import numpy as np

from opconform import dtypes
from opconform.common.layouts import REPEATING
from opconform.dtypes import Array

# Wider than any vector register or tile row, and a multiple of every alignment.
GUARD_BYTES = 4096
ALIGNMENT = 64  # bytes
# What may lie around the elements. A maximum can skip NaN, and a product with 0 hides a huge number.
NAN, HUGE, ZERO = "nan", "huge", "zero"
# Around an output. A NaN would hide a write of another guard's NaN, and an addition to itself.
PATTERN = "pattern"


@dataclass(frozen=True)
class Placement:
    """In elements."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    size: int  # of the buffer

    def within(self, buffer: Array) -> Array:
        strides = [stride * buffer.itemsize for stride in self.strides]
        return np.ndarray(
            self.shape, buffer.dtype, buffer.view(np.uint8), self.offset * buffer.itemsize, strides
        )

    def buffer_with(self, array: Array, around: str = NAN) -> Array:
        """An integer has 1 around it, which as an index leads nowhere far."""
        raw = np.zeros(self.size * array.itemsize + ALIGNMENT, np.uint8)
        buffer = raw[-raw.ctypes.data % ALIGNMENT :][: self.size * array.itemsize].view(array.dtype)
        if around == HUGE and (form := dtypes.FORMATS.get(dtypes.name_of(array))):
            buffer[::2], buffer[1::2] = form.largest, -form.largest
        elif around == PATTERN:
            raw[...] = 0xA5
        elif around != ZERO:
            buffer[...] = np.nan if dtypes.has_nan(dtypes.name_of(array)) else 1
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


def placement(shape: tuple[int, ...], itemsize: int, layout: str | None = None) -> Placement:
    axes, sizes, step = list(range(len(shape))), list(shape), 2 if layout == "strided" else 1
    repeating = axes[REPEATING[layout]] if layout in REPEATING else []
    if layout == "padded" and len(shape) > 1:
        aligned = ALIGNMENT // itemsize
        sizes[-1] += 2 * aligned - sizes[-1] % aligned
    # The slowest axis first.
    order = {"transposed": axes[::-1], "channels_last": [*axes[:1], *axes[2:], *axes[1:2]]}.get(
        layout or "", axes
    )
    stored = [axis for axis in order if axis not in repeating]
    strides = [0] * len(shape)
    for place, axis in enumerate(stored):
        strides[axis] = step * math.prod(max(sizes[later], 1) for later in stored[place + 1 :])
        strides[axis] += 3 * (layout == "odd_strides" and shape[axis] == 1)
    margin = GUARD_BYTES // itemsize
    offset = margin + (layout == "unaligned")
    return Placement(
        shape, tuple(strides), offset, offset + step * math.prod(sizes[a] for a in stored) + margin
    )


def placed(array: Array, layout: str | None = None, around: str = NAN) -> Array:
    """A fresh copy. Its values must be `fitted` to the layout."""
    place = placement(array.shape, array.itemsize, layout)
    return place.within(place.buffer_with(array, around))


def laid_out(array: Array, layout: str | None) -> Array:
    """A fresh copy, which has guards only if it has a layout."""
    return placed(array, layout) if layout else array.copy()

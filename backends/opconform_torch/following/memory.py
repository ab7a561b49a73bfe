"""What one of torch's storages holds, as opconform's Tensors.

Every torch tensor is a storage seen through a shape, strides and an offset. Views therefore need no rule
each, and a write through one view shows in all the others.
"""

import math
from typing import NamedTuple

import numpy as np
import torch

from opconform import Tensor, op
from opconform.dtypes import Array


class Window(NamedTuple):
    """In elements. An axis of size 1 has stride 0, so that equal windows compare equal."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int

    @classmethod
    def of(cls, tensor: torch.Tensor) -> "Window":
        """A complex number is a pair of floats along a last axis."""
        shape, offset = tuple(tensor.shape), tensor.storage_offset()
        strides = tuple(stride * (size > 1) for size, stride in zip(shape, tensor.stride()))
        if tensor.is_complex():
            return cls((*shape, 2), (*(2 * stride for stride in strides), 1), 2 * offset)
        return cls(shape, strides, offset)

    @property
    def moving(self) -> list[int]:
        """The axes that step through memory, the longest step first."""
        return sorted(
            (axis for axis, stride in enumerate(self.strides) if stride), key=lambda a: -self.strides[a]
        )

    def covers(self, size: int) -> bool:
        """Whether it shows each element of a storage of that size just once."""
        step = 1
        for axis in reversed(self.moving):
            if self.strides[axis] != step:
                return False
            step *= self.shape[axis]
        return step == size == math.prod(self.shape)

    def onto(self, flat: Array) -> Array:
        strides = [stride * flat.itemsize for stride in self.strides]
        return np.lib.stride_tricks.as_strided(flat[self.offset :], self.shape, strides)


class Contents:
    """The last value that filled the storage, and the parts that have been written over it since."""

    def __init__(self, size: int, window: Window, value: Tensor) -> None:
        self.size, self.dtype = size, value.dtype
        self.varies = False  # whether a gradient may pass through it
        self.is_constant = False
        if not window.covers(size):
            self._fill(Window((size,), (1,), 0), value.constant(0).expand((size,)))
        self.write(window, value)

    def _fill(self, window: Window, value: Tensor) -> None:
        self._whole, self._seen = (window, value), {window: value}
        self._parts: list[Tensor] = []
        # For each element, its place among those of the whole and of the parts, laid end to end.
        self._places: Array | None = None

    def write(self, window: Window, value: Tensor) -> None:
        if window.covers(self.size):
            self._fill(window, value)
        elif value.size:
            places = self._places = np.arange(self.size) if self._places is None else self._places
            start = self.size + sum(part.size for part in self._parts)
            window.onto(places)[...] = np.arange(start, start + value.size).reshape(window.shape)
            self._parts.append(value)
            self._seen = {window: value}

    def read(self, window: Window) -> Tensor:
        if window not in self._seen:
            self._seen[window] = self._found(window)
        return self._seen[window]

    def _found(self, window: Window) -> Tensor:
        if not math.prod(window.shape):
            return self._whole[1].constant(np.zeros(window.shape))
        if self._places is None or (places := window.onto(self._places)).max() < self.size:
            return _seen_through(window, self._in_memory_order())
        starts = np.cumsum([0, self.size, *(part.size for part in self._parts)])
        used, which = np.unique(np.searchsorted(starts, places, "right") - 1, return_inverse=True)
        parts = [self._parts[index - 1] if index else self._in_memory_order() for index in used]
        shifts = np.cumsum([0, *(part.size for part in parts[:-1])]) - starts[used]
        joined = op.Concat(*(part.reshape([part.size]) for part in parts), axis=0)
        return op.Gather(joined, places + shifts[which].reshape(places.shape))

    def _in_memory_order(self) -> Tensor:
        window, value = self._whole
        moving = window.moving
        return value.reshape(window.shape[axis] for axis in sorted(moving)).transpose(*_ranks(moving))


def _ranks(axes: list[int]) -> list[int]:
    return [sorted(axes).index(axis) for axis in axes]


def _seen_through(window: Window, whole: Tensor) -> Tensor:
    """By reshaping and slicing where that can be, which keeps rows apart. `whole` is in memory order."""
    moving = window.moving
    steps, counts = [window.strides[a] for a in moving], [window.shape[a] for a in moving]
    if steps[-1:] != [1]:
        steps, counts = [*steps, 1], [*counts, 1]
    spans = [whole.size, *steps[:-1]]
    radices = [span // step for span, step in zip(spans, steps)]
    starts = [window.offset % span // step for span, step in zip(spans, steps)]
    ends = [start + count for start, count in zip(starts, counts)]
    if math.prod(radices) != whole.size or any(end > radix for end, radix in zip(ends, radices)):
        return op.Gather(whole.reshape([whole.size]), np.array(window.onto(np.arange(whole.size))))
    cut = whole.reshape(radices)
    if axes := [axis for axis, count in enumerate(counts) if count != radices[axis]]:
        cut = op.Slice(cut, [starts[a] for a in axes], [ends[a] for a in axes], axes)
    in_order = cut.reshape(counts[: len(moving)]).transpose(*np.argsort(moving).tolist())
    unspread = [size if stride else 1 for size, stride in zip(window.shape, window.strides)]
    return in_order.reshape(unspread).expand(window.shape)

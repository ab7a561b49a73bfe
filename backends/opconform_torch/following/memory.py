"""What one of torch's storages holds, as opconform's Tensors.

Every torch tensor is a storage seen through a shape, strides and an offset. Views therefore need no rule
each, and a write through one view shows in all the others.
"""

import bisect
import functools
import math
from collections.abc import Callable, Sequence

import numpy as np

from opconform import Tensor, op
from opconform.dtypes import Array
from opconform_torch.windows import Window


class Contents:
    """The last value that filled the storage, and the parts that have been written over it since."""

    def __init__(self, size: int, dtype: str, whole: Callable[[], Tensor]) -> None:
        """`whole` gives all its elements, if any of those are read."""
        self.size, self.dtype = size, dtype
        self._fill(Window((size,), (1,), 0), whole)

    def _fill(self, window: Window, whole: Callable[[], Tensor]) -> None:
        self._whole = functools.cache(lambda: _in_memory_order(window, whole()))
        self._seen: dict[Window, Tensor] = {}
        self._parts: list[Tensor] = []
        self._starts = [0, self.size]
        # For each element, its place among those of the whole and of the parts, laid end to end.
        self._places: Array | None = None
        self._reshaped: dict[tuple[int, ...], Tensor] = {}

    def write(self, window: Window, value: Tensor) -> None:
        if window.covers(self.size):
            self._fill(window, lambda: value)
        elif value.size:
            places = self._places = np.arange(self.size) if self._places is None else self._places
            start = self._starts[-1]
            window.onto(places)[...] = np.arange(start, start + value.size).reshape(window.shape)
            self._parts.append(value)
            self._starts.append(start + value.size)
        self._seen = {window: value}

    def read(self, window: Window) -> Tensor:
        if window not in self._seen:
            self._seen[window] = self._found(window)
        return self._seen[window]

    def _part(self, index: int, shape: Sequence[int] = ()) -> Tensor:
        """Each shape is made once, so that the slices of a loop are seen to be of one tensor."""
        part = self._parts[index - 1] if index else self._whole()
        if (key := (index, *shape)) not in self._reshaped:
            self._reshaped[key] = part.reshape(shape or [part.size])
        return self._reshaped[key]

    def _found(self, window: Window) -> Tensor:
        if not math.prod(window.shape):
            return self._whole().constant(np.zeros(window.shape))
        if self._places is None:
            return _seen_through(window, self.size, functools.partial(self._part, 0))
        places = window.onto(self._places)
        first, last = (bisect.bisect(self._starts, place) - 1 for place in (places.min(), places.max()))
        if first == last and (within := _as_window(places, self._starts[first])):
            size = self._starts[first + 1] - self._starts[first]
            return _seen_through(within, size, functools.partial(self._part, first))
        starts = np.array(self._starts)
        used, which = np.unique(np.searchsorted(starts, places, "right") - 1, return_inverse=True)
        parts = [self._part(index) for index in used.tolist()]
        shifts = np.cumsum([0, *(part.size for part in parts[:-1])]) - starts[used]
        return op.Gather(op.Concat(*parts, axis=0), places + shifts[which].reshape(places.shape))


def _in_memory_order(window: Window, value: Tensor) -> Tensor:
    moving = window.moving
    return value.reshape(window.shape[axis] for axis in sorted(moving)).transpose(*_ranks(moving))


def _as_window(places: Array, start: int) -> Window | None:
    """If those places are evenly spaced along each axis."""
    steps = [np.diff(places, axis=axis) for axis in range(places.ndim)]
    strides = tuple(int(each.flat[0]) if each.size else 0 for each in steps)
    if any(stride < 0 or (each != stride).any() for stride, each in zip(strides, steps)):
        return None
    return Window(places.shape, strides, int(places.flat[0]) - start)


def _ranks(axes: list[int]) -> list[int]:
    return [sorted(axes).index(axis) for axis in axes]


def _seen_through(window: Window, size: int, whole: Callable[[Sequence[int]], Tensor]) -> Tensor:
    """By reshaping and slicing where that can be, which keeps rows apart. `whole` is in memory order."""
    moving = window.moving
    steps, counts = [window.strides[a] for a in moving], [window.shape[a] for a in moving]
    if steps[-1:] != [1]:
        steps, counts = [*steps, 1], [*counts, 1]
    spans = [size, *steps[:-1]]
    radices = [span // step for span, step in zip(spans, steps)]
    starts = [window.offset % span // step for span, step in zip(spans, steps)]
    ends = [start + count for start, count in zip(starts, counts)]
    if math.prod(radices) != size or any(end > radix for end, radix in zip(ends, radices)):
        return op.Gather(whole([size]), np.array(window.onto(np.arange(size))))
    cut = whole(radices)
    for axis in (axis for axis, count in enumerate(counts) if count != radices[axis]):
        cut = op.Slice(cut, [starts[axis]], [ends[axis]], [axis])
    in_order = cut.reshape(counts[: len(moving)]).transpose(*np.argsort(moving).tolist())
    unspread = [count if stride else 1 for count, stride in zip(window.shape, window.strides)]
    return in_order.reshape(unspread).expand(window.shape)

"""Where the tensors lie that a kernel is given, and the guard zones around them."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Unsupported
from opconform.common import variants as ways
from opconform.common.layouts import LAYOUTS, differs, unwritten
from opconform.common.pages import far_buffer, far_placement, protected
from opconform.common.placement import HUGE, NAN, PATTERN, Placement, placed, placement
from opconform.dtypes import Array

_PROTECTED = (ways.PROTECTED_END, ways.PROTECTED_START)
_OF_ALL = (ways.GUARDED, ways.GUARDED_HUGE, ways.REUSED, *_PROTECTED)


class Buffers:
    def __init__(self, framework: Any, variant: ways.Variant = ways.USUAL, alignment: int = 1) -> None:
        """`alignment` is the least that a tensor beside a protected page must have."""
        self._framework, self._variant, self._alignment = framework, variant, alignment
        self._guarded: list[tuple[str, Placement, Array, Any]] = []

    def concerns(self, name: str, shape: tuple[int, ...]) -> bool:
        """Any other tensor is stored as in the usual call."""
        kind, chosen, _ = self._variant
        if kind in LAYOUTS and not chosen:
            return differs(shape, kind)
        return kind in _OF_ALL or (kind in (*LAYOUTS, ways.LARGE_OFFSETS) and chosen == name)

    def holding(self, name: str, array: Array, like: Any = None) -> Any:
        framework, kind = self._framework, self._variant.name
        if kind in _PROTECTED:
            return framework.tensor(protected(array, kind == ways.PROTECTED_END, self._alignment), like)
        if kind == ways.LARGE_OFFSETS and (place := far_placement(array.shape)):
            return framework.window(framework.tensor(far_buffer(array, place), like), place)
        return self._window(name, array, HUGE if kind == ways.GUARDED_HUGE else NAN, like)

    def allocated(self, like: Any, is_zero: bool) -> Any:
        """In place of a contiguous tensor that the kernel has asked its framework for."""
        dtype, shape = dtypes.named(like.dtype), tuple(like.shape)
        array = np.zeros(shape, dtypes.NUMPY[dtype]) if is_zero else unwritten(dtype, shape)
        around = NAN if self._variant.name == ways.GUARDED else PATTERN
        return self._window(f"a {dtype} tensor of shape {list(shape)} that it allocated", array, around, like)

    def out(self, name: str, dtype: str, shape: tuple[int, ...]) -> Any:
        """For a kernel that takes `out`, in any eager framework."""
        buffer, place = self._guard(name, array := unwritten(dtype, shape), PATTERN, self._framework.tensor)
        if buffer.shape != (place.size,):
            raise Unsupported(f"its framework packs {dtype}, so there is no `out` for that; return it")
        return buffer[place.offset : place.offset + array.size].reshape(shape)

    def _window(self, name: str, array: Array, around: str, like: Any) -> Any:
        framework = self._framework
        return framework.window(*self._guard(name, array, around, lambda x: framework.tensor(x, like)))

    def _guard(
        self, name: str, array: Array, around: str, tensor: Callable[[Array], Any]
    ) -> tuple[Any, Placement]:
        place = placement(array.shape, array.itemsize, self._variant.name)
        before = place.buffer_with(array, around)
        self._guarded.append((name, place, before, buffer := tensor(placed(before))))
        return buffer, place

    def overruns(self) -> Iterator[str]:
        for name, place, before, buffer in self._guarded:
            if how := place.strays(before, self._framework.array(buffer)):
                yield f"{name}: {how}"

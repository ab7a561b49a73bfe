"""Where a variant puts the copies that a kernel is called on, and the guard zones around them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.model import variants as ways
from opconform.model.layouts import LAYOUTS, differs, unwritten
from opconform.model.pages import far_buffer, far_placement, protected
from opconform.model.placement import HUGE, NAN, Placement, placed, placement

_PROTECTED = (ways.PROTECTED_END, ways.PROTECTED_START)
_OF_ALL = (ways.GUARDED, ways.GUARDED_HUGE, ways.REUSED, *_PROTECTED)


class Buffers:
    def __init__(self, framework: Any, variant: ways.Variant, alignment: int = 1) -> None:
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
        place = placement(array.shape, array.itemsize, kind)
        before = place.buffer_with(array, HUGE if kind == ways.GUARDED_HUGE else NAN)
        self._guarded.append((name, place, before, buffer := framework.tensor(placed(before), like)))
        return framework.window(buffer, place)

    def allocated(self, like: Any, is_zero: bool) -> Any:
        """In place of a contiguous tensor that the kernel has asked its framework for."""
        dtype, shape = dtypes.named(like.dtype), tuple(like.shape)
        array = np.zeros(shape, dtypes.NUMPY[dtype]) if is_zero else unwritten(dtype, shape)
        return self.holding(f"a {dtype} tensor of shape {list(shape)} that it allocated", array, like)

    def overruns(self) -> Iterator[str]:
        for name, place, before, buffer in self._guarded:
            if how := place.strays(before, self._framework.array(buffer)):
                yield f"{name}: {how}"

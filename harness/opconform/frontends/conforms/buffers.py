"""The copies that a kernel is called on, and the guard zones around them."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.model.layouts import LAYOUTS, unwritten
from opconform.model.pages import far_buffer, far_placement
from opconform.model.placement import HUGE, NAN, Placement, placed, placement
from opconform.model.variants import GUARDED, GUARDED_HUGE, LARGE_OFFSETS, REUSED, Variant

_AMONG_GUARDS = (GUARDED, GUARDED_HUGE, REUSED)


class _Guarded(NamedTuple):
    name: str
    place: Placement
    before: Array
    buffer: Any


class Copies:
    """A tensor that the variant does not concern is stored as the caller's is."""

    def __init__(self, framework: Any, variant: Variant, pinned: Collection[str]) -> None:
        """Those that are `pinned` are always stored so."""
        self._framework, self._variant, self._pinned = framework, variant, pinned
        self._guarded: list[_Guarded] = []

    def of(self, tensors: Mapping[str, Any]) -> dict[str, Any]:
        framework = self._framework
        moved = {n: self.holding(n, framework.array(x), x) for n, x in tensors.items() if self._places(n, x)}
        return {**tensors, **framework.copies({n: x for n, x in tensors.items() if n not in moved}), **moved}

    def _places(self, name: str, like: Any) -> bool:
        kind, chosen = self._variant
        is_meant = kind in _AMONG_GUARDS or (kind in (*LAYOUTS, LARGE_OFFSETS) and chosen in ("", name))
        return is_meant and name not in self._pinned and not self._framework.is_complex(like)

    def holding(self, name: str, array: Array, like: Any) -> Any:
        framework, kind = self._framework, self._variant.name
        if not self._places(name, like):
            return framework.tensor(array.copy(), like)
        if kind == LARGE_OFFSETS and (place := far_placement(array.shape)):
            return framework.window(framework.tensor(far_buffer(array, place), like), place)
        place = placement(array.shape, array.itemsize, kind)
        before = place.buffer_with(array, HUGE if kind == GUARDED_HUGE else NAN)
        self._guarded.append(_Guarded(name, place, before, buffer := framework.tensor(placed(before), like)))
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

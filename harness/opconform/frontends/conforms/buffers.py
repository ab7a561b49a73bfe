"""The copies that a kernel is called on, and the guard zones around them."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.model.layouts import unwritten
from opconform.model.placement import GUARDED, Placement, placement


class _Guarded(NamedTuple):
    name: str
    place: Placement
    before: Array
    buffer: Any


class Copies:
    """With no `layout`, each is stored as the caller's is."""

    def __init__(self, framework: Any, layout: str | None) -> None:
        self._framework, self._layout = framework, layout
        self._guarded: list[_Guarded] = []

    def of(self, tensors: Mapping[str, Any]) -> dict[str, Any]:
        framework = self._framework
        plain = {name: x for name, x in tensors.items() if not self._layout or framework.is_complex(x)}
        placed = {
            name: self.holding(name, framework.array(x), x)
            for name, x in tensors.items()
            if name not in plain
        }
        return {**tensors, **framework.copies(plain), **placed}

    def holding(self, name: str, array: Array, like: Any, layout: str | None = None) -> Any:
        framework, layout = self._framework, layout or self._layout
        if not layout or framework.is_complex(like):
            return framework.tensor(array.copy(), like)
        place = placement(array.shape, array.itemsize, layout)
        before = place.buffer_with(array)
        self._guarded.append(_Guarded(name, place, before, buffer := framework.tensor(before.copy(), like)))
        return framework.window(buffer, place)

    def allocated(self, like: Any, is_zero: bool) -> Any:
        """In place of a contiguous tensor that the kernel has asked its framework for."""
        dtype, shape = dtypes.named(like.dtype), tuple(like.shape)
        array = np.zeros(shape, dtypes.NUMPY[dtype]) if is_zero else unwritten(dtype, shape)
        return self.holding(
            f"a {dtype} tensor of shape {list(shape)} that it allocated", array, like, GUARDED
        )

    def overruns(self) -> Iterator[str]:
        for name, place, before, buffer in self._guarded:
            if how := place.strays(before, self._framework.array(buffer)):
                yield f"{name}: {how}"

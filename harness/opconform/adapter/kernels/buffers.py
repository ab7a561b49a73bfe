"""Output buffers for kernels that take `out`, with guard bytes on both sides."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Unsupported
from opconform.adapter.eager import EagerBackend
from opconform.model.graph import TensorType
from opconform.model.layouts import unwritten
from opconform.model.placement import GUARD_BYTES, placed

_PATTERN = 0xA5


class Buffers:
    def __init__(self, arrays: EagerBackend) -> None:
        self._arrays = arrays
        self._guarded: list[tuple[str, Any]] = []

    def new(self, name: str, kind: TensorType) -> Any:
        margin, size = GUARD_BYTES // dtypes.NUMPY[kind.dtype].itemsize, math.prod(kind.shape)
        host = placed(unwritten(kind.dtype, (size + 2 * margin,)))  # for its alignment
        host.view(np.uint8)[:GUARD_BYTES] = host.view(np.uint8)[-GUARD_BYTES:] = _PATTERN
        whole = self._arrays.tensor(host)
        if whole.shape != host.shape:
            raise Unsupported(f"its framework packs {kind.dtype}, so there is no `out` for that; return it")
        self._guarded.append((name, whole))
        return whole[margin : margin + size].reshape(kind.shape)

    def overruns(self) -> Iterator[str]:
        for name, whole in self._guarded:
            host = self._arrays.array(whole)
            raw = host.view(np.uint8)
            guards = {"before the start": raw[:GUARD_BYTES][::-1], "past the end": raw[-GUARD_BYTES:]}
            for side, guard in guards.items():
                if (touched := np.flatnonzero(guard != _PATTERN)).size:
                    distance = touched[-1] // host.itemsize + 1
                    yield f"{name}: written up to {distance} element(s) {side} of its buffer"

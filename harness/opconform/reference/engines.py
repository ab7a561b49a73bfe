"""What holds the reference's arrays, and so computes with them. The definitions are in NumPy on any engine.

Another engine's arrays take NumPy's functions. They stay where they are through `dtypes.as_array`, and new
ones are made beside them by `np.zeros_like` and its relatives. `np.asarray` fetches one to the host.
"""

from contextlib import AbstractContextManager, nullcontext
from typing import Protocol

from opconform.dtypes import Array


class Engine(Protocol):
    def piece(self, numpys: int) -> int:
        """The elements that a piece of a large tensor should have, given those that suit NumPy."""

    def holding(self, array: Array) -> Array:
        """As one of its own, if it has the dtype. Any use of them may raise MemoryError."""

    def in_use(self) -> AbstractContextManager[None]:
        """Around the work on a large tensor."""


class _NumPy:
    def piece(self, numpys: int) -> int:
        return numpys

    def holding(self, array: Array) -> Array:
        return array

    def in_use(self) -> AbstractContextManager[None]:
        return nullcontext()


NUMPY: Engine = _NumPy()

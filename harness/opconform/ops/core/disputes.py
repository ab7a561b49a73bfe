"""Points on which ONNX's text and ONNX's own code disagree, so that either answer is right."""

import contextlib
import math
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field

from opconform.ops.core.validation import InvalidInput


@dataclass
class Reading:
    """One way to settle every dispute."""

    taken: frozenset[str] = frozenset()  # the alternatives that it takes
    met: set[str] = field(default_factory=set)  # those that an evaluation has come upon


_CURRENT = ContextVar[tuple[Reading, int] | None]("reading", default=None)


@contextlib.contextmanager
def read_as(reading: Reading, opset: int) -> Iterator[None]:
    token = _CURRENT.set((reading, opset))
    try:
        yield
    finally:
        _CURRENT.reset(token)


def disputed(alternative: str, *, before_opset: float = math.inf) -> bool:
    """Whether a definition is to take `alternative`, which says in words what ONNX may also mean.

    Only the reference ever does, and only for a result that the usual reading has rejected.
    """
    current = _CURRENT.get()
    if current is None or current[1] >= before_opset:
        return False
    current[0].met.add(alternative)
    return alternative in current[0].taken


def may_be_invalid(what: str) -> None:
    """For input that is valid by one reading only: its result passes, and so does an error."""
    if disputed(f"{what} is invalid"):
        raise InvalidInput(f"{what} is invalid")

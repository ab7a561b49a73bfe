"""How an operator rejects input that its specification does not allow."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Sequence
from contextvars import ContextVar

import numpy as np

from opconform.dtypes import Array

MAX_ELEMENTS = 2**40  # of any tensor; memory sets the real limit long before
MAX_AT_ONCE = 2**28  # of one that is computed whole, which is 2 GiB in float64
_LIMIT = ContextVar("limit", default=MAX_AT_ONCE)


class InvalidInput(ValueError):
    """The specification does not allow these inputs or attributes."""


class TooLarge(Exception):
    """The input may be valid, but a tensor would be past the harness's limit."""


class CannotFollow(Exception):
    """A reference written in a framework does something that has no bound, such as drawing random numbers."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise InvalidInput(otherwise)


def limit_size(shape: Iterable[int]) -> None:
    """Call before allocating anything that can be much larger than the inputs."""
    sizes = list(map(int, shape))
    if math.prod(sizes) > _LIMIT.get():
        raise TooLarge(f"a tensor of shape {sizes} is past the limit of {_LIMIT.get():,} elements")


def is_size_limited() -> bool:
    """Whether a caller wants no large tensor at all."""
    return _LIMIT.get() < MAX_AT_ONCE


@contextlib.contextmanager
def size_limit(elements: int) -> Iterator[None]:
    """Another limit, such as a lower one for trying cases whose sizes nobody chose."""
    token = _LIMIT.set(elements)
    try:
        yield
    finally:
        _LIMIT.reset(token)


def broadcast_shape(*shapes: Sequence[int]) -> tuple[int, ...]:
    if shapes.count(shapes[0]) == len(shapes):
        return tuple(shapes[0])
    rank = max(map(len, shapes))
    result = [1] * rank
    for shape in shapes:
        for axis, size in enumerate(shape, rank - len(shape)):
            if size != 1:
                if result[axis] not in (1, size):
                    raise InvalidInput(
                        f"shapes {' and '.join(str(list(s)) for s in shapes)} do not broadcast"
                    )
                result[axis] = size
    limit_size(result)
    return tuple(result)


def require_broadcasts_to(name: str, shape: Sequence[int], target: Sequence[int]) -> None:
    fits = len(shape) <= len(target) and all(a in (1, b) for a, b in zip(shape[::-1], target[::-1]))
    require(fits, f"{name} of shape {list(shape)} does not broadcast to {list(target)}")


def checked_axis(axis: int, rank: int) -> int:
    """`axis` counted from the front."""
    require(-rank <= axis < rank, f"axis {axis} is out of range for rank {rank}")
    return axis % rank


def checked_axes(axes: Iterable[int], rank: int) -> tuple[int, ...]:
    checked = tuple(checked_axis(int(axis), rank) for axis in axes)
    require(len(set(checked)) == len(checked), f"axes {list(checked)} name one axis twice")
    return checked


def vector(name: str, array: Array) -> list[int]:
    """The entries of an input that holds a shape, axes or the like."""
    require(np.ndim(array) == 1, f"{name} must have one axis, not {np.ndim(array)}")
    return list(array.tolist())

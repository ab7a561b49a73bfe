"""How a primitive's axes correspond, which tells along which of them its slices are independent.

A rule takes the operands, as Tensors, and the attributes. It labels axes as an einsum formula does. Axes
of one label are cut together, and one that is labelled None is never cut.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

Labels = Sequence[Hashable]


class Axes(NamedTuple):
    inputs: Sequence[Labels | None]  # None for one that is never cut; those at the end may be left out
    output: Labels  # of each result; a label that it lacks is summed over


Rule = Callable[..., Axes]
# In place of a rule. Only the first operand is cut, and any other just says what the result's shape is.
RESHAPES, EXPANDS = "reshapes", "expands"


def broadcasting(shape: Sequence[int]) -> list[Hashable]:
    return [None if size == 1 else axis - len(shape) for axis, size in enumerate(shape)]


def pointwise(*operands: Any) -> Axes:
    rank = max(x.ndim for x in operands if x is not None)
    return Axes([None if x is None else broadcasting(x.shape) for x in operands], range(-rank, 0))


def along(axes: Iterable[int], *operands: Any) -> Axes:
    """For an operator that works along `axes` of `operands`. None stands for one that has other axes."""
    shapes = [x.shape for x in operands if x is not None]
    worked = {axis % len(shapes[0]) for axis in axes}
    labels = [
        None if axis in worked or len(set(sizes)) > 1 else axis for axis, sizes in enumerate(zip(*shapes))
    ]
    return Axes([None if x is None else labels for x in operands], labels)


def along_its_axis(x: Any, *others: Any, axis: int) -> Axes:
    return along([axis], x)


def reducing(axes: Iterable[int], x: Any, keepdims: int, sums: bool = False) -> Axes:
    reduced = {axis % x.ndim for axis in axes}
    kept = [None if axis in reduced else axis for axis in range(x.ndim)]
    return Axes([range(x.ndim) if sums else kept], [label for label in kept if keepdims or label is not None])

"""Inputs like the user's own, at the sizes where kernels go wrong."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from opconform.adapter.variants.subject import Arrays
from opconform.common.graph import Program
from opconform.dtypes import Array
from opconform.frontends.conforms.problem import Problem

_TILES = (32, 63, 64, 65, 128, 129)
_LONG = (2051, 65537)
_MOST_ELEMENTS = 1 << 20  # of the inputs
_MOST_WORK = 1 << 24  # elements in all the reference's steps
_STEP = 4096  # what a step costs by itself, in elements
_LONGEST_WINDOW, _PAST_A_WINDOW = 4200, 67


def other_sizes(problem: Problem) -> Iterator[tuple[str, Arrays]]:
    """Axes of one size change together. The others are made small, as far as the reference allows."""
    sizes = _free_sizes(problem)
    for old in sizes:
        for new in (size for size in (*_TILES, *_LONG) if size != old):
            for most in (3, 16, math.inf) if new in _LONG else (64, math.inf):
                others = {size: int(min(size, most)) for size in sizes}
                if new in _LONG and _work_at(problem, others, old, new) > _MOST_WORK:
                    continue
                if other := _resized(problem, others | {old: new}):
                    yield _shapes(other), other.values
                    break
    for length in filter(has_room_for, problem.followed.idle_windows):
        yield from _past_a_window(problem, sizes, length)


def has_room_for(window: int) -> bool:
    return window <= _LONGEST_WINDOW


def _past_a_window(problem: Problem, sizes: list[int], length: int) -> Iterator[tuple[str, Arrays]]:
    """The size to lengthen is one that leaves fewer windows idle. Only last axes keep theirs beside it."""
    widths, idle = {x.shape[-1] for x in problem.movable.values() if x.ndim}, problem.followed.idle_windows
    for old in sorted(sizes, key=lambda size: (size in widths, -size)):
        for others in ({size: 1 for size in sizes if size not in widths}, {}):
            if other := _resized(problem, others | {old: length + _PAST_A_WINDOW}):
                if sum(each <= length for each in other.followed.idle_windows) < idle.index(length) + 1:
                    yield f"{_shapes(other)}, which is past a window", other.values
                    return
                break


def _shapes(other: Problem) -> str:
    return " and ".join(f"{name} is {list(x.shape)}" for name, x in other.arguments.tensors.items())


def holds_indices(x: Array) -> bool:
    return x.dtype.kind in "iu" and x.size > 1 and not _is_a_list_of_offsets(x)


def _is_a_list_of_offsets(x: Array) -> bool:
    return x.dtype.kind in "iu" and x.ndim == 1 and x.size > 1 and x[0] == 0 and bool((x[1:] >= x[:-1]).all())


def _free_sizes(problem: Problem) -> list[int]:
    """Without those that a number among the arguments states, or a list of offsets."""
    stated = {x for x in problem.arguments.state.values.values() if isinstance(x, int)}
    for x in filter(_is_a_list_of_offsets, problem.movable.values()):
        stated |= {x.size, int(x[-1])}
    return sorted({size for x in problem.movable.values() for size in x.shape if size > 1} - stated)


def _resized(problem: Problem, sizes: Mapping[int, int]) -> Problem | None:
    arrays = problem.movable
    if sum(math.prod(sizes.get(size, size) for size in x.shape) for x in arrays.values()) > _MOST_ELEMENTS:
        return None
    random, changed = np.random.default_rng(abs(problem.settings.seed)), {}
    for name, x in arrays.items():
        for axis, size in sorted(enumerate(x.shape), key=lambda each: sizes.get(each[1], 0) - each[1]):
            if sizes.get(size, size) != size:
                x = x.take(random.integers(0, size, sizes[size]), axis)
        if (
            x.dtype.kind in "iu"
            and x.size
            and (above := [size for size in sizes if size > arrays[name].max()])
        ):
            limit = sizes[min(above)]  # of an index
            x = np.where(x >= limit, x % min(limit, np.iinfo(x.dtype).max), x)
        changed[name] = np.array(x)
    return problem.on(changed)


def _work_at(problem: Problem, others: Mapping[int, int], old: int, new: int) -> float:
    """Foretold from two small sizes, since the reference's work may grow with the square of one."""
    small, twice = (_resized(problem, {**others, old: size}) for size in (64, 128))
    if not (small and twice):
        return math.inf
    (steps, elements), (more_steps, more_elements) = _work(small.followed.steps), _work(twice.followed.steps)
    doublings = math.log2(new / 128)
    return float(
        _STEP * more_steps * (more_steps / steps) ** doublings
        + more_elements * (more_elements / elements) ** doublings
    )


def _work(program: Program) -> tuple[int, int]:
    shapes = {name: kind.shape for name, kind in program.types.items()}
    scores = [
        math.prod(shapes[node.inputs[0]]) * shapes[node.inputs[1]][-2]
        for node in program.nodes
        if node.op == "Attention"
    ]
    return len(program.nodes) + 1, sum(map(math.prod, shapes.values())) + sum(scores) + 1

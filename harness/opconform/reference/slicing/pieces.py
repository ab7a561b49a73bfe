"""The pieces of a stage: all of them, or those at some positions along each factor that is cut."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from opconform.common.regions import Positions, Region, flattened, shape_of
from opconform.dtypes import Array
from opconform.reference.slicing.factors import Extent, Layout, factors_in
from opconform.reference.slicing.plan import Goal, Stage

_TILES = (64, 128, 32, 256, 16, 512, 1024, 4096, 32768, 65536)  # that kernels use, the commonest first


class Piece(NamedTuple):
    positions: Mapping[Extent, Positions]
    goals: tuple[Goal, ...]  # that no earlier piece has the same part of

    def region(self, layout: Layout) -> Region:
        return tuple(self._along(axis) for axis in layout)

    def share(self, factors: set[Extent]) -> float:
        return math.prod(shape_of((self.positions[f],))[0] / f.size for f in factors)

    def _along(self, axis: Sequence[Extent]) -> Positions:
        sizes = tuple(factor.size for factor in axis)
        if self.positions.keys().isdisjoint(axis):
            return slice(0, math.prod(sizes))
        return flattened(tuple(self.positions.get(factor, slice(0, factor.size)) for factor in axis), sizes)


class Rows(NamedTuple):
    """A sample: how many positions along each factor, and the elements of results that it must hold."""

    positions: int
    needed: Mapping[str, Sequence[int]]  # by flat index


def pieces_of(stage: Stage, rows: Rows | None) -> Iterator[Piece]:
    """Of a sample, a sum gets only its first slice, and that only if it has slices that are not added up."""
    every: dict[Extent, Sequence[Positions]] = {
        f: [slice(at, min(at + tile, f.size)) for at in range(0, f.size, tile)]
        for f, tile in stage.tiles.items()
    }
    results = [goal for goal in stage.goals if goal.result]
    sampled: dict[Extent, Sequence[Positions]] = {
        f: _sampled(stage, f, rows) for f in every if rows and results and f.size > rows.positions
    }
    if not sampled:
        yield from _pieces(stage, every, stage.goals)
        return
    yield from _pieces(stage, every | sampled, results)
    stored = [goal for goal in stage.goals if not goal.result]
    summed = {factor for goal in stored for factor in stage.summed(goal)}
    first = {f: each[:1] for f, each in every.items() if f not in summed}
    if first or not summed:
        yield from _pieces(stage, every | (first if summed else {}), stored)


def _pieces(
    stage: Stage, cuts: Mapping[Extent, Sequence[Positions]], goals: Sequence[Goal]
) -> Iterator[Piece]:
    """Sums run fastest, so that few are unfinished at a time."""
    summed = {factor for goal in goals for factor in stage.summed(goal)}
    order = sorted(cuts, key=summed.__contains__)
    own = {goal: {*factors_in(stage.layouts[goal]), *stage.summed(goal)} for goal in goals}
    for numbers in itertools.product(*(range(len(cuts[factor])) for factor in order)):
        moved = {factor for factor, number in zip(order, numbers) if number}
        if new := tuple(goal for goal in goals if moved <= own[goal]):
            yield Piece({factor: cuts[factor][number] for factor, number in zip(order, numbers)}, new)


def _sampled(stage: Stage, factor: Extent, rows: Rows) -> list[Array]:
    size, tile = factor.size, stage.tiles[factor]
    edges = [
        edge - side for n in _TILES for edge in ((size - 1) // n * n, n) for side in (0, 1) if 0 < edge < size
    ]
    by_chance = np.random.default_rng(size).choice(size, rows.positions, replace=False).tolist()
    likely = list(dict.fromkeys([0, size - 1, *edges]))[: max(2, rows.positions * 3 // 4)]
    chosen = list(dict.fromkeys([*likely, *by_chance]))[: max(2, rows.positions)]
    for goal, layout in stage.layouts.items():
        if factor in (factors := factors_in(layout)) and (needed := rows.needed.get(goal.result)):
            chosen += np.unravel_index(needed, [each.size for each in factors])[
                factors.index(factor)
            ].tolist()
    positions = np.unique(chosen)
    return np.array_split(positions, math.ceil(len(positions) / tile))

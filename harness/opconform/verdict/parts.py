"""The parts of a tensor, and the sums over each. Those of its pieces add up to those of the whole.

The parts are the whole tensor, each index of each axis, and aligned bands and tiles of its last two axes.
"""

import functools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from opconform.common.regions import LARGE_PART, Region, index_of, listed
from opconform.dtypes import Array

Shape = tuple[int, ...]
Products = Mapping[int, range]  # for a channel, those that it is multiplied with
_SMALLEST = 32  # elements of any part but the whole
_TILE, _TILES = 16, ((16, 64), (32, 32), (64, 16), (128, 128))
_MOST_CELLS, _MOST_COLUMNS = 1 << 20, 1 << 13  # more would take too much memory, or time in short pieces


class Family(NamedTuple):
    """Parts of one size, which fill the tensor."""

    cell: Shape  # of the grid that its sums come from
    block: Shape


class Sums:
    """Of the products of some channels with each other, over the cells of a few grids."""

    def __init__(self, shape: Shape, products: Products) -> None:
        """Axes of size 1 are left out, but there are at least two."""
        self._full, self._products = shape, products
        self._axes = [axis for axis, size in enumerate(shape) if size > 1]
        self._shape = (1,) * (2 - len(self._axes)) + tuple(shape[axis] for axis in self._axes)
        self.families, count = _families(self._shape), sum(map(len, products.values()))
        self._grids = {
            cell: np.zeros((count, *_counts(self._shape, cell)), np.float32) for cell, _ in self.families
        }

    def of_piece(self, region: Region, channels: Array) -> list[tuple[Region, Array]]:
        own = (slice(0, 1),) * (2 - len(self._axes)) + tuple(region[axis] for axis in self._axes)
        positions = list(map(listed, own))
        channels = channels.reshape(len(channels), *map(len, positions))
        found = (_by_cell(channels, positions, cell) for cell in self._grids)
        return [(cells, self._summed(split)) for cells, split in found]

    def _summed(self, split: Array) -> Array:
        """Short runs along the last axis are slow to add up, so they come last."""
        labels = list(range(1, split.ndim))
        waits = split.shape[-2] > 1 and split.shape[-1] > 1
        kept = [0, *labels[::2], *labels[-1:] * waits]
        parts = [
            np.einsum(split[first], labels, split[others.start : others.stop], [0, *labels], kept)
            for first, others in self._products.items()
        ]
        return np.concatenate(
            [part @ np.ones(part.shape[-1], np.float32) if waits else part for part in parts]
        )

    def add(self, sums: list[tuple[Region, Array]]) -> None:
        for grid, (cells, part) in zip(self._grids.values(), sums):
            grid[index_of(cells)] += part

    def of(self, family: Family) -> Array:
        """A row for each product, and a column for each part."""
        grid = self._grids[family.cell]
        for axis, (cell, block) in enumerate(zip(*family), 1):
            if block > cell:
                grid = np.add.reduceat(grid, range(0, grid.shape[axis], -(-block // cell)), axis)
        return grid.reshape(len(grid), -1).astype(float)

    def name(self, family: Family, part: int) -> str:
        """As an index into the tensor."""
        words, place = ["0"] * len(self._full), np.unravel_index(part, _counts(self._shape, family.block))
        for axis, size, block, number in zip(
            self._axes[::-1], self._shape[::-1], family.block[::-1], place[::-1]
        ):
            start, stop = number * block, min((number + 1) * block, size)
            words[axis] = ":" if block == size else f"{start}" if block == 1 else f"{start}:{stop}"
        return f"[{', '.join(words)}]"

    def kind(self, family: Family) -> str:
        *leading, rows, columns = (block == size for block, size in zip(family.block, self._shape))
        if columns and family.block[-2] == 1 and max(family.block[:-1]) == 1:
            return "row"
        return "column" if rows and all(leading) and family.block[-1] == 1 else "part"


@functools.lru_cache(1024)
def _families(shape: Shape) -> list[Family]:
    """The whole comes first."""
    found: dict[Shape, Shape] = {}
    for cell, block in _candidates(shape) if math.prod(shape) >= 2 * _SMALLEST else [(shape, shape)]:
        cell, block = (tuple(map(min, each, shape)) for each in (cell, block))
        fits = all(b == size or b % c == 0 for c, b, size in zip(cell, block, shape))
        if fits and (block == shape or math.prod(block) >= _SMALLEST):
            found.setdefault(block, cell)
    return [Family(cell, block) for block, cell in found.items()]


def _candidates(shape: Shape) -> Iterator[tuple[Shape, Shape]]:
    *leading, rows, columns = shape
    ones = (1,) * len(leading)
    row = (*ones, 1, columns)
    if math.prod(shape[:-1]) > _MOST_CELLS:
        row = (
            (*ones, rows, columns)
            if math.prod(leading) <= _MOST_CELLS and rows < LARGE_PART
            else (*ones, LARGE_PART, columns)
        )
    yield row, shape
    for axis in range(len(shape) - 1):
        yield row, (*shape[:axis], 1, *shape[axis + 1 :])
    band = _power_of_two(LARGE_PART / columns)
    for height in (rows, 1, band, 4 * band):
        yield row, (*ones, height, columns)
    if columns <= _MOST_COLUMNS:
        yield (*shape[:-1], 1), (*shape[:-1], 1)
    if rows * columns > LARGE_PART and columns > _TILE:
        flatness = _power_of_two(_TILE / rows)  # of a matrix with too few rows for a tile
        tile = (*ones, _TILE, _TILE * flatness)
        for height, width in _TILES:
            yield tile, (*ones, height, max(width, _power_of_two(LARGE_PART / min(height, rows))))
        yield tile, (*ones, rows, max(tile[-1], _power_of_two(LARGE_PART / rows)))


def _power_of_two(least: float) -> int:
    return 1 << max(math.ceil(math.log2(least)), 0)


def _counts(shape: Shape, block: Shape) -> Shape:
    return tuple(-(-size // each) for size, each in zip(shape, block))


def _by_cell(channels: Array, positions: list[Array], cell: Shape) -> tuple[Region, Array]:
    """The cells along each axis that a piece meets, and the channels with each axis split into those."""
    cells, split = [], [len(channels)]
    for axis, (own, size) in enumerate(zip(positions, cell), 1):
        first, last = own[0] // size, own[-1] // size
        if first == last or size == 1:
            cells.append(own if size == 1 else np.array([first]))
            split += [len(cells[-1]), len(own) // len(cells[-1])]
            continue
        numbers = own // size
        starts = np.flatnonzero(np.diff(numbers, prepend=-1))
        counts = np.diff(starts, append=len(own))
        if len(starts) * (width := counts.max()) > len(own):
            places = np.repeat(np.arange(len(starts)) * width - starts, counts) + np.arange(len(own))
            shape = *channels.shape[:axis], len(starts) * width, *channels.shape[axis + 1 :]
            filled = np.zeros_like(channels, shape=shape)
            filled[(*[slice(None)] * axis, places)] = channels
            channels = filled
        cells.append(numbers[starts])
        split += [len(starts), width]
    runs = (slice(each[0], each[-1] + 1) if each[-1] - each[0] < len(each) else each for each in cells)
    return tuple(runs), channels.reshape(split)

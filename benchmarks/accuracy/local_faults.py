"""Faults in one part of a tensor. A tensor is seen as a stack of matrices: its heads or samples."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array

LARGE = 1024  # the fewest elements in which a scale error should show
KINDS = ("head or sample", "band of rows", "tile")
ZEROS = "zeros"
_TILE, _ROUNDINGS = 32, 5


class Part(NamedTuple):
    kind: str
    is_quietest: bool
    matrix: int
    rows: slice
    columns: slice

    def __str__(self) -> str:
        rows, columns = (f"{each.start}:{each.stop}" for each in (self.rows, self.columns))
        return f"[{self.matrix}, {rows}, {columns}]"

    def of(self, array: Array) -> Array:
        """A view, if the array is contiguous."""
        return array.reshape(-1, *array.shape[-2:])[self.matrix, self.rows, self.columns]


def _sizes(rows: int, columns: int) -> dict[tuple[int, int], str]:
    """Where two kinds come to the same part, it has the first one's name."""
    band = 2 ** max(0, math.ceil(math.log2(LARGE / columns)))
    sizes: dict[tuple[int, int], str] = {}
    for kind, (height, width) in zip(KINDS, ((rows, columns), (band, columns), (_TILE, _TILE))):
        if height <= rows and width <= columns and height * width >= LARGE:
            sizes.setdefault((height, width), kind)
    return sizes


def parts(right: Array, random: np.random.Generator) -> Iterator[Part]:
    """Of each kind, the quietest part that is not all zero, and another one at random."""
    if right.ndim < 2:
        return
    (*stack, rows, columns), squares = right.shape, np.square(dtypes.widest(right))
    for (height, width), kind in _sizes(rows, columns).items():
        if height * width == right.size:
            continue
        corners = product(
            range(math.prod(stack)), range(0, rows - height + 1, height), range(0, columns - width + 1, width)
        )
        every = (Part(kind, False, n, slice(i, i + height), slice(j, j + width)) for n, i, j in corners)
        ranked = sorted((part for part in every if part.of(squares).any()), key=lambda p: p.of(squares).sum())
        if ranked:
            yield ranked[0]._replace(is_quietest=True)
        if len(ranked) > 1:
            yield ranked[random.integers(1, len(ranked))]


def faults(right: Array, part: Part) -> Iterator[tuple[str, Array]]:
    dtype, factors = dtypes.name_of(right), {ZEROS: 0.0}
    if dtype in dtypes.HALVES:  # any right float32 sum may be five roundings off
        error = _ROUNDINGS * dtypes.FORMATS[dtype].roundoff
        factors |= {"5 roundings too large": 1 + error, "5 roundings too small": 1 - error}
    for name, factor in factors.items():
        wrong = right.copy()
        part.of(wrong)[...] = dtypes.convert(dtypes.widest(part.of(right)) * factor, dtype)
        yield name, wrong


def scale_error(got: Array, value: Array) -> float:
    """Of a matrix, in roundings. It is the larger of two least-squares fits: a plain one, and one in which
    each element is divided by its size, taken as its row's root mean square times its column's.
    """
    error, squares = dtypes.widest(got) - value, np.square(value)
    squared_size = squares.mean(0, keepdims=True) * squares.mean(1, keepdims=True)
    standardising = np.divide(1, squared_size, out=np.zeros_like(value), where=squared_size > 0)
    slopes = [np.sum(weight * error * value) / np.sum(weight * squares) for weight in (1, standardising)]
    return float(np.abs(slopes).max() / dtypes.FORMATS[dtypes.name_of(got)].roundoff)

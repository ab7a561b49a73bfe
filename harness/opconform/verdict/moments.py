"""The sums by which a tensor is held against its twins. Those of its pieces add up to those of the whole.

A pair holds the sums of each row and of each column.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.answer.sharpen import as_matrix, variance
from opconform.dtypes import Array
from opconform.model.regions import Region, as_rows_and_columns, listed
from opconform.reference.shaking import TWINS

# Times the twins' error. A tensor has thousands of rows, and each of them may be unlucky.
LINE_LIMIT = 2.5
_MOST_LINES = 1 << 20  # of a tensor in pieces; past that, neighbours share their sums and none stands out

Pair = tuple[Array, Array]


class Crossings(NamedTuple):
    products: Array  # of each twin with each
    elements: int

    @classmethod
    def of(cls, twins: Array) -> "Crossings":
        flat = twins.reshape(len(twins), -1).astype(np.float64)
        return cls(flat @ flat.T, int(np.count_nonzero(flat[0])))

    def plus(self, other: "Crossings | None") -> "Crossings":
        return Crossings(self.products + other.products, self.elements + other.elements) if other else self


@dataclass
class Spread:
    powers: Pair  # of value²
    variances: Pair
    slopes: Pair  # of each twin's error times the value
    weighed: float  # of variance · value²
    weighed_norm: float  # the 2-norm of the same
    crossings: Crossings
    seen: Pair | None = None  # which lines are judged, if some may not be

    def lines_seen(self, axis: int) -> int:
        return int(np.count_nonzero(self.seen[axis])) if self.seen else len(self.powers[axis])


@dataclass
class Errors:
    squares: Pair
    along_value: float
    suspects: tuple[dict[int, Crossings], dict[int, Crossings]]  # the lines that may stand out

    @property
    def total(self) -> float:
        return float(self.squares[0].sum())


class Matrices:
    """A tensor's rows lie along its last axis. They hold zeros where nothing is judged."""

    def __init__(self, expected: Expected) -> None:
        assert expected.twins is not None
        variances, value = as_matrix(variance(expected)), as_matrix(expected.value)
        twins = expected.twins.reshape(-1, *variances.shape)
        may_overflow = np.abs(expected.value) + expected.limits() > dtypes.FORMATS[expected.dtype].largest
        judged = (variances > 0) & ~as_matrix(may_overflow)
        self._judged = None if judged.all() else judged
        self._variance, self._value, self._twins = map(self._only_judged, (variances, value, twins))
        self._variances = _by_line(self._variance)

    def spread(self) -> Spread:
        squares = np.square(self._value)
        weighed = self._variance * squares
        largest = float(weighed.max(initial=0)) or 1.0
        by_row, by_column = (np.einsum(f"trc,rc->t{kept}", self._twins, self._value) for kept in "rc")
        norm = largest * float(np.linalg.norm(weighed / largest))
        return Spread(
            _by_line(squares),
            self._variances,
            (by_row, by_column),
            float(weighed.sum()),
            norm,
            Crossings.of(self._twins),
        )

    def errors(self, got: Array) -> Errors:
        errors = self._only_judged(as_matrix(got) - self._value)
        squares = _by_line(np.square(errors))
        rows, columns = (
            _suspects(self._twins, axis, squares[axis] > LINE_LIMIT**2 * self._variances[axis])
            for axis in (0, 1)
        )
        return Errors(squares, float(np.vdot(errors, self._value)), (rows, columns))

    def _only_judged(self, array: Array) -> Array:
        return array if self._judged is None else np.where(self._judged, array, array.dtype.type(0))


def _suspects(twins: Array, axis: int, chosen: Array) -> dict[int, Crossings]:
    lines = np.flatnonzero(chosen)
    if not lines.size:
        return {}
    each = np.moveaxis(twins.take(lines, axis + 1), axis + 1, 0).astype(np.float64)
    return dict(
        zip(
            lines.tolist(),
            map(Crossings, each @ each.swapaxes(1, 2), np.count_nonzero(each[:, 0], 1).tolist()),
        )
    )


def _by_line(matrix: Array) -> Pair:
    return matrix.sum(1), matrix.sum(0)


class Totals:
    """Of a tensor that comes in pieces."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        lines = math.prod(shape[:-1]), shape[-1] if shape else 1
        self._shared = [math.ceil(count / _MOST_LINES) or 1 for count in lines]
        rows, columns = (math.ceil(count / shared) for count, shared in zip(lines, self._shared))

        def pair(*leading: int, dtype: type = float) -> Pair:
            return np.zeros((*leading, rows), dtype), np.zeros((*leading, columns), dtype)

        crossings = Crossings(np.zeros((TWINS, TWINS)), 0)
        self.spread = Spread(pair(), pair(), pair(TWINS), 0.0, 0.0, crossings, pair(dtype=bool))
        self.errors = Errors(pair(), 0.0, ({}, {}))

    def add(self, region: Region, spread: Spread, errors: Errors) -> None:
        own = self.spread
        assert own.seen
        pairs = zip(
            (own.powers, own.variances, own.slopes, self.errors.squares),
            (spread.powers, spread.variances, spread.slopes, errors.squares),
        )
        lines = as_rows_and_columns(region, self._shape)
        for totals, parts in pairs:
            for total, part, where, shared in zip(totals, parts, lines, self._shared):
                if shared == 1:
                    total[..., where] += part
                else:
                    groups, starts = np.unique(listed(where) // shared, return_index=True)
                    total[..., groups] += np.add.reduceat(part, starts, -1)
        for axis, (where, shared) in enumerate(zip(lines, self._shared)):
            own.seen[axis][listed(where) // shared] = True
            known, numbers = self.errors.suspects[axis], listed(where)
            for line, crossings in errors.suspects[axis].items() if shared == 1 else ():
                known[int(numbers[line])] = crossings.plus(known.get(int(numbers[line])))
        own.weighed, own.weighed_norm = (
            own.weighed + spread.weighed,
            math.hypot(own.weighed_norm, spread.weighed_norm),
        )
        own.crossings = own.crossings.plus(spread.crossings)
        self.errors.along_value += errors.along_value

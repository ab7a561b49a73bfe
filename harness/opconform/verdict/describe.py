"""Saying where to look: a wrong tensor as lines of text, and as data for the report."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.common.regions import Positions, Region, as_rows_and_columns, listed, whole
from opconform.common.result import HISTOGRAM_EDGES
from opconform.dtypes import Array
from opconform.ops.accuracy.candidates import as_steps

_WORST_SHOWN, _MOST_LISTED = 8, 4
_MAP_CELLS = 32

Shape = tuple[int, ...]


class Damage:
    """The wrong elements of a tensor of that `shape`, or its worst if none is. The arrays are of `region`."""

    def __init__(self, got: Array, expected: Expected, ratios: Array, region: Region, shape: Shape) -> None:
        self._shape, self._dtype, wrong = shape, expected.dtype, ratios > 1
        self.count = int(np.count_nonzero(wrong))
        self._worst = _worst(got, expected, ratios, region, min(_WORST_SHOWN, self.count) or _WORST_SHOWN)
        self._spans = [_span(wrong, axis, positions) for axis, positions in enumerate(region) if self.count]
        self._kind = _Kind.of(got[wrong].astype(float), expected.value[wrong].astype(float))
        self._cells = _cells(wrong, as_rows_and_columns(region, shape), shape)
        self._histogram = np.bincount(
            np.searchsorted(HISTOGRAM_EDGES, ratios.ravel()), minlength=len(HISTOGRAM_EDGES)
        )

    def plus(self, other: "Damage") -> "Damage":
        """It uses up both."""
        kept, added = (self, other) if self.count or not other.count else (other, self)
        kept._histogram += added._histogram
        if added.count or not kept.count:
            rows = sorted(kept._worst + added._worst, key=lambda each: (-each[0], each[1]["index"]))
            kept._worst, kept.count = rows[:_WORST_SHOWN], kept.count + added.count
            kept._spans = [(min(a, c), max(b, d)) for (a, b), (c, d) in zip(kept._spans, added._spans)]
            kept._kind, kept._cells = kept._kind.plus(added._kind), kept._cells + added._cells
        return kept

    def lines(self) -> Iterator[str]:
        _, worst = self._worst[0]
        margin = "" if worst["bound"] == "0" else f" ± {worst['bound']}"
        yield f"worst at {worst['index']}: got {worst['got']}, expected {worst['expected']}{margin}"
        subject = f"all {self.count:,} are" if self.count > 1 else "it is"
        if 0 < self.count < math.prod(self._shape) and (
            place := _place(self._spans, self._shape, self.count)
        ):
            yield f"{subject} {place}"
        if self.count > 1 and (kind := self._kind.words()):
            yield f"{subject} {kind}"

    def detail(self, label: str) -> dict[str, Any]:
        """One entry of `Result.tensors`."""
        shares = self._cells / np.outer(*map(np.diff, _edges(self._shape)))
        return {
            "name": label,
            "shape": list(self._shape),
            "dtype": self._dtype,
            "wrong": self.count,
            "size": math.prod(self._shape),
            "worst": [row for _, row in self._worst],
            "map": [[math.ceil(share * 100) / 100 for share in row] for row in shares.tolist()],
            "histogram": self._histogram.tolist(),
        }


def worst_line(got: Array, expected: Expected, ratios: Array) -> str:
    return next(Damage(dtypes.widest(got), expected, ratios, whole(got.shape), got.shape).lines())


def _worst(
    got: Array, expected: Expected, ratios: Array, region: Region, count: int
) -> list[tuple[float, dict[str, Any]]]:
    flat = -ratios.ravel()
    candidates = np.flatnonzero(
        flat <= np.partition(flat, min(count, flat.size) - 1)[min(count, flat.size) - 1]
    )
    rows = []
    for position in candidates[np.argsort(flat[candidates], kind="stable")[:count]]:
        index = np.unravel_index(position, ratios.shape)
        bound = 0.0 if expected.bound is None else float(np.broadcast_to(expected.bound, ratios.shape)[index])
        actual, value = got[index].item(), expected.value[index].item()
        if isinstance(value, float) and not math.isfinite(
            stored := float(dtypes.convert(value, expected.dtype))
        ):
            value, bound = stored, 0.0
        row = {
            "index": [int(listed(positions)[i]) for positions, i in zip(region, index)],
            "got": _number(actual, value, bound, expected.dtype),
            "expected": _number(value, value, bound, expected.dtype),
            "bound": f"{bound:.2g}",
        }
        if expected.others is not None and (steps := expected.others[(slice(None), *index)]).any():
            codes = np.unique(expected.value[index] + as_steps(np.append(steps, 0), expected.value)).tolist()
            if len(codes) <= _MOST_LISTED:
                row |= {
                    "expected": " or ".join(_number(x, x, 0, expected.dtype) for x in codes),
                    "bound": "0",
                }
        rows.append((-float(flat[position]), row))
    return rows


def _number(number: Any, expected: Any, bound: float, dtype: str) -> str:
    """With the digits that the bound makes meaningful, or all that the dtype has."""
    if not isinstance(number, float):
        return str(number)
    if dtype in dtypes.NARROW:
        return f"{number:.6g}"
    digits = math.ceil(dtypes.FORMATS[dtype].digits * math.log10(2)) + 1
    if bound and expected and math.isfinite(expected):
        digits = min(digits, max(4, math.ceil(math.log10(abs(expected)) - math.log10(bound)) + 1))
    return f"{number:.{digits}g}"


def _span(wrong: Array, axis: int, positions: Positions) -> tuple[int, int]:
    hit = listed(positions)[wrong.any(tuple(other for other in range(wrong.ndim) if other != axis))]
    return int(hit[0]), int(hit[-1])


def _place(spans: list[tuple[int, int]], shape: Shape, count: int) -> str:
    """The range that holds every wrong element, along each axis where that is telling."""
    places, rank = [], len(shape)
    for axis, ((first, last), size) in enumerate(zip(spans, shape)):
        span = last - first + 1
        if span > size / 2 or (count == 1 and (last < size - 1 or axis < rank - 1)):
            continue
        unit = {rank - 1: "column" if rank > 1 else "element", rank - 2: "row"}.get(axis)
        if unit and (first == 0 or last == size - 1):
            end = "last" if last == size - 1 else "first"
            places.append(f"in the {end} {unit}" if span == 1 else f"in the {end} {span} {unit}s")
        else:
            places.append(f"at {first if span == 1 else f'{first} to {last}'} along axis {axis}")
    return ", ".join(places)


class _Kind(NamedTuple):
    """What the wrong elements have in common."""

    are_nan: bool
    are_zero: bool
    should_be_zero: bool
    factors: Array  # of got / value: the least, the median and the largest

    @classmethod
    def of(cls, got: Array, value: Array) -> "_Kind":
        with np.errstate(all="ignore"):
            factors = got / value if got.size else np.full(1, np.nan)
            spread = np.array([factors.min(), np.median(factors), factors.max()])
        return cls(bool(np.isnan(got).all()), not got.any(), not value.any(), spread)

    def plus(self, other: "_Kind") -> "_Kind":
        both = np.concatenate([self.factors, other.factors])
        are_nan, are_zero, should_be_zero = (a and b for a, b in zip(self[:3], other[:3]))
        return _Kind(are_nan, are_zero, should_be_zero, np.array([both.min(), both[1], both.max()]))

    def words(self) -> str:
        if self.are_nan:
            return "NaN: computed so, or never written"
        if self.are_zero:
            return "zeros of the wrong sign" if self.should_be_zero else "zero"
        least, middle, largest = self.factors.tolist()
        limit = 0.02 * min(abs(middle), abs(middle - 1))
        if math.isfinite(middle) and middle - least < limit and largest - middle < limit:
            digits = max(5, 2 - math.floor(math.log10(abs(middle - 1))))  # enough to differ from 1
            return f"{middle:.{digits}g} times the expected value"
        return ""


def _edges(shape: Shape) -> list[Array]:
    """Of the map's cells, among the rows and among the columns."""
    lines = math.prod(shape[:-1]), shape[-1] if shape else 1
    return [np.linspace(0, count, min(count, _MAP_CELLS) + 1).astype(int) for count in lines]


def _cells(wrong: Array, lines: Region, shape: Shape) -> Array:
    """How many are wrong in each."""
    edges, found = _edges(shape), np.nonzero(wrong.reshape(-1, wrong.shape[-1] if wrong.ndim else 1))
    row, column = (
        (np.searchsorted(e, listed(own), "right") - 1)[hit] for e, own, hit in zip(edges, lines, found)
    )
    rows, columns = (len(each) - 1 for each in edges)
    return np.bincount(row * columns + column, minlength=rows * columns).reshape(rows, columns)

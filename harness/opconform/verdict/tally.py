"""Judging one tensor: its dtype, its shape, each element, and then each part.

A tensor comes in pieces, and a small one is one piece. All that is kept of a piece are sums, maxima and the
elements of a fixed sample, so the verdict does not depend on the cut. The pieces come a second time only to
say what is wrong, or where an element's neighbours must decide.
"""

import functools
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.assembly import in_one_piece, joined
from opconform.answer.expected import Expected
from opconform.answer.neighbours import Neighbours
from opconform.answer.sampling import SAMPLE, picked, sampled
from opconform.common.graph import TensorType
from opconform.common.percent import percent
from opconform.common.regions import Region, taken
from opconform.common.result import DTYPE, SHAPE
from opconform.dtypes import Array
from opconform.ops.accuracy.error import SIGMAS
from opconform.verdict.describe import Damage
from opconform.verdict.elements import error_ratios, truncated
from opconform.verdict.odds import odds
from opconform.verdict.parts import Sums
from opconform.verdict.residuals import PRODUCTS, Statistics, channels
from opconform.verdict.symptom import Harm, harm, usual_size

# `walk(receiver_for, names)` hands each piece of those tensors to its receiver, and returns the receivers.
Walk = Callable[[Callable[[str], Any], Collection[str]], Mapping[str, Any]]


class Comparison(NamedTuple):
    problem: str = ""  # empty if the tensor is right
    used: float = 0.0  # the largest share of a limit
    malformed: str = ""  # the symptom, if its dtype or shape is at fault
    damage: Damage | None = None  # if its values are, and that was asked for
    harm: Harm | None = None


def compare(got: Array, expected: Expected, describes: bool = False) -> Comparison:
    """A tensor that is at hand."""
    if misfit := malformed(got, TensorType(expected.dtype, expected.value.shape)):
        return misfit
    walk = functools.partial(in_one_piece, {"": expected})
    return concluded(walk, walk(lambda name: Tally(got), [""]), describes)[""]


def malformed(got: Array, kind: TensorType) -> Comparison | None:
    if got.dtype != dtypes.NUMPY[kind.dtype]:
        return Comparison(f"dtype is {dtypes.name_of(got)}, expected {kind.dtype}", malformed=DTYPE)
    if got.shape != kind.shape:
        return Comparison(f"shape is {list(got.shape)}, expected {list(kind.shape)}", malformed=SHAPE)
    return None


def concluded(walk: Walk, tallies: Mapping[str, "Tally"], describes: bool) -> dict[str, Comparison]:
    with np.errstate(all="ignore"):
        again = [
            name
            for name, each in tallies.items()
            if each.has_doubts or (describes and each.first_verdict.problem)
        ]
        looks = walk(lambda name: _SecondLook(tallies[name], describes), again) if again else {}
        return {
            name: looks[name].verdict() if name in looks else each.first_verdict
            for name, each in tallies.items()
        }


class _Piece(NamedTuple):
    region: Region
    expected: Expected
    used: float
    wrong: int
    sums: Any
    neighbours: Any
    sample: tuple[Array, Array, Expected]  # flat places, and what is there


class Tally:
    """With `weighs`, it also gathers what the tensor's resolution needs."""

    def __init__(self, got: Array, weighs: bool = False) -> None:
        self.got, self._weighs = got, weighs
        self.judged = self.open = self.wrong = 0  # elements
        self.is_exact, self.has_twins, self._has_sums, self._used = True, False, False, 0.0
        self.sharpest: tuple[float, float] = 0.0, 0.0  # the largest value / bound, and the largest value
        self._samples: list[tuple[Array, Array, Expected]] = []

    @functools.cached_property
    def neighbours(self) -> Neighbours:
        return Neighbours(self.got.shape)

    @functools.cached_property
    def _sums(self) -> Sums:
        return Sums(self.got.shape, PRODUCTS)

    def piece(self, region: Region, expected: Expected) -> Array:
        """Of what was got, on the same engine."""
        part = taken(self.got, region)
        if not isinstance(expected.value, np.ndarray | np.generic):
            part = np.asarray(part, like=expected.value)
        return dtypes.widest(part)

    def measure(self, region: Region, expected: Expected) -> _Piece:
        """In any thread."""
        got, sums, neighbours = self.piece(region, expected), None, None
        ratios = error_ratios(got, expected) if got.size else np.zeros(0)
        used = float(ratios.max(initial=0))
        # Errors that are all within one σ pass every limit.
        is_settled = got.size == self.got.size and expected.twins is None and not 1 < used * SIGMAS <= SIGMAS
        if got.size and (self._weighs or not is_settled) and expected.sigma is not None:
            errors, largest = got - expected.value, SIGMAS
            if expected.twins is not None:
                neighbours, largest = (
                    self.neighbours.sums(expected.sigma, np.abs(errors)),
                    self.neighbours.limit,
                )
            sums = self._sums.of_piece(region, channels(errors, expected, largest))
        wrong = int(np.count_nonzero(ratios > 1)) if used > 1 else 0
        return _Piece(region, expected, used, wrong, sums, neighbours, self._sampled(region, got, expected))

    def merge(self, piece: _Piece) -> None:
        expected = piece.expected
        self.judged, self.open = self.judged + expected.value.size, self.open + expected.open_count
        self.is_exact &= expected.bound is None
        self._used, self.wrong = max(self._used, piece.used), self.wrong + piece.wrong
        self._samples.append(piece.sample)
        if self._weighs:
            self.sharpest = tuple(map(max, self.sharpest, expected.sharpest))  # type: ignore[assignment]
        if piece.sums:
            self._sums.add(piece.sums)
            self._has_sums = True
        if piece.neighbours:
            self.neighbours.add(piece.region, *piece.neighbours)
            self.has_twins = True

    @property
    def has_doubts(self) -> bool:
        return self.has_twins and self.neighbours.has_doubts

    @functools.cached_property
    def statistics(self) -> Statistics | None:
        return Statistics(self._sums, dtypes.name_of(self.got), self.has_twins) if self._has_sums else None

    @functools.cached_property
    def first_verdict(self) -> Comparison:
        return self.verdict(self.wrong, self._used)[0]

    def verdict(self, wrong: int, used: float) -> tuple[Comparison, float]:
        """Given what its elements have come to. With it comes its relative error, if a part is at fault."""
        if wrong:
            how = "differ from the exact result" if self.is_exact else "outside their bound"
            return Comparison(f"{wrong:,} of {self.judged:,} elements {how}", used), 0.0
        if not self.judged:
            return Comparison(), 0.0
        of_parts = float(np.max(self.statistics.shares())) if self.statistics else 0.0
        offence = self.statistics.offence() if self.statistics and of_parts > 1 else None
        used = max(used, of_parts) if self.has_twins else used
        if problem := truncated(*self.sample) or odds(*self.sample).problem:
            return Comparison(problem, used), 0.0
        return (Comparison(offence.text, used), offence.error) if offence else (Comparison(used=used), 0.0)

    @functools.cached_property
    def sample(self) -> tuple[Array, Expected]:
        if len(self._samples) == 1:
            return self._samples[0][1:]
        ends = np.cumsum([0, *(len(places) for places, _, _ in self._samples)]).tolist()
        pieces = [((slice(a, b),), each) for a, b, (_, _, each) in zip(ends, ends[1:], self._samples)]
        order = np.argsort(np.concatenate([places for places, _, _ in self._samples]))
        got = np.concatenate([got for _, got, _ in self._samples])
        return got[order], picked(joined(pieces, (ends[-1],)), order)

    def _sampled(self, region: Region, got: Array, expected: Expected) -> tuple[Array, Array, Expected]:
        if got.size == self.got.size <= SAMPLE:
            return np.zeros(0), np.asarray(got), expected.on_the_host()
        places, within = sampled(self.got.shape, region)
        return places, np.asarray(got.reshape(-1)[within]), picked(expected, within)


class _SecondLook:
    """At each element, now that its neighbours are known."""

    def __init__(self, tally: Tally, describes: bool) -> None:
        self._tally, self._describes = tally, describes
        self._wrong, self._used, self._products = 0, 0.0, np.zeros(3)
        self._damage: Damage | None = None
        self._harms: list[Harm] = []
        self._usual = usual_size(tally.sample[1]) if describes else 1.0

    def measure(self, region: Region, expected: Expected) -> tuple[Any, ...]:
        tally, products, damage, found = self._tally, np.zeros(3), None, None
        got, expected = tally.piece(region, expected), expected.among(tally.neighbours, region)
        ratios = error_ratios(got, expected)
        if expected.twins is not None:
            value, error = (
                np.nan_to_num(x / expected.bound, posinf=0, neginf=0)
                for x in (expected.value, got - expected.value)
            )
            products = np.array([np.vdot(value, value), np.vdot(value, error), np.vdot(error, error)])
        if self._describes:
            got, ratios, expected = np.asarray(got), np.asarray(ratios), expected.on_the_host()
            damage = Damage(got, expected, ratios, region, tally.got.shape)
            found = harm(got, expected, ratios, self._usual, tally.got.size) if damage.count else None
        return int(np.count_nonzero(ratios > 1)), float(ratios.max()), products, damage, found

    def merge(self, measured: tuple[Any, ...]) -> None:
        wrong, used, products, damage, found = measured
        self._wrong, self._used, self._products = (
            self._wrong + wrong,
            max(self._used, used),
            self._products + products,
        )
        self._damage = self._damage.plus(damage) if self._damage else damage
        self._harms += [found] if found else []

    def verdict(self) -> Comparison:
        comparison, overall = self._tally.verdict(self._wrong, self._used)
        if self._wrong:
            comparison = comparison._replace(problem=comparison.problem + self._scale_error())
        if not (comparison.problem and self._describes):
            return comparison
        got, sample = self._tally.sample
        harms = self._harms or [harm(got, sample, np.zeros(got.shape), self._usual, got.size, overall)]
        return comparison._replace(damage=self._damage, harm=functools.reduce(Harm.plus, harms))

    def _scale_error(self) -> str:
        """If that is most of what is wrong."""
        power, along, squares = self._products
        if not (power and abs(slope := along / power) < 0.5 and slope * along > squares / 3):
            return ""
        return f"; {percent(abs(slope))} too {'large' if slope > 0 else 'small'} overall"

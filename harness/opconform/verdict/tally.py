"""Judging a tensor that comes in pieces.

Each element meets its bound, and the twins' sums are those of the whole. What is an average anyway, such as a
bias toward zero or the resolution, is taken from a sample of the elements.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.assembly import joined, picked
from opconform.answer.expected import Expected, stated
from opconform.dtypes import Array
from opconform.model.regions import Region, taken
from opconform.model.result import HISTOGRAM_EDGES
from opconform.model.tolerance import Tolerance
from opconform.verdict.against_twins import Yardstick
from opconform.verdict.compare import Comparison, Counts, compare, error_ratios, objection
from opconform.verdict.describe import Damage
from opconform.verdict.moments import Errors, Matrices, Spread, Totals
from opconform.verdict.sharpness import Sharpness, sharpness_by
from opconform.verdict.symptom import Harm, harm

_SAMPLE = 1 << 16  # elements
_LEAST_OF_A_PIECE = 64
_RIGHT_BINS = HISTOGRAM_EDGES.index(1.0) + 1


class _Examined(NamedTuple):
    region: Region
    got: Array
    expected: Expected
    ratios: Array
    used: float
    sample: tuple[Array, Expected]
    moments: tuple[Spread, Errors] | None
    damage: tuple[Damage, Harm] | None


class Tally:
    def __init__(self, got: Array, tolerances: Sequence[Tolerance]) -> None:
        self._got, self._tolerances = got, tolerances
        self.judged = self.open = 0  # elements
        self._is_exact, self._samples = True, list[tuple[Array, Expected]]()
        self._totals: Totals | None = None
        self._worst: _Examined | None = None
        self._damage: tuple[Damage, Harm] | None = None

    def examine(self, region: Region, derived: Expected) -> _Examined:
        expected, got = stated(derived, self._tolerances), dtypes.widest(taken(self._got, region))
        ratios = error_ratios(got, expected) if got.size else np.zeros(got.shape)
        used, moments, damage = float(ratios.max(initial=0)), None, None
        if expected.twins is not None:
            moments = (matrices := Matrices(expected)).spread(), matrices.errors(got)
        if used > 1:
            found = harm(got, expected, ratios)
            share = found.share * got.size / self._got.size
            damage = Damage(got, expected, ratios, region, self._got.shape), found._replace(share=share)
        places = self._sampled(expected)
        sample = got.reshape(-1)[places], picked(expected, places)
        return _Examined(region, got, expected, ratios, used, sample, moments, damage)

    def absorb(self, piece: _Examined) -> None:
        self.judged, self.open = self.judged + piece.got.size, self.open + piece.expected.open_count
        self._is_exact &= piece.expected.bound is None
        self._samples.append(piece.sample)
        if self._worst is None or piece.used > self._worst.used:
            self._worst = piece
        if piece.moments:
            self._totals = self._totals or Totals(self._got.shape)
            self._totals.add(piece.region, *piece.moments)
        if piece.damage and self._damage:
            self._damage[0].absorb(piece.damage[0])
            (symptoms, error, share), more = self._damage[1], piece.damage[1]
            self._damage = (
                self._damage[0],
                Harm(symptoms | more.symptoms, max(error, more.error), share + more.share),
            )
        else:
            self._damage = self._damage or piece.damage

    @property
    def has_wrong_elements(self) -> bool:
        return self._damage is not None

    def verdict(self) -> tuple[Comparison, tuple[Damage, Harm] | None]:
        if not (self._worst and self.judged):
            return Comparison(), None
        (got, sample), worst = self._sample, self._worst
        counts = Counts(self._damage[0].count if self._damage else 0, self.judged, self._is_exact)
        with np.errstate(all="ignore"):
            twins = (self._yardstick, self._totals.errors) if self._totals and self._yardstick else None
            problem, overall = objection(counts, twins)
            problem = (
                problem or compare(dtypes.convert(got, sample.dtype), replace(sample, twins=None)).problem
            )
            if not problem:
                return Comparison(used=worst.used), None
            ratios = error_ratios(got, sample)
        damage, found = self._damage or (
            Damage(worst.got, worst.expected, worst.ratios, worst.region, self._got.shape),
            harm(got, sample, ratios, overall),
        )
        right = np.bincount(np.searchsorted(HISTOGRAM_EDGES, ratios[ratios <= 1]), minlength=_RIGHT_BINS)
        if right.any():
            damage.histogram[:_RIGHT_BINS] = np.diff(
                np.rint(right.cumsum() / right.sum() * (self.judged - counts.wrong)), prepend=0
            )
        return Comparison(problem, worst.used, overall=overall), (damage, found)

    def sharpness(self) -> Sharpness:
        with np.errstate(all="ignore"):
            return sharpness_by(self._sample[1], self._yardstick) if self.judged else Sharpness()

    @cached_property
    def _yardstick(self) -> Yardstick | None:
        totals, got = self._totals, self._got
        return Yardstick(totals.spread, dtypes.name_of(got), got.shape) if totals else None

    @cached_property
    def _sample(self) -> tuple[Array, Expected]:
        ends = np.cumsum([0, *(len(got) for got, _ in self._samples)]).tolist()
        pieces = [
            ((slice(start, stop),), each) for start, stop, (_, each) in zip(ends, ends[1:], self._samples)
        ]
        return np.concatenate([got for got, _ in self._samples]), joined(pieces, (ends[-1],))

    def _sampled(self, expected: Expected) -> Array:
        """With the largest, since a sparse tensor would otherwise seem to hold nothing."""
        size = expected.value.size
        count = max(math.ceil(size * _SAMPLE / max(self._got.size, 1)), _LEAST_OF_A_PIECE)
        if count >= size:
            return np.arange(size)
        return np.append(
            np.random.default_rng(size).integers(size, size=count), np.abs(expected.value).argmax()
        )

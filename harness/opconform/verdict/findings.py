"""What judging one check has turned up, and the result that it makes."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.answer.expected import stated
from opconform.common.observation import Observation, Sample
from opconform.common.percent import percent
from opconform.common.result import FAILURES, IMPRECISE, PASS, SHAPE, SYMPTOMS, Result
from opconform.common.tolerance import Tolerance
from opconform.dtypes import Array
from opconform.reference.slicing.pieces import Rows
from opconform.verdict.gauge import Gauge
from opconform.verdict.sharpness import Sharpness, sharpness, sharpness_of
from opconform.verdict.tally import Comparison, Tally, Walk, concluded, malformed

_SCREENED_AT_ONCE = 1 << 20


@dataclass
class Findings:
    lines: list[str] = field(default_factory=list)
    symptoms: set[str] = field(default_factory=set)
    tensors: list[dict[str, Any]] = field(default_factory=list)
    used: float | None = None
    error: float | None = None
    share: float | None = None
    open_elements: int = 0
    weak: str = ""
    blind: bool = False
    resolution: float | None = None
    local_resolution: float | None = None
    remarks: tuple[str, ...] = ()
    judged_share: float | None = None
    variant: str = ""

    def add(self, symptom: str, *lines: str) -> None:
        self.lines += lines
        if lines and symptom:
            self.symptoms.add(symptom)

    def harmed(self, error: float, share: float) -> None:
        self.error, self.share = max(self.error or 0.0, error), max(self.share or 0.0, share)

    def weaken(self, reason: str, blind: bool) -> None:
        """The first reason stands, unless a later one is graver."""
        if reason and (not self.weak or blind > self.blind):
            self.weak, self.blind = reason, blind

    def judge_values(
        self, where: str, sample: Sample, answer: Answer, tolerances: Sequence[Tolerance], weighs: bool
    ) -> None:
        """With `weighs`, it also notes how much a pass would say."""
        found, sound, gauged = {}, {}, {}
        for name in (name for name in answer.tensors if name not in sample.waived):
            if (got := sample.values.get(name)) is None:
                found[name] = Comparison("missing", malformed=SHAPE)
            elif misfit := malformed(got, answer.kind_of(name)):
                found[name] = misfit
            elif (gauge := _gauge(answer, name)) and (passed := gauge.passed(got)) is not None:
                found[name], gauged[name] = passed, gauge
            else:
                sound[name] = got
        walk, tallies = _tallied(answer, sound, tolerances, weighs)
        found |= concluded(walk, tallies, describes=True)
        for name in (name for name in answer.tensors if name in found):
            self._note(where + name, found[name])
        if not weighs:
            return
        for name in answer.tensors:
            if name in gauged:
                self._weigh(name, gauged[name].tally, gauged[name].sharpness)
            elif name in tallies and answer.sliced:
                self._weigh(name, tallies[name], sharpness_of(tallies[name]))
            elif name in tallies:  # several backends are judged by it, so its sharpness is found just once
                self._weigh(name, tallies[name], sharpness(stated(answer.tensors[name], tolerances)))
        judged, size = sum(each.judged for each in tallies.values()), sum(x.size for x in sound.values())
        if judged < size:
            self.judged_share = judged / size

    def _note(self, label: str, comparison: Comparison) -> None:
        self.used = max(self.used or 0.0, comparison.used)
        if comparison.problem:
            self.add(comparison.malformed, f"{label}: {comparison.problem}")
        if comparison.damage and comparison.harm:
            symptoms, error, share = comparison.harm
            self.lines += comparison.damage.lines()
            self.tensors.append(comparison.damage.detail(label))
            self.symptoms |= symptoms
            self.harmed(error, share)

    def _weigh(self, name: str, tally: Tally, found: Sharpness) -> None:
        self.open_elements += tally.open
        self.weaken(found.weakness, found.blind)
        if found.resolution is not None:
            self.resolution = max(self.resolution or 0.0, found.resolution)
        if found.local_resolution is not None:
            self.local_resolution = max(self.local_resolution or 0.0, found.local_resolution)
        if tally.judged < tally.got.size:
            share, rest = percent(tally.judged / tally.got.size), "the rest only for NaN and infinity"
            self.remarks += (f"{name}: {share} of its elements were judged, and {rest}",)
            if not tally.judged:
                self.weaken(f"{name}: it adds up rows that were not judged", blind=True)

    def result(self, about: Mapping[str, Any], status: str, seen: Observation) -> Result:
        """`about` holds the fields that do not depend on the outcome, whichever of them it will need."""
        weak = self.weak if status == PASS else ""
        needless = {"source": ""} if status not in FAILURES else {}
        gravest, *others = [symptom for symptom in SYMPTOMS if symptom in self.symptoms] or [""]
        return Result(
            **{**about, **needless, "weak_explained": about.get("weak_explained", "") if weak else ""},
            status=status,
            via=seen.via,
            parts=seen.parts,
            reason="\n".join(self.lines),
            weak=bool(weak),
            weak_reason=weak,
            blind=bool(weak) and self.blind,
            used=_short(self.used),
            resolution=_short(self.resolution) if status == PASS else None,
            local_resolution=_short(self.local_resolution) if status == PASS else None,
            open_elements=self.open_elements,
            remarks=seen.remarks + self.remarks,
            symptom=gravest,
            # Whatever ruins some elements is bound to blur others.
            other_symptoms=tuple(symptom for symptom in others if symptom != IMPRECISE),
            relative_error=_short(self.error),
            ruined_share=_short(self.share),
            tensors=tuple(self.tensors),
            judged_share=_short(self.judged_share),
            variant=self.variant,
            seconds=seen.seconds,
        )


def _gauge(answer: Answer, name: str) -> Gauge | None:
    if answer.gauges is None or answer.demands.tolerances:
        return None
    if name not in answer.gauges:
        is_at_hand = not answer.sliced or answer.sliced.keeps_its_pieces
        answer.gauges[name] = Gauge(answer.tensors[name]) if is_at_hand else None
    gauge: Gauge | None = answer.gauges[name]
    return gauge


def _tallied(
    answer: Answer, values: Mapping[str, Array], tolerances: Sequence[Tolerance], weighs: bool
) -> tuple[Walk, Mapping[str, Tally]]:
    """A NaN may never have been written, and an infinity may be an overflow, so no sample leaves one out."""

    def tallied(rows: Rows | None) -> tuple[Walk, Mapping[str, Tally]]:
        walk = functools.partial(answer.walk, tolerances=tolerances, rows=rows)
        return walk, walk(lambda name: Tally(values[name], weighs and bool(answer.sliced)), values)

    if not (answer.sliced and answer.sliced.effort.rows):
        return tallied(None)
    wild = {name: found for name, array in values.items() if (found := _outermost_non_finite(array))}
    walk, tallies = tallied(Rows(answer.sliced.effort.rows, wild))
    return (walk, tallies) if not wild or any(tallies[name].wrong for name in wild) else tallied(None)


def _outermost_non_finite(array: Array) -> list[int]:
    if not dtypes.is_float(dtypes.name_of(array)):
        return []
    flat, found = array.reshape(-1), list[int]()
    for start in range(0, flat.size, _SCREENED_AT_ONCE):
        if (places := np.flatnonzero(~np.isfinite(flat[start : start + _SCREENED_AT_ONCE]))).size:
            found = [*(found[:1] or [start + int(places[0])]), start + int(places[-1])]
    return found


def _short(number: float | None) -> float | None:
    return None if number is None else float(f"{min(number, 1e300):.3g}")

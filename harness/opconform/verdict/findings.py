"""What judging one check has turned up, and the result that it makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from opconform.answer.expected import Expected
from opconform.answer.sliced import Sliced
from opconform.dtypes import Array
from opconform.model.observation import Observation, Sample
from opconform.model.percent import percent
from opconform.model.result import FAILURES, IMPRECISE, PASS, SHAPE, SYMPTOMS, Result
from opconform.model.tolerance import Tolerance
from opconform.verdict.compare import Comparison, compare, malformed
from opconform.verdict.describe import Damage
from opconform.verdict.in_pieces import tallied
from opconform.verdict.sharpness import Sharpness, sharpness
from opconform.verdict.symptom import Harm, harm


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
    remarks: tuple[str, ...] = ()
    judged_share: float | None = None
    variant: str = ""

    def add(self, symptom: str, *lines: str) -> None:
        self.lines += lines
        if lines and symptom:
            self.symptoms.add(symptom)

    def weaken(self, reason: str, blind: bool) -> None:
        """The first reason stands, unless a later one is graver."""
        if reason and (not self.weak or blind > self.blind):
            self.weak, self.blind = reason, blind

    def judge_tensor(self, label: str, got: Array | None, expected: Expected) -> None:
        if got is None:
            self.add(SHAPE, f"{label}: missing")
            return
        comparison = compare(got, expected)
        ratios = comparison.ratios
        self._note(
            label,
            comparison,
            None
            if ratios is None
            else (Damage(got, expected, ratios), harm(got, expected, ratios, comparison.overall)),
        )

    def judge_in_pieces(
        self, where: str, sample: Sample, sliced: Sliced, tolerances: Sequence[Tolerance], weighs: bool
    ) -> None:
        sound = {}
        for name in (name for name in sliced.kinds if name not in sample.waived):
            if (got := sample.values.get(name)) is None:
                self.add(SHAPE, f"{where}{name}: missing")
            elif misfit := malformed(got, sliced.kinds[name]):
                self._note(where + name, misfit, None)
            else:
                sound[name] = got
        tallies = tallied(sliced, sound, tolerances)
        for name, tally in tallies.items():
            self._note(where + name, *tally.verdict())
            if weighs:
                self._weigh(tally.sharpness(), tally.open)
            if weighs and tally.judged < sound[name].size:
                share = percent(tally.judged / sound[name].size)
                rest = "the rest only for NaN and infinity"
                self.remarks += (f"{name}: {share} of its elements were judged, and {rest}",)
                if not tally.judged:
                    self.weaken(f"{name}: it adds up rows that were not judged", blind=True)
        if sound and weighs and (size := sum(got.size for got in sound.values())):
            judged = sum(tally.judged for tally in tallies.values())
            self.judged_share = judged / size if judged < size else None

    def weigh(self, expected: Expected) -> None:
        """Notes how much a pass on this tensor would say."""
        self._weigh(sharpness(expected), expected.open_count)

    def _note(self, label: str, comparison: Comparison, wrong: tuple[Damage, Harm] | None) -> None:
        self.used = max(self.used or 0.0, comparison.used)
        if comparison.problem:
            self.add(comparison.malformed, f"{label}: {comparison.problem}")
        if wrong:
            damage, (symptoms, error, share) = wrong
            self.lines += damage.lines()
            self.tensors.append(damage.detail(label))
            self.symptoms |= symptoms
            self.error, self.share = max(self.error or 0.0, error), max(self.share or 0.0, share)

    def _weigh(self, found: Sharpness, open_count: int) -> None:
        self.open_elements += open_count
        self.weaken(found.weakness, found.blind)
        if found.resolution is not None:
            self.resolution = max(self.resolution or 0.0, found.resolution)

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


def _short(number: float | None) -> float | None:
    return None if number is None else float(f"{min(number, 1e300):.3g}")

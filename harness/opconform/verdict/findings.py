"""What judging one check has turned up, and the result that it makes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.model.observation import Observation
from opconform.model.result import FAILURES, IMPRECISE, PASS, SHAPE, SYMPTOMS, Result
from opconform.verdict import describe
from opconform.verdict.compare import compare
from opconform.verdict.sharpness import sharpness
from opconform.verdict.symptom import harm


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
    resolution: float | None = None
    remarks: tuple[str, ...] = ()

    def add(self, symptom: str, *lines: str) -> None:
        self.lines += lines
        if lines and symptom:
            self.symptoms.add(symptom)

    def judge_tensor(self, label: str, got: Array | None, expected: Expected) -> None:
        if got is None:
            self.add(SHAPE, f"{label}: missing")
            return
        comparison = compare(got, expected)
        self.used = max(self.used or 0.0, comparison.used)
        if comparison.problem:
            self.add(comparison.malformed, f"{label}: {comparison.problem}")
        if comparison.ratios is not None:
            self.lines += describe.lines(got, expected, comparison.ratios)
            self.tensors.append(describe.detail(label, got, expected, comparison.ratios))
            symptoms, error, share = harm(got, expected, comparison.ratios, comparison.overall)
            self.symptoms |= symptoms
            self.error, self.share = max(self.error or 0.0, error), max(self.share or 0.0, share)

    def weigh(self, expected: Expected) -> None:
        """Notes how much a pass on this tensor would say."""
        resolution, weakness = sharpness(expected)
        self.open_elements += expected.open_count
        self.weak = self.weak or weakness
        if resolution is not None:
            self.resolution = max(self.resolution or 0.0, resolution)

    def result(self, about: Mapping[str, Any], status: str, seen: Observation) -> Result:
        """`about` holds the fields that do not depend on the outcome, whichever of them it will need."""
        weak = self.weak if status == PASS else ""
        needless = {"source": ""} if status not in FAILURES else {}
        gravest, *others = [symptom for symptom in SYMPTOMS if symptom in self.symptoms] or [""]
        return Result(
            **{**about, **needless, "weak_explained": about.get("weak_explained", "") if weak else ""},
            status=status,
            via=seen.via,
            reason="\n".join(self.lines),
            weak=bool(weak),
            weak_reason=weak,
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
            seconds=seen.seconds,
        )


def _short(number: float | None) -> float | None:
    return None if number is None else float(f"{min(number, 1e300):.3g}")

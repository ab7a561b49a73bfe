"""A failing check, the kind of its failure, and the backend on which to try others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from opconform.casefile.case import Case
from opconform.common.result import (
    DTYPE,
    ERROR,
    IMPRECISE,
    LOWERING,
    MEMORY,
    NON_FINITE,
    NUMERIC,
    PASS,
    REJECTED,
    SHAPE,
    WRONG,
    Result,
)
from opconform.report.causes import gist
from opconform.report.groups import IN_WORDS
from opconform.runner.runner import Runner
from opconform.runner.selection import PlannedCheck
from opconform.tools.shrink.oracle import Evaluated


class Manner(NamedTuple):
    """How a check fails, in as much detail as a smaller case can be expected to keep."""

    symptom: str  # `imprecise` counts as `wrong`, since other values turn one into the other
    complaint: str = ""  # the gist of the message, where the symptom alone says little

    def __str__(self) -> str:
        return IN_WORDS[self.symptom] if self.symptom in (*NUMERIC, SHAPE, DTYPE, REJECTED) else self.symptom

    def resembles(self, other: "Manner") -> bool:
        """One word may differ, since a message may name a value or a side."""
        ours, theirs = set(self.complaint.split()), set(other.complaint.split())
        return self.symptom == other.symptom and len(ours - theirs) < 2 and len(theirs - ours) < 2

    def admits(self, other: "Manner") -> bool:
        """Whether a smaller case that shows `other` still shows this. Plain wrong values are simplest."""
        return self.resembles(other) or (self.symptom in NUMERIC and other == Manner(WRONG))


def manner_of(result: Result) -> Manner:
    symptom = WRONG if result.symptom == IMPRECISE else result.symptom or result.status
    if symptom in (REJECTED, ERROR, MEMORY, LOWERING) or (symptom == WRONG and not result.tensors):
        return Manner(symptom, gist(result.reason))
    return Manner(symptom, "the sign of zero" if symptom == WRONG and result.relative_error == 0 else "")


@dataclass(frozen=True)
class Failure:
    evaluated: Evaluated
    result: Result

    @property
    def case(self) -> Case:
        return self.evaluated.case

    @cached_property
    def manner(self) -> Manner:
        return manner_of(self.result)

    @property
    def has_empty_input(self) -> bool:
        return any(0 in spec.shape for spec in self.case.inputs.values())

    def admits(self, smaller: "Failure") -> bool:
        """Empty tensors and last digits have faults of their own, so it may slide to neither."""
        ours, theirs = self.result, smaller.result
        slides = (
            smaller.has_empty_input > self.has_empty_input
            or theirs.known > ours.known
            or (ours.symptom in (WRONG, NON_FINITE) and theirs.symptom == IMPRECISE)
        )
        return self.manner.admits(smaller.manner) and not slides


@dataclass(frozen=True)
class Bench:
    """One of a runner's backends."""

    runner: Runner
    label: str

    def run(self, checks: Sequence[tuple[Case, str]]) -> list[Result]:
        """Each is a case and a direction."""
        return list(self.runner.run(PlannedCheck(case, self.label, direction) for case, direction in checks))

    def optimiser_remark(self, failure: Failure) -> str:
        """Empty for a backend that has no option `optimize`."""
        case = failure.case
        plain = replace(case, lowered={}, options={**case.options, self.label: {"optimize": "none"}})
        (result,) = self.run([(plain, failure.result.direction)])
        if result.status == PASS:
            return "It goes away with optimize=none."
        stays = len(case.nodes) > 1 and result.status == failure.result.status != ERROR
        return "It stays with optimize=none." if stays else ""

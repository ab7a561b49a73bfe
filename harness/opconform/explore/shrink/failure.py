"""A failing check, the kind of its failure, and the backend on which to try others."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from opconform.casefile.model import Case
from opconform.explore.shrink.oracle import Examined
from opconform.runner.engine import Engine
from opconform.runner.selection import Check
from opconform.verdict.result import ERROR, FAIL, PASS, Result

WRONG, NON_FINITE, ZERO_SIGN = VALUE_FAULTS = ("wrong values", "NaN or infinity", "sign of zero")
ACCEPTED = "invalid input accepted"
_PHRASES = {
    ACCEPTED: ACCEPTED,
    ": shape is ": "wrong shape",
    ": dtype is ": "wrong dtype",
    " was modified": "input modified",
}
# What differs between two messages of one complaint: quotations, shapes, numbers, dtypes.
_PARTICULARS = re.compile(r"'[^']*'|\"[^\"]*\"|\([^()]*\)|\[[^][]*]|\{[^{}]*}|\w*\d\w*")


class Symptom(NamedTuple):
    kind: str
    complaint: str = ""  # the gist of the message, where the kind alone says little

    def resembles(self, other: "Symptom") -> bool:
        """One word may differ, since a message may name a value or a side."""
        ours, theirs = set(self.complaint.split()), set(other.complaint.split())
        return self.kind == other.kind and len(ours - theirs) < 2 and len(theirs - ours) < 2

    def admits(self, other: "Symptom") -> bool:
        """Whether a smaller case that shows `other` still shows this. Plain wrong values are simplest."""
        return self.resembles(other) or (self.kind in VALUE_FAULTS and other.kind == WRONG)


def gist(message: str) -> str:
    return " ".join(re.findall("[A-Za-z]+", _PARTICULARS.sub(" ", message.partition("\n")[0])))


def symptom_of(result: Result) -> Symptom:
    if result.status != FAIL:
        return Symptom(result.status, gist(result.reason) if result.status == ERROR else "")
    if result.reason.startswith("valid input rejected"):
        return Symptom("valid input rejected", gist(result.reason))
    if kind := next((kind for phrase, kind in _PHRASES.items() if phrase in result.reason), None):
        return Symptom(kind)
    if not result.tensors:
        return Symptom("fails", gist(result.reason))
    worst = result.tensors[0]["worst"][0]
    if {worst["got"], worst["expected"]} == {"0", "-0"}:
        return Symptom(ZERO_SIGN)
    non_finite = {str(math.nan), str(math.inf), str(-math.inf)}
    return Symptom(WRONG if non_finite.isdisjoint((worst["got"], worst["expected"])) else NON_FINITE)


@dataclass(frozen=True)
class Failure:
    examined: Examined
    result: Result

    @property
    def case(self) -> Case:
        return self.examined.case

    @cached_property
    def symptom(self) -> Symptom:
        return symptom_of(self.result)


@dataclass(frozen=True)
class Bench:
    """One backend of a running engine."""

    engine: Engine
    label: str

    def run(self, checks: Sequence[tuple[Case, str]]) -> list[Result]:
        """Each is a case and a direction."""
        return list(self.engine.run(Check(case, self.label, direction) for case, direction in checks))

    def optimiser_remark(self, failure: Failure) -> str:
        """Empty for a backend that has no option `optimize`."""
        case = failure.case
        plain = replace(case, lowered={}, options={**case.options, self.label: {"optimize": "none"}})
        (result,) = self.run([(plain, failure.result.direction)])
        if result.status == PASS:
            return "It goes away with optimize=none."
        stays = len(case.nodes) > 1 and result.status == failure.result.status != ERROR
        return "It stays with optimize=none." if stays else ""

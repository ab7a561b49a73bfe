"""What decides whether a run has succeeded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from opconform.common.percent import percent
from opconform.common.result import BLIND_ADVICE, ERROR, FAILURES, PASS, Result
from opconform.common.run import Run
from opconform.report.baseline import Changes, blind_passes
from opconform.report.doubts import idle_backends
from opconform.report.text import counted
from opconform.runner.selection import covers

CANNOT_TEST = 125  # what `git bisect run` takes as "skip this commit"
ALLOWED = "weak passes were allowed"


class Trouble(Enum):
    WRONG = "a backend is wrong"
    UNTESTED = "a check that should have said something did not"
    STALE = "a known failure is gone"
    UNUSABLE = "the run as a whole says nothing"


class Objection(NamedTuple):
    fault: Trouble
    message: str


class Requirement(NamedTuple):
    op: str
    direction: str = ""

    def __str__(self) -> str:
        return f"{self.op}:{self.direction}" if self.direction else self.op

    def is_met_by(self, result: Result) -> bool:
        return covers(self.op.lower(), result.op.lower()) and self.direction in ("", result.direction)


@dataclass(frozen=True, kw_only=True)
class Gates:
    allow_weak: bool = False
    strict: bool = False
    max_resolution: float | None = None
    required: tuple[Requirement, ...] = ()
    bisect: bool = False

    def applied(self, run: Run) -> Run:
        """`run` with what these gates allow and refuse written into it, so that every report of it agrees."""
        objections = list(run.objections)
        if self.strict and (weak := sum(map(is_unexplained_weak, run.results))):
            objections.append(f"{counted(weak, 'weak pass')} with no `weak:` in the case")
        if self.max_resolution and (coarse := sum(bool(self.coarseness(result)) for result in run.results)):
            objections.append(f"{counted(coarse, 'pass')} coarser than {percent(self.max_resolution)}")
        results = list(map(self.allowing, run.results))
        return replace(run, results=results, objections=(*objections, *self.unmet(run)))

    def allowing(self, result: Result) -> Result:
        return result.excused(ALLOWED) if self.allow_weak else result

    def objections(self, run: Run, comparison: Changes | None = None) -> list[Objection]:
        """To a run that they were `applied` to. Given a comparison, only what the baseline lacks counts."""
        found = []
        if comparison is None:
            found += _unexpected(run.results)
        elif comparison.failed:
            found.append(Objection(Trouble.WRONG, "the run is worse than its baseline"))
        if blind := blind_passes(run, comparison):
            found.append(Objection(Trouble.UNTESTED, f"{counted(len(blind), 'blind pass')}: {BLIND_ADVICE}"))
        found += [Objection(Trouble.UNUSABLE, f"no check ran on {label}") for label in idle_backends(run)]
        return found + [Objection(Trouble.UNTESTED, message) for message in run.objections]

    def unmet(self, run: Run) -> Iterator[str]:
        if not self.required:
            return
        for label in run.backends:
            ran = [result for result in run.results if result.backend == label and result.ran]
            for required in self.required:
                if not any(map(required.is_met_by, ran)):
                    yield f"no {required} check ran on {label}"

    def coarseness(self, result: Result) -> str:
        if self.max_resolution is None or result.resolution is None or result.weak_explained:
            return ""
        if result.resolution <= self.max_resolution:
            return ""
        return f"COARSE {result.id}: a scale error of up to {percent(result.resolution)} would pass too"

    def complaint(self, result: Result) -> str:
        """Why these gates do not take this pass, if they do not."""
        is_weak = self.strict and is_unexplained_weak(result)
        return f"WEAK {result.id}: {result.weak_reason}" if is_weak else self.coarseness(result)

    def exit_status(self, objections: Sequence[Objection]) -> int:
        faults = {objection.fault for objection in objections}
        if not self.bisect:
            return 2 if Trouble.UNUSABLE in faults else 1 if faults else 0
        if Trouble.WRONG in faults and Trouble.UNUSABLE not in faults:
            return 1
        return CANNOT_TEST if faults - {Trouble.STALE} else 0


def is_unexplained_weak(result: Result) -> bool:
    return result.status == PASS and result.weak and not result.weak_explained


def _unexpected(results: Sequence[Result]) -> list[Objection]:
    statuses = [result.status for result in results if result.status in FAILURES and not result.known]
    errors = statuses.count(ERROR)
    counts = [
        (Trouble.WRONG, len(statuses) - errors, "unexpected failure", ""),
        (Trouble.UNTESTED, errors, "error", " in opconform, an adapter or a case"),
        (Trouble.STALE, sum(result.fixed for result in results), "known failure", " now passing"),
    ]
    return [Objection(fault, counted(count, noun) + rest) for fault, count, noun, rest in counts if count]

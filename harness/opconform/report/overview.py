"""What a run comes to: the counts and warnings that the page and the Markdown summary share."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from opconform.model.result import (
    BLIND_ADVICE,
    CORE,
    CRASH,
    ERROR,
    FAIL,
    FAILURES,
    PASS,
    TIMEOUT,
    UNSUPPORTED,
    Result,
)
from opconform.model.run import INTERRUPTED, Run
from opconform.report.baseline import Changes, blind_passes
from opconform.report.doubts import doubts, idle_backends
from opconform.report.groups import FailureGroup, groups_of
from opconform.report.text import counted

WEAK, KNOWN, FIXED = "weak", "known", "fixed"
OUTCOMES = {
    PASS: "every tensor is within its bound",
    WEAK: "passed, but a plainly wrong answer would have too",
    FAIL: "a wrong result, valid input rejected, or invalid input accepted",
    CRASH: "the worker died",
    TIMEOUT: "the worker hung",
    ERROR: "a fault of the harness or the case, not of the backend",
    FIXED: "listed as a known failure, but no longer fails",
    KNOWN: "a failure that a known-failures entry expects",
    UNSUPPORTED: "the backend says that it cannot; never counted as a pass",
}


def outcome(result: Result) -> str:
    """The one column in which a check is counted."""
    if result.fixed:
        return FIXED
    if result.status == PASS:
        return WEAK if result.weak else PASS
    return KNOWN if result.known and result.status in FAILURES else result.status


@dataclass(frozen=True)
class Score:
    """One backend. Skipping a check lowers its coverage, and earns nothing under correctness."""

    label: str
    about: Mapping[str, Any]
    outcomes: Counter[str]
    # In these three, a check with invalid input counts only where it fails.
    scored: Counter[str]  # by outcome
    ran: Counter[str]  # by `via`
    offered: int  # the most checks that any backend of the run was given
    known: Counter[str] = field(default_factory=Counter)  # by status
    core: Counter[bool] = field(
        default_factory=Counter
    )  # the checks of that tier which ran, by whether they passed

    @property
    def core_correctness(self) -> str:
        return percent(self.core[True], self.core.total())

    @property
    def passed(self) -> int:
        return sum(self.scored[kind] for kind in (PASS, WEAK, FIXED))

    @property
    def declared(self) -> list[str]:
        """The approximations that widened this backend's bounds."""
        precision = self.about.get("precision") or {}
        return [f"{'every operator' if op == '*' else op}: {text}" for op, text in precision.items()]

    @property
    def correctness(self) -> str:
        return percent(self.passed, self.ran.total())

    @property
    def coverage(self) -> str:
        return percent(self.ran.total(), self.offered)


@dataclass(frozen=True)
class Overview:
    run: Run
    comparison: Changes | None
    scores: Sequence[Score]
    unexpected: Sequence[Result]  # but for blind passes
    blind: Sequence[Result]  # the blind passes that fail the run

    @cached_property
    def groups(self) -> list[FailureGroup]:
        return groups_of(self.run.results)

    @property
    def new_groups(self) -> list[FailureGroup]:
        """Those of the failures that count against the run."""
        worse = None if self.comparison is None else {change.check.id for change in self.comparison.broken}
        return [
            g
            for g in self.groups
            if g.cause and (worse is None or any(each.id in worse for each in g.members))
        ]

    @property
    def idle(self) -> list[str]:
        """The backends that ran no check."""
        return idle_backends(self.run)

    @property
    def sound(self) -> bool:
        worse = self.comparison.failed if self.comparison else self.unexpected
        if worse or self.blind or self.idle or self.run.objections:
            return False
        return bool(self.scores) and (self.run.complete or self.run.partial)

    @property
    def headline(self) -> str:
        checks = counted(len(self.run.results), "check")
        if self.run.failure and not self.run.results:
            return f"This run failed: {self.run.failure.splitlines()[0]}"
        if self.comparison and self.comparison.failed:
            return f"Worse than the baseline, in {checks}"
        if self.unexpected and not self.comparison:
            return f"{counted(len(self.unexpected), 'unexpected result')} in {checks}"
        if self.blind:
            return f"No verdict on {len(self.blind):,} of {checks}"
        if self.idle or not self.scores:
            return f"No check ran on {', '.join(self.idle) or 'any backend'}"
        if not self.run.complete:
            return (
                f"{'Interrupted after' if self.run.shortfall == INTERRUPTED else 'Incomplete, with'} {checks}"
            )
        if self.run.objections:
            return f"This run failed: {self.run.objections[0].splitlines()[0]}"
        return (
            f"No worse than the baseline, in {checks}"
            if self.comparison
            else f"Nothing unexpected in {checks}"
        )

    def warnings(self) -> Iterator[str]:
        if not self.run.complete:
            yield f"This run is incomplete: {self.run.shortfall.rstrip('.')}."
        elif self.run.shard:
            yield f"This is part of a run: it holds shard {self.run.shard.replace(' ', ', ')} and no other."
        yield from (f"This fails the run: {objection}" for objection in self.run.objections)
        if self.blind:
            yield f"This fails the run: {counted(len(self.blind), 'blind pass')}. To go on, {BLIND_ADVICE}."
        yield from self.run.warnings
        yield from doubts(self.run)
        for label in self.idle:
            yield f"{label} ran no check."
        unlisted = Counter(result.backend for result in self.run.results if result.unlisted_version)
        for label, count in unlisted.items():
            yield (
                f"The known failures of {label} do not list its version, "
                f"so no outcome of {counted(count, 'check')} fails the run."
            )
        for label, count in Counter(
            result.backend for result in self.run.results if result.known_loosely
        ).items():
            yield f"{label}: {counted(count, 'known failure')} under entries with no symptom."
        if self.comparison and self.comparison.not_selected:
            yield (
                "This run is a selection or a shard, which leaves "
                f"{counted(self.comparison.not_selected, 'check')} of the baseline not compared."
            )


def overview(run: Run, comparison: Changes | None = None) -> Overview:
    kinds = Counter(
        (result.backend, outcome(result), result.status, result.via, result.invalid) for result in run.results
    )
    labels = dict.fromkeys([*run.backends, *(label for label, *_ in kinds)])
    scores = {
        label: Score(label, run.backends.get(label, {}), Counter(), Counter(), Counter(), 0)
        for label in labels
    }
    valid: Counter[str] = Counter()
    failed_invalid: Counter[str] = Counter()
    for (label, kind, status, via, invalid), count in kinds.items():
        scores[label].outcomes[kind] += count
        if status in FAILURES or (status == PASS and not invalid):
            scores[label].scored[kind] += count
            scores[label].ran[via] += count
        if not invalid or status in FAILURES:
            (failed_invalid if invalid else valid)[label] += count
    for result in run.results:
        scores[result.backend].known[result.status] += outcome(result) == KNOWN
        if result.tier == CORE and result.status != UNSUPPORTED:
            scores[result.backend].core[result.status == PASS] += 1
    most = max(valid.values(), default=0)
    offered = [replace(score, offered=most + failed_invalid[label]) for label, score in scores.items()]
    unexpected = [result for result in run.results if result.unexpected and not result.inconclusive]
    return Overview(run, comparison, offered, unexpected, blind_passes(run, comparison))


def percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{1000 * part // whole / 10:g}%" if whole else "–"

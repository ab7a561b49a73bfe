"""What a run comes to: the counts and warnings that the page and the Markdown summary share."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opconform.model.result import CRASH, ERROR, FAIL, FAILURES, PASS, TIMEOUT, UNSUPPORTED, Result
from opconform.model.run import Run
from opconform.report.baseline import Changes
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
    ran: Counter[str]  # by `via`
    passed: int
    offered: int  # the most checks that any backend of the run was given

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
    unexpected: Sequence[Result]

    @property
    def idle(self) -> list[str]:
        """The backends that ran no check."""
        return [score.label for score in self.scores if not score.ran]

    @property
    def sound(self) -> bool:
        worse = self.comparison.failed if self.comparison else self.unexpected
        return bool(self.scores and not self.idle and not worse and self.run.complete)

    @property
    def headline(self) -> str:
        checks = counted(len(self.run.results), "check")
        if self.comparison and self.comparison.failed:
            return f"Worse than the baseline, in {checks}"
        if self.unexpected and not self.comparison:
            return f"{counted(len(self.unexpected), 'unexpected result')} in {checks}"
        if self.idle or not self.scores:
            return f"No check ran on {', '.join(self.idle) or 'any backend'}"
        if not self.run.complete:
            return f"Interrupted after {checks}"
        return (
            f"No worse than the baseline, in {checks}"
            if self.comparison
            else f"Nothing unexpected in {checks}"
        )

    def warnings(self) -> Iterator[str]:
        if not self.run.complete:
            yield "This run is incomplete: it was interrupted, and some checks did not run."
        if self.run.shard:
            yield f"This is part of a run: it holds shard {self.run.shard.replace(' ', ', ')} and no other."
        yield from self.run.warnings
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
    kinds = Counter((result.backend, outcome(result), result.status, result.via) for result in run.results)
    labels = dict.fromkeys([*run.backends, *(label for label, *_ in kinds)])
    outcomes: dict[str, Counter[str]] = {label: Counter() for label in labels}
    ran: dict[str, Counter[str]] = {label: Counter() for label in labels}
    passed: Counter[str] = Counter()
    for (label, kind, status, via), count in kinds.items():
        outcomes[label][kind] += count
        if status != UNSUPPORTED:
            ran[label][via] += count
        if status == PASS:
            passed[label] += count
    offered = max((counts.total() for counts in outcomes.values()), default=0)
    scores = [
        Score(label, run.backends.get(label, {}), outcomes[label], ran[label], passed[label], offered)
        for label in labels
    ]
    return Overview(run, comparison, scores, [result for result in run.results if result.unexpected])


def percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{1000 * part // whole / 10:g}%" if whole else "–"

"""What a run comes to: the headline and the warnings that the page and the Markdown summary share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from opconform.common.result import BLIND_ADVICE, Result
from opconform.common.run import INTERRUPTED, Run
from opconform.report.baseline import Changes, blind_passes
from opconform.report.candidates import CandidateVerdict, candidate_verdicts
from opconform.report.doubts import doubts, idle_backends
from opconform.report.groups import FailureGroup, groups_of
from opconform.report.scores import Score, scores_of
from opconform.report.text import counted, first_line, listed
from opconform.report.whole_models import WholeModel, whole_models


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

    @cached_property
    def models(self) -> list[WholeModel]:
        return whole_models(self.run.results)

    @cached_property
    def candidates(self) -> list[CandidateVerdict]:
        return candidate_verdicts(self.scores)

    @property
    def has_only_candidates(self) -> bool:
        return 0 < len(self.candidates) == len(self.scores)

    @property
    def new_groups(self) -> list[FailureGroup]:
        """Those of the failures that count against the run."""
        worse = None if self.comparison is None else {change.check.id for change in self.comparison.broken}
        return [
            g
            for g in self.groups
            if g.cause and (worse is None or any(each.id in worse for each in g.members))
        ]

    @cached_property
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
        """What decides the exit status."""
        if self.run.failure and not self.run.results:
            return f"This run failed: {first_line(self.run.failure)}"
        if self.comparison:
            if self.comparison.failed or self.blind:
                return f"Worse than the baseline: {self.comparison}"
            if flaw := self._flaw():
                return f"{flaw.rstrip('.')}. Since the baseline: {self.comparison}"
            return f"No worse than the baseline: {self.comparison}"
        if self.has_only_candidates and (self.unexpected or self.blind or self.sound):
            passing = sum(each.passes for each in self.candidates)
            verb = "passes" if passing == 1 else "pass"
            return f"{passing:,} of {counted(len(self.candidates), 'candidate')} {verb}"
        if self.unexpected:
            return f"{self._unexpected_in_words()} in {self._checks}"
        if self.blind:
            return f"No verdict on {len(self.blind):,} of {self._checks}"
        return self._flaw() or f"Nothing unexpected in {self._checks}"

    @property
    def _checks(self) -> str:
        return counted(len(self.run.results), "check")

    def _unexpected_in_words(self) -> str:
        fixed = sum(result.fixed for result in self.unexpected)
        counts = {
            "unexpected failure": len(self.unexpected) - fixed,
            "blind pass": len(self.blind),
            "fixed known failure": fixed,
        }
        return listed([counted(count, noun) for noun, count in counts.items() if count])

    def _flaw(self) -> str:
        """Of the run as a whole."""
        if self.idle or not self.scores:
            return f"No check ran on {', '.join(self.idle) or 'any backend'}"
        if not self.run.complete:
            how = "Interrupted after" if self.run.shortfall == INTERRUPTED else "Incomplete, with"
            return f"{how} {self._checks}"
        return f"This run failed: {first_line(self.run.objections[0])}" if self.run.objections else ""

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
    unexpected = [result for result in run.results if result.unexpected and not result.inconclusive]
    blind = blind_passes(run, comparison)
    return Overview(run=run, comparison=comparison, scores=scores_of(run), unexpected=unexpected, blind=blind)

"""The one verdict on a candidate of `verify`.

It has no scores, since it is tried no further once it has failed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from opconform.common.result import PASS, UNSUPPORTED, Result
from opconform.common.variants import words_of
from opconform.report.outcomes import CORRECT, WEAK, outcome, severity
from opconform.report.scores import Score, correct
from opconform.report.text import counted, first_line


class CandidateVerdict(NamedTuple):
    label: str
    outcome: str  # the worst of its checks'
    why: str
    worst: Result | None  # the check that shows it, unless it passes sharply

    @property
    def passes(self) -> bool:
        return self.outcome in CORRECT


def candidate_verdicts(scores: Sequence[Score]) -> list[CandidateVerdict]:
    """Those that pass come first, since they are what is looked for."""
    verdicts = [_verdict(score) for score in scores if score.is_candidate]
    return sorted(verdicts, key=lambda each: (not each.passes, each.outcome == WEAK))


def _verdict(score: Score) -> CandidateVerdict:
    if not (worst := min(score.results, key=severity, default=None)):
        return CandidateVerdict(score.label, UNSUPPORTED, "no check ran", None)
    if outcome(worst) == PASS:
        return CandidateVerdict(
            score.label, PASS, f"passes {counted(correct(score.outcomes), 'check')}", None
        )
    why = first_line(worst.reason or worst.weak_reason)
    if worst.variant:
        why = f"{words_of(worst.variant)}: {why}"
    return CandidateVerdict(score.label, outcome(worst), why, worst)

"""Each backend's counts, and its scores for correctness and coverage."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opconform.common.result import CORE, FAILURES, Result
from opconform.common.run import CANDIDATE, Run
from opconform.report.outcomes import CORRECT, KNOWN, is_scored, outcome


@dataclass(frozen=True, kw_only=True)
class Score:
    """One backend. Skipping a check lowers its coverage, and earns nothing under correctness."""

    label: str
    about: Mapping[str, Any]
    results: Sequence[Result]
    outcomes: Counter[str]
    known: Counter[str]  # by status
    # These count only the checks that are scored.
    scored: Counter[str]  # by outcome
    core: Counter[str]  # by outcome, in that tier
    ran: Counter[str]  # by `via`
    offered: int  # the most checks that any backend with one of its cases was given

    @property
    def is_candidate(self) -> bool:
        return self.about.get("role") == CANDIDATE

    @property
    def declared(self) -> list[str]:
        """The approximations that widened this backend's bounds."""
        precision = self.about.get("precision") or {}
        return [f"{'every operator' if op == '*' else op}: {text}" for op, text in precision.items()]

    @property
    def correctness(self) -> str:
        return percent(correct(self.scored), self.scored.total())

    @property
    def core_correctness(self) -> str:
        return percent(correct(self.core), self.core.total())

    @property
    def coverage(self) -> str:
        return percent(self.ran.total(), self.offered)


def correct(outcomes: Counter[str]) -> int:
    return sum(outcomes[kind] for kind in CORRECT)


def percent(part: int, whole: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{1000 * part // whole / 10:g}%" if whole else "–"


def scores_of(run: Run) -> list[Score]:
    by_backend: dict[str, list[Result]] = {label: [] for label in run.backends}
    for result in run.results:
        by_backend.setdefault(result.backend, []).append(result)
    offered = _most_valid_checks(by_backend)
    return [
        _score(label, run.backends.get(label, {}), results, offered[label])
        for label, results in by_backend.items()
    ]


def _score(label: str, about: Mapping[str, Any], results: Sequence[Result], valid: int) -> Score:
    kinds = list(map(outcome, results))
    scored = [(result, kind) for result, kind in zip(results, kinds) if is_scored(result)]
    return Score(
        label=label,
        about=about,
        results=results,
        outcomes=Counter(kinds),
        known=Counter(result.status for result, kind in scored if kind == KNOWN),
        scored=Counter(kind for _, kind in scored),
        core=Counter(kind for result, kind in scored if result.tier == CORE),
        ran=Counter(result.via for result, _ in scored),
        offered=valid + sum(result.invalid and result.status in FAILURES for result in results),
    )


def _most_valid_checks(by_backend: Mapping[str, Sequence[Result]]) -> dict[str, int]:
    """Backends with no case in common, as `watch` and `torch` have none, are no measure of each other."""
    valid = {label: sum(not each.invalid for each in results) for label, results in by_backend.items()}
    cases = {label: {(each.file, each.case) for each in results} for label, results in by_backend.items()}
    most: dict[tuple[str, str], int] = defaultdict(int)
    for label, own in cases.items():
        for case in own:
            most[case] = max(most[case], valid[label])
    of_all = max(valid.values(), default=0)
    return {label: max((most[case] for case in own), default=of_all) for label, own in cases.items()}

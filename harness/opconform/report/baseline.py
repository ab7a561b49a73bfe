"""What changed between an earlier run and this one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from opconform.common.result import FAILURES, PASS, UNSUPPORTED, Result
from opconform.common.run import Run
from opconform.report.text import counted, first_line, listed

ABSENT, MISSING = "absent", "missing"  # in place of a status: not in the baseline, not in this run


class Change(NamedTuple):
    check: Result  # as it is now; for a missing one, as it was
    before: str
    now: str

    @property
    def reason(self) -> str:
        return "" if self.now == MISSING else first_line(self.check.reason)

    def __str__(self) -> str:
        known = self.now in FAILURES and self.check.known
        return f"{self.before} → {self.now}{' (known)' if known else ''}"


@dataclass(frozen=True)
class Changes:
    regressions: Sequence[Change]  # passed, and now fails
    new_failures: Sequence[Change]  # fails, and did not run before
    lost_coverage: Sequence[Change]  # ran, and is now unsupported or missing
    fixes: Sequence[Change]  # failed, and is now right
    newly_blind: Sequence[Result]  # inconclusive, and was not blind before
    not_selected: int  # ran, and is outside what this run chose to run

    @property
    def broken(self) -> list[Change]:
        """What fails anew. A known-failures entry is the way to accept one of these."""
        return [change for change in (*self.regressions, *self.new_failures) if not change.check.known]

    @property
    def failed(self) -> bool:
        return bool(self.lost_coverage or self.broken)

    @property
    def sections(self) -> dict[str, Sequence[Change]]:
        """By title, in the order in which reports show them."""
        return {
            "Regressions": self.regressions,
            "New failures": self.new_failures,
            "Lost coverage": self.lost_coverage,
            "Fixes": self.fixes,
        }

    def __str__(self) -> str:
        """Such as `3 regressions (1 known), 2 checks lost and 0 fixes`."""
        parts = [_with_known(self.regressions, "regression")]
        if self.new_failures:
            parts.append(_with_known(self.new_failures, "new failure"))
        if self.lost_coverage:
            parts.append(f"{counted(len(self.lost_coverage), 'check')} lost")
        if self.newly_blind:
            parts.append(counted(len(self.newly_blind), "new blind pass"))
        return listed([*parts, counted(len(self.fixes), "fix")])


def _with_known(failures: Sequence[Change], noun: str) -> str:
    known = sum(change.check.known for change in failures)
    return f"{counted(len(failures), noun)} ({known:,} known)" if known else counted(len(failures), noun)


def shared_with(run: Run, baseline: Run) -> Run:
    """`baseline` without the checks that `run` lacks."""
    present = {result.id for result in run.results}
    return replace(baseline, results=[result for result in baseline.results if result.id in present])


def was_blind(old: Result | None, result: Result) -> bool:
    """Earlier releases did not mark blind passes, but gave the same reason."""
    return old is not None and (old.blind or old.weak_reason == result.weak_reason)


def blind_passes(run: Run, comparison: Changes | None) -> Sequence[Result]:
    """Those that fail the run."""
    return comparison.newly_blind if comparison else [each for each in run.results if each.inconclusive]


def _is_repaired(old: Result, result: Result) -> bool:
    """Its values are right now, and the backend lacks only what the case asks beyond them."""
    return (
        old.status in FAILURES and result.used is not None and not old.reason.startswith("equivalent graph")
    )


def compare(run: Run, baseline: Run) -> Changes:
    """A missing check is lost, a whole backend's too, unless the run is another selection or shard."""
    earlier = {result.id: result for result in baseline.results}
    regressions, new_failures, lost, fixes, blind = [], [], [], [], []
    for result in run.results:
        old = earlier.pop(result.id, None)
        if result.inconclusive and not was_blind(old, result):
            blind.append(result)
            continue
        before = old.status if old else ABSENT
        if before == result.status:
            continue
        change = Change(result, before, result.status)
        if result.status in FAILURES:
            if before == PASS:
                regressions.append(change)
            elif before not in FAILURES:
                new_failures.append(change)
        elif result.status == UNSUPPORTED and old and not _is_repaired(old, result):
            lost.append(change)
        elif before in FAILURES:
            fixes.append(change)
    missing = [Change(old, old.status, MISSING) for old in earlier.values() if old.status != UNSUPPORTED]
    # Several shards that are not all of them suggest a job that died, not a choice.
    one_shard = len(run.shard.split()) == 1 and run.shard != baseline.shard
    is_narrowed = one_shard or bool(set(run.selection) - set(baseline.selection))
    return Changes(
        regressions=regressions,
        new_failures=new_failures,
        lost_coverage=lost if is_narrowed else lost + missing,
        fixes=fixes,
        newly_blind=blind,
        not_selected=len(missing) if is_narrowed else 0,
    )

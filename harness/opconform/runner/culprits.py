"""The truth about failures of which some do not repeat in a fresh worker.

Each ends as one of these:

- its own failure, since it fails in a worker that is not spoilt;
- its true result, since an earlier check had spoilt its worker and has been blamed for that;
- a failure that names the earlier check, if that one passed and so nothing else would tell of it;
- a failure that says how often it shows, if no earlier check explains it.
"""

import contextlib
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import replace

from opconform.common.result import FAILURES, Result
from opconform.report.text import counted
from opconform.runner.client import Client
from opconform.runner.schedule import Judged
from opconform.runner.selection import PlannedCheck
from opconform.runner.worker_pool import History

# Runs checks in their order, in one fresh worker.
Afresh = Callable[[Sequence[PlannedCheck]], Generator[Result, None, None]]

_REPEATS = 8  # further runs of a failure that has shown once, and once not
_SECONDS = 60.0  # after which the failures that are left are not tried one by one
_ONLY_AFTER, _UNTRIED_AFTER = "it passes alone, and fails only after", "it was not tried alone, and ran after"


def fails(result: Result) -> bool:
    return result.status in FAILURES


class CulpritSearch:
    def __init__(
        self,
        client: Client,
        afresh: Afresh,
        failures: Sequence[Judged],
        seen_gone: Mapping[int, Result],
        canary: PlannedCheck | None,
    ) -> None:
        """`seen_gone` has the results of those that have not repeated. `canary` is known not to fail."""
        self._canary = canary
        self._client, self._afresh, self._failures = client, afresh, failures
        self._cleared = dict(seen_gone)  # by place: what a failure gave in a sound worker
        self._untried: list[Judged] = []
        self._blamed: list[Sequence[PlannedCheck]] = []

    def true_results(self) -> dict[int, Result]:
        """By place, for those that are not plain failures of their own."""
        self._clear()
        true: dict[int, Result] = {}
        blamed = self._blamed
        flaky: list[Judged] = []
        for each in (each for each in self._failures if each.place in self._cleared):
            history = list(_checks(each.history))
            culprits = next((known for known in blamed if known[-1] in history), None)
            if culprits is None and not flaky and (culprits := self._culprits(each.check, history)):
                blamed.append(culprits)
                if self._are_silent(culprits):
                    true[each.place] = self._failing_after(each, culprits, _ONLY_AFTER)
                    continue
            if culprits:
                remark = f"it first failed in a worker that {culprits[-1].id} had spoilt"
                cleared = self._cleared[each.place]
                true[each.place] = replace(cleared, remarks=(*cleared.remarks, remark))
            else:
                flaky.append(each)
        for each in self._untried:
            history = list(_checks(each.history))
            if culprits := next((known for known in blamed if known[-1] in history), None):
                true[each.place] = self._failing_after(each, culprits, _UNTRIED_AFTER)
        return true | self._counted(flaky)

    def rejections_anew(self, rejections: Sequence[Judged]) -> dict[int, Result]:
        """The true results of those that a spoilt worker gave. Call it after `true_results`."""
        culprits, true = {known[-1] for known in self._blamed}, dict[int, Result]()
        pending = [each for each in rejections if culprits and not culprits.isdisjoint(_checks(each.history))]
        while pending:
            # A rejection may spoil the worker in its turn, so with no canary each needs its own.
            tried, _ = self._round(pending if self._canary else pending[:1], self._canary, between_canaries=1)
            true |= {each.place: result for each, result in tried}
            pending = pending[len(tried) :]
        return true

    def _clear(self) -> None:
        """Rounds in fresh workers, until each failure has gone or has shown in a worker that is sound."""
        pending = [each for each in reversed(self._failures) if each.place not in self._cleared]
        canary = next((each.check for each in self._failures if each.place in self._cleared), self._canary)
        deadline = time.monotonic() + _SECONDS
        while pending:
            if time.monotonic() > deadline and canary:
                self._untried = pending
                return
            tried, was_sound = self._round(pending, canary)
            gone = {each.place: result for each, result in tried if not fails(result)}
            self._cleared |= gone
            canary = next((each.check for each, _ in reversed(tried) if each.place in gone), canary)
            if not gone and was_sound:
                return
            # The first of a round met a fresh worker, so its outcome is final.
            pending = [each for each in pending[1:] if each.place not in gone]

    def _round(
        self, pending: Sequence[Judged], canary: PlannedCheck | None, between_canaries: int = 8
    ) -> tuple[list[tuple[Judged, Result]], bool]:
        """Their results, and whether the worker stayed sound. It ends where the canary says otherwise."""
        steps: list[tuple[Judged | None, PlannedCheck]] = []
        for number, each in enumerate(pending, 1):
            steps.append((each, each.check))
            if canary and (number % between_canaries == 0 or number == len(pending)):
                steps.append((None, canary))
        tried = []
        with contextlib.closing(self._afresh([check for _, check in steps])) as results:
            for (failure, _), result in zip(steps, results):
                if failure:
                    tried.append((failure, result))
                elif fails(result):
                    return tried, False
        return tried, True

    def _culprits(self, victim: PlannedCheck, history: Sequence[PlannedCheck]) -> Sequence[PlannedCheck]:
        """The fewest earlier checks after which `victim` fails each time. Empty if there are none."""

        def spoil(checks: Sequence[PlannedCheck]) -> bool:
            return fails(list(self._afresh([*checks, victim]))[-1])

        # It may spoil a worker for itself too, but then it passes first and never recovers.
        alone = list(map(fails, self._afresh([victim] * _REPEATS))) if history else [True]
        if alone[0] or alone != sorted(alone):
            return ()
        failed = {each.check for each in self._failures if each.place not in self._cleared}
        likely = dict.fromkeys([*[check for check in history if check in failed][-1:], history[-1]])
        found: Sequence[PlannedCheck] = next(([check] for check in likely if spoil([check])), ())
        if not found and len(history) > 1 and spoil(history):
            found = history
            while len(found) > 1:
                halves = found[len(found) // 2 :], found[: len(found) // 2]
                if not (smaller := next(filter(spoil, halves), None)):
                    break  # it takes several, as a leak does
                found = smaller
        return found if found and spoil(found) else ()

    def _are_silent(self, culprits: Sequence[PlannedCheck]) -> bool:
        """Whether their own results tell of nothing. A device may rightly reject an input by an assert."""
        last = list(self._afresh(culprits))[-1]
        return len(culprits) > 1 or not (fails(last) or last.invalid)

    def _failing_after(self, victim: Judged, culprits: Sequence[PlannedCheck], how: str) -> Result:
        which = culprits[-1].id
        if len(culprits) > 1:
            which = f"{counted(len(culprits), 'check')} in one worker, from {culprits[0].id} to {which}"
        return replace(
            victim.result,
            reason=f"{how} {which}\n{victim.result.reason}",
            after=tuple(check.id for check in culprits),
            rerun=self._client.rerun([(check.case, check.id) for check in (*culprits, victim.check)]),
        )

    def _counted(self, flaky: Sequence[Judged]) -> dict[int, Result]:
        results = self._afresh([each.check for each in flaky for _ in range(_REPEATS)]) if flaky else ()
        outcomes, true = list(map(fails, results)), {}
        for number, each in enumerate(flaky):
            count = 1 + sum(outcomes[number * _REPEATS : (number + 1) * _REPEATS])
            often = f"it does not always repeat: it failed {count} of {_REPEATS + 2} runs"
            true[each.place] = replace(each.result, reason=f"{often}\n{each.result.reason}")
        return true


def _checks(history: History | None) -> Iterator[PlannedCheck]:
    """In the order in which they ran."""
    checks = []
    while history:
        checks.append(history.check)
        history = history.before
    return reversed(checks)

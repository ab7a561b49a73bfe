"""Shrinking a check that fails only after another has run in its worker, and that other one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from opconform.casefile.case import Case
from opconform.common.result import FAILURES, NATIVE, PASS, Result
from opconform.runner.selection import PlannedCheck
from opconform.tools.shrink.failure import Bench, Failure
from opconform.tools.shrink.oracle import as_it_is
from opconform.tools.shrink.shrinker import Shrinker

_COST = 25  # attempts for each pair that is tried, since it takes fresh workers


@dataclass(frozen=True)
class _Beside(Bench):
    """Runs a case as one of the pair, with the `other` as it is, and gives the second's result as its own."""

    other: PlannedCheck
    comes_first: bool

    def run(self, checks: Sequence[tuple[Case, str]]) -> list[Result]:
        return [self._result(PlannedCheck(case, self.label, direction)) for case, direction in checks]

    def _result(self, check: PlannedCheck) -> Result:
        pair = [check, self.other] if self.comes_first else [self.other, check]
        first, second = self.runner.afresh(pair)
        if first.status in FAILURES:  # another fault
            return replace(first, status=PASS)
        if second.status in FAILURES and not self.comes_first:
            (alone,) = self.runner.afresh([check])
            if alone.status in FAILURES:
                return replace(alone, status=PASS)
        return replace(second, direction=check.direction, via=NATIVE)


def shrunk_pair(
    bench: Bench, first: PlannedCheck, second: PlannedCheck, result: Result, attempts: int
) -> tuple[Failure, Failure]:
    """`result` is the second's. Each is shrunk beside the other as it then stands."""

    def shrunk(check: PlannedCheck, other: PlannedCheck, comes_first: bool) -> Failure:
        seen = replace(result, direction=check.direction, via=NATIVE)
        failure = Failure(as_it_is(check.case, bench.runner.settings.seed), seen)
        shrinker = Shrinker(
            _Beside(bench.runner, bench.label, other, comes_first), failure, attempts // _COST // 2
        )
        shrinker.shrink()
        return shrinker.best

    victim = shrunk(second, first, comes_first=False)
    culprit = shrunk(first, PlannedCheck(victim.case, bench.label, victim.result.direction), comes_first=True)
    return culprit, victim

"""Whether a finding is a known failure. Entries name cases, and no entry can name a generated one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from opconform.casefile.case import Case
from opconform.check.results import about
from opconform.common.result import FAIL, FAILURES, IMPRECISE, WRONG, Result
from opconform.known.entries import Entry, Selector
from opconform.tools.fuzz.causes import essential
from opconform.tools.shrink.failure import Bench, Failure, Manner, manner_of


class KnownCauses:
    """An entry covers a finding with its operators, symptom, direction and dtype.

    Where the cases that it names are at hand, one of them must also fail in the same way. So an entry about
    NaN does not hide a wrong shape.
    """

    def __init__(self, bench: Bench, cases: Iterable[Case]) -> None:
        self._selectors = bench.runner.known(bench.label).selectors
        self._bench = bench
        self._cases: dict[tuple[str, ...], list[Case]] = defaultdict(list)
        for case in cases:
            self._cases[essential(node.op for node in case.nodes)].append(case)
        self._manners: dict[tuple[Case, str], Manner | None] = {}

    def covers(self, failure: Failure) -> bool:
        result, operators = failure.result, essential(node.op for node in failure.case.nodes)
        cases = [case for case in self._cases[operators] if result.direction in case.directions]
        alike = [
            Result(**about(case, result.backend, result.direction), status=result.status) for case in cases
        ]
        for entry, selector in self._candidates(result):
            witnesses = [
                case
                for case, check in zip(cases, alike)
                if entry.shared.names(check) and selector.names(check)
            ]
            own = entry.witness and entry.witness()
            if (
                own
                and essential(node.op for node in own.nodes) == operators
                and result.direction in own.directions
            ):
                witnesses.append(own)
            if witnesses:
                if self._fail_alike(witnesses, failure):
                    return True
            elif any(essential(op.split("+")) == operators for op in _named(entry, selector)):
                return True
        return result.known

    def may_cover(self, failure: Failure) -> bool:
        """For one that is not shrunk to the end. Runs nothing."""
        present = {node.op.lower() for node in failure.case.nodes}
        return failure.result.known or any(
            present.issuperset(op.split("+"))
            for entry, selector in self._candidates(failure.result)
            for op in _named(entry, selector)
        )

    def _candidates(self, result: Result) -> Iterator[tuple[Entry, Selector]]:
        for entry, selector in self._selectors:
            loose = (
                Selector(dtype=each.dtype, direction=each.direction) for each in (entry.shared, selector)
            )
            allowed = selector.signs.symptoms
            fits = not allowed or manner_of(result).symptom in (
                WRONG if name == IMPRECISE else name for name in allowed
            )
            if fits and result.status in entry.statuses and all(each.names(result) for each in loose):
                yield entry, selector

    def _fail_alike(self, witnesses: Sequence[Case], failure: Failure) -> bool:
        invalid = failure.case.raises is not None
        witnesses = [case for case in witnesses if (case.raises is not None) == invalid]
        if failure.result.status != FAIL:  # the status says it all, and running them costs workers
            return bool(witnesses)
        checks = [(case, failure.result.direction) for case in witnesses]
        unseen = [check for check in checks if check not in self._manners]
        for check, result in zip(unseen, self._bench.run(unseen)):
            self._manners[check] = manner_of(result) if result.status in FAILURES else None
        return any((seen := self._manners[check]) and seen.admits(failure.manner) for check in checks)


def _named(entry: Entry, selector: Selector) -> tuple[str, ...]:
    return selector.op or entry.shared.op

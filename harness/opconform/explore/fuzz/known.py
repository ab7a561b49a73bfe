"""Whether a finding is a known failure. Entries name cases, and no entry can name a generated one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from opconform.casefile.model import Case
from opconform.explore.fuzz.causes import essential
from opconform.explore.shrink.failure import Bench, Failure, Symptom, symptom_of
from opconform.verdict.known import Entry, Selector
from opconform.verdict.known_file import read_known
from opconform.verdict.result import FAIL, FAILURES, Result
from opconform.verdict.trial import Trial


class KnownCauses:
    """An entry covers a finding with its operators, status, direction and dtype.

    Where the cases that it names are at hand, one of them must also fail in the same way. So an entry about
    NaN does not hide a wrong shape.
    """

    def __init__(self, bench: Bench, cases: Iterable[Case]) -> None:
        settings, info = bench.engine.settings, bench.engine.backends[bench.label]
        own = [info.known_failures] if info.known_failures and info.known_failures.exists() else []
        self._selectors = [
            (entry, selector)
            for entry in (read_known([*settings.known, *own]) if settings.use_known else ())
            for selector in entry.checks or (entry.shared,)
            if all(each.names_backend(info.label, info.name) for each in (entry.shared, selector))
        ]
        self._bench = bench
        self._cases: dict[tuple[str, ...], list[Case]] = defaultdict(list)
        for case in cases:
            self._cases[essential(node.op for node in case.nodes)].append(case)
        self._symptoms: dict[tuple[Case, str], Symptom | None] = {}

    def covers(self, failure: Failure) -> bool:
        result, operators = failure.result, essential(node.op for node in failure.case.nodes)
        alike = [Result(**Trial(case).about(result.backend, result.direction), status=result.status)
                 for case in self._cases[operators]]  # fmt: skip
        for entry, selector in self._candidates(result):
            witnesses = [
                case
                for case, check in zip(self._cases[operators], alike)
                if result.direction in case.directions and entry.shared.names(check) and selector.names(check)
            ]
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
            if result.status in entry.statuses and all(each.names(result) for each in loose):
                yield entry, selector

    def _fail_alike(self, witnesses: Sequence[Case], failure: Failure) -> bool:
        invalid = failure.case.raises is not None
        witnesses = [case for case in witnesses if (case.raises is not None) == invalid]
        if failure.result.status != FAIL:  # the status says it all, and running them costs workers
            return bool(witnesses)
        checks = [(case, failure.result.direction) for case in witnesses]
        unseen = [check for check in checks if check not in self._symptoms]
        for check, result in zip(unseen, self._bench.run(unseen)):
            self._symptoms[check] = symptom_of(result) if result.status in FAILURES else None
        return any((seen := self._symptoms[check]) and seen.admits(failure.symptom) for check in checks)


def _named(entry: Entry, selector: Selector) -> tuple[str, ...]:
    return selector.op or entry.shared.op

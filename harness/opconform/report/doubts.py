"""Ways in which a run can look greener than it is, which only all its results together show."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from opconform.common.result import PASS, REJECTED, RETURNED_NONE, UNSUPPORTED, Result
from opconform.common.run import Run
from opconform.report.text import counted

_REJECTS_ALL = "it rejected every valid input of this operator too"


def idle_backends(run: Run) -> list[str]:
    """Those on which no check ran. A run of invalid input alone asks for nothing but rejections."""
    given_valid = {result.backend for result in run.results if not result.invalid}
    busy = {
        result.backend
        for result in run.results
        if result.ran or (result.status != UNSUPPORTED and result.backend not in given_valid)
    }
    return [label for label in run.backends if label not in busy]


def with_empty_rejections_weak(run: Run) -> Run:
    """A rejection of invalid input says nothing of a kernel that rejects everything."""
    rejecting = {
        (each.backend, each.op) for each in run.results if each.symptom == REJECTED and each.unexpected
    }
    rejecting -= {(each.backend, each.op) for each in run.results if each.used is not None}

    def weighed(result: Result) -> Result:
        if result.invalid and result.status == PASS and (result.backend, result.op) in rejecting:
            return replace(result, weak=True, weak_reason=_REJECTS_ALL)
        return replace(result, weak=False, weak_reason="") if result.weak_reason == _REJECTS_ALL else result

    return replace(run, results=list(map(weighed, run.results)))


def doubts(run: Run) -> Iterator[str]:
    returned_none = Counter(
        (result.backend, result.op)
        for result in run.results
        if result.status == UNSUPPORTED and result.reason.startswith(f"{RETURNED_NONE}:")
    )
    for (label, op), count in returned_none.items():
        yield f"{label}, {op}: {RETURNED_NONE} in {counted(count, 'check')}. Does it lack a `return`?"
    if run.results and all(result.invalid for result in run.results):
        yield "Every check here has invalid input, so no value was compared."

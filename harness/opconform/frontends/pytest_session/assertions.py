"""The results of `assert_conforms`, on their way from a test, its fixtures or its subtests to the reports."""

from collections.abc import Generator
from dataclasses import asdict, replace

import pytest

from opconform.common.result import Result
from opconform.frontends.listening import LISTENERS, Listener
from opconform.frontends.pytest_session.options import Options

ASSERTED = "opconform_asserted"  # on a test report: a record for each result
_LISTENER = pytest.StashKey[Listener]()
_REPORTED = pytest.StashKey[int]()  # how many of the listener's results are on a report already


class Assertions:
    def __init__(self, options: Options) -> None:
        self._options = options

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        file, _, test = item.nodeid.partition("::")
        options, settings = self._options, self._options.settings
        item.stash[_LISTENER] = Listener(
            file,
            test,
            options.saves_to,
            settings.jobs,
            settings.judge_rows,
            settings.engine,
            options.gates.allow_weak,
        )
        item.stash[_REPORTED] = 0
        yield from self._listening(item.stash[_LISTENER])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        yield from self._listening(item.stash[_LISTENER])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        yield from self._listening(item.stash[_LISTENER])

    def _listening(self, listener: Listener) -> Generator[None, None, None]:
        """Around one phase of a test, which it fails for a pass that a gate does not take."""
        __tracebackhide__ = True
        before = len(listener.results)
        LISTENERS.append(listener)
        try:
            yield
        finally:
            LISTENERS.pop()
        gates = self._options.gates
        results = map(gates.allowing, listener.results[before:])
        # An inconclusive result has raised, so its test expects it or has failed for it.
        passes = (result for result in results if not result.inconclusive)
        if complaints := list(filter(None, map(gates.complaint, passes))):
            pytest.fail("\n".join(complaints), pytrace=False)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Each phase and each subtest has a report, which takes the results since the one before."""
        report = yield
        if listener := item.stash.get(_LISTENER, None):
            results = list(map(self._options.gates.allowing, listener.results[item.stash[_REPORTED] :]))
            item.stash[_REPORTED] += len(results)
            if not report.failed:
                why = getattr(report, "wasxfail", "") or "its test expects it"
                results = [_expected(result, why) for result in results]
            if results:
                setattr(
                    report, ASSERTED, [{"result": asdict(r), "backend": listener.backend} for r in results]
                )
            if call.when == "teardown":
                del item.stash[_LISTENER]
        return report


def _expected(result: Result, why: str) -> Result:
    if result.inconclusive:
        return replace(result, weak_explained=why)
    return replace(result, known=True, known_reason=why) if result.unexpected else result

"""The results of `assert_conforms`, on their way from a test to the reports."""

from collections.abc import Generator
from dataclasses import asdict, replace

import pytest

from opconform.frontends.listening import LISTENERS, Listener
from opconform.frontends.pytest_session.options import Options

ASSERTED = "opconform_asserted"  # on a test report: a record for each result
_LISTENER = pytest.StashKey[Listener]()


class Assertions:
    def __init__(self, options: Options) -> None:
        self._options = options

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        __tracebackhide__ = True
        file, _, test = item.nodeid.partition("::")
        out, settings = self._options.out, self._options.settings
        listener = item.stash[_LISTENER] = Listener(
            file, test, out and out / "cases", settings.jobs, settings.judge_rows
        )
        LISTENERS.append(listener)
        try:
            yield
        finally:
            LISTENERS.pop()
        if listener.results and (
            complaints := list(filter(None, map(self._options.gates.complaint, listener.results)))
        ):
            pytest.fail("\n".join(complaints), pytrace=False)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if call.when == "call" and (listener := item.stash.get(_LISTENER, None)):
            del item.stash[_LISTENER]
            results = listener.results
            if not report.failed:
                why = getattr(report, "wasxfail", "") or "its test expects it"
                results = [replace(r, known=True, known_reason=why) if r.unexpected else r for r in results]
            if results:
                setattr(
                    report, ASSERTED, [{"result": asdict(r), "backend": listener.backend} for r in results]
                )
        return report

"""Getting each item's result. Without xdist the runner runs the selected checks ahead of pytest."""

from __future__ import annotations

import contextlib
from collections.abc import Generator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytest

from opconform.common.backend_name import BackendName
from opconform.common.result import UNSUPPORTED, Result
from opconform.frontends.pytest_session.options import Options
from opconform.runner import discovery, interrupts
from opconform.runner.discovery import CannotStart
from opconform.runner.runner import Runner
from opconform.runner.selection import PlannedCheck

# Attributes that carry plain data on a test report, to the process that prints and writes the reports.
CANNOT_START, RECORD = "opconform_cannot_start", "opconform_record"
# What the gates and the summary need of a result, where no report is written.
_BRIEF = (
    *("id", "file", "case", "op", "dtype", "backend", "direction", "status", "reason", "symptom"),
    *("known", "weak", "invalid", "used", "unlisted_version", "known_loosely"),
    *("fixed", "blind", "blind_excused", "weak_explained"),
)


class Running:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.runner = Runner(settings=options.settings)
        self._resources = contextlib.ExitStack()
        self._backends: dict[str, str] = {}  # label -> text
        self._broken: dict[str, CannotStart] = {}  # by text
        self._ahead: dict[PlannedCheck, None] = {}  # selected, and with no result yet
        self._results: dict[PlannedCheck, Result] = {}
        self._stream: Generator[tuple[int, Result], None, None] | None = None
        self._streamed: list[PlannedCheck] = []
        self.narrowed = False  # whether checks were left out on purpose

    def open(self) -> list[str]:
        """The backends' labels. Only those that must be asked for theirs, or for operators, are started."""
        self._resources.enter_context(self.runner)
        self._resources.enter_context(interrupts.interruptible())
        self._backends = self.options.backends(self._label_of)
        return list(self._backends)

    def names(self) -> dict[str, BackendName]:
        """By label. A backend that has not been started is known by what was typed."""
        return {
            label: self.runner.info(text).name if text in self.runner.started else discovery.parse_name(text)
            for label, text in self._backends.items()
        }

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        self.narrowed |= any(isinstance(item, CheckItem) for item in items)

    def close(self) -> None:
        self._resources.close()

    def _label_of(self, text: str) -> str:
        if discovery.is_bundled(text):
            return discovery.label_of(discovery.parse_name(text))
        return self.runner.info(text).label

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        checks = [item.check for item in session.items if isinstance(item, CheckItem)]
        for text in self.runner.started - {self._backends[check.backend] for check in checks}:
            self.runner.drop(text)
        if not self.options.in_xdist_worker:  # there the next item is the controller's choice
            self._ahead = dict.fromkeys(checks)

    def result(self, check: PlannedCheck) -> Result:
        """Raises CannotStart."""
        while check not in self._results:
            if error := self._broken.get(self._backends[check.backend]):
                raise error.with_traceback(None)
            try:
                self._advance(check)
            except CannotStart as error:
                text = error.backend or self._backends[check.backend]
                self._broken[text], self._stream = error, None
                self.runner.drop(text)
        return self._results.pop(check)

    def _advance(self, check: PlannedCheck) -> None:
        if self._stream is None or check not in self._ahead:  # not foreseen: xdist's choice, or a second try
            self._restart(check)
        assert self._stream
        # An exception, such as a timeout plugin's, ends a generator.
        stream, self._stream = self._stream, None
        index, result = next(stream)
        self._stream = stream
        self._results[self._streamed[index]] = result
        del self._ahead[self._streamed[index]]

    def _restart(self, first: PlannedCheck) -> None:
        if self._stream:
            self._stream.close()
        self._ahead = {first: None} | self._ahead
        self._streamed = [check for check in self._ahead if self._backends[check.backend] not in self._broken]
        for label in dict.fromkeys(check.backend for check in self._streamed):
            self.runner.start(self._backends[label])
        self._stream = self.runner.as_completed(self._streamed, vetted=True)

    def record(self, result: Result) -> dict[str, Any]:
        brief = {"params": {}, **{name: getattr(result, name) for name in _BRIEF}}
        return {
            "result": asdict(result) if self.options.out else brief,
            "backend": self.runner.info(self._backends[result.backend]).as_json(),
            # --last-failed leaves out whole files without saying so.
            "narrowed": self.narrowed or self.options.config.getoption("lf", False),
        }

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CheckItem) and call.when == "call":
            item.annotate(report)
        return report


class CheckItem(pytest.Item):
    def __init__(self, *, check: PlannedCheck, running: Running, **given: Any) -> None:
        super().__init__(**given)
        self.check, self.running = check, running
        self.outcome: Result | CannotStart | None = None

    def runtest(self) -> None:
        options = self.running.options
        try:
            self.outcome = result = options.gates.allowing(self.running.result(self.check))
        except CannotStart as error:
            self.outcome = error
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if result.known:
            pytest.xfail(result.known_reason)  # returns under --runxfail
        complaint = options.gates.complaint(result)
        if options.forgives(result) and not complaint:
            pytest.xfail(f"it {'was blind' if result.blind else 'failed'} in the baseline too")
        if result.known or (result.unexpected and not (result.fixed and options.baseline)):
            pytest.fail(result.message, pytrace=False)
        if complaint:
            pytest.fail(complaint, pytrace=False)
        if result.status == UNSUPPORTED:
            pytest.skip(f"unsupported: {result.reason}")

    def annotate(self, report: pytest.TestReport) -> None:
        outcome, self.outcome = self.outcome, None
        if isinstance(outcome, CannotStart):
            setattr(report, CANNOT_START, [self.check.backend, str(outcome)])
        elif outcome:
            setattr(report, RECORD, self.running.record(outcome))
        if isinstance(report.longrepr, tuple):  # a skip: place it at the case, not in this file
            report.longrepr = (str(self.path), self.check.case.line, report.longrepr[2])

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, pytest.fail.Exception):
            return excinfo.value.msg
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.check.case.line - 1, self.name

"""What is done with the items' reports, in the one process that sees them all."""

from collections import Counter
from collections.abc import Generator
from dataclasses import replace
from typing import Any

import pytest

from opconform.frontends.pytest_session.options import Options
from opconform.frontends.pytest_session.running import CANNOT_START, RECORD, UNLISTED
from opconform.model.result import Result
from opconform.report.text import counted
from opconform.runner import engine


class Reporting:
    def __init__(self, options: Options) -> None:
        self._options, self._began = options, engine.now()
        self._broken: set[str] = set()
        self._unlisted: Counter[str] = Counter()
        self._results: dict[str, Result] = {}
        self._backends: dict[str, Any] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None, None, None]:
        label = getattr(report, CANNOT_START, None)
        if label in self._broken:  # its first item has failed the run and said why
            report.outcome, report.longrepr = "skipped", (report.location[0], 0, f"{label} cannot start")
        elif label:
            self._broken.add(label)
        if unlisted := getattr(report, UNLISTED, None):
            self._unlisted[unlisted] += 1
        if record := vars(report).pop(RECORD, None):
            result = Result(**record["result"])
            self._results[result.id], self._backends[result.backend] = result, record["backend"]
        return (yield)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self._options.out and self._results:
            from opconform.report.files import write_reports

            stopped = exitstatus == pytest.ExitCode.INTERRUPTED or session.shouldfail or self._broken
            results = list(self._results.values())
            run = engine.record(results, self._backends, began=self._began, seed=self._options.settings.seed)
            write_reports(replace(run, complete=not stopped), self._options.out)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for label, count in self._unlisted.items():
            terminalreporter.write_line(
                f"{label}: {counted(count, 'check')} with known failures that do not list its version; "
                "neither outcome fails the run"
            )
        if self._options.out and self._results:
            terminalreporter.write_line(f"opconform report: {self._options.out / 'index.html'}")

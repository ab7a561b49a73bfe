"""What is done with the items' reports, in the one process that sees them all."""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import Any

import pytest

from opconform.common.result import ASSERT_LABEL, WATCH_LABEL, Result
from opconform.common.run import INTERRUPTED, Run
from opconform.frontends.pytest_session.assertions import ASSERTED
from opconform.frontends.pytest_session.options import Options
from opconform.frontends.pytest_session.running import CANNOT_START, RECORD
from opconform.report.file_names import REPORT_FILES
from opconform.report.ownership import require_ours
from opconform.report.text import counted
from opconform.runner.runner import now, recorded

_MOST_LISTED = 10
_NO_FAILURE = (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED, pytest.ExitCode.INTERRUPTED)


class Reporting:
    def __init__(self, options: Options) -> None:
        self._options, self._began = options, now()
        self._broken: dict[str, str] = {}  # label -> why it cannot start
        self._not_collected = ""
        self._narrowed = False
        self._results: dict[str, Result] = {}
        self._backends: dict[str, Any] = {}
        self._notes: list[str] = []
        self._objections: list[str] = []
        self._failed: set[str] = set()  # the tests and collectors that failed
        self._shown: set[str] = set()  # those whose failure the reports show as a result

    def pytest_sessionstart(self) -> None:
        if self._options.out and not self._only_collects:
            from opconform.report.files import withdraw_reports

            try:
                require_ours(self._options.out / name for name in REPORT_FILES)
            except OSError as error:
                raise pytest.UsageError(f"--opconform-out: {error}") from None
            withdraw_reports(self._options.out)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._not_collected = self._not_collected or report.longreprtext
            self._failed.add(report.nodeid)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None, None, None]:
        label, why = getattr(report, CANNOT_START, ("", ""))
        if label in self._broken:  # its first item has failed the run and said why
            report.outcome, report.longrepr = "skipped", (report.location[0], 0, f"{label} cannot start")
        elif label:
            self._broken[label] = why
        for record in filter(None, [vars(report).pop(RECORD, None), *vars(report).pop(ASSERTED, ())]):
            result = Result(**record["result"])
            self._results[result.id] = result
            self._backends[result.backend] = record["backend"] or self._backends.get(result.backend, {})
            if result.unexpected and not self._options.forgives(result):
                self._shown.add(report.nodeid)
            self._narrowed = record.get("narrowed", self._narrowed)
        if report.failed:
            self._failed.add(report.nodeid)
        return (yield)

    @pytest.hookimpl(trylast=True)  # after any plugin that changes the exit status
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self._only_collects:
            return
        stopped = exitstatus == pytest.ExitCode.INTERRUPTED or session.shouldfail
        failure = "; ".join(self._broken.values()) or (INTERRUPTED if stopped else "")
        if self._results:
            self._conclude(failure, self._other_failures(session))
        else:
            self._objections += [f"no {required} check ran" for required in self._options.gates.required]
            if self._options.out:
                from opconform.report.files import write_failure

                why = self._not_collected or failure or self._other_failures(session)
                write_failure(why or "no check was selected", self._options.out)
        if self._objections and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for note in self._notes:
            terminalreporter.write_line(note)
        for objection in self._objections:
            terminalreporter.write_line(f"opconform: {objection}", red=True, bold=True)

    @property
    def _only_collects(self) -> bool:
        return bool(
            self._options.config.option.collectonly or self._options.config.getoption("setuponly", False)
        )

    def _other_failures(self, session: pytest.Session) -> str:
        """Why pytest's run is red, where no result says so."""
        if others := sorted(self._failed - self._shown):
            return f"{counted(len(others), 'test')} failed under pytest: {', '.join(others[:_MOST_LISTED])}"
        if self._failed or session.exitstatus in _NO_FAILURE:
            return ""
        return f"pytest ended with status {int(session.exitstatus)}"

    def _conclude(self, failure: str, other_failures: str) -> None:
        from opconform.report.baseline import shared_with
        from opconform.report.doubts import doubts, with_empty_rejections_weak
        from opconform.report.files import write_reports
        from opconform.report.groups import grouped

        options, results = self._options, list(self._results.values())
        run = recorded(results, self._backends, began=self._began, seed=options.settings.seed)
        run = replace(run, complete=not failure, failure=failure, shard=options.shard)
        run = grouped(with_empty_rejections_weak(run))
        baseline = options.baseline
        if baseline and (self._narrowed or options.ignore_missing):
            baseline = shared_with(run, baseline)
        elif baseline:  # nothing tells which of the tests that were left out hold an assertion
            labels = (ASSERT_LABEL, WATCH_LABEL)
            kept = [old for old in baseline.results if old.backend not in labels or old.id in self._results]
            baseline = replace(baseline, results=kept)
        self._notes += [*_counts(run), *(f"warning: {doubt}" for doubt in doubts(run))]
        if run.complete:
            self._objections += self._of_the_whole(run, baseline)
        if options.out:
            run = replace(run, objections=tuple(filter(None, [other_failures, *options.gates.unmet(run)])))
            self._objections += (unwritten := write_reports(run, options.out, baseline))
            self._notes += [] if unwritten else [f"opconform report: {options.out / 'index.html'}"]

    def _of_the_whole(self, run: Run, baseline: Run | None) -> Iterator[str]:
        """What no single item could fail for."""
        from opconform.report.baseline import compare
        from opconform.report.doubts import idle_backends

        if not self._narrowed:
            yield from (f"no check ran on {label}" for label in idle_backends(run))
        yield from self._options.gates.unmet(run)
        if baseline and (lost := compare(run, baseline).lost_coverage):
            listed = "".join(f"\n  {change.check.id}: {change}" for change in lost[:_MOST_LISTED])
            yield f"lost coverage since the baseline, in {counted(len(lost), 'check')}{listed}"


def _counts(run: Run) -> Iterator[str]:
    kinds = {
        "weak": lambda count: counted(count, "weak pass"),
        "known_loosely": lambda count: f"{counted(count, 'known failure')} under entries with no symptom",
        "unlisted_version": lambda count: (
            f"{counted(count, 'check')} with known failures that do not list its version; "
            "neither outcome fails the run"
        ),
    }
    for field, words in kinds.items():
        for label, count in Counter(each.backend for each in run.results if getattr(each, field)).items():
            yield f"{label}: {words(count)}"

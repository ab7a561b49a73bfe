"""One pytest item for each check."""

from __future__ import annotations

import contextlib
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from opconform.casefile.garbage import uncollected
from opconform.frontends.pytest_session.options import Options
from opconform.frontends.pytest_session.running import CheckItem, Running
from opconform.frontends.pytest_session.scope import CaseRoot, absolute, claim_arguments
from opconform.runner.discovery import CannotStart
from opconform.runner.selection import PlannedCheck


class Collection:
    def __init__(self, options: Options, running: Running) -> None:
        self.options, self.running = options, running
        self.suites: list[CaseRoot] = []

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        # Under xdist only the workers collect, and the controller hands them its arguments as they are.
        if not session.config.pluginmanager.has_plugin("dsession"):
            self.suites = claim_arguments(session.config, self.options.suites)
        with uncollected() if self.suites else contextlib.nullcontext():
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and self.suites:
            report.result.append(
                AllCases.from_parent(collector, name="opconform", nodeid="opconform", plugin=self)
            )
        return report


class AllCases(pytest.Collector):
    def __init__(self, *, plugin: Collection, **given: Any) -> None:
        super().__init__(**given)
        self.plugin = plugin
        self.add_marker("opconform")

    def collect(self) -> Iterator[pytest.Collector]:
        from opconform.casefile.case import BadFile

        try:
            by_file = self._checks()
        except (BadFile, CannotStart) as error:
            raise self.CollectError(str(error)) from None
        for path, checks in by_file.items():
            suite = next((suite for suite in self.plugin.suites if suite.names_wanted_in(path)), None)
            if suite:
                yield CaseFile.from_parent(
                    self,
                    name=checks[0].case.file,
                    path=path,
                    nodeid=suite.node_id(path, self.config.rootpath),
                    checks=checks,
                    wanted=suite.names_wanted_in(path),
                )

    def _checks(self) -> dict[Path, list[PlannedCheck]]:
        from opconform.casefile.load import load
        from opconform.frontends.pytest_session.foresight import Foresight
        from opconform.runner.named_backends import check_named_backends

        labels = self.plugin.running.open()
        selection = self.plugin.options.selection()
        # A sample or a shard is drawn from all cases, whatever `-k` then leaves of it.
        keyword = "" if selection.sample or selection.shard else self.config.option.keyword
        around = [
            word
            for node in self.listchain()
            for word in (node.name, *node.keywords, *node.extra_keyword_matches)
        ]
        foresight = Foresight(keyword, [*labels, *around])
        paths = [path for suite in self.plugin.suites for path in suite.to_load]
        cases = load(paths, ops=selection.operators, is_wanted=foresight.is_wanted)
        for warning in check_named_backends(cases, self.plugin.running.names()):
            self.warn(pytest.PytestWarning(warning))
        is_whole = len(self.plugin.suites) == len(self.plugin.options.suites) and all(
            "" in suite.wanted.get(suite.root, ()) for suite in self.plugin.suites
        )
        self.plugin.running.narrowed |= bool(
            selection.terms() or selection.shard or not is_whole or foresight.has_left_out
        )
        by_file: dict[Path, list[PlannedCheck]] = {}
        for check in selection.checks(cases, labels):
            by_file.setdefault(check.case.path, []).append(check)
        if not by_file and not foresight.has_left_out:
            raise self.CollectError(f"no check matches {' '.join(selection.terms()) or 'opconform_cases'}")
        return {absolute(path, self.config): checks for path, checks in by_file.items()}


class CaseFile(pytest.Collector):
    def __init__(self, *, checks: Sequence[PlannedCheck], wanted: set[str], **given: Any) -> None:
        super().__init__(**given)
        self.checks, self.wanted = checks, wanted

    def collect(self) -> list[pytest.Item]:
        assert isinstance(self.parent, AllCases)
        named = {_item_name(check): check for check in self.checks}
        if "" not in self.wanted:
            for missing in self.wanted - named.keys() - {check.case.op for check in self.checks}:
                raise self.CollectError(f"{self.nodeid} has no check {missing}")
            named = {name: check for name, check in named.items() if self.wanted & {name, check.case.op}}
        running = self.parent.plugin.running
        return [
            CheckItem.from_parent(self, name=name, check=check, running=running)
            for name, check in named.items()
        ]


def _item_name(check: PlannedCheck) -> str:
    """Such as `Softmax[long_rows[n=4096]-float16-torch-backward]`."""
    case = check.case
    row = case.id.removeprefix(f"{case.file.rpartition('.')[0]}/").removesuffix(f" {case.dtype}")
    return f"{case.op}[{row}-{case.dtype}-{check.backend}-{check.direction}]"

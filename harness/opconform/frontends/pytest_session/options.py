"""The ini and command-line options, in the runner's terms. Paths in the ini file are relative to it."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import pytest

from opconform.common.backend_name import BackendName
from opconform.common.result import FAILURES, Result
from opconform.runner import discovery
from opconform.runner.selection import Selection, Shard
from opconform.runner.settings import Settings

if TYPE_CHECKING:
    from opconform.common.run import Run
    from opconform.runner.gates import Gates

T = TypeVar("T")
BUILTIN = "builtin"


class Options:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.in_xdist_worker = hasattr(config, "workerinput")
        self.out = config.invocation_params.dir / self._given("out") if self._given("out") else None
        self.saves_to = self.out / "cases" if self.out and self._given("save") else None
        self.baseline = (
            _read(config.invocation_params.dir / text) if (text := self._given("baseline")) else None
        )
        self.ignore_missing: bool = self._given("ignore_missing")
        self.shard: str = self._given("shard") or ""
        self.suites = [text if text == BUILTIN else self._from_ini(text) for text in self._listed("cases")]
        numbers = {
            name: self._given(name)
            for name in ("seed", "repeat", "jobs", "timeout", "compile_timeout", "memory", "judge_rows")
        }
        if self.in_xdist_worker:  # which runs one check at a time
            numbers["jobs"] = 1
        self.settings = Settings(
            **{name: value for name, value in numbers.items() if value is not None},
            control=self._given("control"),
            engine=self._given("engine"),
            in_process=self._given("in_process"),
            use_known=not self._given("no_known"),
            known=tuple(Path(self._from_ini(text)) for text in self._listed("known")),
            ops=tuple(Path(self._from_ini(text)) for text in self._listed("ops")),
            case_arguments=() if self.suites == [BUILTIN] else tuple(self.suites),
        )

    @cached_property
    def gates(self) -> "Gates":
        from opconform.runner.gates import Gates, Requirement
        from opconform.runner.spelling import split

        # As typed, since under xdist this process lacks the user's operators. `selection` checks them.
        parts = (text.partition(":") for text in split(self._given("require")))
        required = tuple(Requirement(op.strip(), way.strip().lower()) for op, _, way in parts)
        return Gates(
            allow_weak=self._given("allow_weak"),
            strict=self._given("strict"),
            max_resolution=self._given("max_resolution"),
            required=required,
        )

    def forgives(self, result: Result) -> bool:
        """Whether it fails, or is inconclusive, as it was in the baseline."""
        from opconform.report.baseline import was_blind

        old = self._earlier.get(result.id)
        if result.inconclusive:
            return was_blind(old, result)
        return old is not None and old.status in FAILURES and result.status in FAILURES

    @cached_property
    def _earlier(self) -> dict[str, Result]:
        return {each.id: each for each in self.baseline.results} if self.baseline else {}

    def backends(self, label_of: Callable[[str], str]) -> dict[str, str]:
        """Label -> the backend's text. `label_of` may start a backend, so it is used sparingly."""
        listed = [self._located(text) for text in self._listed("backends")]
        listed = listed or discovery.default_backends()
        chosen = [self._chosen(text, listed, label_of) for text in self._given("backend")] or listed
        backends: dict[str, str] = {}
        for text in chosen:
            if backends.setdefault(label_of(text), text) != text:
                raise discovery.CannotStart(f"two backends are called {label_of(text)}; give one label=NAME")
        return backends

    def selection(self) -> Selection:
        """Call once the user's operators are defined."""
        from opconform.runner import spelling

        def parsed(name: str, parse: Callable[[str], T], texts: list[str]) -> tuple[T, ...]:
            try:
                return tuple(map(parse, texts))
            except ValueError as error:
                raise pytest.Collector.CollectError(f"--opconform-{name}: {error}") from None

        parsed("require", spelling.requirement, spelling.split(self._given("require")))
        shard = self._given("shard")
        return Selection(
            ops=parsed("op", spelling.operator, spelling.split(self._given("op"))),
            dtypes=parsed("dtype", spelling.dtype, spelling.split(self._given("dtype"))),
            tiers=parsed("tier", spelling.tier, spelling.split(self._given("tier"))),
            sample=self._given("sample"),
            shard=parsed("shard", Shard.parse, [shard])[0] if shard else None,
        )

    def _chosen(self, wanted: str, listed: list[str], label_of: Callable[[str], str]) -> str:
        """The listed backend with that label; failing that, `wanted` names a backend itself."""
        names = {text: discovery.parse_name(text) for text in listed}
        for text, name in names.items():
            if wanted in (text, discovery.label_of(name)):
                return text
        name = discovery.parse_name(wanted)
        if discovery.is_file(name) or name.base in discovery.entry_points():
            return wanted
        return next(
            (text for text in listed if discovery.is_file(names[text]) and label_of(text) == wanted), wanted
        )

    def _given(self, name: str) -> Any:
        return self.config.getoption(f"opconform_{name}")

    def _listed(self, name: str) -> list[str]:
        """`a, b` means the same as `a b`."""
        return [entry for text in self.config.getini(f"opconform_{name}") if (entry := text.rstrip(","))]

    def _from_ini(self, text: str) -> str:
        """Relative to where pytest was started, as a rerun command needs it."""
        folder = self.config.inipath.parent if self.config.inipath else self.config.rootpath
        path = Path(text).expanduser()
        return (
            str(path)
            if path.is_absolute()
            else os.path.relpath(folder / path, self.config.invocation_params.dir)
        )

    def _located(self, text: str) -> str:
        name = discovery.parse_name(text)
        options = dict(name.options)
        if os.sep in options.get("python", ""):
            options["python"] = self._from_ini(options["python"])
        return str(BackendName(self._from_ini(name.base) if discovery.is_file(name) else name.base, options))


def _read(path: Path) -> "Run":
    from opconform.casefile.case import BadFile
    from opconform.report.results_file import read_run

    try:
        return read_run(path)
    except BadFile as error:
        raise pytest.UsageError(str(error)) from None

"""Which cases pytest's arguments ask for.

Case files are kept out of pytest's walk over folders: `-k` would match the name of each folder on the way,
and the built-in suite may lie under `.tox/torch`. That suite's node ids begin with `builtin/` instead.
"""

import os
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from opconform.frontends.pytest_session.options import BUILTIN


@dataclass
class CaseRoot:
    text: str  # as the loader takes it
    root: Path
    shown: Path  # where node ids place it
    # File or folder -> the names of the items asked for; "" for all.
    wanted: dict[Path, set[str]] = field(default_factory=dict)

    @property
    def to_load(self) -> list[Path]:
        """Only a built-in file has the same ids alone as within its folder."""
        return list(self.wanted) if self.text == BUILTIN else [Path(self.text)]

    def node_id(self, file: Path, rootdir: Path) -> str:
        return Path(os.path.relpath(self.shown / file.relative_to(self.root), rootdir)).as_posix()

    def names_wanted_in(self, file: Path) -> set[str]:
        return {name for path, names in self.wanted.items() if file.is_relative_to(path) for name in names}


def claim_arguments(config: pytest.Config, texts: list[str]) -> list[CaseRoot]:
    """The suites that are asked for. Takes what pytest could not collect out of `config.args`."""
    suites = [_suite(text, config) for text in texts]
    if config.args_source is pytest.Config.ArgsSource.TESTPATHS:
        for suite in suites:
            suite.wanted[suite.root] = {""}
    else:
        config.args[:] = [argument for argument in config.args if not _claim(argument, suites, config)]
    return [suite for suite in suites if suite.wanted]


def _suite(text: str, config: pytest.Config) -> CaseRoot:
    if text != BUILTIN:
        root = absolute(text, config)
        return CaseRoot(text, root, root)
    from opconform.casefile.load import builtin_suite

    root = builtin_suite()
    return CaseRoot(text, root, root if root.parent == config.rootpath else config.rootpath / BUILTIN)


def _claim(argument: str, suites: list[CaseRoot], config: pytest.Config) -> bool:
    text, _, name = argument.partition("::")
    path, claimed = absolute(text, config), False
    for suite in suites:
        inside = suite.root / path.relative_to(suite.shown) if path.is_relative_to(suite.shown) else path
        if inside.is_relative_to(suite.root) and inside.exists() and inside.suffix != ".py":
            suite.wanted.setdefault(inside, set()).add(name)
            claimed |= not path.is_dir()
        elif config.rootpath.is_relative_to(path) or suite.shown.is_relative_to(path):
            suite.wanted.setdefault(suite.root, set()).add("")
    return claimed


def absolute(text: str | Path, config: pytest.Config) -> Path:
    return Path(os.path.normpath(config.invocation_params.dir / text))

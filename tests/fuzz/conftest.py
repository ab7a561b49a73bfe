from pathlib import Path

import pytest

from opconform.casefile.load import load
from support.fuzzing import builtin_cases


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_the_suite_read_once(monkeypatch):
    def cached(paths):
        return builtin_cases() if paths == [Path("builtin")] else load(paths)

    monkeypatch.setattr("opconform.frontends.commands.fuzz.load", cached)

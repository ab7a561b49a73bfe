import sys

import pytest

from support.running import populate


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))  # loading a backend's file adds its folder
    populate(tmp_path)
    return tmp_path

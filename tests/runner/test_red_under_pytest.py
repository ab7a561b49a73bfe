"""Whatever makes pytest's run red makes the report red, and results reach it from wherever they are made."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.running import opconform, written

HEAD = """
import unittest
import numpy as np, pytest
from opconform import assert_conforms

def check(kernel, **options):
    assert_conforms(kernel, "Exp", [np.linspace(-1, 1, 9, dtype=np.float32)], **options)

def test_right():
    check(np.exp)
"""
IN_PARTS = """
def test_parts(subtests):
    for kernel in (np.exp, np.sin, np.exp):
        with subtests.test():
            check(kernel)

class TestOld(unittest.TestCase):
    def test_parts(self):
        for kernel in (np.exp, np.sin, np.exp):
            with self.subTest():
                check(kernel)

@pytest.fixture
def before():
    check(np.sin)

@pytest.fixture
def after():
    yield
    check(np.sin)

def test_before(before): pass
def test_after(after): pass
"""
BLIND = """
def blind():
    import torch
    assert_conforms(torch.zeros_like, lambda x: (x + 1e9) - 1e9, [torch.ones(9)])

def test_raises():
    with pytest.raises(AssertionError):
        blind()

@pytest.mark.xfail(reason="it cancels")
def test_xfail():
    blind()

def test_unexpected():
    blind()
"""


def run(tests, *options):
    Path("test_mine.py").write_text(HEAD + tests)
    command = [sys.executable, "-m", "pytest", "--opconform-out", "reports", *options]
    return subprocess.run(command, capture_output=True, text=True)


def report(name):
    return Path("reports", name).read_text("utf-8")


@pytest.mark.skipif(pytest.version_tuple < (9,), reason="subtests came with pytest 9")
@pytest.mark.parametrize("options", [[], ["-n", "1"]], ids=["alone", "xdist"])
def test_results_of_subtests_and_fixtures_reach_the_report(options):
    assert run(IN_PARTS, *options).returncode == 1
    results = written()["results"]
    failures = {each["case"]: each["known"] for each in results if each["status"] == "fail"}
    assert failures == dict.fromkeys(
        ["test_parts#2", "TestOld::test_parts#2", "test_before", "test_after"], False
    )
    assert (len(results), "❌" in report("summary.md")) == (9, True)


@pytest.mark.parametrize(
    ("tests", "options"),
    [
        ("def test_other(): check(np.exp); assert 1 == 2", []),
        ("def test_other(): import os; os._exit(1)", ["-n", "1"]),
        ("def test_other(no_such_fixture): pass", []),
        ("@pytest.mark.xfail(strict=True)\ndef test_other(): check(np.exp)", []),
    ],
    ids=["assert", "crash", "fixture", "xpass"],
)
def test_a_failure_that_is_no_result_makes_the_report_red(tests, options):
    assert run(tests, *options).returncode == 1
    assert "❌" in report("summary.md") and "<error" in report("junit.xml")
    assert all("test_mine.py::test_other" in report(name) for name in ("junit.xml", "index.html"))
    assert opconform("report", "reports", "--out", "again").exit_code == 1


def test_a_kernel_that_raises_makes_the_report_red():
    assert run("def test_other(): check(lambda x: 1 / 0)").returncode == 1
    assert "❌" in report("summary.md") and "test_other" in report("junit.xml")


def test_so_does_a_plugin_that_fails_the_session():
    Path("conftest.py").write_text("def pytest_sessionfinish(session): session.exitstatus = 1")
    assert (run("").returncode, "pytest ended with status 1" in report("junit.xml")) == (1, True)


def test_failures_that_their_tests_expect_leave_it_green():
    tests = "def test_other():\n    with pytest.raises(AssertionError):\n        check(np.sin)"
    assert (run(tests).returncode, "✅" in report("summary.md")) == (0, True)


def test_a_blind_assertion_is_explained_by_the_test_that_expects_it():
    pytest.importorskip("torch")
    assert "1 failed, 2 passed, 1 xfailed" in run(BLIND, "--opconform-strict").stdout
    assert {each["case"]: each.get("weak_explained") for each in written()["results"] if each["weak"]} == {
        "test_raises": "its test expects it",
        "test_xfail": "it cancels",
        "test_unexpected": None,
    }
    assert "No verdict on 1 of 4 checks" in report("summary.md")


def test_tensors_and_code_are_saved_only_on_request():
    run("def test_other(): check(np.sin)")
    assert {path.name for path in Path("reports").iterdir()} == {
        "index.html",
        "junit.xml",
        "results.json",
        "summary.md",
    }
    run("def test_other(): check(np.sin)", "--opconform-save")
    assert len(list(Path("reports/cases").glob("*/functions.pickle"))) == 1


def test_saving_needs_a_folder():
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--opconform-save"], capture_output=True, text=True
    )
    assert (done.returncode, "needs --opconform-out" in done.stderr) == (pytest.ExitCode.USAGE_ERROR, True)

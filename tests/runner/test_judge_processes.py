"""References and verdicts in processes of their own."""

import os
import signal
import tempfile
from pathlib import Path

import numpy as np
import pytest

from opconform import dtypes
from opconform.casefile.load import load
from opconform.runner.payload import LARGE, packed
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings
from support.running import eventually, neg

SOFTMAX = """
op: Softmax
dtypes: [bfloat16, float32]
matrix: {n: [3, 40, 700]}
inputs: {input: [8, $n]}
"""


@pytest.fixture
def eager_for_judges(monkeypatch):
    monkeypatch.setattr("opconform.runner.judge_pool.INTERVAL", 0)
    monkeypatch.setattr("opconform.runner.judge_pool.BUSY", -1)
    monkeypatch.setattr("opconform.runner.saturation.Meter.is_full", lambda meter: False)


def with_judges(runner):
    """Waits until judges are up, so that the next run is theirs."""
    judges = runner._schedule._judges
    judges.grow_if_busy()
    assert eventually(lambda: judges.poll() or all(judge.ready for judge in judges._judges))
    return judges._judges


def test_judges_give_the_results_of_the_main_process(eager_for_judges):
    Path("softmax.yaml").write_text(SOFTMAX)
    cases = load([Path("softmax.yaml"), Path("cases")])
    backends = ["numpy", neg(on3="wrong")]
    checks = Selection().checks(cases[:6], ["numpy"]) + Selection().checks(cases[6:], ["neg"])
    with Runner(backends, Settings(jobs=1)) as runner:
        alone = list(runner.run(checks))
    with Runner(backends, Settings(jobs=2)) as runner:
        with_judges(runner)
        runner._schedule._judges._own.do = None
        assert list(runner.run(checks)) == alone
    assert {result.status for result in alone} == {"pass", "fail"}


def test_the_death_of_an_judge_costs_at_most_one_check(eager_for_judges):
    checks = Selection().checks(load([Path("cases")]), ["neg"]) * 50
    with Runner([neg()], Settings(jobs=2)) as runner:
        victim = with_judges(runner)[0].process._child.pid
        os.kill(victim, signal.SIGKILL)
        results = list(runner.run(checks))
    failed = [result for result in results if result.status != "pass"]
    assert len(results) == len(checks)
    assert [result.reason for result in failed] in (
        [],
        ["the process for the reference was killed by SIGKILL"],
    )


@pytest.mark.parametrize("dtype", ["bfloat16", "int64"])
def test_a_large_array_travels_in_a_file(dtype, tmp_path):
    array = dtypes.convert(np.arange(LARGE).reshape(2, -1).T % 100, dtype)
    payload = packed({"x": array}, str(tmp_path))
    arrived = payload.opened()["x"]
    payload.discard()
    assert len(payload.data) < 1000 and not any(map(os.path.exists, payload.files))
    assert arrived.dtype == array.dtype and np.array_equal(arrived, array)


def test_a_run_with_large_arrays_leaves_no_file(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    Path("large.yaml").write_text("op: Neg\nbackward: false\ninputs: {X: [600, 600]}")
    with Runner([neg()]) as runner:
        (result,) = runner.run(Selection().checks(load([Path("large.yaml")]), ["neg"]))
        assert result.status == "pass" and not [path for path in folder.rglob("*") if path.is_file()]
    assert not list(folder.iterdir())

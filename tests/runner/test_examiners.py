"""References and verdicts in processes of their own."""

import os
import signal
import tempfile
from pathlib import Path

import numpy as np
import pytest

from opconform import dtypes
from opconform.casefile.load import load
from opconform.runner.engine import Engine
from opconform.runner.parcel import LARGE, packed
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
def eager_to_hire(monkeypatch):
    monkeypatch.setattr("opconform.runner.board.SPELL", 0)
    monkeypatch.setattr("opconform.runner.board.BUSY", -1)
    monkeypatch.setattr("opconform.runner.saturation.Meter.is_full", lambda meter: False)


def with_examiners(engine):
    """Waits until examiners are up, so that the next run is theirs."""
    board = engine._schedule._board
    board.grow_if_busy()
    assert eventually(lambda: board.attend() or all(seat.ready for seat in board._seats))
    return board._seats


def test_examiners_give_the_results_of_the_main_process(eager_to_hire):
    Path("softmax.yaml").write_text(SOFTMAX)
    cases = load([Path("softmax.yaml"), Path("cases")])
    backends = ["numpy", neg(on3="wrong")]
    checks = Selection().checks(cases[:6], ["numpy"]) + Selection().checks(cases[6:], ["neg"])
    with Engine(backends, Settings(jobs=1)) as engine:
        alone = list(engine.run(checks))
    with Engine(backends, Settings(jobs=2)) as engine:
        with_examiners(engine)
        engine._schedule._board._own.do = None
        assert list(engine.run(checks)) == alone
    assert {result.status for result in alone} == {"pass", "fail"}


def test_the_death_of_an_examiner_costs_at_most_one_check(eager_to_hire):
    checks = Selection().checks(load([Path("cases")]), ["neg"]) * 50
    with Engine([neg()], Settings(jobs=2)) as engine:
        victim = with_examiners(engine)[0].process._child.pid
        os.kill(victim, signal.SIGKILL)
        results = list(engine.run(checks))
    failed = [result for result in results if result.status != "pass"]
    assert len(results) == len(checks)
    assert [result.reason for result in failed] in (
        [],
        ["the process for the reference was killed by SIGKILL"],
    )


@pytest.mark.parametrize("dtype", ["bfloat16", "int64"])
def test_a_large_array_travels_in_a_file(dtype, tmp_path):
    array = dtypes.convert(np.arange(LARGE).reshape(2, -1).T % 100, dtype)
    parcel = packed({"x": array}, str(tmp_path))
    arrived = parcel.opened()["x"]
    parcel.discard()
    assert len(parcel.data) < 1000 and not any(map(os.path.exists, parcel.files))
    assert arrived.dtype == array.dtype and np.array_equal(arrived, array)


def test_a_run_with_large_arrays_leaves_no_file(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    Path("large.yaml").write_text("op: Neg\nbackward: false\ninputs: {X: [600, 600]}")
    with Engine([neg()]) as engine:
        (result,) = engine.run(Selection().checks(load([Path("large.yaml")]), ["neg"]))
        assert result.status == "pass" and not [path for path in folder.rglob("*") if path.is_file()]
    assert not list(folder.iterdir())

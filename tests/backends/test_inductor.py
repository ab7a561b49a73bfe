"""Compiling takes too long for every run of the tests, so the tox environment `torch-compile` asks for it."""

import os

import pytest

from support.eager_frameworks import needs
from support.running import opconform, written

pytestmark = [
    needs("torch"),
    pytest.mark.skipif(not os.environ.get("OPCONFORM_TEST_INDUCTOR"), reason="set OPCONFORM_TEST_INDUCTOR=1"),
]

CASE = """
inputs: {x: {shape: [3, 17], layout: transposed}}
graph:
  - {op: Sin, in: [x], out: t}
  - {op: Mul, in: [t, x], out: y}
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "fused.yaml").write_text(CASE)
    return lambda *more: opconform("run", "fused.yaml", "-b", "torch-compile", "--direction=backward", *more)


def test_inductor_generates_both_passes_while_compiling(run, tmp_path):
    done = run("--save-graphs", "--timeout", 1, "--compile-timeout", 600)
    assert done.exit_code == 0, done.output
    forward, backward = (path.read_text() for path in sorted(tmp_path.glob("reports/graphs/**/*.py")))
    assert "cpp_fused_mul_sin" in forward
    assert "cpp_fused_add_cos_mul_sin" in backward


def test_with_the_compiler_switched_off_nothing_passes(run, monkeypatch):
    monkeypatch.setenv("TORCHDYNAMO_DISABLE", "1")
    assert run().exit_code == 2
    assert [result["status"] for result in written()["results"]] == ["unsupported"]

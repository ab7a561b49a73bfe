"""Users' operators with labels, ids and float32 state. They run in a process of their own."""

import json
import subprocess
import sys

import pytest

pytest.importorskip("torch")

OPERATORS = """
import numpy as np, torch
from opconform import Kernels, composite, op, primitive, traced

@composite("Momentum", outputs=["p1", "m1"], wide=True, dtypes={"p1": "p"})
def momentum(p, g, m):
    m = 0.9 * m + g
    return p - 0.1 * m, m

@composite("Loss")
def loss(x, labels):
    return op.SoftmaxCrossEntropyLoss(x, op.Cast(labels, to="int64"))

@composite("Best", outputs=["top", "ids"])
def best(x):
    return op.TopK(x, [1]), op.ArgMax(x, axis=1)

@primitive("Count", outputs=["picked", "count"])
def count(x, ids):
    return x[ids], np.bincount(ids, minlength=len(x))

@traced("Routed", outputs=["y", "slots"])
def routed(x, table, ids, scale=2.0):
    return x * table[ids].to(x.dtype) * scale, ids * 2

@composite("Unpacks")
def unpacks(x):
    values, ids = op.TopK(x, [1])
    return values

def kernels(name, off):
    backend = Kernels(name, arrays="torch")
    def step(p, g, m):
        m = (m.to(p.dtype).float() if off else m) * 0.9 + g
        return (p - 0.1 * m).to(p.dtype), m
    backend.forward("Momentum")(step)
    @backend.forward("Loss", autograd=True, output_dtypes={"y": "float32"})
    def entropy(x, ids):
        return torch.nn.functional.cross_entropy(x.float(), (ids.long() + off) % 301)
    backend.forward("Best")(lambda x: (x.amax(1, True), x.argmax(1, True) + off))
    backend.forward("Count")(lambda x, ids: (x[ids], torch.bincount(ids, minlength=len(x)) + off))
    backend.forward("Routed", autograd=True)(lambda x, w, ids, *, scale: routed(x, w, ids, scale + off))
    return backend

backend = kernels("right", 0)
"""
CASES = """
dtypes: [bfloat16]
cases:
  - {name: state, op: Momentum, inputs: {p: [64], g: [64], m: {shape: [64], dtype: float32}}, backward: false}
  - name: labels
    op: Loss
    inputs: {x: {shape: [8, 301], normal: [0, 3]}, labels: {shape: [8], dtype: int32, randint: [0, 301]}}
  - {name: ids, op: Best, inputs: {x: [4, 3000]}, backward: false}
  - {name: numpy, op: Count, inputs: {x: [9], ids: {shape: [20], dtype: int64, randint: [0, 9]}}}
  - name: traced
    op: Routed
    attrs: {scale: 3}
    inputs:
      x: [6, 8]
      table: {shape: [4, 8], dtype: float32}
      ids: {shape: [6], dtype: int64, randint: [0, 4]}
"""


def run(folder, *arguments):
    (folder / "right.py").write_text(OPERATORS)
    command = [sys.executable, "-m", "opconform", "run", "cases.yaml", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(("off", "status"), [(0, "pass"), (1, "fail")])
def test_right_kernels_pass_and_those_that_are_a_little_off_fail(tmp_path, off, status):
    (tmp_path / "cases.yaml").write_text(CASES)
    (tmp_path / "mine.py").write_text(OPERATORS.replace('kernels("right", 0)', f'kernels("mine", {off})'))
    done = run(tmp_path, "-b", "mine.py", "-b", "numpy", "--strict", "-j", "2")
    assert done.returncode == off, done.stdout + done.stderr
    results = json.loads((tmp_path / "reports" / "results.json").read_text())["results"]
    assert {(each["backend"], each["status"]) for each in results} == {("mine", status), ("numpy", "pass")}
    assert {each["case"] for each in results if each["direction"] == "backward"} == {"labels", "traced"}


def test_a_mistake_in_a_definition_gets_its_line_and_no_traceback(tmp_path):
    (tmp_path / "cases.yaml").write_text("{op: Unpacks, inputs: [[4]]}")
    done = run(tmp_path, "--ops", "right.py", "-b", "numpy", "--in-process")
    said = " ".join((done.stdout + done.stderr).split())
    assert "right.py:28: a tensor cannot be unpacked" in said and "Traceback" not in said

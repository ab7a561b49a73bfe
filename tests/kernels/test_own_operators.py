"""Operators that a user's file adds to the catalogue."""

import json
import subprocess
import sys

import pytest

import opconform
from support.case_text import case_of

OPERATORS = """
import numpy as np
from opconform import Kernels, composite, op, primitive

@composite("Swirl")
def swirl(x, *, gain=1.0):
    return op.Tanh(x) * gain + x

def gradient(grad, x, w, *, power):
    return grad * power * x ** (power - 1) * w, (grad * x**power).sum(0)

@primitive("WeightedPower", gradient=gradient)
def weighted_power(x, w, *, power=2):
    return x**power * w

backend = Kernels("mine")
backend.forward("Swirl")(lambda x: np.tanh(x) + x)
backend.forward("WeightedPower")(lambda x, w, *, power: w * np.power(x, power))
backend.backward("WeightedPower")(lambda grad, x, w: (grad * 2 * x * w, (grad * x).sum(0)))
"""
CASES = """
cases:
  - {name: plain, op: Swirl, inputs: [[9]]}
  - {name: gain, op: Swirl, attrs: {gain: 2}, inputs: [[9]]}
  - {name: power, op: WeightedPower, inputs: [[5, 9], [9]]}
  - name: chained
    inputs: {x: [5, 9], w: [9]}
    graph: [{op: Swirl, in: [x], out: t}, {op: WeightedPower, in: [t, w], out: y}]
"""


def test_a_composite_and_a_numpy_function_with_a_gradient(tmp_path):
    (tmp_path / "mine.py").write_text(OPERATORS)
    (tmp_path / "cases.yaml").write_text(CASES)
    command = [
        sys.executable,
        "-m",
        "opconform",
        "run",
        "cases.yaml",
        "-b",
        "mine.py",
        "-b",
        "numpy",
        "-j",
        "1",
    ]
    subprocess.run(command, cwd=tmp_path, capture_output=True)
    results = json.loads((tmp_path / "reports" / "results.json").read_text())["results"]
    assert [result["status"] for result in results if result["backend"] == "numpy"] == ["pass"] * 8
    assert [result["status"] for result in results if result["backend"] == "mine"] == [
        *("pass", "unsupported"),
        *("unsupported", "unsupported"),
        *("pass", "fail"),
        *("pass", "unsupported"),
    ]


@opconform.composite("Branching")
def branching(x):
    return x if x > 0 else -x


@opconform.composite("Masking")
def masking(x, bias=None):
    y = opconform.op.Where(x == 2, 0, x)
    return y + bias if bias else y


def test_branching_on_a_tensor_is_refused_with_its_line():
    with pytest.raises(
        opconform.BadFile, match=r"test_own_operators.py:\d+: a tensor is neither true nor false"
    ):
        opconform.Check(case_of("{op: Branching, inputs: [[3]]}"))


@pytest.mark.parametrize(("bias", "expected"), [("", [1, 0]), (", {values: [0, 10]}", [1, 10])])
def test_equality_is_by_element_and_an_optional_input_is_true_if_given(bias, expected):
    check = opconform.Check(case_of(f"{{op: Masking, inputs: [{{values: [1, 2]}}{bias}]}}"))
    assert check.reference["y"].tolist() == expected

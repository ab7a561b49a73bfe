"""`pytest --opconform-tolerances`."""

import subprocess
import sys

import pytest

pytest.importorskip("torch")

HELPERS = """
from numpy import allclose
from numpy.testing import assert_allclose
from torch import allclose as torch_allclose
from torch.testing import assert_close

def check(a, b):
    assert_close(a, b, atol=1e-2, rtol=0)
"""
SUITE = """
import numpy as np, pytest, torch
from helpers import *

small, x = torch.full((4,), 1e-4), torch.linspace(1, 2, 4)

def test_loose():
    assert_close({"a": [x, small]}, {"a": [x, small]}, atol=1e-3, rtol=0)  # zeros
    assert torch_allclose(x, x, atol=0.3)  # 10%
    assert small.allclose(small, atol=1.0)  # zeros, the worst
    assert allclose(x.numpy(), x.numpy(), rtol=0.2)  # 10%
    assert_allclose([1e-9, 2e-9], [1e-9, 2e-9], atol=1e-8)  # zeros
    assert_close(small / 100, small / 100)  # zeros
    check(small, small)  # zeros

def test_sharp_or_rightly_zero():
    assert_close(x, x)
    assert_close(x - x + 1e-8, torch.zeros(4))
    assert_allclose([3e-17, -1e-17], [-2e-17, 1e-17], atol=1e-12)
    assert not torch.allclose(x, x + 1, atol=0.5)
    with pytest.raises(RuntimeError):
        torch.allclose(x, x.double())

def test_that_fails():
    assert_close(x, x + 1)
"""


def test_loose_comparisons_are_listed_and_no_outcome_changes(tmp_path):
    (tmp_path / "helpers.py").write_text(HELPERS)
    (tmp_path / "test_it.py").write_text(SUITE)
    # As a plugin, the helpers have their names before anything listens.
    command = [sys.executable, "-m", "pytest", "-p", "helpers", "--opconform-tolerances", "-n", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 2 passed" in done.stdout and "7 of 10 comparisons" in done.stdout, done.stdout
    listed = [line.split(":", 2)[1:] for line in done.stdout.splitlines() if " would pass: " in line]
    notes = [SUITE.splitlines()[int(number) - 1].partition("# ")[2] for number, _ in listed]
    assert notes == ["zeros, the worst", *["zeros"] * 4, "10%", "10%"]
    assert listed[0][1] == " zeros would pass: atol=1, rtol=1e-05, and the values reach 0.0001"

"""Faults that the built-in cases miss, which the fuzzer must find and shrink."""

import pytest

from support.fuzzing import findings, planted
from support.running import opconform

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # the kernels meet NaN and infinity


def only_finding(op, kernels, cases):
    """The suite passes the kernels; fuzzing gives one file, which fails again."""
    common = ("-b", planted(kernels), "--in-process", "--op", op)
    suite = opconform("run", *common)
    assert suite.exit_code == 0, suite.output
    fuzzed = opconform("fuzz", *common, "--cases", cases, "--invalid", 0)
    assert fuzzed.exit_code == 1, fuzzed.output
    (found,) = findings().values()
    assert opconform("run", "findings", *common).exit_code == 1
    return found


def test_an_axis_that_is_5_mod_8_and_above_20():
    kernels = """
        @backend.forward("Abs")
        def kernel(x):
            y = np.array(np.abs(x))
            if y.size and any(size % 8 == 5 and size > 20 for size in x.shape):
                y.flat[-1] = 0
            return y
    """
    found = only_finding("Abs", kernels, cases=700)
    assert (found["op"], found["dtypes"]) == ("Abs", ["float32"])
    assert found["inputs"] == {"X": {"shape": [21], "values": [1]}}


def test_one_pair_of_attributes():
    kernels = """
        @backend.forward("Gemm", dtypes=["float32"])
        def kernel(a, b, c, *, alpha, beta, transA, transB):
            if a.ndim != 2 or b.ndim != 2:
                raise opconform.Unsupported("matrices only")
            a, b = a.T if transA else a, b.T if transB else b
            y = (abs(alpha) if transA else alpha) * (a.astype(float) @ b.astype(float))
            return (y if c is None else y + beta * np.broadcast_to(c, y.shape)).astype(a.dtype)
    """
    found = only_finding("Gemm", kernels, cases=900)
    assert found["attrs"] == {"alpha": -1, "transA": 1}
    assert found["inputs"] == {name: {"shape": [1, 1], "values": [1]} for name in "AB"}


def test_negative_zero():
    kernels = """
        @backend.forward("Softmax")
        def kernel(x, *, axis):
            wide = x.astype(float)
            powers = np.exp(wide - wide.max(axis, keepdims=True, initial=-np.inf))
            y = powers / powers.sum(axis, keepdims=True)
            return np.where((wide == 0) & np.signbit(wide), 0, y).astype(x.dtype)
    """
    found = only_finding("Softmax", kernels, cases=300)
    assert str(found["inputs"]) == "{'input': {'values': [-0.0]}}"
    assert "got 0, expected 1" in found["note"]

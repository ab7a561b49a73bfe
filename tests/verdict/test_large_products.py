"""Large products take a quicker way to their bounds, which must lead to the same ones."""

import gc
import weakref

import numpy as np
import pytest

from opconform.casefile.load import load_mapping
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.ops.accuracy import sums


def answer_for(op, dtype, **inputs):
    (case,) = load_mapping({"op": op, "dtypes": [dtype], "inputs": inputs}, "case.yaml")
    (expected,) = Answers(Drawn(case)).to("forward").tensors.values()
    return expected


@pytest.mark.parametrize("spread", [1e-30, 1e-12, 1e-3, 1.0, 1e5, 1e12, 1e25])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_bounds_of_a_large_matmul_are_those_found_in_float64(monkeypatch, dtype, spread):
    inputs = {"A": {"shape": [256, 40], "normal": [0, spread]}, "B": [40, 256]}
    quick = answer_for("MatMul", dtype, **inputs).bound
    monkeypatch.setattr(sums, "MANY_SUMS", np.inf)
    np.testing.assert_allclose(quick, answer_for("MatMul", dtype, **inputs).bound, rtol=1e-5)


def test_the_bounds_of_a_large_conv_are_those_found_in_float64(monkeypatch):
    inputs = {"X": [1, 4, 66, 66], "W": [16, 4, 3, 3]}
    quick = answer_for("Conv", "float32", **inputs).bound
    monkeypatch.setattr(sums, "MANY_SUMS", np.inf)
    np.testing.assert_allclose(quick, answer_for("Conv", "float32", **inputs).bound, rtol=1e-5)


def test_a_references_tensors_are_freed_without_the_cycle_collector():
    gc.disable()
    try:
        value = weakref.ref(answer_for("MatMul", "float32", A=[2, 3], B=[3, 2]).value)
        assert value() is None
    finally:
        gc.enable()

"""Large products take a quicker way to their bounds, which must lead to the same ones."""

import gc
import weakref
from collections import Counter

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


def quick_bound(monkeypatch, *case, **inputs):
    """Also whether float32 held the norms, which past its range it cannot."""
    calls = Counter()
    for kind in (sums._Float32Sums, sums._Sums):
        monkeypatch.setattr(kind, "norm", lambda *given, k=kind, f=kind.norm: calls.update([k]) or f(*given))
    monkeypatch.setattr(sums, "_MUCH_WORK", 2**20)
    bound = answer_for(*case, **inputs).bound
    assert calls[sums._Float32Sums] == 1
    return bound, not calls[sums._Sums]


@pytest.mark.parametrize("spread", [1e-30, 1e-12, 1e-3, 1.0, 1e5, 1e12, 1e25])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_the_bounds_of_a_large_matmul_are_those_found_in_float64(monkeypatch, dtype, spread):
    inputs = {"A": {"shape": [256, 40], "normal": [0, spread]}, "B": [40, 256]}
    quick, held = quick_bound(monkeypatch, "MatMul", dtype, **inputs)
    assert held == (1e-12 <= spread <= 1e5)
    monkeypatch.setattr(sums, "_MUCH_WORK", np.inf)
    np.testing.assert_allclose(quick, answer_for("MatMul", dtype, **inputs).bound, rtol=1e-5)


def test_the_bounds_of_a_large_conv_are_those_found_in_float64(monkeypatch):
    inputs = {"X": [1, 4, 66, 66], "W": [16, 4, 3, 3]}
    quick, held = quick_bound(monkeypatch, "Conv", "float32", **inputs)
    assert held
    monkeypatch.setattr(sums, "_MUCH_WORK", np.inf)
    np.testing.assert_allclose(quick, answer_for("Conv", "float32", **inputs).bound, rtol=1e-5)


def test_a_references_tensors_are_freed_without_the_cycle_collector():
    gc.disable()
    try:
        value = weakref.ref(answer_for("MatMul", "float32", A=[2, 3], B=[3, 2]).value)
        assert value() is None
    finally:
        gc.enable()

"""The Python API."""

import re
from pathlib import Path

import numpy as np
import pytest

import opconform
from support.judging import cases


def test_every_public_name_resolves_and_is_documented():
    docs = "".join(path.read_text() for path in (Path(__file__).parents[2] / "docs").rglob("*.md"))
    for name in opconform.__all__:
        assert getattr(opconform, name) is not None
        assert re.search(rf"`(opconform\.)?{name}\b", docs), name


def test_a_check_gives_inputs_reference_and_bounds_that_agree_with_its_verdict():
    (case,) = cases("{op: MatMul, inputs: [[4, 50], [50, 3]]}")
    check = opconform.Check(case, "backward")
    a, b, upstream = (check.inputs[name] for name in ("A", "B", "upstream(Y)"))
    mine = {"grad(A)": upstream @ b.T, "grad(B)": a.T @ upstream}
    assert all((abs(mine[name] - check.reference[name]) <= check.bounds[name]).all() for name in mine)
    assert check.judge(mine).status == "pass"
    mine["grad(B)"][7, 1] += np.float32(2 * check.bounds["grad(B)"][7, 1])
    assert "worst at [7, 1]" in check.judge(mine).message
    assert check.judge({}).status == "fail"


def test_a_check_refuses_a_direction_that_the_case_lacks():
    with pytest.raises(ValueError, match="has no backward check"):
        opconform.Check(cases("{op: Neg, inputs: [[3]], backward: false}")[0], "backward")

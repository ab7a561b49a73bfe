"""Solving and judging a program that no case describes."""

import numpy as np

from opconform import Node, Program
from opconform.answer.solve import solve
from opconform.common.observation import Observation, Sample
from opconform.verdict.judge import judge
from support.judging import kernels, result

X = np.array([0.5, -1, 2], np.float32)
EXP = Program((Node("Exp", ("x",), ("y",)),), {"x": X}, {}, ("y",))


def gave(**values):
    return Observation((Sample(values),))


def test_a_program_is_judged_on_the_callers_own_arrays():
    answer = solve(EXP, {"x": 2 * X})
    assert judge(answer, gave(y=np.exp(2 * X))).status == "pass"
    assert judge(answer, gave(y=np.exp(X))).symptom == "wrong"


def test_invalid_input_has_an_answer_too():
    answer = solve(Program((Node("Add", ("x", "z"), ("y",)),), {"x": X, "z": X[:2]}, {}, ("y",)))
    assert "do not broadcast" in answer.invalid
    assert judge(answer, Observation(stopped="rejected")).status == "pass"
    assert judge(answer, gave(y=X)).symptom == "accepted"


def test_an_unsupported_check_costs_no_reference(monkeypatch):
    def lacking(x):
        raise NotImplementedError

    monkeypatch.delattr("opconform.answer.solve.Solver.solve")
    assert result("{op: Exp, inputs: [[3]]}", kernels("Exp", lacking)).status == "unsupported"

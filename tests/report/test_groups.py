"""From many failures to a few causes."""

import json
import subprocess
import sys

import pytest

from opconform import Kernels
from opconform.report.groups import groups_of
from support.case_text import case_of, problems_of
from support.judging import results
from support.results import result

FAULTY = """
import numpy as np
import opconform
from opconform import Backend, Compiled, Outcome, decompose, evaluate, gradient_graph

class Run(Compiled):
    def __init__(self, program):
        self.lowered = gradient_graph(program, lambda node: True) if program.wrt else program
        self.via = "gradient-graph" if program.wrt else "native"

    def run(self, inputs):
        values = {**self.lowered.constants, **inputs}
        for node in self.lowered.nodes:
            given = {x: values[x] for x in node.inputs if x}
            alone = opconform.Program((node,), given, {}, tuple(filter(None, node.outputs)))
            outputs = evaluate(alone, given)
            values |= {name: planted(node, given, np.array(y)) for name, y in outputs.items()}
        return Outcome({name: values[name] for name in self.lowered.outputs})

def planted(node, given, y):
    x = next(iter(given.values()))
    if node.op in ("Tanh", "Abs", "Sigmoid") and x.ndim == 0:
        raise ValueError(f"node '{node.outputs[0]}' ({node.op}): a scalar of {x.itemsize} bytes has no axis")
    if node.op == "Cos" and y.ndim and y.shape[-1] >= 17:
        y[..., 16] = 2
    if node.op == "MaxPool" and node.attrs.get("ceil_mode") and y.dtype.kind == "f":
        y = y + 1
    if node.op == "Erf":
        y = y * np.float32(1 + 1e-5)
    return np.where(np.isinf(y), np.float32("nan"), y) if node.op == "Relu" else y

class backend(Backend):
    name = "faulty"
    def compile(self, program):
        return Run(program)
"""


def test_five_planted_causes_give_five_to_seven_groups_in_the_right_order(tmp_path):
    (tmp_path / "faulty.py").write_text(FAULTY)
    chosen = [
        "--op",
        "Tanh,Abs,Sigmoid,Cos,Sin,MaxPool,Erf,Relu",
        "--dtype",
        "float32",
        "--tier",
        "core,edge",
    ]
    (tmp_path / "scalars.yaml").write_text("{op: $op, matrix: {op: [Tanh, Abs, Sigmoid, Sin]}, inputs: [[]]}")
    command = [
        sys.executable,
        "-m",
        "opconform",
        "run",
        "builtin",
        "scalars.yaml",
        "-b",
        "faulty.py",
        *chosen,
    ]
    done = subprocess.run(
        [*command, "-k", "not layout and not aliases and not patterns"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    lines = done.stdout.splitlines()
    shown = {line[3:]: lines[at + 1] for at, line in enumerate(lines) if line[1:11] == ". faulty: "}
    titles = [title.removeprefix("faulty: ").partition(":")[0] for title in shown]
    assert 5 <= len(titles) <= 7, done.stdout + done.stderr
    assert set(titles[:2]) == {"wrong values in Cos", "wrong values in MaxPool"}
    assert (
        titles[2:4] == ["valid input rejected", "imprecise values in Erf"]
        and "NaN or infinity in Relu" in titles[4:]
    )
    assert "Sin" in shown["faulty: wrong values in Cos"]  # whose gradient is a cosine
    assert "where the last axis is 17 or more" in shown["faulty: wrong values in Cos"]
    assert "only with `ceil_mode`" in shown["faulty: wrong values in MaxPool"]
    written = json.loads((tmp_path / "reports" / "results.json").read_text())["results"]
    assert len({each.get("group") for each in written if each["status"] == "fail"}) == len(titles)
    assert all("group" not in each for each in written if each["status"] == "pass")
    assert "1. `faulty` wrong values in" in (tmp_path / "reports" / "summary.md").read_text()


def test_a_dtype_that_is_wrong_everywhere_is_one_group():
    ops = ["Abs", "Neg", "Exp", "Log", "Sin", "Cos"]
    wrong = {"symptom": "imprecise", "dtype": "float64"}
    found = [result("a", "fail", op=op, **wrong) for op in ops] + [result("a", op=op) for op in ops[1:]]
    found.append(result("a", "fail", op="Abs", symptom="wrong"))
    assert [(group.key, len(group.members)) for group in groups_of(found)] == [
        ("wrong/Abs", 2),
        ("wrong/float64", 5),
    ]


def test_known_failures_come_last_by_entry():
    known = {"known": True, "known_kind": "fault", "symptom": "wrong"}
    found = [
        result(name, "fail", **known, known_reason=reason)
        for name, reason in zip("abc", ["one", "two", "one"])
    ]
    found.append(result("d", "fail", symptom="accepted", invalid=True))
    titles = [(group.title, len(group.members)) for group in groups_of(found)]
    assert titles == [("invalid input accepted in Add", 1), ("fault: one", 2), ("fault: two", 1)]


@pytest.mark.parametrize(
    ("text", "tier"),
    [
        ("inputs: [[3]]", "core"),
        ("inputs: [{values: [0, 300, -1e-3]}], dtypes: [float16]", "core"),
        ("inputs: [{shape: [3], randint: [-128, 128]}], dtypes: [int8]", "core"),
        ("inputs: [[0, 3]]", "edge"),
        ("inputs: [{shape: [9], special: true}]", "edge"),
        ("inputs: [{values: [1, .nan]}]", "edge"),
        ("inputs: [{values: [-0.0]}]", "edge"),
        ("inputs: [{shape: [3], normal: [0, 1e30]}]", "edge"),
        ("inputs: [{values: [-2147483648]}], dtypes: [int32]", "edge"),
        ("inputs: [[3]], raises: true", "invalid"),
        ("inputs: [[3]], tier: Edge", "edge"),
    ],
)
def test_the_tier_follows_from_the_case(text, tier):
    assert case_of(f"{{op: Neg, {text}}}").tier == tier


def test_an_unknown_tier_is_a_mistake():
    assert "one of core, edge, invalid" in problems_of("{op: Neg, inputs: [[3]], tier: rare}")[0][1]


def test_a_backend_may_want_constants_and_have_no_views():
    class Picky(Kernels):
        def compile(self, program):
            if "axes" in program.inputs or "data" not in program.inputs:
                raise ValueError("axes must be a constant, and the data must not")
            return super().compile(program)

    backend = Picky("picky")
    backend.forward("Squeeze")(lambda x, axes: x.squeeze(tuple(axes)).copy())
    text = "{op: Squeeze, inputs: {data: [1, 3], axes: {values: [0]}}, backward: false%s}"
    assert results(text % "", backend)[0].symptom == "rejected"
    backend.wants_constants = True
    assert results(text % "", backend)[0].status == "pass"
    assert results(text % ", aliases: {squeezed: data}", backend)[0].symptom == "memory"
    backend.has_views = False
    assert results(text % ", aliases: {squeezed: data}", backend)[0].status == "unsupported"
    assert (
        results("{op: Identity, inputs: [[3]], aliases: {output: input}}", "numpy:views=false")[0].status
        == "unsupported"
    )

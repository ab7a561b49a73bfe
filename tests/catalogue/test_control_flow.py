"""Bodies in case files, and what the built-in cases catch in them."""

from dataclasses import replace
from pathlib import Path

import pytest

import opconform
from opconform.casefile.case import BadFile
from opconform.casefile.load import builtin_suite, load_text
from opconform.tools.shrink.document import document, loaded

IF = """\
inputs: {c: {values: [true]}, x: [3]}
graph:
  - op: If
    in: [c]
    out: [y]
    attrs: {then_branch: {graph: [{op: Neg, in: [x], out: [t]}], outputs: [t]}, else_branch: {outputs: [x]}}
"""


def read(text):
    return load_text(text, Path("case.yaml"), "case.yaml")


def built_in(*names):
    return [case for name in names for case in opconform.load_cases(builtin_suite() / f"{name}.yaml")]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("in: [x]", "in: [y]", "y is neither an input nor"),
        ("out: [t]}], outputs: [t]", "out: [x]}], outputs: [x]", "there is already a value called x"),
        ("{outputs: [x]}", "{outputs: [t]}", "t is neither"),
        ("{outputs: [x]}", "{outputs: [c]}", "one branch gives float32, and the other bool"),
        ("{outputs: [x]}", "{inputs: [k], outputs: [x]}", "its body must take 0 inputs, not 1"),
        ("out: [y]", "out: [y, z]", "it has 1 outputs, not 2"),
        ("in: [c]", "in: []", "cond must be bool"),
        ("in: [c]", "in: [c, x]", "too many inputs"),
        (IF, "op: If", "write it as a node of a `graph`"),
    ],
)
def test_a_wrong_body_is_refused(old, new, says):
    with pytest.raises(BadFile, match=says):
        read(IF.replace(old, new))


def test_a_loop_that_never_ends_is_refused():
    endless = "{op: Loop, in: [null, c, x], out: [y], attrs: {body: {inputs: [i, go, v], outputs: [go, v]}}}"
    (case,) = read(f"inputs: {{c: {{values: [true]}}, x: [3]}}\ngraph: [{endless}]\nbackward: false")
    (result,) = opconform.run([case], "numpy")
    assert (result.status, "has not ended after 10,000 iterations" in result.reason) == ("error", True)


def test_bodies_are_written_back_as_they_were_read():
    for case in (case for case in built_in("If", "Loop", "Scan") if case.dtype == "float32"):
        again = loaded(document(case))
        assert again and document(again) == document(case), case.id


class Rewriting(opconform.Backend):
    takes_dynamic = True

    def __init__(self, rewrite):
        self.rewrite = rewrite

    def compile(self, program):
        nodes = tuple(
            replace(node, attrs=self.rewrite(node.attrs)) if "body" in node.attrs or node.op == "If" else node
            for node in program.nodes
        )
        compiled = opconform.Compiled()
        compiled.run = lambda inputs: opconform.Outcome(
            opconform.evaluate(replace(program, nodes=nodes), inputs)
        )
        return compiled


def without(name):
    return lambda attrs: {key: value for key, value in attrs.items() if key != name}


def ignoring_its_condition(attrs):
    body = attrs["body"]
    return {"body": replace(body, outputs=(body.inputs[1], *body.outputs[1:]))}


@pytest.mark.parametrize(
    ("op", "case", "rewrite"),
    [
        ("If", "outer_values", lambda attrs: dict.fromkeys(attrs, attrs["then_branch"])),
        ("Loop", "until_its_condition_fails[trips=9", ignoring_its_condition),
        ("Scan", "axes_and_directions", without("scan_input_directions")),
        ("Scan", "axes_and_directions", without("scan_output_axes")),
    ],
)
def test_a_wrong_runtime_fails_and_a_right_one_passes(op, case, rewrite):
    cases = [each for each in built_in(op) if case in each.id]
    assert "fail" in {result.status for result in opconform.run(cases, Rewriting(rewrite))}
    assert {result.status for result in opconform.run(cases, Rewriting(dict))} == {"pass"}


def test_a_condition_that_a_rounding_could_turn_leaves_the_result_open():
    near = """\
inputs: {x: {values: [3]}, a: [40]}
graph:
  - {op: Sqrt, in: [x], out: [root]}
  - {op: Mul, in: [root, root], out: [back]}
  - {op: Less, in: [back, x], out: [c]}
  - {op: Neg, in: [a], out: [b]}
  - {op: If, in: [c], out: [y], attrs: {then_branch: {outputs: [a]}, else_branch: {outputs: [b]}}}
backward: false
"""
    (result,) = opconform.run(read(near), "numpy")
    assert (result.status, result.weak) == ("pass", True)


def test_a_body_in_a_dtype_that_onnx_lacks_there_is_unsupported():
    pytest.importorskip("onnxruntime")
    text = IF.replace("op: Neg, in: [x]", "op: Concat, attrs: {axis: 0}, in: [x]") + "dtypes: [float8_e5m2]"
    (found,) = opconform.run(read(text), "onnxruntime")
    assert found.status == "unsupported" and "Concat has no float8_e5m2" in found.message


def test_an_invalid_graph_with_a_body_reaches_the_runtime():
    pytest.importorskip("onnxruntime")
    (found,) = opconform.run(read(IF.replace("[true]", "[true, false]") + "raises: true"), "onnxruntime")
    assert found.status == "pass"

"""A bad file gives a line and a cause, and never any other exception."""

import contextlib
import copy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from opconform.casefile.case import BadFile
from opconform.casefile.draw import draw_inputs
from opconform.casefile.load import load_mapping
from opconform.casefile.templates.variables import plain
from opconform.casefile.text.yaml_reader import parse
from support.case_text import problems_of

ADD = "op: Add\ninputs: {a: [2], b: [2]}\n"
NEG = "op: Neg\ninputs:\n  x: "
GRAPH = "inputs: {x: [2]}\ngraph:\n- {op: Neg, in: x, out: y}\n"
TEN = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]"


def square_matrix(variables):
    return "matrix: {" + ", ".join(f"v{i}: {TEN}" for i in range(variables)) + "}\n"


# Part of the message -> the file, whose last line has the mistake.
MISTAKES = {
    "expected a case": "- op: Add",
    "needs op or graph": "inputs: {x: [2]}",
    "unknown key tolerence; did you mean tolerance?": ADD + "tolerence: exact",
    "duplicate key op": ADD + "OP: Sub",
    "reads format 1, not 2": ADD + "format: 2",
    "the list is empty": ADD + "cases: []",
    "needs a name": ADD + "cases:\n- seed: 1",
    "expected one line of text": ADD + 'name: "a\\nb"',
    "duplicate name a": ADD + "cases:\n- name: a\n- name: a",
    "unknown operator Sofmax; did you mean Softmax?": "inputs: [[2]]\nop: Sofmax",
    "Add at opset 3 is not implemented": "opset: 3\ninputs: [[2], [2]]\nop: Add",
    "has no attribute axes; did you mean axis?": "op: Softmax\ninputs: [[2]]\nattrs: {axes: 1}",
    "axes is an input of ReduceSum": "op: ReduceSum\ninputs: [[2]]\nattrs: {axes: [0]}",
    "no attribute allowzero yet at opset 13": "op: Reshape\nopset: 13\nattrs: {allowzero: 1}",
    "needs the attribute to": "inputs: [[2]]\nop: Cast",
    "attrs.axis: expected a whole number, not 1.5": "op: Softmax\ninputs: [[2]]\nattrs: {axis: 1.5}",
    "must be one of tanh": "op: RNNCell\nattrs: {activation: sine}",
    "say how many outputs": "inputs: [[2]]\nop: Split",
    "Add has no input z; expected one of A, B": "op: Add\ninputs:\n  a: [2]\n  z: [2]",
    "input B is required": "op: Add\ninputs: {a: [2]}",
    "3 inputs are too many": "op: Add\ninputs: [[2], [2], [2]]",
    "cannot be int32": "op: Tanh\ndtypes: [float32, int32]\ninputs: [[2]]",
    "Not takes bool, not float32": "op: Not\ninputs: [[2]]\ndtypes: [float32]",
    "takes none of these": "op: Tanh\ninputs: [[2]]\ndtypes: integers",
    "did you mean float32?": ADD + "dtypes: [flaot32]",
    "duplicate dtype float16": ADD + "dtypes: [half, fp16]",
    "would run the same": NEG + "{shape: [2], dtype: float32}\ndtypes: [float16, float32]",
    "expected at least 0, not -1": NEG + "[-1]",
    "expected a shape": NEG + "3",
    "shape is missing": NEG + "{normal: [0, 1]}",
    "normal and uniform exclude each other": NEG + "{shape: [2], normal: [0, 1], uniform: [0, 1]}",
    "expected two numbers": NEG + "{shape: [2], normal: 1}",
    "cannot be negative": NEG + "{shape: [2], normal: [0, -1]}",
    "above high": NEG + "{shape: [2], uniform: [1, 0]}",
    "high is excluded": NEG + "{shape: [2], randint: [1, 1]}",
    "3 values cannot fill": NEG + "{shape: [2], values: [1, 2, 3]}",
    "differ in length": NEG + "{values: [[1, 2], [3]]}",
    "the nesting gives shape [1, 2]": NEG + "{shape: [2, 1], values: [[1, 2]]}",
    "128 does not fit int8": NEG + "{values: [max+1], dtype: int8}",
    "expected a whole number for int8": NEG + "{values: [nan], dtype: int8}",
    "needs at least 3 axes": NEG + "{shape: [2, 2], layout: channels_last}",
    "no such file": NEG + "{file: missing.npy}",
    "unknown variable $size; did you mean $sizes?": "matrix: {sizes: [1]}\n" + NEG + "[$size]",
    "cannot compute 4//$n": "matrix: {n: [0]}\n" + NEG + "[4//$n]",
    "not 1.5 (for n: 3, dtype: float32)": "matrix: {n: [2, 3]}\n" + NEG + "[$n/2]",
    "expected a number, not \"__import__('os')\"": NEG + "[__import__('os')]",
    "expected a number, not '2 .real'": "matrix: {n: [2]}\n" + NEG + "[$n .real]",
    "duplicate row": ADD + "matrix: {n: [1, 1]}",
    "would never run": ADD + "matrix: {n: []}",
    "differ in having k": ADD + "matrix:\n- {n: 1}\n- {n: 2, k: 1}",
    "list those under dtypes": ADD + "matrix: {dtype: [float16]}",
    "op and graph exclude each other": ADD + "graph: [{op: Neg, in: a, out: y}]",
    "neither an input nor the output of an earlier node": GRAPH + "- {op: Neg, in: later, out: z}",
    "already a value called y": GRAPH + "- {op: Neg, in: x, out: y}",
    "cannot be the name of a value": GRAPH + "- {op: Neg, in: x, out: grad(x)}",
    "nothing uses this input": "graph: [{op: Neg, in: x, out: y}]\ninputs:\n  x: [2]\n  w: [2]",
    "unknown output z": GRAPH + "outputs: [z]",
    "backward is false": GRAPH + "backward: false\noutputs: [grad(x)]",
    "X is const": NEG + "{shape: [2], const: true}\nbackward: {wrt: x}",
    "no gradient passes from y to k": (
        "inputs: {x: [2], k: [2]}\nbackward: null\n"
        "graph: [{op: Less, in: [x, k], out: m}, {op: Where, in: [m, x, x], out: y}]\noutputs: [grad(k)]"
    ),
    "not among the inputs that the case differentiates": (
        ADD + "backward: {wrt: a}\ntrain: {steps: 2, lr: 1, update: b}"
    ),
    "a rule has one of": ADD + "tolerance: {ulp: 1, rtol: 1}",
    "0 or more, not -1": ADD + "tolerance: {atol: -1}",
    "no value called q": ADD + "tolerance: {ulp: 1, tensor: q}",
    "does not check A": ADD + "expect: {a: [1, 2]}",
    "not a regular expression": ADD + "raises: {torch: '('}",
    "has no results to check": ADD + "raises: true\nexpect: {c: [1, 2]}",
    "neither used nor a result": GRAPH + "equivalent:\n- {op: Neg, in: x, out: z}",
    "y is float16 here": GRAPH + "equivalent:\n- {op: Cast, in: x, out: y, attrs: {to: half}}",
    "is not NAME=VALUE": ADD + "options: {'torch:cuda': {a: b}}",
    "expected the reason": ADD + "weak: true",
    # Limits
    "past the limit of 1,099,511,627,776 elements": NEG + "[10000000, 10000000]",
    "elements in all": "op: Add\ninputs: {a: [1048576, 1048576], b: [1]}",
    "33 axes": NEG + str([1] * 33),
    "rows are past the limit": ADD + square_matrix(9).strip(),
    "1,000,000 cases": square_matrix(5) + "dtypes: all\n" + ADD.strip(),
    "values in all its cases": square_matrix(5) + f"op: Neg\ninputs: [{{values: {[0] * 2000}}}]",
    "variables filled in": f"matrix: {{v: [{[0] * 1000}]}}\nop: Neg\ninputs: [{{values: [{'$v, ' * 1000}]}}]",
    "too large": NEG + "[9**9**9]",
    "at most 1,000,": ADD + "train: {steps: 1e9, lr: 1, update: a}",
    "outputs are past the limit": "attrs: {num_outputs: 1000000000}\ninputs: [[2]]\nop: Split",
    "must fill whole axes": ADD + "expect: {c: {shape: [100000], values: [1, 2, 3]}}",
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_one_mistake_gives_one_problem_with_its_line_and_cause(cause):
    text = MISTAKES[cause]
    ((line, message),) = problems_of(text)
    assert cause in message
    assert line == text.count("\n") + 1


def test_all_of_a_files_mistakes_come_at_once_and_a_matrix_repeats_none():
    found = problems_of("""
        matrix: {n: [1, 2, 3]}
        dtypes: [float16, float32]
        notes: x
        cases:
          - name: first
            op: Sofmax
            inputs:
              input: {shape: [$n], nromal: [0, 1]}
            tolerance: roughly
          - name: second
            op: Add
            op: Sub
            attrs: {axis: 1}
            inputs:
              a: [-1]
              b: {shape: [2], dtype: flot}
            seed: soon
    """)
    assert [line for line, _ in found] == [3, 6, 8, 9, 12, 13, 15, 16, 17]


def test_a_flood_of_mistakes_is_cut_short():
    found = problems_of(ADD + "".join(f"key{i}: 1\n" for i in range(20_000)))
    assert len(found) == 501
    assert "first 500" in found[-1][1]


EVERY_KEY = """
matrix: {n: [2], t: [float32]}
dtypes: [float32]
cases:
  - name: single
    op: Add
    opset: 14
    attrs: {}
    inputs: {a: {shape: [$n], normal: [0, 1], special: [1], layout: strided, when: true}, b: {values: [1, 2]}}
    outputs: [c]
    backward: {wrt: [a], from: [c], upstream: {randint: [0, 3], sorted: true}}
    tolerance: [{ulp: 1, dtype: [float32], backend: torch, tensor: c}]
    expect: {c: {shape: [2], values: [1]}}
    train: {steps: 2, lr: 1, update: [a]}
    aliases: {c: a}
    may_modify: [b]
    lowered: {x: {Add: 1}}
    options: {x: {y: z}}
  - name: graph
    inputs: {x: [2], dy: {shape: [2], dtype: $t, const: true}}
    graph: [{op: Split, in: [x], out: [y], attrs: {num_outputs: 1}}]
    equivalent: [{op: Neg, in: [dy], out: grad(x)}]
    backward: {upstream: {input: dy}}
    raises: false
"""
ODD = [
    None,
    True,
    0,
    -1,
    0.5,
    float("nan"),
    10**400,
    "",
    "a",
    "$n",
    "$",
    "1/0",
    "grad()",
    [],
    {},
    [[]],
    [None],
]
ODD += [[1, [2]], {"a": 1}, {"shape": None}, [{}], ["", ""], "int8", "Concat", [0], "grad(a)", {"values": []}]


def places(value, path=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from places(item, (*path, key))


DOCUMENT = plain(parse(EVERY_KEY, Path("t.yaml")))


def with_value(place, value):
    document = parent = copy.deepcopy(DOCUMENT)
    for key in place[:-1]:
        parent = parent[key]
    parent[place[-1]] = value
    return document


def test_the_document_to_spoil_is_valid():
    assert [case.name for case in load_mapping(DOCUMENT, "t.yaml")] == ["single", "graph"]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.sampled_from(list(places(DOCUMENT))), st.sampled_from(ODD))
def test_any_value_anywhere_is_drawn_or_refused(place, value):
    with contextlib.suppress(BadFile):
        for case in load_mapping(with_value(place, value), "t.yaml"):
            drawn = draw_inputs(case, 0)
            assert all(drawn[name].shape == spec.shape for name, spec in case.inputs.items())

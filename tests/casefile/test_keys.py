"""What each key of a valid file comes to."""

import numpy as np
import pytest

from opconform import dtypes
from opconform.casefile.case import Backward, Input, Train, Values
from opconform.casefile.keys.attributes import read_attributes
from opconform.casefile.text.item import Item
from opconform.common.graph import Node
from opconform.common.tolerance import Tolerance
from opconform.ops import Operator
from support.case_text import case_of, cases_of

NORMAL = Values("normal", (0.0, 1.0))


def input_dtypes(case):
    return [spec.dtype for spec in case.inputs.values()]


def test_the_smallest_file_gets_every_default():
    case = case_of("op: matmul\ninputs: {a: [8, 64], b: [64, 4]}")
    assert (case.id, case.line) == ("t/t float32", 2)
    assert case.nodes == (Node("MatMul", ("A", "B"), ("Y",), {}, 22),)
    assert case.inputs == {"A": Input((8, 64), "float32", NORMAL), "B": Input((64, 4), "float32", NORMAL)}
    assert case.backward == Backward(("A", "B"), ("Y",))


def test_a_case_replaces_a_default_whole_and_null_removes_it():
    cases = cases_of("""
        op: Shrink
        attrs: {lambd: 2, bias: 1}
        inputs: {input: [3]}
        cases:
          - name: inherits
          -
          - {name: replaces, attrs: {bias: 3}}
          - {name: removes, attrs: null}
          - {name: graph, graph: [{op: Neg, in: input, out: y}]}
    """)
    assert [case.nodes[0].attrs for case in cases] == [{"lambd": 2, "bias": 1}, {"bias": 3}, {}, {}]


def test_source_is_the_case_as_written_and_loads_alone():
    _, case = cases_of("""
        op: Add  # a comment
        dtypes: [float16]
        cases:
        - name: first
          inputs: &same {a: [2], b: {shape: [2], normal: [1e-5, 1]}}
        - dtypes:
          - fp64
          note: |
            Two
            lines
          name: second
          inputs: *same
    """)
    assert case.source.startswith("name: second\nop: Add  # a comment\ndtypes:\n- fp64\nnote: |\n  Two\n")
    again = case_of(case.source)
    assert (again.id, again.inputs, again.note) == (case.id, case.inputs, "Two\nlines")


def test_matrix_runs_every_combination_with_arithmetic():
    cases = cases_of("""
        op: Neg
        matrix: {n: [4, 6], k: [1, -1]}
        inputs:
          x: {shape: [$n/2, 2*$n + $k, ($n + 1)//2], normal: [-$k, 1/$n]}
    """)
    assert [case.id for case in cases[:2]] == ["t/t[n=4,k=1] float32", "t/t[n=4,k=-1] float32"]
    assert cases[1].inputs["X"] == Input((2, 7, 2), "float32", Values("normal", (1.0, 0.25)))
    assert cases[2].inputs["X"].shape == (3, 13, 3)


def test_matrix_rows_may_hold_operators_whole_inputs_and_nulls():
    first, second = cases_of("""
        op: $op
        dtypes: float16
        matrix:
          - {op: Softmax, x: [2, 3], axis: 0}
          - {x: {values: [1], dtype: $dtype}, op: Neg, axis: null}
        attrs: {axis: $axis}
        inputs: [$x]
    """)
    assert (first.op, first.nodes[0].attrs, first.inputs["input"].shape) == ("Softmax", {"axis": 0}, (2, 3))
    assert (second.op, second.nodes[0].attrs, input_dtypes(second)) == ("Neg", {}, ["float16"])


def test_variables_work_in_names_and_beside_words_but_not_in_notes_or_patterns():
    case = case_of("""
        op: Add
        dtypes: int8
        note: costs $n
        matrix: {n: -2, word: max-1, out: c}
        inputs: {a: {values: [min-$n, -$word]}, b: [2]}
        expect: {$out: [0, 0]}
    """)
    assert case.inputs["A"].values.arguments == (-126, -126)
    assert (case.note, list(case.expect)) == ("costs $n", ["C"])
    assert case_of("op: Neg\ninputs: [[2]]\nraises: {torch: a$b}").raises == {"torch": "a$b"}


@pytest.mark.parametrize(
    ("op", "written", "expected"),
    [
        ("Neg", "[fp16, BF16, Double]", ("float16", "bfloat16", "float64")),
        ("Neg", "integers", ("int8", "int16", "int32", "int64")),
        ("Neg", "[int8, floats, float32]", ("int8", *dtypes.FLOATS)),
        ("Tanh", "all", dtypes.FLOATS),
        ("Not", "null", ("bool",)),
    ],
)
def test_dtypes(op, written, expected):
    assert tuple(case.dtype for case in cases_of(f"op: {op}\ndtypes: {written}\ninputs: [[2]]")) == expected


def test_an_input_takes_the_fixed_dtype_or_that_of_its_group():
    case = case_of("op: Where\ndtypes: [float16]\ninputs: [[2], [2], [2]]")
    assert input_dtypes(case) == ["bool", "float16", "float16"]
    case = case_of("op: Add\ninputs: [[2], {shape: [2], dtype: int8}]")
    assert (case.dtype, input_dtypes(case)) == ("int8", ["int8", "int8"])
    case = case_of("""
        inputs: {x: [2], w: [2]}
        graph: [{op: Cast, in: x, out: h, attrs: {to: half}}, {op: Mul, in: [h, w], out: y}]
    """)
    assert input_dtypes(case) == ["float32", "float16"]


def test_attributes_are_put_in_the_terms_of_onnx():
    def attrs(op, written):
        return case_of(f"op: {op}\nattrs: {written}\ninputs: [[2]]").nodes[0].attrs

    assert attrs("Shrink", "{LAMBD: 0.1}") == {"lambd": float(np.float32(0.1))}
    assert repr(attrs("ReduceSum", "{keepdims: false}")) == "{'keepdims': 0}"
    assert attrs("Cast", "{to: bf16}") == attrs("Cast", "{to: 16}") == {"to": 16}


def test_variadic_inputs_keep_their_numbers_when_one_is_absent():
    case = case_of("op: Concat\nattrs: {axis: 0}\ninputs: [[2], {shape: [1], when: [true, 0]}, [3]]")
    assert case.nodes[0].inputs == tuple(case.inputs) == ("inputs0", "inputs2")


@pytest.mark.parametrize(
    ("rest", "made", "checked"),
    [
        ("inputs: [[6]]\nattrs: {num_outputs: 2}", ("outputs0", "outputs1"), None),
        ("inputs: [[6], {values: [1, 5]}]", ("outputs0", "outputs1"), None),
        ("inputs: [[6], {values: [1, 5]}]\noutputs: outputs0", ("outputs0", "outputs1"), ("outputs0",)),
        ("inputs: [[6]]\nopset: 13\noutputs: [p, q, r]", ("p", "q", "r"), None),
    ],
)
def test_variadic_outputs(rest, made, checked):
    case = case_of(f"op: Split\n{rest}")
    assert (case.nodes[0].outputs, case.outputs) == (made, checked or made)


def test_absent_inputs_void_what_names_them():
    without, with_ = cases_of("""
        op: FusedLinearParamGradAdd
        matrix: {has: [false, true]}
        attrs: {has_bias: $has}
        inputs: {x: [2, 3], dy: [2, 4], dweight: {shape: [3, 4], when: $has}, dbias: [4]}
        aliases: {dweight_out: dweight, dbias_out: dbias}
        may_modify: [dweight]
        backward: {wrt: [x, dweight]}
    """)
    assert without.nodes[0].inputs == ("x", "dy", "", "dbias")
    assert (without.outputs, without.aliases, without.may_modify) == (("dweight_out",), {}, ())
    assert with_.aliases == {"dweight_out": "dweight", "dbias_out": "dbias"}
    assert (without.backward.wrt, with_.backward.wrt) == (("x",), ("x", "dweight"))


GRAPH = """
    inputs: {x: [2], limit: [2], k: {shape: [2], const: true}, z: [2]}
    graph:
      - {op: Greater, in: [x, limit], out: mask}
      - {op: Where, in: [mask, x, k], out: y}
      - {op: Neg, in: z, out: other}
      - {op: Neg, in: k, out: fixed}
"""


def test_backward_follows_differentiable_paths_only():
    assert case_of(GRAPH).outputs == ("y", "other", "fixed")
    assert case_of(GRAPH).backward == Backward(("x", "z"), ("y", "other"))
    assert case_of(GRAPH + "    backward: {from: other}").backward == Backward(("z",), ("other",))
    assert case_of(GRAPH + "    backward: {wrt: X}").backward == Backward(("x",), ("y",))
    assert case_of(GRAPH + "    backward: no").backward is None
    assert case_of(GRAPH + "    dtypes: int32\n    backward: {wrt: x}").backward is None


def test_a_gradient_among_the_outputs_joins_wrt():
    case = case_of("""
        inputs: {x: [2]}
        graph: [{op: Neg, in: x, out: t}, {op: Tanh, in: t, out: y}]
        outputs: [grad(t)]
        train: {steps: 3, lr: 1e-2, update: x}
    """)
    assert (case.outputs, case.backward.wrt, case.train) == (("y",), ("x", "t"), Train(3, 0.01, ("x",)))


def test_equivalent_and_upstream_may_bring_inputs_of_their_own():
    case = case_of("""
        op: Mul
        dtypes: float16
        inputs: {a: [2], b: [2], dy: [2]}
        backward: {upstream: {input: dy}}
        equivalent: [{op: Mul, in: [b, a], out: c}, {op: Mul, in: [dy, b], out: grad(a)}]
    """)
    assert case.equivalent == (Node("Mul", ("B", "A"), ("C",)), Node("Mul", ("dy", "B"), ("grad(A)",)))
    assert (case.backward, case.inputs["dy"].dtype) == (Backward(("A", "B"), ("C",), "dy"), "float16")


def test_tolerances_for_other_dtypes_are_dropped():
    half, single = cases_of("""
        op: Neg
        dtypes: [float16, float32]
        inputs: [[2]]
        tolerance: [exact, {dtype: fp16, ulp: 2}, {rtol: 1e-3, backend: torch, tensor: [y, grad(x)]}]
    """)
    narrowed = Tolerance("isclose", rtol=1e-3, backends=("torch",), tensors=("Y", "grad(X)"))
    assert half.tolerances == (Tolerance("exact"), Tolerance("ulp", ulp=2), narrowed)
    assert single.tolerances == (Tolerance("exact"), narrowed)


def test_expected_floats_are_not_rounded_and_integers_are_exact():
    def expected(dtype, written):
        return case_of(f"op: Neg\ndtypes: {dtype}\ninputs: [[2]]\nexpect: {{y: {written}}}").expect["Y"]

    assert expected("float16", "{shape: [2], values: [0.1]}").tolist() == [0.1, 0.1]
    assert expected("int64", "[[9007199254740993], [min]]").tolist() == [[2**53 + 1], [-(2**63)]]
    assert expected("int8", "{shape: [1000000, 2], values: [1, 2]}")[-1].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("op: Add\ninputs: [[2], {shape: [2], dtype: int8}]", ["float32", "int8"]),
        ("op: Add\ninputs: [[2]]", ["float32"]),
        ("op: Tanh\ndtypes: int32\ninputs: [[2]]", ["int32"]),
        ("op: Not\ndtypes: float32\ninputs: [[2]]", ["float32"]),
        ("op: RNNCell\nattrs: {activation: sine}", []),
    ],
)
def test_invalid_input_is_the_point_of_a_case_that_raises(text, expected):
    case = case_of(f"{text}\nraises: true")
    assert (case.raises, case.backward, input_dtypes(case)) == ({}, None, expected)


def test_backend_keys_keep_their_text():
    case = case_of("""
        op: Neg
        inputs: [[2]]
        options: {torch: {TF32: true, threads: 2}}
        lowered: {"onnxruntime: optimize=all": {Neg: 1}}
    """)
    assert case.options == {"torch": {"tf32": "true", "threads": "2"}}
    assert case.lowered == {"onnxruntime:optimize=all": {"Neg": 1}}


@pytest.mark.parametrize(
    ("text", "made", "checked"),
    [
        ("op: LayerNormalization\ninputs: [[2, 3], [3]]", ("Y",), ("Y",)),
        ("op: LayerNormalization\ninputs: [[2, 3], [3]]\noutputs: invstddev", ("Y", "", "InvStdDev"), None),
        ("inputs: {x: [3], k: [1]}\ngraph: [{op: TopK, in: [x, k], out: v}]", ("v", "v.Indices"), ("v",)),
    ],
)
def test_only_optional_outputs_are_left_out(text, made, checked):
    case = case_of(text)
    assert (case.nodes[0].outputs, case.outputs) == (made, checked or made[-1:])


def test_the_default_opset_is_the_first_that_has_every_operator():
    case = case_of("inputs: {x: [2]}\ngraph: [{op: Neg, in: x, out: t}, {op: Swish, in: t, out: y}]")
    assert [node.opset for node in case.nodes] == [24, 24]


def test_a_tensor_attribute_becomes_an_array():
    operator = Operator("ConstantOfShape", np.full, is_composite=False, family="shape")
    attrs = read_attributes(Item({"value": {"values": ["max"]}}, 1), operator, 22, "bfloat16", valid=True)
    assert dtypes.name_of(attrs["value"]) == "bfloat16"
    assert attrs["value"].tolist() == [dtypes.FORMATS["bfloat16"].largest]

"""What only a runtime with an optimiser and I/O binding can show."""

import pytest

from support.judging import result

pytest.importorskip("onnxruntime")

FUSION = """
    inputs: {x: [5, 8], w: {shape: [8, 4], const: true}, b: {shape: [4], const: true}}
    graph: [{op: MatMul, in: [x, w], out: t}, {op: Add, in: [t, b], out: y}]
    lowered: {onnxruntime: {Gemm: 1, Add: 0}}
"""


def test_a_fusion_that_did_not_happen_fails():
    assert result(FUSION, "onnxruntime").status == "pass"
    by_option = result(FUSION, "onnxruntime:optimize=none")
    by_case = result(FUSION + "    options: {onnxruntime: {optimize: none}}", "onnxruntime")
    for found in (by_option, by_case):
        assert found.status == "fail"
        assert "0 Gemm, expected 1; 1 Add, expected 0\nit holds 1 Add, 1 MatMul" in found.reason


def test_lowered_is_never_a_pass_on_a_backend_that_shows_no_graph():
    assert result(FUSION.replace("onnxruntime", "numpy"), "numpy").status == "unsupported"


def test_backward_is_labelled_as_the_gradient_graph():
    found = result(FUSION, "onnxruntime", "backward")
    assert (found.status, found.via) == ("pass", "gradient-graph")


def test_in_place_updates_are_bound_and_views_are_unsupported():
    assert result("{op: Add, inputs: [[33], [33]], aliases: {C: A}}", "onnxruntime").status == "pass"
    view = result(
        "{op: Expand, inputs: [[1], {values: [5], const: true}], aliases: {output: input}}", "onnxruntime"
    )
    assert (view.status, "no views" in view.reason) == ("unsupported", True)


def test_float16_says_when_it_was_computed_in_float32():
    found = result("{op: Softmax, dtypes: [float16], inputs: [[9]]}", "onnxruntime")
    assert "computed in float32" in found.remarks[0]


def test_invalid_input_is_not_passed_by_our_own_decomposition():
    assert result("{op: BiasAdd, inputs: [[2, 3], [4]], raises: true}", "onnxruntime").status == "unsupported"

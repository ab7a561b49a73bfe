"""Where ONNX gives two answers both pass, and a third does not. Where it gives none, any does."""

import numpy as np
import pytest

from opconform import Check, ops
from support.case_text import case_of
from support.judging import kernels, result

RISING = "{values: [[[1, 2, 3, 4]]]}"
TWO_ANSWERS = {
    "RoiAlign max": (
        "op: RoiAlign, attrs: {mode: max, sampling_ratio: 1}, "
        "inputs: [{shape: [1, 1, 2, 2], values: [1]}, {values: [[0, 0, 2, 2]]}, {values: [0]}]",
        [[[[1]]]],
        [[[[0.25]]]],
    ),
    "10 by 0.7": (
        "op: Resize, inputs: {X: {shape: [10], values: [1]}, scales: {values: [0.7]}}",
        [1] * 7,
        [1] * 6,
    ),
    "last window": (
        "op: MaxPool, opset: 19, attrs: {kernel_shape: [2], strides: [2], pads: [0, 1], ceil_mode: 1}, "
        f"inputs: [{RISING}]",
        [[[2, 4]]],
        [[[2, 4, 0]]],
    ),
    "VALID with ceil_mode": (
        f"op: MaxPool, attrs: {{kernel_shape: [3], strides: [2], auto_pad: VALID, ceil_mode: 1}}, "
        f"inputs: [{RISING}]",
        [[[3]]],
        [[[3, 4]]],
    ),
}
SMALL = "Q: [1, 2, 3, 4], K: [1, 2, 3, 4], V: [1, 2, 3, 4]"
VALID_BY_ONE_READING = [
    f"op: Attention, inputs: {{{SMALL}, attn_mask: {{shape: [3, 3], dtype: int32, randint: [-2, 2]}}}}",
    f"op: Attention, attrs: {{q_num_heads: 2, kv_num_heads: 2}}, inputs: {{{SMALL}}}",
    "op: Pad, attrs: {mode: reflect}, inputs: [[2], {values: [2, 0]}]",
]


def passes(text, values):
    check = Check(case_of(f"{{{text}}}"))
    return check.judge({name: np.array(values, np.float32) for name in check.reference}).status == "pass"


@pytest.mark.parametrize(("text", "usual", "other"), TWO_ANSWERS.values(), ids=TWO_ANSWERS)
def test_both_answers_pass_and_no_third(text, usual, other):
    assert (passes(text, usual), passes(text, other), passes(text, np.array(other) * 2)) == (
        True,
        True,
        False,
    )


def test_the_last_window_is_settled_from_opset_22():
    text, _, other = TWO_ANSWERS["last window"]
    assert not passes(text.replace("opset: 19", "opset: 22"), other)


@pytest.mark.parametrize("text", VALID_BY_ONE_READING)
@pytest.mark.parametrize("demand", ["backward: false", "raises: true"])
def test_a_result_passes_and_so_does_an_error(text, demand):
    def refuse(*inputs, **attrs):
        raise ValueError("no")

    case = f"{{{text}, {demand}}}"
    op = case_of(case).op
    assert result(case, "numpy").status == result(case, kernels(op, refuse)).status == "pass"
    assert result(case, kernels(op, lambda x, *others, **attrs: x)).status == "fail"


ELEMENTWISE = [name for name in ops.names() if ops.lookup(name).family == "elementwise"]


@pytest.mark.parametrize("name", [name for name in ELEMENTWISE if ops.lookup(name).differentiable])
def test_no_gradient_is_demanded_outside_a_domain(name):
    operands = ["{values: [-3.6, 0, 2, 0.5, -2]}", "{values: [0.5, 0, 2, 3, 0]}"]
    inputs = ", ".join(operands[: len(ops.lookup(name).signature().inputs)])
    attrs = {"Cast": "{to: float32}", "Mod": "{fmod: 1}"}.get(name, "{}")
    case = case_of(f"{{op: {name}, attrs: {attrs}, inputs: [{inputs}]}}")
    (outside,) = map(np.isnan, Check(case).reference.values())
    for bound in Check(case, "backward").bounds.values():
        assert np.isinf(bound[outside]).all()
        assert not np.isinf(bound).all()

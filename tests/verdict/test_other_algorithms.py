"""Right kernels that do not follow the definition's steps pass, and a fault in the same kernels fails."""

import functools

import numpy as np
import pytest

from opconform import Check, assert_conforms, dtypes
from support.judging import cases


def check(text, direction="backward"):
    (case,) = cases(text)
    return Check(case, direction)


def status(of, name, array):
    """With every other tensor as the reference has it."""
    right = {each: dtypes.convert(value, of.case.dtype) for each, value in of.reference.items()}
    return of.judge({**right, name: dtypes.convert(array, of.case.dtype)}).status


@pytest.mark.parametrize(
    ("dtype", "width", "upstream"), [("float32", 31, "values: [0.1]"), ("float16", 15, "normal: [1, 0.01]")]
)
def test_the_corners_of_an_edge_pad_may_be_added_up_all_at_once(dtype, width, upstream):
    of = check(f"""
        op: Pad
        dtypes: [{dtype}]
        attrs: {{mode: edge}}
        inputs: {{data: [3, 3], pads: {{values: {[width] * 4}, const: true}}}}
        backward: {{upstream: {{{upstream}}}}}
    """)
    *_, g = of.inputs.values()
    sources = np.pad(np.arange(9).reshape(3, 3), width, "edge")

    def gradient(rows):
        total = np.zeros(9, g.dtype)
        np.add.at(total, sources[rows].ravel(), g[rows].ravel())
        return total.reshape(3, 3)

    assert status(of, "grad(data)", gradient(slice(None))) == "pass"
    assert status(of, "grad(data)", gradient(slice(width // 2, None))) == "fail"


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_a_loops_input_that_its_body_reads_too_may_get_its_gradients_in_any_order(dtype):
    body = "{inputs: [i, go, v], graph: [{op: Neg, in: [x], out: [w]}], outputs: [go, v, w]}"
    of = check(f"""
        dtypes: [{dtype}]
        inputs: {{m: {{shape: [], values: [2]}}, x: [5000]}}
        graph: [{{op: Loop, in: [m, null, x], out: [y, z], attrs: {{body: {body}}}}}]
    """)
    *_, carried, (first, second) = of.inputs.values()
    assert status(of, "grad(x)", carried - first - second) == "pass"
    assert status(of, "grad(x)", carried - first) == "fail"


@pytest.mark.parametrize(
    ("dtype", "trips", "lost"),
    [("float32", 30, 1), ("float32", 200, 1), ("float16", 30, 1), ("float16", 200, 20), ("bfloat16", 30, 3)],
)
def test_a_value_that_a_long_loop_reads_may_get_its_equal_gradients_one_by_one(dtype, trips, lost):
    body = "{inputs: [i, go, v], graph: [{op: Add, in: [v, x], out: [w]}], outputs: [go, w]}"
    of = check(f"""
        dtypes: [{dtype}]
        inputs: {{m: {{shape: [], values: [{trips}]}}, start: [500], x: [500]}}
        graph: [{{op: Loop, in: [m, null, start], out: [y], attrs: {{body: {body}}}}}]
    """)
    *_, g = of.inputs.values()
    assert status(of, "grad(x)", functools.reduce(np.add, [g] * trips)) == "pass"
    assert status(of, "grad(x)", g.astype(np.float32) * trips) == "pass"
    assert status(of, "grad(x)", functools.reduce(np.add, [g] * (trips - lost))) == "fail"


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("op", ["Min", "Sum", "Mean"])
@pytest.mark.parametrize("first", [1, 2])
def test_three_broadcast_inputs_may_be_taken_pair_by_pair(first, op, dtype):
    of = check(f"""
        dtypes: [{dtype}]
        inputs: {{a: [200, 1, 1], b: [1, 9, 1], c: [1, 1, 7]}}
        graph: [{{op: {op}, in: [a, b, c], out: y}}]
    """)
    a, b, c, g = (x.astype(np.float32) for x in of.inputs.values())
    terms = g * ((a < b) & (a < c)) if op == "Min" else g / (3 if op == "Mean" else 1)

    def gradient(terms):
        of_pair = dtypes.convert(terms.sum(first, keepdims=True), dtype)
        return of_pair.astype(np.float32).sum((1, 2), keepdims=True)

    assert status(of, "grad(a)", gradient(terms)) == "pass"
    assert status(of, "grad(a)", gradient(terms[..., 1:])) == "fail"
    assert status(of, "grad(a)", gradient(terms) * (1 + 8 * dtypes.FORMATS[dtype].roundoff)) == "fail"


def one_at_a_time(x):
    return np.array([functools.reduce(np.multiply, np.delete(x, i)) for i in range(len(x))])


@pytest.mark.parametrize(
    ("values", "may_divide"),
    [([3e-25, 2e-28], False), ([1e-20, -4, 1e-30], False), ([1e25, 2e25], False), ([1.01] * 999, True)],
)
def test_a_products_gradient_may_divide_a_factor_out_only_if_the_whole_product_fits(values, may_divide):
    written = ", ".join(f"{value:.2e}" for value in values)
    of = check(f"{{op: ReduceProd, inputs: {{data: {{values: [{written}]}}}}}}")
    x, g = of.inputs.values()
    with np.errstate(all="ignore"):
        assert status(of, "grad(data)", g * one_at_a_time(x)) == "pass"
        assert status(of, "grad(data)", g * one_at_a_time(x[::-1])[::-1]) == "pass"
        assert status(of, "grad(data)", g * (x.prod() / x)) == ("pass" if may_divide else "fail")


def test_the_product_of_the_other_factors_may_underflow_on_the_way_in_any_order():
    of = check("{op: ReduceProd, inputs: {data: {values: [1.0e-30, 2, 1.0e+30, 1.0e-30]}}}")
    x, g = of.inputs.values()
    order = np.array([0, 3, 1, 2])
    gradient = (g * one_at_a_time(x[order]))[np.argsort(order)]
    assert gradient[1] == 0 != of.reference["grad(data)"][1]
    assert status(of, "grad(data)", gradient) == "pass"


ATTENTION = {
    "operator": "[{op: Attention, in: [q, k, v], out: y, attrs: {scale: 1.0}}]",
    "graph": """[{op: Transpose, in: k, out: t, attrs: {perm: [0, 1, 3, 2]}},
        {op: MatMul, in: [q, t], out: s}, {op: Softmax, in: s, out: p}, {op: MatMul, in: [p, v], out: y}]""",
}


@pytest.mark.parametrize("mean", [0, 12])
@pytest.mark.parametrize("form", ATTENTION)
def test_attention_may_be_differentiated_from_a_stored_log_sum_exp(form, mean):
    """Scores are in the thousands: far apart with a mean of 0, and otherwise close together."""
    large = f"{{shape: [1, 2, 48, 16], normal: [{mean}, {0.05 if mean else 16}]}}"
    of = check(f"{{inputs: {{q: {large}, k: {large}, v: [1, 2, 48, 16]}}, graph: {ATTENTION[form]}}}")
    q, k, v, g = of.inputs.values()
    scores = functools.reduce(np.add, (q[..., :, None, i] * k[..., None, :, i] for i in range(16)))
    peak = scores.max(-1, keepdims=True)
    total = np.exp(scores - peak).sum(-1, keepdims=True)
    y, stored = np.exp(scores - peak) / total @ v, peak + np.log(total)

    def gradients(log_sum_exp):
        weights = np.exp(scores - log_sum_exp)
        of_scores = weights * (g @ v.mT - (g * y).sum(-1, keepdims=True))
        return {"y": y, "grad(q)": of_scores @ k, "grad(k)": of_scores.mT @ q, "grad(v)": weights.mT @ g}

    assert of.judge(gradients(stored)).reason == ""
    assert of.judge(gradients(stored.astype(np.float16))).status == "fail"


MASKED = """
    dtypes: [float16]
    inputs:
      q: {values: [[300], [1], [-300]]}
      k: {values: [[1, 1.01, 300]]}
      mask: {values: [0, 0, -inf]}
    graph: [{op: MatMul, in: [q, k], out: s}, {op: Add, in: [s, mask], out: t}, {op: Softmax, in: t, out: y}]
"""


def test_a_score_that_overflows_toward_its_mask_is_masked_and_one_that_overflows_away_may_be_nan():
    of = check(MASKED.replace(", {op: Softmax, in: t, out: y}", ""), "forward")
    for row, wanted in enumerate(["pass", "fail", "fail"]):
        spoilt = of.reference["t"].copy()
        spoilt[row, 2] = np.nan
        assert status(of, "t", spoilt) == wanted


def test_a_score_that_overflows_before_its_mask_may_spoil_its_own_row_and_no_other():
    of = check(MASKED, "forward")
    q, k, mask = of.inputs.values()
    with np.errstate(all="ignore"):
        scores = (q * k + mask).astype(np.float32)
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        y = weights / weights.sum(-1, keepdims=True)
    assert np.isnan(y).all(-1).tolist() == [True, False, False]
    assert status(of, "y", y) == status(of, "y", of.reference["y"]) == "pass"
    for row in (1, 2):
        assert status(of, "y", np.where(np.arange(3)[:, None] == row, np.nan, y)) == "fail"


@pytest.mark.parametrize(("dtype", "size"), [("bfloat16", 96), ("bfloat16", 192), ("float16", 192)])
def test_attention_may_round_the_root_of_its_scale_however_unluckily(dtype, size):
    shape = [1, 1, 512, size]
    of = check(f"{{op: Attention, dtypes: [{dtype}], inputs: [{shape}, {shape}, {shape}]}}", "forward")
    q, k, v = (x.astype(np.float32) for x in of.inputs.values())

    def stored(x):
        return dtypes.convert(x, dtype).astype(np.float32)

    def attention(root):
        weights = np.exp(stored(stored(q * root) @ stored(k * root).mT))
        return stored(weights / weights.sum(-1, keepdims=True)) @ v

    assert status(of, "Y", attention(stored(size**-0.25))) == "pass"
    assert status(of, "Y", attention(size**-0.25 * (1 + 3 * dtypes.FORMATS[dtype].roundoff))) == "fail"


@pytest.mark.parametrize("op", ["Softmax", "LogSoftmax"])
def test_autograd_may_go_back_through_the_maximum_that_a_softmax_subtracts(op):
    torch = pytest.importorskip("torch")

    def written_out(x):
        shifted = x - x.amax(-1, keepdim=True)
        total = shifted.exp().sum(-1, keepdim=True)
        return shifted.exp() / total if op == "Softmax" else shifted - total.log()

    x = torch.rand(64, 4000, generator=torch.Generator().manual_seed(0), requires_grad=True)
    assert_conforms(written_out, op, [x], upstream=torch.eye(64, 4000))

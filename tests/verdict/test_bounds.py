"""Right answers pass and wrong ones fail, in each of the situations that make that hard."""

from dataclasses import replace

import numpy as np
import pytest

from opconform import Check, Precision, dtypes, load_cases
from opconform.casefile.case import Tolerance
from opconform.casefile.load import builtin_suite
from support.judging import cases, kernels, result


def check(text, direction="forward", **options):
    (case,) = cases(text)
    return Check(case, direction, **options)


def status(of, **arrays):
    return of.judge(arrays).status


def rounded(of):
    return {name: dtypes.convert(value, of.case.dtype) for name, value in of.reference.items()}


@pytest.mark.parametrize("values", ["values: [0.1]", "normal: [0, 1], sorted: true", "normal: [100, 0.01]"])
def test_a_sequential_sum_passes_though_its_roundings_are_not_independent(values):
    of = check("{op: ReduceSum, inputs: {data: {shape: [4096], %s}}}" % values)
    x = of.inputs["data"]
    assert status(of, reduced=np.add.accumulate(x)[-1:]) == "pass"
    assert status(of, reduced=np.add.accumulate(x)[-2:-1]) == "fail"


@pytest.mark.parametrize("seed", range(10))
def test_error_shared_through_a_broadcast_adds_linearly(seed):
    text = """
        dtypes: [float16]
        inputs: {x: [4096], a: [], b: []}
        graph:
          - {op: Mul, in: [a, b], out: p}
          - {op: Sub, in: [x, p], out: d}
          - {op: ReduceSum, in: [d], out: y}
    """
    of = check(text, seed=seed)
    x, a, b = of.inputs.values()
    assert status(of, y=(x - a * b).sum(dtype=np.float32, keepdims=True).astype(np.float16)) == "pass"


def test_a_sigmoid_that_is_accurate_in_absolute_terms_passes():
    of = check("{op: Sigmoid, inputs: {X: {shape: [500], linspace: [-30, 30]}}}")
    y = (1 + np.tanh(of.inputs["X"] / 2)) / 2
    assert (status(of, Y=y), status(of, Y=y + np.float32(1e-6))) == ("pass", "fail")


def test_a_small_systematic_fault_fails_though_each_element_is_within_its_bound():
    of = check("{op: Exp, inputs: [[1000]]}")
    found = of.judge({"output": (of.reference["output"] + 0.5 * of.bounds["output"]).astype(np.float32)})
    assert found.used < 1
    assert "on average 3.0 times as far off" in found.reason


def test_truncating_instead_of_rounding_fails():
    of = check("{op: Exp, dtypes: [bfloat16], inputs: [[300]]}")
    y = np.exp(of.inputs["input"].astype(np.float32))
    cut = (y.view(np.uint32) >> 16).astype(np.uint16).view(dtypes.NUMPY["bfloat16"])
    assert status(of, output=dtypes.convert(y, "bfloat16")) == "pass"
    assert "truncated toward zero" in of.judge({"output": cut}).reason


@pytest.mark.parametrize(
    ("slopes", "expected"),
    [([0, 0, 1], "pass"), ([0, 1, 1], "pass"), ([1, 1, 1], "fail"), ([0, 3, 1], "fail")],
)
def test_either_side_of_a_kink_passes(slopes, expected):
    of = check(
        "{op: Relu, inputs: {X: {values: [-1, 0, 1]}}, backward: {upstream: {values: [1]}}}", "backward"
    )
    assert status(of, **{"grad(X)": np.float32(slopes)}) == expected


@pytest.mark.parametrize(
    ("shares", "expected"), [([1, 0, 0], "pass"), ([0.5, 0, 0.5], "pass"), ([0, 1, 0], "fail")]
)
def test_any_of_equal_maxima_may_get_the_gradient(shares, expected):
    of = check(
        "{op: ReduceMax, inputs: {data: {values: [2, 1, 2]}}, backward: {upstream: {values: [1]}}}",
        "backward",
    )
    assert status(of, **{"grad(data)": np.float32(shares)}) == expected


def test_floor_of_an_inexact_value_may_go_either_way_only_near_a_jump():
    text = """
        inputs: {x: {values: [0.1, 0.15]}, k: {values: [10]}}
        graph: [{op: Mul, in: [x, k], out: t}, {op: Floor, in: [t], out: y}]
    """
    of = check(text)
    assert [status(of, y=np.float32(y)) for y in ([1, 1], [0, 1], [1, 2])] == ["pass", "pass", "fail"]


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        ([np.nan, np.inf, 65504, np.inf], "pass"),
        ([np.nan, np.inf, np.inf, np.inf], "pass"),  # within its bound of overflow
        ([0, np.inf, 65504, np.inf], "fail"),
        ([np.nan, -np.inf, 65504, np.inf], "fail"),
        ([np.nan, np.inf, 65504, 65504], "fail"),
    ],
)
def test_nan_and_infinity_must_match_in_place_and_sign(y, expected):
    of = check(
        "{op: Div, dtypes: [float16], inputs: [{values: [nan, inf, max, max]}, {values: [1, 1, 1, 0.5]}]}"
    )
    assert status(of, C=np.float16(y)) == expected


def test_an_undefined_element_is_open_and_counted():
    text = "{op: Div, dtypes: [int32], inputs: {A: {values: [min, 7]}, B: {values: [-1, 2]}}}"
    of = check(text)
    found = of.judge({"C": np.int32([5, 3])})
    assert (found.status, found.open_elements) == ("pass", 1)
    assert status(of, C=np.int32([5, 4])) == "fail"
    assert result(text, kernels("Div", lambda a, b: 1 // 0)).status == "pass"


def test_a_lone_add_is_correctly_rounded_and_movement_keeps_the_sign_of_zero():
    of = check("{op: Add, inputs: [[9], [9]]}")
    assert status(of, C=np.nextafter(rounded(of)["C"], np.float32(9))) == "fail"
    of = check("{op: Identity, inputs: {input: {values: [-0.0, 1]}}}")
    assert [status(of, output=np.float32([zero, 1])) for zero in (-0.0, 0.0)] == ["pass", "fail"]


def test_integers_are_compared_exactly():
    of = check("{op: Add, dtypes: [int64], inputs: {A: {values: [9007199254740992]}, B: {values: [1]}}}")
    assert [status(of, C=np.int64([2**53 + k])) for k in (1, 0)] == ["pass", "fail"]


def tf32(x):
    return (x.view(np.uint32) & np.uint32(0xFFFFE000)).view(np.float32)


@pytest.mark.parametrize("k", [64, 4096])
@pytest.mark.parametrize(
    ("kernel", "precision", "expected"),
    [
        (lambda a, b: tf32(a) @ tf32(b), Precision(), "fail"),
        (lambda a, b: tf32(a) @ tf32(b), Precision(products="tf32"), "pass"),
        (lambda a, b: a[:, 1:] @ b[1:], Precision(), "fail"),
        (lambda a, b: tf32(a[:, 1:]) @ tf32(b[1:]), Precision(products="tf32"), "fail"),
    ],
)
def test_tf32_passes_once_declared_and_a_dropped_term_never_does(k, kernel, precision, expected):
    text = f"{{op: MatMul, inputs: [[9, {k}], [{k}, 7]]}}"
    assert result(text, kernels("MatMul", kernel, precision=precision)).status == expected


def test_precision_can_be_declared_for_one_operator():
    backend = kernels("Tanh", lambda x: np.tanh(x) * np.float32(1 + 2e-6))
    backend.forward("Exp", precision=Precision(ulps=32))(lambda x: np.exp(x) * np.float32(1 + 2e-6))
    assert [result(f"{{op: {op}, inputs: [[99]]}}", backend).status for op in ("Exp", "Tanh")] == [
        "pass",
        "fail",
    ]


def test_a_16_bit_accumulator_passes_only_once_declared():
    text = "{op: ReduceSum, dtypes: [float16], inputs: [[2000]]}"
    for declared, expected in ((None, "fail"), ("float16", "pass")):
        backend = kernels(
            "ReduceSum", lambda x: np.add.accumulate(x)[-1:], precision=Precision(accumulator=declared)
        )
        assert result(text, backend).status == expected


@pytest.mark.parametrize(
    ("tolerance", "error", "expected"),
    [
        ("exact", 1, "fail"),
        ("{ulp: 2}", 2, "pass"),
        ("{ulp: 2}", 3, "fail"),
        ("{rtol: 1e-3, atol: 0}", 1000, "pass"),
        ("[{rtol: 1e-3, atol: 0}, {tensor: Y, ulp: 1}]", 1000, "fail"),
        ("[{ulp: 1}, {backend: other, rtol: 1e-3, atol: 0}]", 1000, "fail"),
    ],
)
def test_a_stated_tolerance_replaces_the_derived_one(tolerance, error, expected):
    of = check("{op: Sqrt, inputs: {X: {values: [2]}}, tolerance: %s}" % tolerance)
    assert status(of, Y=np.float32([2**0.5]) + np.float32(error * 2.0**-23)) == expected


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ("expect: {Y: {shape: [1], values: [3]}}", "`expect` and the reference disagree on Y"),
        ("raises: true", "the reference finds its input valid"),
        ("equivalent: [{op: Neg, in: [X], out: Y}]", "the two graphs are not equivalent in Y"),
    ],
)
def test_a_case_that_contradicts_the_reference_is_an_error(keys, says):
    found = result("{op: Sqrt, inputs: {X: {values: [4]}}, %s}" % keys, "numpy")
    assert found.status == "error"
    assert says in found.reason


@pytest.mark.parametrize(
    ("text", "weak"),
    [
        ("{op: Tanh, inputs: [{shape: [9], normal: [0, 1e-4]}], tolerance: {rtol: 0, atol: 1e-2}}", True),
        ("{op: Tanh, inputs: [[9]], tolerance: {rtol: 0.6, atol: 0}}", True),
        ("{op: Tanh, inputs: [{shape: [9], normal: [0, 1e-2]}]}", False),
        ("{op: Tanh, inputs: [{values: [0]}], tolerance: {rtol: 0, atol: 1e-2}}", False),
        (
            "{inputs: {x: [99]}, graph: [{op: ReduceMean, in: [x], out: m}, {op: Sub, in: [x, m], out: d},"
            " {op: ReduceSum, in: [d], out: y}]}",
            False,
        ),
    ],
)
def test_a_pass_is_weak_if_a_plainly_wrong_answer_would_pass_unless_it_is_rightly_zero(text, weak):
    found = result(text, "numpy")
    assert (found.status, found.weak) == ("pass", weak)


def test_small_gradients_are_weak_under_a_usual_tolerance_and_not_under_the_derived_one():
    small = [case for case in load_cases(builtin_suite() / "LSTMCell.yaml") if case.name == "small_gradients"]
    assert len(small) == 4
    for case in small:
        of = Check(case, "backward")
        right = rounded(of)
        assert (of.judge(right).status, of.judge(right).weak) == ("pass", False)
        for name, gradient in right.items():
            assert of.judge({**right, name: np.zeros_like(gradient)}).status == "fail"
        loose = Check(replace(case, tolerances=(Tolerance("isclose", rtol=5e-2, atol=5e-3),)), "backward")
        assert loose.judge(right).weak


def test_a_negative_base_to_a_power_that_may_be_whole_is_open_and_to_no_other():
    text = """
        inputs: {a: {values: [-4, -0.5]}, b: {values: [-1]}}
        graph: [{op: Erf, in: [a], out: t}, {op: Pow, in: [b, t], out: y}]
    """
    assert [status(check(text), y=np.float32([-1, y])) for y in (np.nan, -1)] == ["pass", "fail"]


@pytest.mark.parametrize("op", ["MatMul", "ReduceSum"])
def test_one_huge_row_does_not_shrink_the_bound_of_another(op):
    second = "{values: [1, 1, 1]}" if op == "MatMul" else "{values: [1], const: true}"

    def bound(huge):
        rows = f"{{values: [[{huge}, 0, 0], [1, -1, 1e-9]]}}"
        return next(
            iter(check(f"{{op: {op}, dtypes: [float64], inputs: [{rows}, {second}]}}").bounds.values())
        )

    assert bound("1e290")[1] >= bound(1)[1]


@pytest.mark.parametrize(
    "values",
    [
        "values: [0.1]",
        "values: [0.1, 0.3, 0.7]",
        "normal: [10, 0.001]",
        "uniform: [0, 1]",
        "uniform: [0, 1], sorted: true",
        "uniform: [0, 0.001], special: [1000]",
    ],
)
def test_a_very_long_sequential_sum_passes_in_either_order(values):
    of = check("{op: ReduceSum, inputs: {data: {shape: [100000], %s}}}" % values)
    for terms in (of.inputs["data"], of.inputs["data"][::-1]):
        assert status(of, reduced=np.add.accumulate(terms)[-1:]) == "pass"


def test_a_very_long_sum_of_unlike_terms_is_judged_more_sharply_than_one_of_equal_terms():
    unlike, equal = (
        check("{op: ReduceSum, inputs: {data: {shape: [100000], %s}}}" % values).bounds["reduced"]
        for values in ("uniform: [0, 1]", "values: [0.5]")
    )
    assert unlike < equal / 4

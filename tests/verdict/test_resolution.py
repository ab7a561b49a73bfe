"""A pass says how small a scale error would have failed, and that is true."""

import pytest

from opconform import Check, dtypes, load_cases
from support.judging import cases

OPERATORS = ["Relu", "Exp", "MatMul", "Softmax", "LayerNormalization", "Attention", "LSTMCell"]


def judged(of, factor):
    return of.judge({name: dtypes.convert(x * factor, of.case.dtype) for name, x in of.reference.items()})


@pytest.mark.parametrize("dtype", ["bfloat16", "float32"])
@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize("name", OPERATORS)
def test_a_scale_error_beyond_the_resolution_fails_and_one_well_inside_passes(name, direction, dtype):
    case = next(case for case in load_cases(ops=name) if (case.op, case.dtype) == (name, dtype))
    of, rounding = Check(case, direction), dtypes.FORMATS[dtype].roundoff
    resolution = judged(of, 1).resolution
    for tensor, value in of.reference.items():
        wrong = {name: dtypes.convert(x, dtype) for name, x in of.reference.items()}
        wrong[tensor] = dtypes.convert(value * (1 + 1.01 * resolution + rounding), dtype)
        assert of.judge(wrong).status == "fail"
    if len(of.reference) == 1:
        assert judged(of, 1 + max(0.8 * resolution - rounding, 0)).status == "pass"


@pytest.mark.parametrize(("rtol", "is_weak"), [(0.09, False), (0.11, True)])
def test_a_pass_that_would_accept_ten_percent_is_weak(rtol, is_weak):
    (case,) = cases("{op: Exp, inputs: [[8]], tolerance: {rtol: %s}}" % rtol)
    found = judged(Check(case), 1)
    assert (found.resolution, found.weak) == (pytest.approx(rtol), is_weak)


@pytest.mark.parametrize("name", ["Softplus", "Sigmoid", "Gelu", "Mish", "Swish"])
def test_a_pass_is_weak_if_normal_results_could_be_zero(name):
    lowest = -6 if name == "Gelu" else -20
    far, near = (cases("{op: %s, inputs: {X: {values: [%d, 0.5, 2]}}}" % (name, x))[0] for x in (lowest, -3))
    assert "zeros in place of 1 of its 3" in judged(Check(far), 1).weak_reason
    assert not judged(Check(near), 1).weak


@pytest.mark.parametrize(
    "text", ["{op: Neg, dtypes: [int32], inputs: [[4]]}", "{op: Sin, inputs: {input: {values: [0, 0]}}}"]
)
def test_where_no_scale_error_can_show_there_is_no_resolution(text):
    (case,) = cases(text)
    found = judged(Check(case), 1)
    assert (found.status, found.resolution, found.weak) == ("pass", None, False)

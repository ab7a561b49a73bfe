"""What a kernel declares on its decorator."""

import numpy as np
import pytest

from opconform import Kernels
from support.judging import results

MUL = "{op: Mul, dtypes: [float16], inputs: [[40], [40]]}"


def outcomes(text, backend):
    return [(each.status, each.reason.partition("\n")[0]) for each in results(text, backend)]


def multiplying(forward=np.multiply, backward=lambda g, a, b: (g * b, g * a), back=None, **terms):
    backend = Kernels("mine")
    backend.forward("Mul", **terms)(lambda left, right: forward(left, right))
    backend.backward("Mul", **back or {})(backward)
    return backend


PASSES = [("pass", ""), ("pass", "")]


@pytest.mark.parametrize("name", ["B", "right", 1])
def test_only_the_declared_input_may_be_overwritten(name):
    def into_right(a, b):
        return np.multiply(a, b, out=b)

    assert outcomes(MUL, multiplying(into_right))[0] == ("fail", "input B was modified")
    assert outcomes(MUL, multiplying(into_right, may_modify=["A"]))[0] == ("fail", "input B was modified")
    # Its backward kernel then reads what the forward has left, as it would in use.
    assert [status for status, _ in outcomes(MUL, multiplying(into_right, may_modify=[name]))] == [
        "pass",
        "fail",
    ]


def test_the_upstream_gradient_may_be_declared_too():
    def reusing(g, a, b):
        return g * b, np.multiply(g, a, out=g)

    assert outcomes(MUL, multiplying(backward=reusing))[1] == ("fail", "input upstream(C) was modified")
    assert outcomes(MUL, multiplying(backward=reusing, back={"may_modify": ["upstream"]})) == PASSES


def test_an_input_with_no_gradient_leaves_the_others_judged():
    assert outcomes(MUL, multiplying(backward=lambda g, a, b: (g * b, None)))[1][0] == "unsupported"
    _, found = results(MUL, multiplying(backward=lambda g, a, b: (g * b, None), no_gradient=["B"]))
    assert found.status == "pass" and "grad(B) is not judged" in found.remarks[0]
    assert outcomes(MUL, multiplying(backward=lambda g, a, b: (g, None), no_gradient=["B"]))[1][0] == "fail"
    assert outcomes(MUL, multiplying(no_gradient=["A", "B"]))[1][0] == "unsupported"


def test_a_wider_output_is_judged_once_it_is_declared():
    def wide(a, b):
        return a.astype(np.float32) * b

    def narrowing(g, a, b):
        return (g * b).astype(a.dtype), (g * a).astype(a.dtype)

    assert outcomes(MUL, multiplying(wide))[0] == ("fail", "C: dtype is float32, expected float16")
    assert outcomes(MUL, multiplying(wide, narrowing, output_dtypes={"C": "float32"})) == PASSES
    assert (
        outcomes(MUL, multiplying(lambda a, b: wide(a, b) * 1.01, output_dtypes={0: np.float32}))[0][0]
        == "fail"
    )


def test_autograds_none_is_no_zero():
    pytest.importorskip("torch")
    backend = Kernels("mine", arrays="torch")
    backend.forward("Mul", autograd=True)(lambda a, b: a * b.detach())
    assert outcomes(MUL, backend)[1] == ("unsupported", "its Mul gives no gradient for B")
    backend.forward("Mul", autograd=True, no_gradient=["b"])(lambda a, b: a * b.detach())
    assert outcomes(MUL, backend) == PASSES


def test_a_contract_that_names_no_input_is_refused():
    with pytest.raises(ValueError, match="may_modify: Mul has no rigth; did you mean right"):
        multiplying(may_modify=["rigth"])

"""The pointwise bounds accept the usual formulas, and the built-in cases reject the usual mistakes."""

import inspect

import numpy as np
import pytest

from opconform import Kernels, dtypes, load_cases, run
from opconform.casefile.load import builtin_suite


def polynomial_erf(x):
    """Abramowitz and Stegun 7.1.26."""
    t = 1 / (1 + 0.3275911 * np.abs(x))
    series = ((((1.061405429 * t - 1.453152027) * t + 1.421413741) * t - 0.284496736) * t + 0.254829592) * t
    return np.sign(x) * (1 - series * np.exp(-x * x))


def sigmoid(x):
    return (1 + np.tanh(x / 2)) / 2


def softplus(x):
    return np.maximum(x, 0) + np.log(1 + np.exp(-np.abs(x)))


def tanh_gelu(x):
    return x * sigmoid(1.5957691216 * x * (1 + 0.044715 * x * x))


RIGHT = [
    ("Gelu", lambda x: x * ((1 + polynomial_erf(x * 0.70710678)) / 2)),
    ("Sigmoid", sigmoid),
    ("Swish", lambda x: x * sigmoid(x)),
    ("Elu", lambda x: np.where(x < 0, np.exp(x) - 1, x)),
    ("Softplus", softplus),
    ("Mish", lambda x: x * np.tanh(softplus(x))),
    ("Relu", lambda x: np.fmax(x, 0)),
    ("Tan", lambda x: np.sin(x) / np.cos(x)),
]

# Right but for tiny results, which they turn to zero or to noise.
SHORTCUTS = [
    ("Erf", polynomial_erf, {"small"}),
    ("Tanh", lambda x: 1 - 2 / (np.exp(2 * x) + 1), {"small"}),
]

WRONG = [
    ("Gelu", tanh_gelu, "where_the_forms_differ"),
    ("Gelu", lambda x: x * np.maximum((1 + polynomial_erf(x * 0.70710678)) / 2, 3e-8), "large"),
    ("Softplus", lambda x: np.log(1 + np.exp(x)), "past_exp_overflow"),
    ("Sigmoid", lambda x: np.exp(x) / (1 + np.exp(x)), "past_exp_overflow"),
    ("Sigmoid", lambda x: sigmoid(np.clip(x, -10, 10)), "tails"),
    ("Expm1", lambda x: np.exp(x) - 1, "small"),
    ("Log1p", lambda x: np.log(1 + x), "small"),
    ("Asinh", lambda x: np.log(x + np.sqrt(x * x + 1)), "large"),
    ("Round", lambda x: np.floor(x + 0.5), "halves_and_wholes"),
    ("Floor", lambda x: np.floor(x) + 0, "zeros"),
    ("Pow", lambda x, y: np.exp(y * np.log(x)), "negative_base"),
    ("Mod", lambda a, b, *, fmod: a - np.trunc(a / b) * b, "ordinary"),
    ("Where", lambda c, x, y: c * x + ~c * y, "non_finite"),
]


def failed_cases(name, formula, dtype):
    """`formula` runs in float32, and its result is stored as `dtype`."""

    def kernel(*inputs, **attrs):
        with np.errstate(all="ignore"):
            widened = (x if x.dtype == bool else x.astype(np.float32) for x in inputs)
            return dtypes.convert(formula(*widened, **attrs), dtype)

    kernel.__signature__ = inspect.signature(formula)
    backend = Kernels("formula")
    backend.forward(name)(kernel)
    results = run(
        [case for case in load_cases(builtin_suite() / f"{name}.yaml") if case.dtype == dtype], backend
    )
    statuses = {result.status for result in results}
    assert statuses & {"pass", "fail"}
    assert statuses <= {"pass", "fail", "unsupported"}
    return {result.case for result in results if result.status == "fail"}


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
@pytest.mark.parametrize(("name", "formula"), RIGHT, ids=[name for name, _ in RIGHT])
def test_usual_formula_passes(name, formula, dtype):
    assert failed_cases(name, formula, dtype) == set()


@pytest.mark.parametrize(
    ("name", "formula", "case"), WRONG, ids=[f"{name}-{case}" for name, _, case in WRONG]
)
def test_usual_mistake_fails(name, formula, case):
    assert case in failed_cases(name, formula, "float32")


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_the_two_forms_of_gelu_are_told_apart_in_16_bits(dtype):
    assert "where_the_forms_differ" in failed_cases("Gelu", tanh_gelu, dtype)


@pytest.mark.parametrize(("name", "formula", "cases"), SHORTCUTS, ids=[name for name, *_ in SHORTCUTS])
def test_a_shortcut_fails_just_where_it_loses_every_digit(name, formula, cases):
    assert failed_cases(name, formula, "float32") == cases

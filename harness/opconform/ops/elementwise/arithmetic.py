"""The four operations, and signs."""

import functools

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import (
    Call,
    Error,
    above,
    added,
    correctly_rounded,
    either,
    exact,
    library,
    multiplied,
    of_two_terms,
    partial_sums,
    propagated,
    shifts,
    stepwise,
    unit_slope,
)
from opconform.ops.core import Tensor, composite, op, primitive, zero_gradient
from opconform.ops.elementwise.bounds import open_where


@primitive("Add", shift=shifts.of_a_sum, error=added, broadcasts=True, gradient=(lambda g, y, a, b: g,) * 2)
def add(a: Array, b: Array) -> Array:
    return a + b


@primitive(
    "Sub",
    shift=shifts.of_a_difference,
    error=of_two_terms,
    broadcasts=True,
    gradient=(lambda g, y, a, b: g, lambda g, y, a, b: -g),
)
def sub(a: Array, b: Array) -> Array:
    return a - b


@primitive(
    "Mul",
    shift=shifts.of_a_product,
    error=multiplied,
    broadcasts=True,
    gradient=(lambda g, y, a, b: g * b, lambda g, y, a, b: g * a),
)
def mul(a: Array, b: Array) -> Array:
    return a * b


def _quotient_slope(call: Call, index: int, error: Error) -> Array | None:
    """Both are steepest where the divisor is nearest to zero."""
    divisor = call.operands[-1]
    assert divisor is not None
    is_divisor = index == len(call.operands) - 1
    nearest = np.abs(divisor.array) - (error if is_divisor else divisor.error).reach
    return (np.abs(call.result) if is_divisor else 1) / nearest if np.all(nearest > 0) else None


_QUOTIENT = library(ulps=1, slope=_quotient_slope)


def quotient_error(call: Call) -> Error:
    """1 ULP, as kernels may multiply by the reciprocal. Dividing by a computed zero gives either infinity."""
    divisor = call.operands[-1]
    assert divisor is not None
    unsigned = (
        None
        if divisor.error.signed_zero or divisor.array.all()
        else np.isinf(call.result) & (divisor.array == 0)
    )
    return _QUOTIENT(call).plus(Error(open=unsigned))


def no_integer_quotient(a: Array, b: Array) -> Array | bool:
    """ONNX gives no value for an integer divided by 0, nor for the lowest one divided by -1."""
    if a.dtype.kind == "f":
        return False
    overflows = (a == np.iinfo(a.dtype).min) & (b == -1) if a.dtype.kind == "i" else False
    return (b == 0) | overflows


@primitive(
    "Div",
    shift=shifts.of_a_quotient,
    restricted=True,
    error=quotient_error,
    broadcasts=True,
    undefined=no_integer_quotient,
    gradient=(lambda g, y, a, b: g / b, lambda g, y, a, b: -g * (y / b)),
    domain={"B": {"uniform": [0.5, 4]}},
)
def div(a: Array, b: Array) -> Array:
    if a.dtype.kind == "f":
        return a / b
    return a // b + ((a % b != 0) & ((a < 0) != (b < 0)))  # toward zero


@primitive(
    "Reciprocal",
    error=quotient_error,
    gradient=lambda g, y, x: -g * y * y,
    domain={"X": {"uniform": [0.25, 4]}},
)
def reciprocal(x: Array) -> Array:
    return 1 / x


def _sum_error(call: Call) -> Error:
    if len(call.operands) == 2:
        return of_two_terms(call)
    error = correctly_rounded(call, unit_slope)
    return error if len(call.operands) == 1 else error.plus(partial_sums(call))


@primitive("Sum", shift=shifts.of_a_sum, error=_sum_error, broadcasts=True, gradient=lambda g, y, *terms: g)
def sum_(*terms: Array) -> Array:
    return functools.reduce(np.add, terms)


@composite("Mean")
def mean(*terms: Tensor) -> Tensor:
    return op.Sum(*terms) / len(terms)


@primitive("Neg", error=functools.partial(propagated, slope=unit_slope), gradient=lambda g, y, x: -g)
def neg(x: Array) -> Array:
    return -x


@primitive("Abs", error=exact, gradient=lambda g, y, x: either(g * op.Sign(x), op.Where(above(x, 0), g, -g)))
def abs_(x: Array) -> Array:
    return np.abs(x)


# The specification lists the positive, the negative and zero, and NaN is none of them.
@primitive("Sign", error=open_where(stepwise, np.isnan), jumps=True, gradient=zero_gradient)
def sign(x: Array) -> Array:
    return np.sign(x)

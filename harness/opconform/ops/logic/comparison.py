"""Comparisons, and tests for NaN and infinity."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, stepwise
from opconform.ops.core import primitive


def _comparison_error(call: Call) -> Error:
    """Either answer is right where the operands lie within their bounds of each other."""
    a, b = (x for x in call.operands if x is not None)
    if not call.inexact():
        return Error()
    reach = a.error.reach + b.error.reach
    close = (abs(a.array.astype(float) - b.array.astype(float)) <= reach) & (reach > 0)
    return Error(slack=close * 1.0, open=stepwise(call).open)


@primitive("Equal", error=_comparison_error, broadcasts=True)
def equal(a: Array, b: Array) -> Array:
    return a == b


@primitive("Greater", error=_comparison_error, broadcasts=True)
def greater(a: Array, b: Array) -> Array:
    return a > b


@primitive("GreaterOrEqual", error=_comparison_error, broadcasts=True)
def greater_or_equal(a: Array, b: Array) -> Array:
    return a >= b


@primitive("Less", error=_comparison_error, broadcasts=True)
def less(a: Array, b: Array) -> Array:
    return a < b


@primitive("LessOrEqual", error=_comparison_error, broadcasts=True)
def less_or_equal(a: Array, b: Array) -> Array:
    return a <= b


@primitive("IsNaN", error=stepwise)
def is_nan(x: Array) -> Array:
    return np.isnan(x)


@primitive("IsInf", error=stepwise, choices={"detect_negative": (0, 1), "detect_positive": (0, 1)})
def is_inf(x: Array, *, detect_negative: int, detect_positive: int) -> Array:
    return np.isinf(x) & np.where(x < 0, bool(detect_negative), bool(detect_positive))

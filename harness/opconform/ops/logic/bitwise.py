"""Operations on the bits of integers."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error
from opconform.ops.core import primitive


def _open_where_uncertain(call: Call) -> Error:
    """An integer that may be a little off may have any bits."""
    error = Error()
    for _, x in call.inexact():
        error = error.plus(Error(open=x.error.open)).plus(Error(open=np.asarray(x.error.reach) > 0))
    return error


@primitive("BitwiseNot", error=_open_where_uncertain)
def bitwise_not(x: Array) -> Array:
    return ~x


@primitive("BitwiseAnd", error=_open_where_uncertain, broadcasts=True)
def bitwise_and(a: Array, b: Array) -> Array:
    return a & b


@primitive("BitwiseOr", error=_open_where_uncertain, broadcasts=True)
def bitwise_or(a: Array, b: Array) -> Array:
    return a | b


@primitive("BitwiseXor", error=_open_where_uncertain, broadcasts=True)
def bitwise_xor(a: Array, b: Array) -> Array:
    return a ^ b


@primitive(
    "BitShift",
    error=_open_where_uncertain,
    broadcasts=True,
    choices={"direction": ("LEFT", "RIGHT")},
    domain={"Y": {"randint": [0, 8]}},
)
def bit_shift(x: Array, places: Array, *, direction: str) -> Array:
    """A negative count, or one past the width, shifts every bit out. Opset 28 was the first to say so."""
    within = (places >= 0) & (places < 8 * x.itemsize)
    if direction == "LEFT":
        return np.where(within, x << places, 0)
    return np.where(within, x >> places, -(x < 0).astype(x.dtype))

"""Rounding to whole numbers, and what is left over."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, stepwise, stored, whole_number
from opconform.ops.core import Tensor, op, primitive, zero_gradient
from opconform.ops.elementwise.arithmetic import no_integer_quotient
from opconform.ops.elementwise.bounds import keeping_zeros

_WHOLE = keeping_zeros(whole_number)


@primitive("Floor", error=_WHOLE, jumps=True, gradient=zero_gradient)
def floor(x: Array) -> Array:
    return np.floor(x)


@primitive("Ceil", error=_WHOLE, jumps=True, gradient=zero_gradient)
def ceil(x: Array) -> Array:
    return np.ceil(x)


@primitive("Round", error=_WHOLE, jumps=True, gradient=zero_gradient)
def round_(x: Array) -> Array:
    return np.rint(x)


def _wrapped(call: Call) -> Error:
    """Where the whole quotient is uncertain, the remainder may lie anywhere in its range."""
    (a, da), (b, db) = (
        (np.abs(x.array.astype(float)), x.error.reach) for x in call.operands if x is not None
    )
    uncertain = (np.floor((a - da) / (b + db)) != np.floor((a + da) / (b - db))) & (da + db > 0)
    return Error(slack=np.where(uncertain & np.isfinite(a + b), b + db, 0))


def _remainder_error(call: Call) -> Error:
    """The truncated remainder is always representable. The floored one adds the divisor to it, once."""
    incoming = stepwise(call).plus(_wrapped(call)) if call.inexact() else stepwise(call)
    if call.attrs["fmod"] or call.result.dtype.kind != "f":
        return incoming
    a, b = call.arrays
    added = stored(call).map(lambda part: part * ((a < 0) != (b < 0)))
    return incoming.plus(added)._replace(rounded_once=incoming.exact)


def _divisor_gradient(g: Tensor, y: Tensor, a: Tensor, b: Tensor, *, fmod: int) -> Tensor:
    quotient = a / b
    whole = op.Floor(quotient)
    return -g * (op.Where(quotient < 0, op.Ceil(quotient), whole) if fmod else whole)


@primitive(
    "Mod",
    restricted=True,
    error=_remainder_error,
    jumps=True,
    broadcasts=True,
    undefined=no_integer_quotient,
    gradient=(lambda g, y, a, b: g, _divisor_gradient),
    choices={"fmod": (0, 1)},
    domain={"B": {"uniform": [0.5, 4]}},
)
def mod(a: Array, b: Array, *, fmod: int) -> Array:
    """Floats with fmod=0 are defined from opset 28 on; earlier opsets are given that meaning too."""
    return np.fmod(a, b) if fmod else np.mod(a, b)

"""Powers."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, revised, stepwise, unspecified
from opconform.ops.core import Tensor, op, primitive
from opconform.ops.elementwise.bounds import library_plus

# exp(y·log x) rounds its argument, the logarithm of the result. TOSA and WebGPU both allow for that.
_FLOAT_ERROR = library_plus(lambda call: call.result * np.log(np.abs(call.result)))


def _power_error(call: Call) -> Error:
    if not dtypes.is_float(call.dtype):
        return stepwise(call)
    base, exponent = (x for x in call.operands if x is not None)
    error, reach = _FLOAT_ERROR(call), exponent.error.reach
    if exponent.error.exact:
        return error
    # A negative base gives a number only to a whole power, which may lie between the ends of the bound.
    may_be_whole = (reach > 0) & (np.abs(exponent.array - np.round(exponent.array)) <= reach)
    return error.plus(Error(open=(base.array < 0) & may_be_whole))


def _no_integer_power(x: Array, exponent: Array) -> Array | bool:
    """The specification says neither how a fraction is rounded nor what an overflow gives."""
    if x.dtype.kind == "f":
        return False
    fractional = (exponent < 0) | (exponent != np.floor(exponent)) | np.isinf(exponent)
    estimate = np.power(x.astype(np.float64), exponent.astype(np.float64))
    # A power that wrapped around is nowhere near the estimate, which itself is too coarse at the limit.
    return fractional | ~np.isclose(power(x, exponent), estimate, rtol=1e-6, atol=0)


def _exact_if_whole(lowered: Tensor, exponent: Tensor) -> Error:
    # Any doubt about a whole exponent would make the power of a negative base NaN.
    held = np.abs(exponent.array) < 2 ** dtypes.FORMATS[lowered.dtype].digits
    whole = held & (exponent.array == np.floor(exponent.array)) & (exponent.error.reach == 0)
    return lowered.error.map(lambda part: part * ~whole)


def _base_gradient(g: Tensor, y: Tensor, x: Tensor, exponent: Tensor) -> Tensor:
    factor = exponent.to(x.dtype)
    slope = factor * op.Pow(x, revised(factor - 1, _exact_if_whole, exponent))
    return op.Where(op.Equal(factor, 0), 0, g * slope)


def _without_derivative(gradient: Tensor, x: Tensor, exponent: Tensor) -> Array:
    """0 to a positive power stays 0. To any other it has no derivative."""
    return (x.array == 0) & ~(exponent.array > 0)


def _exponent_gradient(g: Tensor, y: Tensor, x: Tensor, exponent: Tensor) -> Tensor:
    slope = y * op.Log(op.Where(op.Equal(x, 0), 1, x))
    return unspecified(g * slope, _without_derivative, x, exponent)


@primitive(
    "Pow",
    restricted=True,
    error=_power_error,
    broadcasts=True,
    undefined=_no_integer_power,
    gradient=(_base_gradient, _exponent_gradient),
    domain={"X": {"uniform": [0.25, 4]}, "Y": {"uniform": [0, 3]}},
)
def power(x: Array, exponent: Array) -> Array:
    if x.dtype.kind != "f":
        return np.power(x.astype(np.uint64), np.maximum(exponent, 0).astype(np.uint64)).astype(x.dtype)
    if exponent.dtype.kind == "f":
        # NumPy takes a square root for a lone 0.5, which is NaN at -∞, where IEEE 754's power is +∞.
        return np.power(np.where(np.isinf(x) & (exponent == 0.5), np.abs(x), x), exponent).astype(x.dtype)
    # As a float, a large exponent would lose the last bit, which decides the sign.
    magnitude = np.power(np.abs(x), exponent.astype(np.float64)).astype(x.dtype)
    return np.where(exponent % 2 == 1, np.copysign(magnitude, x), magnitude)

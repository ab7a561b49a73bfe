"""Activations that are linear above zero and exponential below."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, above
from opconform.ops.activations.piecewise import gated
from opconform.ops.core import Tensor, op, primitive, require
from opconform.ops.elementwise.bounds import library_plus

# The gradients take the exponential from the output, as in-place kernels must, so the bounds allow for that.


def _cancelled(call: Call) -> Array:
    """The specification's own exp(x) - 1 is only as accurate as 1 is, and is then scaled."""
    return (call.arrays[0] <= 0) * call.attrs["alpha"] * call.attrs.get("gamma", 1)


@primitive(
    "Elu",
    error=library_plus(_cancelled),
    gradient=lambda g, y, x, *, alpha: gated(g, above(x, 0), x, g * (y + alpha)),
)
def elu(x: Array, *, alpha: float) -> Array:
    return np.where(x < 0, alpha * np.expm1(x), x)


def _selu_gradient(g: Tensor, y: Tensor, x: Tensor, *, alpha: float, gamma: float) -> Tensor:
    return gated(g * gamma, above(x, 0), x, g * (y + alpha * gamma))


@primitive("Selu", error=library_plus(_cancelled), gradient=_selu_gradient)
def selu(x: Array, *, alpha: float, gamma: float) -> Array:
    return gamma * elu(x, alpha=alpha)


def _celu_lost(call: Call) -> Array:
    """Also the rounding of x / alpha, which the exponential magnifies."""
    x = np.minimum(call.arrays[0], 0)
    return np.hypot(_cancelled(call), np.nan_to_num(x * np.exp(x / call.attrs["alpha"])))


@primitive(
    "Celu",
    error=library_plus(_celu_lost),
    gradient=lambda g, y, x, *, alpha: gated(g, x > 0, x, g * (y / alpha + 1)),
)
def celu(x: Array, *, alpha: float) -> Array:
    require(alpha != 0, "alpha divides the input, so it cannot be 0")
    return np.where(x < 0, alpha * np.expm1(x / alpha), x)


# The specification's own log(exp(x) + 1) is only as accurate as 1 is.
@primitive(
    "Softplus", error=library_plus(lambda call: 1.0), gradient=lambda g, y, x: g * op.Sigmoid(x), wide=True
)
def softplus(x: Array) -> Array:
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))

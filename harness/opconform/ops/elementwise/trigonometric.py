"""Circular and hyperbolic functions, and their inverses."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, library
from opconform.ops.core import Tensor, op, primitive
from opconform.ops.elementwise.bounds import library_plus

_UNIT = {"input": {"uniform": [-0.95, 0.95]}}


def _reduced(call: Call) -> Array:
    """Subtracting multiples of π/2 leaves an angle that is as accurate as 1 is, however small it is."""
    return np.minimum(np.abs(call.arrays[0]), 1)


def _wave_error(call: Call) -> Error:
    """A crest may lie between the ends of an inexact angle's bound. The curvature is at most 1."""
    error = library_plus(_reduced)(call)
    for _, angle in call.inexact():
        error = error.plus(Error(slack=np.minimum(np.square(angle.error.reach) / 2, 2)))
    return error


def _tangent_error(call: Call) -> Error:
    """4 ULP is what CUDA documents for tanf. An angle within its bound of a pole may give anything."""
    error = library_plus(lambda call: _reduced(call) * (1 + call.result**2), ulps=4)(call)
    for _, angle in call.inexact():
        error = error.plus(Error(open=np.arctan(1 / np.abs(call.result)) <= angle.error.reach))
    return error


@primitive("Sin", error=_wave_error, gradient=lambda g, y, x: g * op.Cos(x))
def sin(x: Array) -> Array:
    return np.sin(x)


@primitive("Cos", error=_wave_error, gradient=lambda g, y, x: -g * op.Sin(x))
def cos(x: Array) -> Array:
    return np.cos(x)


@primitive(
    "Tan",
    error=_tangent_error,
    gradient=lambda g, y, x: g * (1 + y * y),
    domain={"input": {"uniform": [-1.4, 1.4]}},
)
def tan(x: Array) -> Array:
    return np.tan(x)


@primitive(
    "Asin",
    restricted=True,
    error=library(),
    gradient=lambda g, y, x: g / op.Sqrt(_one_minus_square(x)),
    domain=_UNIT,
)
def asin(x: Array) -> Array:
    return np.arcsin(x)


@primitive(
    "Acos",
    restricted=True,
    error=library(),
    gradient=lambda g, y, x: -g / op.Sqrt(_one_minus_square(x)),
    domain=_UNIT,
)
def acos(x: Array) -> Array:
    return np.arccos(x)


def _one_minus_square(x: Tensor) -> Tensor:
    """In the form that cancels near ±1, so that the bound allows for kernels which use it."""
    return 1 - x * x


def _over_hypotenuse(g: Tensor, x: Tensor) -> Tensor:
    """g / √(1 + x²), without the square that would overflow."""
    small, large = op.Min(abs(x), 1), op.Max(abs(x), 1)
    ratio = small / large
    return g / large / op.Sqrt(1 + ratio * ratio)


@primitive(
    "Atan", error=library(), gradient=lambda g, y, x: _over_hypotenuse(_over_hypotenuse(g, x), x), wide=True
)
def atan(x: Array) -> Array:
    return np.arctan(x)


@primitive("Sinh", error=library(), gradient=lambda g, y, x: g * op.Cosh(x))
def sinh(x: Array) -> Array:
    return np.sinh(x)


@primitive("Cosh", error=library(), gradient=lambda g, y, x: g * op.Sinh(x))
def cosh(x: Array) -> Array:
    return np.cosh(x)


@primitive("Asinh", error=library(), gradient=lambda g, y, x: _over_hypotenuse(g, x), wide=True)
def asinh(x: Array) -> Array:
    return np.arcsinh(x)


@primitive(
    "Acosh",
    restricted=True,
    error=library(),
    gradient=lambda g, y, x: g / x / op.Sqrt(_one_minus_square(1 / x)),
    domain={"input": {"uniform": [1.1, 8]}},
)
def acosh(x: Array) -> Array:
    return np.arccosh(x)


@primitive(
    "Atanh", restricted=True, error=library(), gradient=lambda g, y, x: g / _one_minus_square(x), domain=_UNIT
)
def atanh(x: Array) -> Array:
    return np.arctanh(x)

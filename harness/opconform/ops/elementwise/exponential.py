"""Exponentials, logarithms, roots and the error function."""

import math

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, library, shifts
from opconform.ops.core import Tensor, op, primitive
from opconform.ops.elementwise.bounds import keeping_zeros

POSITIVE = {"uniform": [0.05, 8]}


def _exp_slope(call: Call, index: int, error: Error) -> Array | None:
    """Of the chord to the upper end. A result that has underflowed tells nothing of a wide one."""
    reach = np.maximum(error.reach, 1e-300)
    return call.result * (np.expm1(reach) / reach) if reach.max(initial=0) < 30 else None


def _exp_error(call: Call) -> Error:
    """A GPU takes 2^(x·log₂e), and rounds that product. CUDA documents 1.173 |x| ULP for this."""
    error = library(slope=_exp_slope)(call)
    if not call.precision.hardware or call.dtype == "float64":
        return error
    size = np.nan_to_num(np.abs(call.arrays[0]) * call.result, posinf=0)
    return error.plus(Error(1.173 * dtypes.FORMATS["float32"].roundoff * size))


@primitive(
    "Exp",
    shift=shifts.of_an_exponential,
    error=_exp_error,
    gradient=lambda g, y, x: g * y,
)
def exp(x: Array) -> Array:
    return np.exp(x)


@primitive(
    "Log", restricted=True, error=library(), gradient=lambda g, y, x: g / x, domain={"input": POSITIVE}
)
def log(x: Array) -> Array:
    return np.log(x)


# 1 ULP: GPUs take it from the reciprocal root.
@primitive(
    "Sqrt",
    restricted=True,
    error=library(ulps=1),
    gradient=lambda g, y, x: g / (2 * y),
    wide=True,
    domain={"X": POSITIVE},
)
def sqrt(x: Array) -> Array:
    return np.sqrt(x)


@primitive("Expm1", error=keeping_zeros(library()), gradient=lambda g, y, x: g * (y + 1))
def expm1(x: Array) -> Array:
    return np.expm1(x)


@primitive(
    "Log1p",
    restricted=True,
    error=keeping_zeros(library()),
    gradient=lambda g, y, x: g / (1 + x),
    domain={"input": {"uniform": [-0.9, 8]}},
)
def log1p(x: Array) -> Array:
    return np.log1p(x)


def _erf_gradient(g: Tensor, y: Tensor, x: Tensor) -> Tensor:
    near = op.Clip(x, -30, 30)  # further out the slope is 0 in every dtype, and the square may overflow
    return g * (op.Exp(-near * near) * (2 / math.sqrt(math.pi)))


# The usual polynomial (Abramowitz and Stegun 7.1.26) is 1.5e-7 off, about two float32 roundoffs.
@primitive("Erf", error=library(absolute=2), gradient=_erf_gradient)
def erf(x: Array) -> Array:
    from scipy import special

    return special.erf(x)

"""Exponentials, logarithms and roots."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import library
from opconform.ops.core import primitive

POSITIVE = {"uniform": [0.05, 8]}


@primitive("Exp", error=library(), gradient=lambda g, y, x: g * y)
def exp(x: Array) -> Array:
    return np.exp(x)


@primitive("Log", error=library(), gradient=lambda g, y, x: g / x, domain={"input": POSITIVE})
def log(x: Array) -> Array:
    return np.log(x)


# 1 ULP: GPUs take it from the reciprocal root.
@primitive("Sqrt", error=library(ulps=1), gradient=lambda g, y, x: g / (2 * y), domain={"X": POSITIVE})
def sqrt(x: Array) -> Array:
    return np.sqrt(x)

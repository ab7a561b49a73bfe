"""Smooth activations that level off."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import library
from opconform.ops.core import primitive


# Kernels often compute (1 + tanh(x/2)) / 2 or a polynomial, whose tail near 0 is only as accurate as 1 is.
@primitive("Sigmoid", error=library(absolute=1), gradient=lambda g, y, x: g * ((1 - y) * y))
def sigmoid(x: Array) -> Array:
    small = np.exp(-np.abs(x))
    return np.where(x >= 0, 1, small) / (1 + small)


@primitive("Tanh", error=library(), gradient=lambda g, y, x: g * (1 - y * y))
def tanh(x: Array) -> Array:
    return np.tanh(x)

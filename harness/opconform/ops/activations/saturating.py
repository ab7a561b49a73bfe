"""Smooth activations that level off."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import library
from opconform.ops.core import Tensor, primitive
from opconform.ops.elementwise.bounds import library_plus, open_where


# Kernels often compute (1 + tanh(x/2)) / 2 or a polynomial, whose tail near 0 is only as accurate as 1 is.
@primitive("Sigmoid", error=library_plus(lambda call: 1.0), gradient=lambda g, y, x: g * ((1 - y) * y))
def sigmoid(x: Array) -> Array:
    small = np.exp(-np.abs(x))
    return np.where(x >= 0, 1, small) / (1 + small)


# Likewise 2·sigmoid(2x) - 1 and 1 - 2/(exp(2x) + 1) near 0; TOSA and WebGPU allow both. Here a tiny
# result is no shut gate, but the input itself, so it must keep a digit.
@primitive("Tanh", error=library(absolute=1), gradient=lambda g, y, x: g * (1 - y * y))
def tanh(x: Array) -> Array:
    return np.tanh(x)


def _softsign_gradient(g: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """g / (1 + |x|)², as the two terms that cancel when a framework differentiates the quotient."""
    scaled = g / (1 + abs(x))
    return scaled - scaled * abs(y)


# A sum and a quotient. At ±∞ the formula gives NaN and its limit is ±1.
@primitive("Softsign", error=open_where(library(), np.isinf), gradient=_softsign_gradient)
def softsign(x: Array) -> Array:
    return x / (1 + np.abs(x))

"""Activations that multiply a value by a smooth gate between 0 and 1."""

import math
from functools import partial

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, unspecified, where_infinite
from opconform.ops.core import Tensor, composite, op, primitive, require
from opconform.ops.elementwise.bounds import library_plus

# From here on every gate is within a float64 roundoff of 0 or 1.
_SATURATED = 40
_CUBIC = 0.044715
_TANH_SCALE = math.sqrt(2 / math.pi)
_APPROXIMATIONS = {"approximate": ("none", "tanh")}


def _gate_error(call: Call, roundings: float = 1) -> Error:
    """The gate is only as accurate as 1 is, and x scales that. Once saturated, it may not leak any more.

    Where the gate shuts on an infinity, the formula gives NaN and its limit is 0.
    """
    x, steepness = call.arrays[0], abs(call.attrs.get("alpha", 1))
    scale = np.minimum(np.abs(x), _SATURATED / steepness) if steepness else x
    return library_plus(lambda _: roundings * scale)(call).plus(
        Error(open=np.isinf(x) & np.isnan(call.result))
    )


def _unsaturated(x: Tensor) -> Tensor:
    return op.Clip(x, -_SATURATED, _SATURATED)


def _times_slope(g: Tensor, slope: Tensor, x: Tensor) -> Tensor:
    """At ±∞ the derivative's formula gives NaN and its limit is 0 or 1."""
    return unspecified(g * slope, where_infinite, x)


def _gelu_gradient(g: Tensor, y: Tensor, x: Tensor, *, approximate: str) -> Tensor:
    near = _unsaturated(x)
    square = near * near
    if approximate == "tanh":
        t = op.Tanh(near * (1 + square * _CUBIC) * _TANH_SCALE)
        rise = (1 - t * t) * (1 + square * (3 * _CUBIC))
    else:
        t = op.Erf(near * math.sqrt(0.5))
        rise = op.Exp(square * -0.5)
    return _times_slope(g, (1 + t + near * rise * _TANH_SCALE) * 0.5, x)


# Its gate is half of 1 + erf, or of 1 + tanh, and so has half of their 2 ULP beside 1.
@primitive(
    "Gelu",
    error=partial(_gate_error, roundings=2),
    gradient=_gelu_gradient,
    wide=True,
    choices=_APPROXIMATIONS,
)
def gelu(x: Array, *, approximate: str) -> Array:
    from scipy import special

    if approximate == "tanh":
        return x * special.expit(2 * _TANH_SCALE * x * (1 + _CUBIC * x * x))
    return x * special.ndtr(x)


def _swish_gradient(g: Tensor, y: Tensor, x: Tensor, *, alpha: float) -> Tensor:
    near = _unsaturated(x * alpha)
    gate = op.Sigmoid(near)
    return _times_slope(g, gate * (1 + near * (1 - gate)), x)


@composite("Swish", error=_gate_error, gradient=_swish_gradient, wide=True)
def swish(x: Tensor, *, alpha: float) -> Tensor:
    return x * op.Sigmoid(x * alpha)


def _mish_gradient(g: Tensor, y: Tensor, x: Tensor) -> Tensor:
    near = _unsaturated(x)
    gate = op.Tanh(op.Softplus(near))
    return _times_slope(g, gate + near * op.Sigmoid(near) * (1 - gate * gate), x)


@composite("Mish", error=_gate_error, gradient=_mish_gradient, wide=True)
def mish(x: Tensor) -> Tensor:
    return x * op.Tanh(op.Softplus(x))


def _require_same_shape(a: Tensor, b: Tensor) -> None:
    require(a.shape == b.shape, f"A and B must have one shape, not {list(a.shape)} and {list(b.shape)}")


@composite("SwiGLU")
def swiglu(a: Tensor, b: Tensor, *, alpha: float) -> Tensor:
    _require_same_shape(a, b)
    return op.Swish(a, alpha=alpha) * b


@composite("GeGLU", wide=True, choices=_APPROXIMATIONS)
def geglu(a: Tensor, b: Tensor, *, approximate: str) -> Tensor:
    _require_same_shape(a, b)
    return op.Gelu(a, approximate=approximate) * b

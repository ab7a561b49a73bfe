"""Activations made of straight pieces."""

import math
from fractions import Fraction

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, above, below, correctly_rounded, exact, unspecified, where_nan
from opconform.ops.core import Tensor, composite, op, primitive, require, require_broadcasts_to
from opconform.ops.elementwise.bounds import open_where, picked


def gated(g: Tensor, passes: Tensor, x: Tensor, otherwise: Tensor | float = 0) -> Tensor:
    """`g` where `passes`. A NaN in `x` has no slope, so any gradient is right there."""
    return unspecified(op.Where(passes, g, otherwise), where_nan, x)


@primitive("Relu", error=picked, gradient=lambda g, y, x: gated(g, above(x, 0), x))
def relu(x: Array) -> Array:
    return np.maximum(x, 0)


@composite("LeakyRelu", gradient=lambda g, y, x, *, alpha: gated(g, above(x, 0), x, g * alpha))
def leaky_relu(x: Tensor, *, alpha: float) -> Tensor:
    return op.Where(x < 0, x * alpha, x)


@composite(
    "PRelu",
    gradient=(
        lambda g, y, x, slope: gated(g, above(x, 0), x, g * slope),
        lambda g, y, x, slope: gated(g * x, x < 0, x),
    ),
)
def prelu(x: Tensor, slope: Tensor) -> Tensor:
    require_broadcasts_to("slope", slope.shape, x.shape)
    return op.Where(x < 0, x * slope, x)


@composite("ThresholdedRelu", gradient=lambda g, y, x, *, alpha: gated(g, above(x, alpha), x))
def thresholded_relu(x: Tensor, *, alpha: float) -> Tensor:
    """NaN is open, as for Shrink."""
    return gated(x, x > alpha, x)


@composite("HardSigmoid")
def hard_sigmoid(x: Tensor, *, alpha: float, beta: float) -> Tensor:
    return op.Clip(x * alpha + beta, 0, 1)


@composite("HardSwish")
def hard_swish(x: Tensor) -> Tensor:
    """At -∞ the formula gives NaN and its limit is 0."""
    return unspecified(x * op.HardSigmoid(x, alpha=1 / 6, beta=0.5), lambda _, x: np.isneginf(x.array), x)


def _clip_gradient(
    g: Tensor, y: Tensor, x: Tensor, low: Tensor | None, high: Tensor | None, *, index: int
) -> Tensor:
    """That of Min(max, Max(input, min)), as the specification defines it."""
    if high is not None:
        raised = x if low is None else op.Max(x, low)
        g = gated(g, above(raised, high) if index == 2 else below(raised, high), x)
    if low is None or index == 2:
        return g
    return gated(g, below(x, low) if index == 1 else above(x, low), x)


def _infinite_past_a_default(x: Array, low: Array | None, high: Array | None) -> Array:
    """The text makes an absent limit the largest finite number, and the function body makes it no limit."""
    return (np.isneginf(x) & (low is None)) | (np.isposinf(x) & (high is None))


@primitive("Clip", error=open_where(picked, _infinite_past_a_default), gradient=(_clip_gradient,) * 3)
def clip(x: Array, low: Array | None, high: Array | None) -> Array:
    require(all(limit is None or limit.ndim == 0 for limit in (low, high)), "min and max must be scalars")
    x = x if low is None else np.maximum(x, low)
    return x if high is None else np.minimum(x, high)


def _shrink_error(call: Call) -> Error:
    """One subtraction. The attributes are float32, which a 16-bit kernel may round to its own type first.

    NaN is open: the formula's "otherwise" makes it 0, but the specification does not speak of NaN.
    """
    x, lambd, bias = call.arrays[0], call.attrs["lambd"], call.attrs["bias"]
    error = correctly_rounded(call) if bias else exact(call)
    if not dtypes.is_float(call.dtype) and bias % 1:
        # The function body cuts the bias to an integer first, where the formula cuts the difference.
        error = error.plus(Error(slack=(np.abs(x.astype(np.float64)) > lambd) * 1.0))
    if call.dtype in dtypes.HALVES:
        coarse = {
            "lambd": float(dtypes.convert(lambd, call.dtype)),
            "bias": float(dtypes.convert(bias, call.dtype)),
        }
        if coarse != {"lambd": lambd, "bias": bias}:
            error = error.plus(Error(slack=np.abs(shrink(x, **coarse) - call.result)))
    return error.plus(Error(open=np.isnan(x)))._replace(rounded_once=error.rounded_once)


def _shrunk_exactly(x: Array, lambd: float, bias: float) -> Array:
    """Python's integers and fractions keep this exact."""
    require(math.isfinite(bias), "an integer cannot be shifted by a bias that is not finite")
    whole, shift = x.astype(object), Fraction(bias)
    return np.where(whole < -lambd, whole + shift, np.where(whole > lambd, whole - shift, 0))


def _shrunk_out_of_range(x: Array, *, lambd: float, bias: float) -> Array | bool:
    if x.dtype.kind == "f":
        return False
    shrunk, limits = _shrunk_exactly(x, lambd, bias), np.iinfo(x.dtype)
    return (shrunk < limits.min) | (shrunk > limits.max)


@primitive(
    "Shrink",
    error=_shrink_error,
    jumps=True,
    undefined=_shrunk_out_of_range,
    gradient=lambda g, y, x, *, lambd: gated(g, above(abs(x), lambd), x),
)
def shrink(x: Array, *, lambd: float, bias: float) -> Array:
    if x.dtype.kind == "f":
        return np.where(x < -lambd, x + bias, np.where(x > lambd, x - bias, 0))
    wrapped = np.frompyfunc(lambda value: int(value) % 2**64, 1, 1)(_shrunk_exactly(x, lambd, bias))
    return np.asarray(wrapped, np.uint64).astype(x.dtype)

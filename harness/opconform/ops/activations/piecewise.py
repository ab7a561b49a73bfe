"""Activations made of straight pieces."""

from fractions import Fraction

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, above, below, correctly_rounded, exact, unspecified
from opconform.ops.core import Tensor, op, primitive, require


def gated(g: Tensor, passes: Tensor, x: Tensor) -> Tensor:
    """`g` where `passes`, else 0. A NaN in `x` has no slope, so any gradient is right there."""
    return unspecified(op.Where(passes, g, 0), lambda: np.isnan(x.array))


@primitive("Relu", error=exact, gradient=lambda g, y, x: gated(g, above(x, 0), x))
def relu(x: Array) -> Array:
    return np.maximum(x, 0)


def _clip_gradient(g: Tensor, y: Tensor, x: Tensor, low: Tensor | None, high: Tensor | None) -> Tensor:
    g = g if low is None else gated(g, above(x, low), x)
    return g if high is None else gated(g, below(x, high), x)


@primitive("Clip", error=exact, gradient=_clip_gradient)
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
    if call.dtype in dtypes.HALVES:
        coarse = {
            "lambd": float(dtypes.convert(lambd, call.dtype)),
            "bias": float(dtypes.convert(bias, call.dtype)),
        }
        if coarse != {"lambd": lambd, "bias": bias}:
            error = error.plus(Error(slack=np.abs(shrink(x, **coarse) - call.result)))
    return error.plus(Error(open=np.isnan(x)))._replace(rounded_once=error.rounded_once)


@primitive(
    "Shrink", error=_shrink_error, gradient=lambda g, y, x, *, lambd: gated(g, above(abs(x), lambd), x)
)
def shrink(x: Array, *, lambd: float, bias: float) -> Array:
    if x.dtype.kind == "f":
        return np.where(x < -lambd, x + bias, np.where(x > lambd, x - bias, 0))
    whole = x.astype(object)  # Python's integers and fractions keep this exact
    shift = Fraction(bias)
    exact_result = np.where(whole < -lambd, whole + shift, np.where(whole > lambd, whole - shift, 0))
    wrapped = np.frompyfunc(lambda value: int(value) % 2**64, 1, 1)(exact_result)
    return np.asarray(wrapped, np.uint64).astype(x.dtype)

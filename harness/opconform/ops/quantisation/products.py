"""Matrix products and convolutions of 8-bit numbers.

Their sums are made in float64, which is fast, and exact for any size that the harness allows.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, decided
from opconform.ops.convolution.conv import conv, conv_defaults
from opconform.ops.convolution.windows import AUTO_PAD
from opconform.ops.core import primitive, require
from opconform.ops.core.signature import call_with
from opconform.ops.linear.matmul import matmul
from opconform.ops.quantisation.levels import (
    DIVISION_ROUNDINGS,
    has_no_level,
    is_power_of_two,
    near_a_tie,
    quantised,
)

_SCALES = {"uniform": [0.01, 0.05]}


def _scalar(name: str, parameter: Array | None) -> Array:
    require(parameter is None or parameter.shape in ((), (1,)), f"{name} must be a scalar")
    return np.zeros(()) if parameter is None else parameter.reshape(())


def _along(name: str, parameter: Array | None, matrix: Array, summed_axis: int) -> Array:
    """A scalar, or one value for each row (`summed_axis` -1) or column (-2), made to broadcast."""
    if parameter is None or parameter.shape in ((), (1,)):
        return _scalar(name, parameter)
    require(matrix.ndim >= 2, f"{name} must be a scalar for a vector")
    shape = list(matrix.shape)
    shape[summed_axis] = 1
    fits = list(parameter.shape) == shape or (matrix.ndim == 2 and parameter.shape == (np.prod(shape),))
    require(fits, f"{name} of shape {list(parameter.shape)} does not fit a matrix of {list(matrix.shape)}")
    return parameter.reshape(shape)


def _per_filter(name: str, parameter: Array | None, w: Array, trailing_axes: int) -> Array:
    if parameter is None or parameter.shape in ((), (1,)):
        return _scalar(name, parameter)
    require(parameter.shape == w.shape[:1], f"{name} must be a scalar or have one value for each filter")
    return parameter.reshape(len(w), *[1] * trailing_axes)


def _matrix_sums(a: Array, b: Array, a_zero_point: Array | None, b_zero_point: Array | None) -> Array:
    left = a.astype(float) - _along("a_zero_point", a_zero_point, a, -1)
    return np.asarray(matmul(left, b.astype(float) - _along("b_zero_point", b_zero_point, b, -2)))


def _window_sums(
    x: Array, w: Array, x_zero_point: Array | None, w_zero_point: Array | None, bias: Any = None, **attrs: Any
) -> Array:
    filters = w.astype(float) - _per_filter("w_zero_point", w_zero_point, w, w.ndim - 1)
    return conv(x.astype(float) - _scalar("x_zero_point", x_zero_point), filters, bias, **attrs)


def _overflows(sums: Array) -> Array:
    """The specification lets an accumulation overflow in 32 bits, and does not say to what."""
    return (sums < -(2**31)) | (sums >= 2**31)


@primitive("MatMulInteger", error=decided, undefined=lambda *inputs: _overflows(_matrix_sums(*inputs)))
def matmul_integer(a: Array, b: Array, a_zero_point: Array | None, b_zero_point: Array | None) -> Array:
    return _matrix_sums(a, b, a_zero_point, b_zero_point).astype(np.int64)


@primitive(
    "ConvInteger",
    error=decided,
    undefined=lambda *inputs, **attrs: _overflows(_window_sums(*inputs, **attrs)),
    fill=conv_defaults,
    choices=AUTO_PAD,
)
def conv_integer(
    x: Array, w: Array, x_zero_point: Array | None, w_zero_point: Array | None, **attrs: Any
) -> Array:
    return _window_sums(x, w, x_zero_point, w_zero_point, **attrs).astype(np.int64)


class _Rescaling(NamedTuple):
    """Exact sums, and the three scales and the zero point that turn them into the result."""

    sums: Array
    scales: tuple[Array, Array, Array]
    zero_point: Array

    @property
    def quotient(self) -> Array:
        left, right, result = self.scales
        return np.asarray(self.sums.astype(result.dtype) * (left * right / result))

    def levels(self, dtype: str) -> Array:
        return quantised(self.quotient, self.zero_point, dtype)


def _rescaling(sums: Array, left: Array, right: Array, inputs: Sequence[Array]) -> _Rescaling:
    for scale, zero_point in (inputs[1:3], inputs[4:6]):
        same = scale.shape == zero_point.shape or scale.size == zero_point.size == 1
        require(same, "each zero point must have the shape of its scale")
    return _Rescaling(sums, (left, right, _scalar("y_scale", inputs[6])), _scalar("y_zero_point", inputs[7]))


def _rescaled_matrix(*inputs: Array, **attrs: Any) -> _Rescaling:
    a, a_scale, a_zero_point, b, b_scale, b_zero_point = inputs[:6]
    left, right = _along("a_scale", a_scale, a, -1), _along("b_scale", b_scale, b, -2)
    # A vector's axis is not in the product.
    left = left[..., 0] if left.ndim and b.ndim == 1 else left
    right = right[..., 0, :] if right.ndim and a.ndim == 1 else right
    return _rescaling(_matrix_sums(a, b, a_zero_point, b_zero_point), left, right, inputs)


def _rescaled_windows(*inputs: Array, types: Any = (), **attrs: Any) -> _Rescaling:
    x, x_scale, x_zero_point, w, w_scale, w_zero_point, _, _, bias = inputs
    sums = _window_sums(x, w, x_zero_point, w_zero_point, bias, **attrs)
    return _rescaling(
        sums, _scalar("x_scale", x_scale), _per_filter("w_scale", w_scale, w, w.ndim - 2), inputs
    )


def _summing_reach(call: Call) -> Array:
    """Products of float8 numbers are added up in float32, where those of integers are exact."""
    arrays = call.arrays
    for matrix, zero_point in ((0, 2), (3, 5)):
        sizes = np.abs(arrays[matrix] * 1.0) + np.abs(arrays[zero_point] * 1.0).max(initial=0)
        arrays[matrix], arrays[zero_point] = sizes, np.zeros_like(arrays[zero_point])
    mass = np.abs(_rescaled_matrix(*arrays).quotient)
    return np.asarray(arrays[0].shape[-1] * dtypes.FORMATS["float32"].roundoff * mass)


def _rescaling_rules(rescaled: Callable[..., _Rescaling]) -> dict[str, Any]:
    def error(call: Call) -> Error:
        step, scale = rescaled(*call.arrays, **call.attrs), call.operands[1]
        assert scale is not None
        u, single = dtypes.FORMATS[scale.dtype].roundoff, dtypes.FORMATS["float32"].roundoff
        # The scales are merged by a product and a quotient in their own dtype; the rest is float32,
        # in which the zero point, of up to 255, may be added before rounding.
        shift = np.abs(step.zero_point) if dtypes.is_float(call.dtype) else 255
        reach = (2 * u + DIVISION_ROUNDINGS * single) * np.abs(step.quotient) + shift * single
        exact = np.abs(step.sums) * single <= 1
        for factor in step.scales:
            exact = exact & is_power_of_two(factor)
        if any(map(dtypes.is_float, call.attrs["types"][0:4:3])):
            exact, reach = np.zeros_like(exact), reach + _summing_reach(call)
        return near_a_tie(step.quotient, np.where(exact, 0, reach), step.zero_point, call.dtype).plus(
            decided(call)
        )

    def undefined(*inputs: Array, types: tuple[str, ...], **attrs: Any) -> Array:
        step = rescaled(*inputs, **attrs)
        return (_overflows(step.sums) & (not dtypes.is_float(types[0]))) | has_no_level(
            step.quotient, types[-1]
        )

    return {"error": error, "undefined": undefined, "reads_dtypes": True}


@primitive(
    "QLinearMatMul",
    **_rescaling_rules(_rescaled_matrix),
    domain={"a_scale": _SCALES, "b_scale": _SCALES, "y_scale": _SCALES},
)
def q_linear_matmul(*inputs: Array, types: tuple[str, ...]) -> Array:
    return _rescaled_matrix(*inputs).levels(types[-1])


@primitive(
    "QLinearConv",
    **_rescaling_rules(_rescaled_windows),
    fill=lambda x, x_scale, x_zero_point, w, *others, **attrs: call_with(conv_defaults, (x, w), attrs),
    choices=AUTO_PAD,
    domain={"x_scale": _SCALES, "w_scale": _SCALES, "y_scale": _SCALES},
)
def q_linear_conv(*inputs: Array, types: tuple[str, ...], **attrs: Any) -> Array:
    return _rescaled_windows(*inputs, **attrs).levels(types[-1])

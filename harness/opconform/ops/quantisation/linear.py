"""Between real numbers and levels, by a scale and a zero point that are given."""

from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, open_if_inexact, rounding
from opconform.ops.core import Tensor, checked_axis, composite, op, primitive, require
from opconform.ops.core.axes import Axes, along
from opconform.ops.elementwise.cast import dtype_of_code
from opconform.ops.quantisation.levels import (
    DIVISION_ROUNDINGS,
    conversion_error,
    has_no_level,
    is_power_of_two,
    near_a_tie,
    quantised,
)

LEVELS = ("int8", "uint8", "int16", "uint16", *(t for t in dtypes.NARROW if t != dtypes.EXPONENT))


def _per_tensor(shape: tuple[int, ...]) -> bool:
    return shape in ((), (1,))


def _spread(parameter: Any, shape: tuple[int, ...], axis: int, block_size: int) -> Any:
    """A scale or zero point, as an array or a Tensor, made to broadcast against data of `shape`."""
    require(block_size >= 0, f"block_size cannot be negative, as {block_size} is")
    if not block_size and _per_tensor(parameter.shape):
        return parameter.reshape(())
    axis = checked_axis(axis, len(shape))
    blocks = (*shape[:axis], -(-shape[axis] // block_size), *shape[axis + 1 :]) if block_size else None
    wanted = blocks or (shape[axis],)
    require(
        parameter.shape == wanted, f"the scale must have shape {list(wanted)}, not {list(parameter.shape)}"
    )
    if not block_size:
        return parameter.reshape((shape[axis], *[1] * (len(shape) - axis - 1)))
    take = op.Gather if isinstance(parameter, Tensor) else np.take
    return take(parameter, np.arange(shape[axis]) // block_size, axis=axis)


def _require_one_shape(scale: Any, zero_point: Any) -> None:
    if zero_point is not None and not (_per_tensor(scale.shape) and _per_tensor(zero_point.shape)):
        require(zero_point.shape == scale.shape, "the zero point must have the scale's shape")


def _level_dtype(zero_point: str | None, output_dtype: int) -> str:
    dtype = dtype_of_code(output_dtype) if output_dtype else zero_point or "uint8"
    require(dtype in LEVELS, f"the output cannot be {dtype}; it may be {', '.join(LEVELS)}")
    require(zero_point in (None, dtype), f"output_dtype is {dtype}, but the zero point is {zero_point}")
    return dtype


def _quantize_dtypes(
    x: str, scale: str, zero_point: str | None, *, output_dtype: int, precision: int
) -> list[str]:
    require(not precision or dtype_of_code(precision) in dtypes.FLOATS, "precision must be a float type")
    return [_level_dtype(zero_point, output_dtype)]


def _quantize_error(call: Call) -> Error:
    """The division is done in `precision`, or the scale's dtype, or in anything wider."""
    x, y_scale, _ = call.operands
    assert x is not None and y_scale is not None

    def spread(parameter: Any) -> Any:
        return _spread(parameter, x.shape, call.attrs["axis"], call.attrs["block_size"])

    scale, zero_point = spread(y_scale.array), 0 if call.arrays[2] is None else spread(call.arrays[2])
    quotient = x.array / scale
    inside = dtype_of_code(call.attrs["precision"]) if call.attrs["precision"] else y_scale.dtype
    inside = "float32" if inside == dtypes.EXPONENT else inside
    if not dtypes.is_float(inside):  # a division of integers may truncate
        return near_a_tie(quotient, 0.5, zero_point, call.dtype).plus(open_if_inexact(call, []))
    own = (
        dtypes.FORMATS[inside].roundoff + DIVISION_ROUNDINGS * dtypes.FORMATS[dtypes.working(inside)].roundoff
    )
    relative = np.where(is_power_of_two(scale), 0, own) + conversion_error(x.array, inside)
    relative = relative + conversion_error(scale, inside)
    if y_scale.error.slack is not None or y_scale.error.noise is not None:
        # The code below a scale's own is at least half of it.
        doubt = spread(y_scale.error.reach)
        relative = relative + doubt / np.maximum(np.abs(scale) - doubt, np.abs(scale) / 2)
    reach = relative * np.abs(quotient) + x.error.reach / np.abs(scale)
    if dtypes.is_float(call.dtype):  # whose smallest codes a quotient in float16 can barely tell apart
        reach = reach + np.where(quotient != 0, conversion_error(quotient, inside) * np.abs(quotient), 0)
        if np.any(zero_point):
            reach = reach + rounding(quotient + zero_point, inside) * (zero_point != 0)
    error = near_a_tie(quotient, reach, zero_point, call.dtype, call.attrs["saturate"])
    error = error.plus(Error(open=np.isinf(relative)))
    handled = [0, 1] if y_scale.error.open is None else [0]
    return error.plus(Error(open=x.error.open)).plus(open_if_inexact(call, handled))


def _no_nearest_level(
    x: Array, scale: Array, zero_point: Any, *, axis: int, block_size: int, types: tuple[str, ...]
) -> Array:
    return has_no_level(x / _spread(scale, x.shape, axis, block_size), types[-1])


def _quantize_axes(
    x: Tensor, scale: Tensor, zero_point: Tensor | None, *, axis: int, block_size: int
) -> Axes:
    if not block_size and _per_tensor(scale.shape):
        return Axes([range(x.ndim)], range(x.ndim))
    if not block_size:
        return Axes([range(x.ndim), [axis % x.ndim], [axis % x.ndim]], range(x.ndim))
    return along([axis], x, scale, zero_point)


@primitive(
    "QuantizeLinear",
    since=10,
    error=_quantize_error,
    undefined=_no_nearest_level,
    result_dtypes=_quantize_dtypes,
    reads_dtypes=True,
    axes=_quantize_axes,
    domain={"y_scale": {"uniform": [0.01, 0.05]}},
)
def quantize_linear(
    x: Array,
    y_scale: Array,
    y_zero_point: Array | None,
    *,
    axis: int,
    block_size: int,
    saturate: int,
    types: tuple[str, ...],
) -> Array:
    _require_one_shape(y_scale, y_zero_point)
    zero_point = 0 if y_zero_point is None else _spread(y_zero_point, x.shape, axis, block_size)
    return quantised(
        np.asarray(x / _spread(y_scale, x.shape, axis, block_size)), zero_point, types[-1], saturate
    )


def _real_dtype(scale: str, output_dtype: int) -> str:
    dtype = dtype_of_code(output_dtype) if output_dtype else scale
    require(
        dtype in dtypes.FLOATS,
        f"the output cannot be {dtype}; set output_dtype to a float of 16 bits or more",
    )
    return dtype


@composite(
    "DequantizeLinear",
    since=10,
    result_dtypes=lambda x, scale, zero_point, *, output_dtype: [_real_dtype(scale, output_dtype)],
    domain={"x_scale": {"uniform": [0.01, 0.05]}},
)
def dequantize_linear(
    x: Tensor, x_scale: Tensor, x_zero_point: Tensor | None, *, axis: int, block_size: int, output_dtype: int
) -> Tensor:
    _require_one_shape(x_scale, x_zero_point)
    dtype = _real_dtype(x_scale.dtype, output_dtype)
    # float16 does not hold every power of two that a scale of 8 bits does.
    inside = dtypes.working(dtype) if x_scale.dtype == dtypes.EXPONENT else dtype
    exact = dtypes.working(dtype) if dtypes.is_float(x.dtype) else "int32"
    scale = _spread(
        x_scale.to(inside) if x_scale.dtype in dtypes.NARROW else x_scale, x.shape, axis, block_size
    )
    levels = x if dtypes.is_float(x.dtype) and x_zero_point is None else x.to(exact)
    if x_zero_point is not None:
        require(x.dtype != "int32" or not x_zero_point.array.any(), "an int32 zero point must be 0")
        levels = levels - _spread(x_zero_point.to(exact), x.shape, axis, block_size)
    return levels.to(inside) * scale.to(inside)

"""Quantisation by a scale and a zero point that are found from the data."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, decided, stored
from opconform.ops.core import primitive
from opconform.ops.quantisation.levels import (
    DIVISION_ROUNDINGS,
    conversion_error,
    is_power_of_two,
    near_a_tie,
    quantised,
)

_SINGLE = dtypes.FORMATS["float32"]


def _lowest_and_scale(x: Array) -> tuple[Array, Array]:
    lowest = x.min(initial=0)
    width = x.max(initial=0) - lowest
    return np.asarray(lowest), np.asarray(width / 255 if width else 1, x.dtype)


def _scale_out_of_range(x: Array) -> bool:
    """NaN and infinity leave no scale, and the specification's own steps overflow or underflow here."""
    return not _SINGLE.smallest_normal <= _lowest_and_scale(x)[1] <= _SINGLE.largest / 255


def _relative_reach(x: Array) -> Array:
    """Of a quotient: the scale comes from a subtraction and a division, and is then divided by."""
    exact = is_power_of_two(_lowest_and_scale(x)[1]) and not conversion_error(x, "float32").any()
    return np.asarray(0 if exact else (1 + 2 * DIVISION_ROUNDINGS) * _SINGLE.roundoff)


def _zero_point_error(call: Call) -> Error:
    (x,) = call.arrays
    lowest, scale = _lowest_and_scale(x)
    quotient = np.asarray(-lowest / scale)
    return near_a_tie(quotient, _relative_reach(x) * quotient, 0, "uint8").plus(decided(call))


def _levels_error(call: Call) -> Error:
    (x,) = call.arrays
    _, scale, zero_point = dynamic_quantize_linear(x)
    quotient = np.asarray(x / scale)
    own = near_a_tie(quotient, _relative_reach(x) * np.abs(quotient), zero_point, "uint8")
    return own.plus(_zero_point_error(call))


@primitive(
    "DynamicQuantizeLinear",
    error=(_levels_error, lambda call: stored(call).plus(decided(call)), _zero_point_error),
    undefined=_scale_out_of_range,
)
def dynamic_quantize_linear(x: Array) -> tuple[Array, Array, Array]:
    lowest, scale = _lowest_and_scale(x)
    zero_point = quantised(np.asarray(-lowest / scale), 0, "uint8")
    return quantised(np.asarray(x / scale), zero_point, "uint8"), scale, zero_point

"""Rounding a real number to one of the levels of an integer type or of a narrow float."""

from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Error, either_code
from opconform.ops.core import disputed
from opconform.ops.elementwise.narrowing import narrowed

# Multiplying by a reciprocal in place of dividing rounds twice, and a conversion may round once more.
DIVISION_ROUNDINGS = 3


def quantised(quotient: Array, zero_point: Any, dtype: str, saturate: int = 1) -> Array:
    """Rounded half to even, shifted and saturated. A narrow float is shifted before it is rounded."""
    if dtypes.is_float(dtype):
        is_shifted = np.any(zero_point) and not disputed("the zero point of a float is ignored")
        return narrowed(quotient + zero_point if is_shifted else quotient, dtype, saturate)
    level = np.rint(np.nan_to_num(quotient)) + np.asarray(zero_point, quotient.dtype)
    return dtypes.widest(dtypes.convert(np.clip(level, *dtypes.integer_range(dtype)), dtype))


def near_a_tie(quotient: Array, reach: Any, zero_point: Any, dtype: str, saturate: int = 1) -> Error:
    return either_code(lambda real: quantised(real, zero_point, dtype, saturate), quotient, reach, dtype)


def has_no_level(quotient: Array, dtype: str) -> Array:
    return np.asarray(np.isnan(quotient) & (not dtypes.has_nan(dtype)))


def is_power_of_two(scale: Array) -> Array:
    """Scaling by these is exact however it is done, so ties stay ties."""
    return np.asarray(np.abs(np.frexp(scale)[0]) == 0.5)


def conversion_error(values: Array, dtype: str) -> Array:
    """The relative error of holding `values` in `dtype`."""
    lost = np.abs(dtypes.widest(dtypes.convert(values, dtype)) - values)
    return np.where(lost > 0, lost / np.abs(values * 1.0), 0)

"""Rounding a real number to one of an integer type's levels."""

from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Error

# Multiplying by a reciprocal in place of dividing rounds twice, and a conversion may round once more.
DIVISION_ROUNDINGS = 3


def quantised(quotient: Array, zero_point: Any, dtype: str) -> Array:
    """Rounded half to even, shifted and saturated."""
    limits = np.iinfo(dtype)
    level = np.rint(np.nan_to_num(quotient)) + np.asarray(zero_point, quotient.dtype)
    return np.asarray(np.clip(level, limits.min, limits.max)).astype(dtype)


def near_a_tie(quotient: Array, reach: Any, zero_point: Any, dtype: str) -> Error:
    """A quotient within `reach` of a tie may be rounded either way; any other has one right level."""
    reach = np.where(np.isfinite(quotient), reach, 0)
    low, level, high = (quantised(quotient + side * reach, zero_point, dtype) * 1.0 for side in (-1, 0, 1))
    return Error(slack=np.maximum(level - low, high - level))


def is_power_of_two(scale: Array) -> Array:
    """Scaling by these is exact however it is done, so ties stay ties."""
    return np.asarray(np.abs(np.frexp(scale)[0]) == 0.5)


def conversion_error(values: Array, dtype: str) -> Array:
    """The relative error of holding `values` in `dtype`."""
    lost = np.abs(dtypes.widest(dtypes.convert(values, dtype)) - values)
    return np.where(lost > 0, lost / np.abs(values * 1.0), 0)

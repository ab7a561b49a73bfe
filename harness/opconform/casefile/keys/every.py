"""`every`: all the codes of a narrow type, and the numbers that are hardest to round to them."""

import functools
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.casefile.text.item import Item
from opconform.dtypes import Array


def narrow_type(item: Item) -> str:
    if (dtype := item.dtype()) not in dtypes.NARROW:
        raise item.expected("a dtype of 8 bits or fewer, such as float8_e4m3fn or int4")
    return dtype


def count_of(narrow: str) -> int:
    return 2 ** dtypes.bits(narrow) + 3 * len(_ties(narrow))


@functools.cache
def every_value(narrow: str, dtype: str) -> tuple[Any, ...]:
    """The codes, then the ties between them, then the numbers of `dtype` just below and just above those."""
    ties = _ties(narrow)
    step = dtypes.ulp(ties, dtype) if dtypes.is_float(dtype) else 0.5
    values = np.concatenate([dtypes.widest(dtypes.codes(narrow)), ties, ties - step, ties + step])
    if not dtypes.is_float(dtype):
        low, high = dtypes.integer_range(dtype)
        return tuple(min(max(int(x), low), high) for x in np.nan_to_num(values))
    return tuple(dtypes.widest(dtypes.convert(values, dtype)).tolist())


@functools.cache
def _ties(narrow: str) -> Array:
    """With those past both ends, where an overflow begins."""
    values = dtypes.widest(dtypes.codes(narrow)).astype(np.float64)
    values = np.unique(values[np.isfinite(values)])
    beyond = dtypes.ulp(values[-1], narrow) if dtypes.is_float(narrow) else 1
    lowest = values[0] / 2 if narrow == dtypes.EXPONENT else values[0] - beyond
    values = np.concatenate([[lowest], values, [values[-1] + beyond]])
    return np.asarray((values[:-1] + values[1:]) / 2)

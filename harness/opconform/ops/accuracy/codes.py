"""Rules for a result that is one of a few codes: a whole number, or a narrow float.

`Error.others` lists the codes that are right too. A slack always covers them, so a rule may ignore the list.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Call, Error, rounding
from opconform.ops.accuracy.pointwise import stepwise

# An element with more codes than this beside its own has only its slack.
MOST_OTHERS = 31


def either_code(code: Callable[[Array], Array], real: Array, reach: Any, dtype: str) -> Error:
    """A `real` within `reach` of a tie may get the code on either side; any other has one right code."""
    reach = np.where(np.isfinite(real), reach, 0)
    if not reach.any():
        return Error()
    low, middle, high = (np.asarray(code(real + side * reach), np.float64) for side in (-1, 0, 1))
    down, up = (
        np.where((end == middle) | (np.isnan(end) & np.isnan(middle)), 0, end - middle) for end in (low, high)
    )
    slack = np.maximum(np.abs(down), np.abs(up))
    spacing = dtypes.ulp(np.fmin(np.abs(low), np.abs(high)), dtype) if dtypes.is_float(dtype) else 1
    neighbour = np.where(np.abs(high - low) <= spacing, down + up, 0)
    return Error(slack=slack, open=~np.isfinite(slack), others=neighbour[None])


def whole_number(call: Call) -> Error:
    """Of a function that rises in steps of 1, as Floor does."""
    error, (x,) = stepwise(call), call.operands
    assert x is not None
    if error.slack is None:
        return error._replace(others=np.zeros((0, *call.result.shape)))
    down, up = (call.forward(x.array + side * x.error.reach) - call.result * 1.0 for side in (-1, 1))
    return error._replace(others=steps_between(np.asarray(down), np.asarray(up)))


def steps_between(down: Array, up: Array) -> Array:
    """As `Error.others`: the whole numbers from `down` to `up`, which lie on either side of 0."""
    count = np.where((down <= 0) & (up >= 0) & (up - down <= MOST_OTHERS), up - down, 0)
    place = np.arange(int(count.max(initial=0))).reshape(-1, *[1] * count.ndim)
    return np.where(place < count, down + place + (down + place >= 0), 0)


def neighbours(real: Array, reach: Any, dtype: str) -> tuple[Array, Array]:
    """The numbers of `dtype` next below and next above all that is within `reach` of `real`."""
    low, high = real - reach, real + reach
    below, above = dtypes.ulp(low, dtype), dtypes.ulp(high, dtype)
    return np.floor(low / below) * below, np.ceil(high / above) * above


def stochastic(call: Call, usual: Error, before: Error) -> Error:
    """Of a result that may be stored as either neighbour. `before` is its error until then."""
    value = call.result
    if call.dtype in dtypes.HALVES:
        is_rounded = (dtypes.widest(dtypes.convert(value, call.dtype)) != value) | (before.reach > 0)
        if not is_rounded.any():
            return usual
        return before.plus(Error(2 * rounding(value, call.dtype) * is_rounded))._replace(unrounded=before)
    largest = dtypes.FORMATS[call.dtype].largest
    real = np.where(np.isfinite(value), np.clip(call.arrays[0], -largest, largest), 0)
    low, high = np.clip(neighbours(real, before.reach, call.dtype), -largest, largest)
    slack = np.nan_to_num(np.maximum(value - low, high - value), posinf=0)
    return Error(None, slack, usual.open, unrounded=before, remainder=np.nan_to_num(real - value, neginf=0))

"""How a scatter combines the updates that meet in one element, and how exact that is."""

from dataclasses import replace
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import EXACT, Call, Error, moved, open_if_inexact, rounding, summed
from opconform.ops.core import require

_UFUNCS: dict[str, np.ufunc] = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum}


def hits(positions: Array, shape: tuple[int, ...]) -> Array:
    """How many updates each element gets."""
    return np.bincount(positions.ravel(), minlength=np.prod(shape, dtype=int)).reshape(shape)


def combined(data: Array, positions: Array, updates: Array, reduction: str) -> Array:
    """`data` with `updates` merged in at `positions` of its flattened form."""
    require(
        updates.shape == positions.shape,
        f"updates must have shape {list(positions.shape)}, not {list(updates.shape)}",
    )
    if reduction == "mean":
        return _mean(data, positions, updates)
    result = data.flatten()
    if reduction == "none":
        result[positions] = updates
    else:
        _UFUNCS[reduction].at(result, positions.ravel(), updates.ravel())
    return result.reshape(data.shape)


def _mean(data: Array, positions: Array, updates: Array) -> Array:
    require(data.dtype != bool, "booleans have no mean")
    count = hits(positions, data.shape) + 1
    if data.dtype.kind != "f":
        total = combined(data.astype(object), positions, updates.astype(object), "add")
        return (total // count.astype(object)).astype(data.dtype)
    count = count.astype(data.dtype)
    plain = combined(data, positions, updates, "add") / count
    without_overflow = combined(data / count, positions, updates / count.take(positions), "add")
    return np.where(np.isfinite(plain), plain, without_overflow)


def combining_error(call: Call, positions: Array) -> Error:
    """A right kernel may update its output in place, and so round to the output's dtype after each update.

    That is what atomic additions do, and the loop by which opsets 16 to 28 define the operators.
    """
    reduction = call.attrs["reduction"]
    if reduction == "none":
        return moved(0, 2)(call)
    if not dtypes.is_float(call.dtype):
        return open_if_inexact(call, [])
    if call.dtype in dtypes.HALVES:
        call = call._replace(precision=replace(call.precision, accumulator=call.dtype))
    rules = {"add": _sum_error, "mean": _mean_error, "mul": _product_error}
    return rules.get(reduction, _extreme_error)(call, positions).plus(open_if_inexact(call, [0, 2]))


def _merged(call: Call, positions: Array, reduction: str, part: Any) -> Array:
    """The scatter of `part(operand)` for the data and the updates."""
    data, updates = (np.full_like(x.array, part(x), float) for x in call.operands[::2] if x is not None)
    return combined(data, positions, updates, reduction)


def _opened(call: Call, positions: Array) -> Array:
    return _merged(call, positions, "add", lambda x: x.error.open is not None and x.error.open) > 0


def _sum_error(call: Call, positions: Array) -> Error:
    # Adding zero is exact, so a scatter into zeros rounds only where indices repeat.
    terms = _merged(call, positions, "add", lambda x: x.array != 0)
    adding = call._replace(forward=lambda data, indices, updates: combined(data, positions, updates, "add"))
    return summed(0, 2, terms=lambda call: terms)(adding)


def _mean_error(call: Call, positions: Array) -> Error:
    count = hits(positions, call.result.shape) + 1
    total = _sum_error(call._replace(result=call.result * count), positions)
    noise, slack = (None if part is None else part / count for part in total[:2])
    return Error(noise, slack, total.open).plus(Error(rounding(call.result, call.dtype) * (count > 1)))


def _product_error(call: Call, positions: Array) -> Error:
    count = hits(positions, call.result.shape)
    form = dtypes.FORMATS[call.dtype]

    def finite_magnitude(x: Any) -> Array:
        return np.where(np.isfinite(x.array) & (x.array != 0), np.abs(x.array), 1)

    # In some order, the large factors or the small ones all come first.
    highest = _merged(call, positions, "mul", lambda x: np.maximum(finite_magnitude(x), 1))
    lowest = _merged(call, positions, "mul", lambda x: np.minimum(finite_magnitude(x), 1))
    underflow = np.where((count > 1) & (lowest < form.smallest_normal), form.smallest_normal * highest, 0)
    each = rounding(call.result, call.dtype, call.precision.intermediates)
    error = Error(each * np.sqrt(count), underflow, (count > 1) & (highest > form.largest))
    if call.inexact():
        farthest = _merged(call, positions, "mul", lambda x: np.abs(x.array) + x.error.reach)
        error = error.plus(Error(None, np.abs(farthest - np.abs(call.result)), _opened(call, positions)))
    return error


def _extreme_error(call: Call, positions: Array) -> Error:
    # The specification does not say whether NaN wins or loses against a number.
    nans = _merged(call, positions, "add", lambda x: np.isnan(x.array))
    error = Error(open=(nans > 0) & (nans <= hits(positions, call.result.shape)))
    if not call.inexact():
        return error if nans.any() else EXACT
    reduction = call.attrs["reduction"]
    high = _merged(call, positions, reduction, lambda x: x.array + x.error.reach)
    low = _merged(call, positions, reduction, lambda x: x.array - x.error.reach)
    return error.plus(
        Error(None, np.maximum(high - call.result, call.result - low), _opened(call, positions))
    )

"""From the way that a case gives a tensor's values to the values."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.casefile.case import Values
from opconform.casefile.keys.literals import filled
from opconform.casefile.keys.values import default_values, stored_array
from opconform.dtypes import Array, integer_range

_AT_ONCE = 1 << 16


def elements(values: Values, size: int, dtype: str, random: Any) -> Array:
    kind, arguments = values.kind, values.arguments
    if kind == "special":
        ordinary = elements(arguments or default_values(dtype), size, dtype, random)
        chosen = values.scattered or edge_values(dtype)
        # More edge values than listed ones, so that those of two inputs often meet.
        share = size // (4 if values.scattered else 2)
        return _scattered(
            ordinary, dtypes.convert(filled(chosen, (len(chosen),), dtype), dtype), share, random
        )
    if kind == "values":
        return dtypes.convert(filled(arguments, (size,), dtype), dtype)
    if kind == "file":
        return np.resize(_converted(np.array(stored_array(arguments)).ravel(), dtype), size)
    first, second = arguments
    if kind == "randint":
        drawn = random.integers(first, second, size, np.uint64 if dtype == "uint64" else np.int64)
        return _rounded(drawn, dtype) if dtype in dtypes.NARROW_FLOATS else dtypes.convert(drawn, dtype)
    if kind == "normal":
        return _in_parts(lambda count: random.normal(first, second, count), size, dtype)
    scale = 1 if abs(second - first) < 1e300 else 4  # the width of float64's range is past that range
    if kind == "uniform":
        return _in_parts(
            lambda count: scale * random.uniform(first / scale, second / scale, count), size, dtype
        )
    return _rounded(scale * np.linspace(first / scale, second / scale, size), dtype)


def _in_parts(draw: Callable[[int], Array], size: int, dtype: str) -> Array:
    """The same numbers as one draw gives, with only a few of them in float64 at a time."""
    if size <= _AT_ONCE:
        return _rounded(draw(size), dtype)
    drawn = np.empty(size, dtypes.NUMPY[dtype])
    for start in range(0, size, _AT_ONCE):
        drawn[start : start + _AT_ONCE] = _rounded(draw(min(_AT_ONCE, size - start)), dtype)
    return drawn


def _rounded(numbers: Array, dtype: str) -> Array:
    if dtype in dtypes.NARROW_FLOATS:
        form = dtypes.FORMATS[dtype]
        numbers = np.clip(numbers, 0 if dtype == dtypes.EXPONENT else -form.largest, form.largest)
    if dtypes.is_float(dtype):
        return dtypes.convert(numbers, dtype)
    low, high = integer_range(dtype)
    numbers = np.rint(numbers)
    # The highest 64-bit integers are not floats, so they cannot be clipped to.
    above = numbers >= high
    rounded = np.where(above, 0, np.maximum(numbers, low)).astype(dtypes.NUMPY[dtype])
    rounded[above] = high
    return rounded


def _converted(stored: Array, dtype: str) -> Array:
    if not dtypes.is_float(dtype) and stored.size:
        low, high = integer_range(dtype)
        stored = dtypes.widest(stored)
        whole = stored.dtype.kind != "f" or (stored == np.rint(stored)).all()
        if not (whole and low <= stored.min().item() and stored.max().item() <= high):
            raise ValueError(f"the file holds values that do not fit {dtype}")
    return dtypes.convert(stored, dtype)


def _scattered(ordinary: Array, chosen: Array, share: int, random: np.random.Generator) -> Array:
    """`share` of the elements are replaced, or as many as it takes for each of `chosen` to appear."""
    count = min(ordinary.size, max(len(chosen), share))
    places = random.choice(ordinary.size, count, replace=False)
    ordinary[places] = random.permutation(chosen)[np.arange(count) % len(chosen)]
    return ordinary


@functools.cache
def edge_values(dtype: str) -> tuple[Any, ...]:
    form = dtypes.FORMATS.get(dtype)
    if form and dtype in dtypes.NARROW:
        values = dtypes.widest(dtypes.codes(dtype))
        sizes = [0, 1, math.inf, form.largest, form.smallest_normal, form.smallest]
        numbers = values[np.isin(np.abs(values), sizes)].tolist()
        return (math.nan, *numbers) if form.has_nan else tuple(numbers)
    if form:
        largest_subnormal = form.smallest_normal - form.smallest
        square_overflows, square_underflows = 2 * math.sqrt(form.largest), math.sqrt(form.smallest) / 2
        magnitudes = [0.0, 1.0, math.inf, form.largest, form.smallest_normal, form.smallest]
        magnitudes += [largest_subnormal, square_overflows, square_underflows]
        return (math.nan, *(sign * magnitude for magnitude in magnitudes for sign in (1, -1)))
    low, high = integer_range(dtype)
    candidates = (low, low + 1, high - 1, high, 0, 1, -1, 2**24 + 1, 2**53 + 1)
    return tuple(dict.fromkeys(value for value in candidates if low <= value <= high))

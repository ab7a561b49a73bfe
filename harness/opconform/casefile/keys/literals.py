"""Shapes and literal tensors as a case file writes them."""

import functools
import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.casefile.limits import MAX_RANK, MAX_REPEATED
from opconform.casefile.text.item import NON_FINITE, Item, Mistakes, required
from opconform.dtypes import Array, integer_range
from opconform.ops.core.validation import MAX_ELEMENTS

Shape = tuple[int, ...]


@functools.cache
def words_of(dtype: str) -> Mapping[str, Any]:
    if form := dtypes.FORMATS.get(dtype):
        limits = {"max": form.largest, "min": -form.largest}
        return {**NON_FINITE, **limits, "tiny": form.smallest_normal, "eps": 2 * form.roundoff}
    # As fractions, so that `max/2` is exact before it is truncated.
    return dict(zip(("min", "max"), map(Fraction, integer_range(dtype))))


def whole_number(item: Item, dtype: str) -> int:
    with Mistakes():
        number = item.number(words_of(dtype))
        if isinstance(number, Fraction) or number % 1 == 0:
            return int(number)
    raise item.expected(f"a whole number for {dtype}")


def element(item: Item, dtype: str) -> int | float:
    """One literal value: a float not yet rounded, or an exact integer that fits the dtype."""
    if dtypes.is_float(dtype):
        real = item.real(words_of(dtype))
        if dtype in dtypes.NARROW and not _has_a_code(real, dtype):
            raise item.mistake(f"{dtype} has no {real:g}")
        return real
    number = item.value if type(item.value) is int else whole_number(item, dtype)
    low, high = integer_range(dtype)
    if not low <= number <= high:
        raise item.mistake(f"{number} does not fit {dtype}, which holds {low} to {high}")
    return number


def _has_a_code(number: float, dtype: str) -> bool:
    """Whether rounding to a narrow float keeps its kind: finite, infinite, NaN or zero."""
    stored = float(dtypes.convert(number, dtype))
    if not math.isfinite(number):
        return str(stored) == str(number)
    return abs(number) <= dtypes.FORMATS[dtype].largest and (number > 0 or dtype != dtypes.EXPONENT)


def read_shape(item: Item) -> Shape:
    if not isinstance(item.value, list):
        raise item.expected("a shape, such as [2, 3]")
    if all(type(size) is int and size >= 0 for size in item.value):
        return checked_shape(tuple(item.value), item)
    return checked_shape(tuple(size.integer(0) for size in item.items()), item)


def checked_shape(shape: Shape, item: Item) -> Shape:
    if len(shape) > MAX_RANK:
        raise item.mistake(f"{len(shape)} axes are past the limit of {MAX_RANK}")
    if math.prod(filter(None, shape)) > MAX_ELEMENTS:
        raise item.mistake(f"shape {list(shape)} is past the limit of {MAX_ELEMENTS:,} elements")
    return shape


def nesting(item: Item) -> Shape:
    """The shape that nested lists have, going by their first entries."""
    shape, value = [], item.value
    while isinstance(value, list):
        shape.append(len(value))
        value = value[0] if value else None
    return checked_shape(tuple(shape), item)


def check_fills(item: Item, shape: Shape) -> None:
    """Literal values must repeat to fill `shape`, with none left over."""
    written, size = nesting(item), math.prod(shape)
    if len(written) > 1 and shape[-len(written) :] != written:
        raise item.mistake(f"the nesting gives shape {list(written)}, not {list(shape)}")
    count = math.prod(written)
    if size and not 0 < count <= size:
        raise item.mistake(f"{count} values cannot fill shape {list(shape)}")


def elements(item: Item, dtype: str) -> tuple[int | float, ...]:
    """Nested literal values, flattened."""
    level = [item]
    for size in nesting(item):
        for part in level:
            if not isinstance(part.value, list) or len(part.value) != size:
                raise part.mistake(f"the nested lists differ in length; expected one of {size} here")
        level = [child for part in level for child in part.items()]
    return tuple(element(part, dtype) for part in level)


def filled(values: tuple[Any, ...], shape: Shape, dtype: str) -> Array:
    """`values` repeated to fill `shape`: floats as float64, others in `dtype`."""
    array = np.array(values, dtypes.widest(np.zeros(0, dtypes.NUMPY[dtype])).dtype)
    size = math.prod(shape)
    return (array if size == len(array) else np.tile(array, size // len(array) + 1)[:size]).reshape(shape)


def literal_tensor(item: Item, fields: Mapping[str, Item], dtype: str, *, rounded: bool = False) -> Array:
    """`{values, shape}` as an array: floats as float64, unless `rounded` to the dtype.

    A large one is a read-only view that repeats its values, since every case of a run is held at once.
    """
    values = required(fields, "values", item)
    shape = read_shape(fields["shape"]) if "shape" in fields else nesting(values)
    check_fills(values, shape)
    flat, stored = elements(values, dtype), shape
    if math.prod(shape) > MAX_REPEATED:
        while stored and math.prod(stored[1:]) % len(flat) == 0:
            stored = stored[1:]
        if math.prod(stored) > max(MAX_REPEATED, len(flat)):
            message = f"past the limit of {MAX_REPEATED:,} elements, repeated values must fill whole axes"
            raise item.mistake(message)
    array = filled(flat, stored, dtype)
    array = dtypes.convert(array, dtype) if rounded else array
    return array if stored == shape else np.broadcast_to(array, shape)

"""The keys that say how a tensor's elements are drawn."""

import functools
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np

from opconform import dtypes
from opconform.casefile.case import Fill, Values
from opconform.casefile.keys.every import every_value, narrow_type
from opconform.casefile.keys.literals import elements, whole_number, words_of
from opconform.casefile.text.item import Item, required
from opconform.dtypes import Array, integer_range
from opconform.ops import Operator

PAIRS = {"normal": "mean, std", "uniform": "low, high", "randint": "low, high", "linspace": "first, last"}
KINDS = (*PAIRS, "values", "file", "every")
VALUES_KEYS = (*KINDS, "special", "sorted", "fill")
FILL_KEYS = ("value", "from", "to")


def kind_of(fields: Mapping[str, Item]) -> str | None:
    kinds = [key for key in fields if key in KINDS]
    if len(kinds) > 1:
        raise fields[kinds[1]].mistake(f"{' and '.join(kinds)} exclude each other")
    return kinds[0] if kinds else None


def read_values(fields: Mapping[str, Item], dtype: str, default: Values, folder: Path) -> Values:
    values = default
    if (kind := kind_of(fields)) == "values":
        values = Values(kind, elements(fields[kind], dtype))
    elif kind == "file":
        values = Values(kind, (folder / fields[kind].text()).absolute())
    elif kind == "every":
        values = Values("values", every_value(narrow_type(fields[kind]), dtype))
    elif kind:
        values = Values(kind, _pair(kind, fields[kind], dtype))
    if special := fields.get("special"):
        if isinstance(special.value, list):
            if scattered := elements(special, dtype):
                values = Values("special", values, scattered)
        elif special.flag():
            values = Values("special", values)
    if "fill" in fields:
        values = replace(values, fills=tuple(_fill(item, dtype) for item in fields["fill"].several()))
    return replace(values, sorted=fields["sorted"].flag()) if "sorted" in fields else values


def _fill(item: Item, dtype: str) -> Fill:
    fields = item.fields(FILL_KEYS)
    value = elements(required(fields, "value", item), dtype)
    if len(value) != 1:
        raise fields["value"].expected("one value")
    starts, stops = (
        tuple(whole_number(bound, "int64") for bound in fields[key].several()) if key in fields else ()
        for key in ("from", "to")
    )
    return Fill(value[0], starts, stops)


def _pair(kind: str, item: Item, dtype: str) -> tuple[float, float]:
    if not isinstance(item.value, list) or len(item.value) != 2:
        raise item.mistake(f"expected two numbers, [{PAIRS[kind]}]")
    if kind == "randint":
        return _integer_bounds(item, dtype)
    first, second = (part.real(words_of(dtype)) for part in item.items())
    if not (math.isfinite(first) and math.isfinite(second)):
        raise item.mistake("both numbers must be finite")
    if kind == "normal" and second < 0:
        raise item.mistake(f"the standard deviation cannot be negative, as {second:g} is")
    if kind == "uniform" and second < first:
        raise item.mistake(f"low is {first:g}, which is above high, {second:g}")
    return first, second


def _integer_bounds(item: Item, dtype: str) -> tuple[int, int]:
    """Narrowed to what the dtype holds."""
    low, high = (whole_number(part, dtype) for part in item.items())
    if low >= high:
        raise item.mistake(f"no integer is at least {low} and below {high}; high is excluded")
    lowest, highest = integer_range("int64" if dtypes.is_float(dtype) else dtype)
    if low > highest or high <= lowest:
        raise item.mistake(f"no integer from {low} to {high - 1} fits {dtype}")
    return max(low, lowest), min(high, highest + 1)


@functools.cache
def default_values(dtype: str, operator: Operator | None = None, port: str = "") -> Values:
    """A spread that suits the dtype, and the operator's domain at that input."""
    if dtype == dtypes.EXPONENT:
        return Values("uniform", (0.1, 8.0))
    if dtype in dtypes.NARROW_INTEGERS:
        return Values("randint", (integer_range(dtype)[0], integer_range(dtype)[1] + 1))
    if dtypes.is_float(dtype):
        general = Values("normal", (0.0, 1.0))
    else:
        general = Values("randint", (0, 2) if dtype == "bool" else (0, 41) if dtype[0] == "u" else (-20, 21))
    if operator is None or port not in operator.domain:
        return general
    domain = {k: list(v) if isinstance(v, tuple) else v for k, v in operator.domain[port].items()}
    if not dtypes.is_float(dtype):
        if "normal" in domain or (dtype == "bool" and "uniform" in domain):
            return general
        if "uniform" in domain:
            low, high = domain.pop("uniform")
            domain["randint"] = [math.ceil(low), max(math.ceil(low), math.floor(high)) + 1]
    fields = Item(domain, 0, f"the domain of {operator.name}'s {port}").fields(VALUES_KEYS)
    return read_values(fields, dtype, general, Path())


def stored_array(path: Path) -> Array:
    """A .npy file, mapped and not read. Raises ValueError if it is anything but an array of numbers."""
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        array = np.lib.format.open_memmap(path, mode="r")
    except (OSError, OverflowError, SyntaxError, TokenError, TypeError, ValueError) as error:
        raise ValueError(f"{path} cannot be read as a .npy array of numbers: {error}") from None
    if array.dtype == "V2":  # how NumPy saves bfloat16
        return array.view(dtypes.NUMPY["bfloat16"])
    if array.dtype == "V1":
        raise ValueError(f"{path} holds codes, and NumPy does not save of which type; save them as float32")
    if array.dtype.kind not in "biuf":
        raise ValueError(f"{path} holds {array.dtype}, not real numbers")
    return array

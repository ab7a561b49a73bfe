"""A case's inputs as written. Their dtypes and values are settled once the graph is known."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from opconform.casefile.keys.every import count_of, narrow_type
from opconform.casefile.keys.literals import Shape, check_fills, checked_shape, nesting, read_shape
from opconform.casefile.keys.values import VALUES_KEYS, kind_of, stored_array
from opconform.casefile.text.item import Item
from opconform.common.layouts import LAYOUTS

INPUT_KEYS = ("shape", "dtype", *VALUES_KEYS, "const", "layout", "when")


class Written(NamedTuple):
    item: Item
    shape: Shape
    fields: Mapping[str, Item] = {}
    dtype: str | None = None
    const: bool = False
    layout: str | None = None


def read_input(item: Item, folder: Path) -> Written | None:
    """None if the input is absent."""
    if item.value is None:
        return None
    if isinstance(item.value, list):
        return Written(item, read_shape(item))
    if not isinstance(item.value, dict):
        raise item.expected("a shape such as [2, 3], or a mapping such as {values: 3}")
    fields = item.fields(INPUT_KEYS)
    # A null from a matrix row is false here, where elsewhere it means unset.
    if "when" in fields or len(fields) < len(item.value):
        conditions = [entry for key, entry in item.entries().items() if key.lower() == "when"]
        if not all(map(_holds, conditions)):
            return None
    shape = _shape(item, fields, folder)
    return Written(
        item,
        shape,
        fields,
        fields["dtype"].dtype() if "dtype" in fields else None,
        "const" in fields and fields["const"].flag(),
        read_layout(fields["layout"], shape) if "layout" in fields else None,
    )


def _holds(condition: Item) -> bool:
    if isinstance(condition.value, list):
        return all([_holds(part) for part in condition.items()])  # noqa: C419 (each is checked)
    return condition.flag() if isinstance(condition.value, str) else bool(condition.value)


def _shape(item: Item, fields: Mapping[str, Item], folder: Path) -> Shape:
    shape = read_shape(fields["shape"]) if "shape" in fields else None
    kind = kind_of(fields)
    if kind == "values":
        if shape is None:
            return nesting(fields[kind])
        check_fills(fields[kind], shape)
    elif kind == "every":
        count = count_of(narrow_type(fields[kind]))
        if shape is None:
            return (count,)
        if math.prod(shape) < count:
            raise fields[kind].mistake(f"that is {count} values, too many for shape {list(shape)}")
    elif kind == "file":
        stored = stored_shape(fields[kind], folder)
        if shape is None:
            return stored
        if shape != stored and stored != (math.prod(shape),):
            raise fields[kind].mistake(f"the file has shape {list(stored)}, not {list(shape)}")
    elif shape is None:
        raise item.mistake("shape is missing")
    return shape


def stored_shape(item: Item, folder: Path) -> Shape:
    try:
        return checked_shape(stored_array(folder / item.text()).shape, item)
    except ValueError as error:
        raise item.mistake(str(error)) from None


def read_layout(item: Item, shape: Shape | None = None) -> str | None:
    """An upstream gradient's shape is not known yet."""
    layout = item.one_of((*LAYOUTS, "contiguous"), "layout")
    if shape is not None and len(shape) < LAYOUTS.get(layout, 0):
        raise item.mistake(f"{layout} needs at least {LAYOUTS[layout]} axes, and the shape is {list(shape)}")
    return layout if layout in LAYOUTS else None

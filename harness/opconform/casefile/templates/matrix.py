"""A case's matrix: the rows that it runs for, and the dtypes."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from opconform import dtypes
from opconform.casefile.limits import MAX_ROWS
from opconform.casefile.text.arithmetic import VARIABLE
from opconform.casefile.text.item import Item, Mistakes
from opconform.casefile.text.yaml_writer import flow
from opconform.common.suggest import spelled

DTYPE_GROUPS = {
    "floats": dtypes.FLOATS,
    "integers": dtypes.INTEGERS,
    "signed": dtypes.INTEGERS[:4],
    "unsigned": dtypes.INTEGERS[4:],
    "all": dtypes.ALL,
    "float8s": dtypes.FLOAT8S,
    "narrow": dtypes.NARROW,
}

Overrides = Mapping[str, Sequence[Any]]


@dataclass(frozen=True)
class Matrix:
    """Every combination of one choice from each axis. A choice gives values to one or more variables."""

    axes: tuple[Sequence[Mapping[str, Item]], ...] = ()

    @property
    def names(self) -> list[str]:
        return [name for axis in self.axes for name in axis[0]]

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes))

    def cells(self) -> Iterator[tuple[str, Item]]:
        return (cell for axis in self.axes for choice in axis for cell in choice.items())

    def rows(self) -> Iterator[dict[str, Item]]:
        for choices in itertools.product(*self.axes):
            yield {name: item for choice in choices for name, item in choice.items()}


def read_matrix(item: Item, overrides: Overrides) -> Matrix:
    if isinstance(item.value, list):
        axes = [_rows(item)]
    elif isinstance(item.value, dict):
        axes = [_axis(name, values) for name, values in item.entries().items()]
    else:
        raise item.expected("a mapping from variable to values, or a list of rows")
    mistakes = Mistakes()
    for axis in axes:
        for name, cell in axis[0].items():
            if name.lower() == "dtype":
                mistakes.add(cell.mistake("$dtype is always the case's dtype; list those under dtypes"))
            elif not VARIABLE.fullmatch("$" + name):
                mistakes.add(cell.mistake("a variable's name is letters, digits and _, without the $"))
        seen = set()
        for choice in axis:
            if (text := _text(choice)) in seen:
                line = next(iter(choice.values())).line
                mistakes.add(Item(None, line, item.label).mistake(f"duplicate row {text[:80]}"))
            seen.add(text)
    mistakes.check()
    for wanted, values in overrides.items():
        if variable := spelled(wanted, Matrix(tuple(axes)).names):
            axes = [_overridden(axis, variable, values) if variable in axis[0] else axis for axis in axes]
    matrix = Matrix(tuple(axes))
    if matrix.size > MAX_ROWS:
        count = f"{matrix.size:,}" if matrix.size < 10**18 else "countless"
        raise item.mistake(f"{count} rows are past the limit of {MAX_ROWS:,}")
    return matrix


def _text(choice: Mapping[str, Item]) -> str:
    return flow({name: cell.value for name, cell in choice.items()})


def _axis(name: str, values: Item) -> list[dict[str, Item]]:
    if values.value in (None, []):
        raise values.mistake("there are no values, so the case would never run")
    return [{name: cell} for cell in (values.items() if isinstance(values.value, list) else [values])]


def _rows(item: Item) -> list[dict[str, Item]]:
    written = item.several()
    rows = [row.entries() for row in written]
    if not rows or not rows[0]:
        raise item.mistake("there are no rows, so the case would never run")
    mistakes = Mistakes()
    for where, row in zip(written, rows):
        if odd := ", ".join(sorted(row.keys() ^ rows[0].keys())):
            mistakes.add(where.mistake(f"this row and the first differ in having {odd}; null means unset"))
    mistakes.check()
    return [{name: row[name] for name in rows[0]} for row in rows]


def _overridden(
    axis: Sequence[Mapping[str, Item]], name: str, values: Sequence[Any]
) -> list[dict[str, Item]]:
    choices = [
        {**choice, name: Item(value, choice[name].line, choice[name].label)}
        for choice in axis
        for value in values
    ]
    return list({_text(choice): choice for choice in choices}.values())


def read_dtypes(item: Item, taken: Sequence[str] = dtypes.EVERY) -> list[str]:
    """The dtypes that a list names, its groups narrowed to those `taken`."""
    named: list[str] = []
    mistakes = Mistakes()
    for entry in item.several():
        with mistakes:
            if (name := entry.dtype(DTYPE_GROUPS)) in named:
                raise entry.mistake(f"duplicate dtype {name}")
            named.append(name)
    mistakes.check()
    if not named:
        raise item.mistake("the list is empty")
    groups = ([d for d in DTYPE_GROUPS[n] if d in taken] if n in DTYPE_GROUPS else [n] for n in named)
    return list(dict.fromkeys(itertools.chain.from_iterable(groups)))

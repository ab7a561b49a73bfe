"""A file's cases as written: defaults merged in, variables not yet filled."""

import functools
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from opconform.casefile.limits import MAX_EXPANDED, MAX_VALUES
from opconform.casefile.templates.matrix import DTYPE_GROUPS, Matrix, Overrides, read_matrix
from opconform.casefile.templates.variables import Filler, Row, filler, weight
from opconform.casefile.text.item import Item, Mistakes
from opconform.casefile.text.yaml_reader import Map
from opconform.casefile.text.yaml_writer import as_written, lines_of

FORMAT = 1
CASE_KEYS = (
    "name", "note", "op", "attrs", "graph", "outputs", "opset", "inputs", "dtypes", "matrix", "tolerance",
    "backward", "expect", "raises", "equivalent", "train", "aliases", "may_modify", "lowered", "options",
    "seed", "weak", "tier", "dynamic",
)  # fmt: skip
FILE_KEYS = (*CASE_KEYS, "cases", "format")
_REPLACES = {"op": ("graph",), "graph": ("op", "attrs")}  # defaults that a case's own key also displaces
_AS_WRITTEN = ("name", "note", "weak", "matrix", "dynamic")


@dataclass(frozen=True)
class Template:
    path: Path
    file: str
    name: str
    line: int
    source: str
    fields: Mapping[str, Item]
    fillers: Mapping[str, Filler]  # for the fields that hold variables
    matrix: Matrix
    cell_fillers: Mapping[Item, Filler]  # for the matrix values that hold `$dtype`
    weight: int  # at most how many values one of its cases has

    @functools.cached_property
    def size(self) -> int:
        """At most how many cases it expands to."""
        named = self.fields["dtypes"].several() if "dtypes" in self.fields else []
        count = sum(len(DTYPE_GROUPS.get(str(entry.value).lower(), "1")) for entry in named)
        return self.matrix.size * max(count, 1)

    def row(self, cells: Mapping[str, Item], dtype: str) -> Row:
        row = {"$dtype": dtype}
        for name, cell in cells.items():
            row["$" + name] = self.cell_fillers[cell](row) if cell in self.cell_fillers else cell.value
        return row

    def filled(self, row: Row, keys: tuple[str, ...] = CASE_KEYS) -> dict[str, Item]:
        """The fields in that row, without those that it leaves unset."""
        fields, mistakes = {}, Mistakes()
        for key, item in self.fields.items():
            if key not in keys:
                continue
            if key not in self.fillers:
                fields[key] = item
                continue
            with mistakes:
                if (value := self.fillers[key](row)) is not None:
                    fields[key] = Item(value, item.line, key)
        mistakes.check()
        return fields


def read_templates(
    document: Any, text: str, path: Path, file: str, overrides: Overrides, mistakes: Mistakes
) -> list[Template]:
    """Those that could be read. What is wrong with the others is added to `mistakes`."""
    top = Item(document, getattr(document, "line", 1))
    if not isinstance(document, Map):
        raise top.expected("a case: a mapping with keys such as op and inputs")
    defaults = top.fields(FILE_KEYS, mistakes)
    if (version := defaults.pop("format", None)) and version.integer(1) > FORMAT:
        raise version.mistake(f"this version of opconform reads format {FORMAT}, not {version.value}")
    listed = defaults.pop("cases", None)
    if listed is None:
        if any(key.lower() == "cases" for key in document):
            raise top.mistake("cases: the list is empty")
        name = _name(defaults["name"]) if "name" in defaults else PurePosixPath(file).stem
        return [_template(path, file, name, defaults.get("inputs", top).line, text, defaults, overrides)]

    entries = [entry for entry in listed.items() if entry.value is not None]
    if not entries:
        raise listed.mistake("the list is empty")
    lines = lines_of(text)
    shared = {key.lower(): as_written(document, key, lines) for key in document if key.lower() in defaults}
    if (
        len(entries) * (sum(map(len, shared.values())) + sum(weight(d.value) for d in defaults.values()))
        > MAX_EXPANDED
    ):
        raise listed.mistake(
            f"copied to every case, the defaults are past the limit of {MAX_EXPANDED:,} values"
        )
    templates, names = [], dict[str, int]()
    for entry in entries:
        with mistakes:
            if not isinstance(entry.value, Map):
                raise entry.expected("a case: a mapping with keys such as name and inputs")
            own = Item(entry.value, entry.line).fields(CASE_KEYS, mistakes)
            name = _name(own["name"]) if "name" in own else ""
            if not name:
                mistakes.add(entry.mistake("each case in the list needs a name"))
            elif name in names:
                mistakes.add(own["name"].mistake(f"duplicate name {name}, first on line {names[name]}"))
            names.setdefault(name, entry.line)
            written = {key.lower(): as_written(entry.value, key, lines) for key in entry.value}
            replaced = {*written, *(other for key in own for other in _REPLACES.get(key, ()))}
            inherited = [key for key in shared if key not in replaced]
            fields = {key: defaults[key] for key in inherited} | own
            source = "".join(({"name": ""} | {key: shared[key] for key in inherited} | written).values())
            line = own.get("inputs", entry).line
            templates.append(_template(path, file, name, line, source, fields, overrides))
    return templates


def _name(item: Item) -> str:
    name = item.text().strip()
    if not name or re.search("[\x00-\x1f\x7f-\x9f\u2028\u2029]", name):
        raise item.expected("one line of text")
    return name


def _template(
    path: Path, file: str, name: str, line: int, source: str, fields: Mapping[str, Item], overrides: Overrides
) -> Template:
    matrix = read_matrix(fields["matrix"], overrides) if "matrix" in fields else Matrix()
    variables = ["$dtype", *("$" + variable for variable in matrix.names)]
    fillers, cell_fillers, uses, mistakes = {}, {}, Counter[str](), Mistakes()
    for key, item in fields.items():
        with mistakes:
            if key not in _AS_WRITTEN and (fill := filler(item, variables, uses, whole_only=key == "raises")):
                fillers[key] = fill
    heaviest = Counter[str]()
    for variable, cell in matrix.cells():
        heaviest["$" + variable] = max(heaviest["$" + variable], weight(cell.value))
        with mistakes:
            if fill := filler(cell, ["$dtype"], Counter()):
                cell_fillers[cell] = fill
    mistakes.check()
    total = sum(weight(item.value) for key, item in fields.items() if key != "matrix")
    total += sum((uses[variable] or 1) * heaviest[variable] for variable in heaviest)
    if total > MAX_VALUES:
        message = f"with its variables filled in, the case is past the limit of {MAX_VALUES:,} values"
        raise Item(None, line).mistake(message)
    return Template(path, file, name, line, source, fields, fillers, matrix, cell_fillers, total)

"""Data back to YAML that `yaml_reader` reads as the same data."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from opconform.casefile.text.yaml_reader import Map, scalar

_PLAIN = re.compile(r"[A-Za-z_$]([\w$.()*/+| -]*[\w$.()])?", re.ASCII)
# Read as booleans by YAML 1.1. `y` and `n` are too, but by no common parser.
_OLD_WORDS = {"yes", "no", "on", "off"}
_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")


def dump(document: Mapping[str, Any]) -> str:
    """A line for each key, and for each entry of a collection that holds other collections."""
    return "".join(_entry(key, value) for key, value in document.items())


def _entry(key: str, value: Any) -> str:
    if isinstance(value, Mapping) and any(isinstance(item, Mapping) for item in value.values()):
        return f"{flow(key)}:\n" + "".join(f"  {flow(name)}: {flow(item)}\n" for name, item in value.items())
    if isinstance(value, list | tuple) and any(isinstance(item, Mapping) for item in value):
        return f"{flow(key)}:\n" + "".join(f"  - {flow(item)}\n" for item in value)
    return f"{flow(key)}: {flow(value)}\n"


def flow(value: Any) -> str:
    """`value` on one line."""
    if isinstance(value, str):
        plain = _PLAIN.fullmatch(value) and scalar(value) == value and value.lower() not in _OLD_WORDS
        return value if plain else f'"{"".join(map(_escaped, value))}"'
    if isinstance(value, np.ndarray | np.generic):
        return flow(value.tolist())
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{flow(key)}: {flow(item)}' for key, item in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", ".inf").replace("nan", ".nan")
    if value is None or isinstance(value, int | float):
        return "null" if value is None else str(value).lower()
    return flow(str(value))


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return character if character.isprintable() else character.encode("unicode_escape").decode()


def lines_of(text: str) -> list[str]:
    """Split where the parser counts a new line."""
    return _LINE_BREAK.split(text)


def as_written(mapping: Map, key: str, lines: Sequence[str]) -> str:
    """One entry of a mapping, unindented: its own lines if they stand alone, else written afresh."""
    if key in mapping.last_lines:
        first, *rest = lines[mapping.lines[key] - 1 : mapping.last_lines[key]] or [""]
        indent = len(first) - len(first.lstrip("- "))
        if first.startswith(key, indent) and not any(line[:indent].strip() for line in rest):
            return "".join(f"{line[indent:]}\n" for line in (first, *rest))
    return _entry(key, mapping[key])

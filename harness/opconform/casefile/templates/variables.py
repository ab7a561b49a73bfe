"""Filling `$name` in. A value is searched once; each matrix row then rebuilds only the parts that vary."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any

from opconform.casefile.text.arithmetic import LONGEST, VARIABLE, formula
from opconform.casefile.text.item import Item, Mistakes
from opconform.casefile.text.yaml_reader import Map, Seq
from opconform.common.suggest import did_you_mean, spelled

Row = Mapping[str, Any]  # "$name" -> value
Filler = Callable[[Row], Any]


def filler(
    item: Item, names: Collection[str], uses: Counter[str], *, whole_only: bool = False
) -> Filler | None:
    """What gives the item's value in a row; None if it holds no variable. Counts each one in `uses`.

    With `whole_only`, text is left alone unless it is one variable: in a pattern, `$` has another meaning.
    """
    value = item.value
    if isinstance(value, str):
        if "$" not in value or (whole_only and not VARIABLE.fullmatch(value)):
            return None
        return _text_filler(item, names, uses)
    if not isinstance(value, Map | Seq):
        return None
    parts, keys, mistakes = [], {}, Mistakes()
    for place, child in item.entries().items() if isinstance(value, Map) else enumerate(item.items()):
        if isinstance(child.value, str | Map | Seq):
            with mistakes:
                if fill := filler(child, names, uses, whole_only=whole_only):
                    parts.append((place, fill))
        if isinstance(place, str) and "$" in place:
            with mistakes:
                keys[place] = _text_filler(Item(place, child.line, item.label), names, uses)
    mistakes.check()
    if not parts and not keys:
        return None

    def rebuilt(row: Row) -> Any:
        copy: Any = type(value)(value)
        copy.lines = value.lines
        for place, fill in parts:
            copy[place] = fill(row)
        for key, fill_key in keys.items():
            name = Item(fill_key(row), copy.lines[key], item.label).text()
            if name in copy and name != key:
                raise item.mistake(f"duplicate key {name}")
            copy[name], copy.lines = copy.pop(key), {**copy.lines, name: copy.lines[key]}
        return copy

    return rebuilt


def _text_filler(item: Item, names: Collection[str], uses: Counter[str]) -> Filler:
    def respelled(match: Any) -> str:
        name = spelled(match[0], names)
        if name is None:
            raise item.mistake(f"unknown variable {match[0]}{did_you_mean(match[0], names)}")
        uses[name] += 1
        return name

    text = VARIABLE.sub(respelled, item.value.strip())
    if text in names:
        return lambda row: row[text]
    used, arithmetic = [match[0] for match in VARIABLE.finditer(text)], formula(text)

    def piece(name: str, row: Row) -> str:
        part = Item(row[name], item.line, f"{item.label}: {name} in {text}").text()
        return f"({part})" if arithmetic and not part.isidentifier() else part

    def fill(row: Row) -> Any:
        if arithmetic and not arithmetic.words and all(isinstance(row[name], int | float) for name in used):
            try:
                return arithmetic.evaluate(row)
            except ArithmeticError as error:
                raise item.mistake(f"cannot compute {text}: {error.args[-1]}") from None
        # Such as `grad($x)`, or `max-$k`, which has a value only once the dtype is known.
        return VARIABLE.sub(lambda match: piece(match[0], row), text)

    if used and len(text) > LONGEST:
        raise item.mistake(f"text with a variable in it is past the limit of {LONGEST} characters")
    return fill


def weight(value: Any) -> int:
    """How many values this is made of. Long text counts as several."""
    if isinstance(value, dict | list):
        return 1 + sum(map(weight, value.values() if isinstance(value, dict) else value))
    return 1 + len(value) // 64 if isinstance(value, str) else 1


def plain(value: Any) -> Any:
    """Without the line numbers."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value

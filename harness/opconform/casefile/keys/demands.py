"""The keys that say what a result must satisfy, and those that speak to one backend."""

import re
from collections.abc import Callable, Collection
from typing import TypeVar

from opconform import dtypes
from opconform.casefile.case import Tolerance
from opconform.casefile.keys.literals import literal_tensor
from opconform.casefile.keys.wiring import Wiring
from opconform.casefile.templates.matrix import read_dtypes
from opconform.casefile.text.item import Item, Mistakes
from opconform.common.backend_name import BackendName
from opconform.common.graph import differentiated
from opconform.common.result import TIERS
from opconform.dtypes import Array

T = TypeVar("T")

TOLERANCE_KEYS = ("exact", "derived", "ulp", "rtol", "atol", "dtype", "backend", "tensor")
EXPECT_KEYS = ("shape", "values")


def read_tolerances(item: Item, dtype: str, tensor: Callable[[Item], str]) -> tuple[Tolerance, ...]:
    """The rules that apply in `dtype`. `tensor` gives the case's spelling of a name."""
    rules, mistakes = [], Mistakes()
    for entry in item.several():
        with mistakes:
            if isinstance(entry.value, str):
                rules.append(Tolerance(entry.one_of(("derived", "exact"), "tolerance")))
                continue
            if not isinstance(entry.value, dict):
                raise entry.expected("derived, exact, {ulp: N} or {rtol: R, atol: A}")
            fields = entry.fields(TOLERANCE_KEYS)
            sizes = {key: fields[key].size() for key in ("ulp", "rtol", "atol") if key in fields}
            kinds: set[str] = {key for key in ("exact", "derived") if key in fields and fields[key].flag()}
            kinds |= {"ulp" if key == "ulp" else "isclose" for key in sizes}
            if len(kinds) != 1:
                raise entry.mistake("a rule has one of: exact, derived, ulp, or rtol and atol")
            backends = tuple(map(_backend, fields["backend"].several())) if "backend" in fields else ()
            tensors = tuple(map(tensor, fields["tensor"].several())) if "tensor" in fields else ()
            if "dtype" not in fields or dtype in read_dtypes(fields["dtype"]):
                rules.append(Tolerance(kinds.pop(), backends=backends, tensors=tensors, **sizes))
    mistakes.check()
    return tuple(rules)


def read_expect(item: Item, wiring: Wiring, wrt: Collection[str]) -> dict[str, Array]:
    expected, mistakes = {}, Mistakes()
    for key, entry in item.entries().items():
        with mistakes:
            name = wiring.tensor(Item(key, entry.line, item.label))
            value = differentiated(name)
            void = value and (value in wiring.absent or wiring.setting.dtype not in dtypes.FLOATS)
            if entry.value is None or (void and value not in wrt):
                continue
            if name not in wiring.outputs and value not in wrt:
                raise entry.mistake(f"the case does not check {name}; list it under outputs")
            if name in expected:
                raise entry.mistake(f"duplicate tensor {name}")
            fields = entry.fields(EXPECT_KEYS) if isinstance(entry.value, dict) else {"values": entry}
            expected[name] = literal_tensor(entry, fields, wiring.types[value or name])
    mistakes.check()
    return expected


def read_aliases(item: Item, wiring: Wiring) -> dict[str, str]:
    aliases = {}
    for key, entry in item.entries().items():
        output = wiring.value(Item(key, entry.line, item.label))
        if entry.value is not None and (source := wiring.input(entry)) and output not in wiring.absent:
            if output not in wiring.outputs:
                raise entry.mistake(f"{output} is not among the outputs that the case checks")
            aliases[output] = source
    return aliases


def read_raises(item: Item) -> dict[str, str] | None:
    if isinstance(item.value, dict):
        return _by_backend(item, _pattern)
    if not isinstance(item.value, bool) and str(item.value).lower() not in ("yes", "no", "true", "false"):
        raise item.expected("true, or a mapping from backend to a regular expression")
    return {} if item.flag() else None


def _pattern(item: Item) -> str:
    pattern = "" if item.value is True else item.text()
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise item.mistake(f"not a regular expression: {error}") from None
    return pattern


def read_reason(item: Item) -> str:
    if isinstance(item.value, bool):
        raise item.expected("the reason why a pass is weak")
    return item.text().strip()


def read_lowered(item: Item) -> dict[str, dict[str, int]]:
    return _by_backend(item, lambda counts: {op: n.integer(0) for op, n in _given(counts).items()})


def read_options(item: Item) -> dict[str, dict[str, str]]:
    return _by_backend(
        item, lambda options: {k.strip().lower(): v.text() for k, v in _given(options).items()}
    )


def _given(item: Item) -> dict[str, Item]:
    return {key: entry for key, entry in item.entries().items() if entry.value is not None}


def _by_backend(item: Item, read: Callable[[Item], T]) -> dict[str, T]:
    found, mistakes = {}, Mistakes()
    for key, entry in _given(item).items():
        with mistakes:
            found[_backend(Item(key, entry.line, item.label))] = read(entry)
    mistakes.check()
    return found


def _backend(item: Item) -> str:
    try:
        return str(BackendName.parse(item.text()))
    except ValueError as error:
        raise item.mistake(str(error)) from None


def read_tier(item: Item) -> str:
    if (tier := item.text().strip().lower()) not in TIERS:
        raise item.expected(f"one of {', '.join(TIERS)}")
    return tier

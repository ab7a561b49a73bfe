"""Names as people type them in options. Each function raises ValueError with what to type instead."""

from collections.abc import Collection, Iterable, Sequence

from opconform import dtypes, ops
from opconform.common.graph import DIRECTIONS
from opconform.common.result import TIERS
from opconform.common.suggest import did_you_mean, spelled
from opconform.ops.core import scope
from opconform.runner.gates import Requirement


def one_of(text: str, names: Collection[str], kind: str, left_out: str = "") -> str:
    if name := spelled(text, names):
        return name
    raise ValueError(left_out or f"unknown {kind} {text!r}{did_you_mean(text, names)}")


def operator(text: str) -> str:
    """A graph is its operators joined by `+`."""
    return "+".join(one_of(part, ops.names(), "operator", scope.left_out(part)) for part in text.split("+"))


def dtype(text: str) -> str:
    return dtypes.canonical(text) or one_of(text, dtypes.EVERY, "dtype", dtypes.left_out(text))


def direction(text: str) -> str:
    return one_of(text, DIRECTIONS, "direction")


def requirement(text: str) -> Requirement:
    op, colon, way = text.partition(":")
    return Requirement(operator(op), direction(way) if colon else "")


def split(texts: Iterable[str]) -> list[str]:
    """`--op Add,Mul` means the same as the option given twice."""
    return [part for text in texts for part in text.split(",") if part.strip() or not text.strip(", ")]


def overrides(texts: Sequence[str]) -> dict[str, list[str]]:
    """`n=1,2` and `shape=[2,3],[4]`, as each variable's values in YAML."""
    found: dict[str, list[str]] = {}
    for text in texts:
        name, _, listed = (part.strip() for part in text.partition("="))
        values = [""]
        for part in listed.split(","):
            is_open = sum(map(values[-1].count, "[{")) > sum(map(values[-1].count, "]}"))
            values.append(f"{values.pop()},{part}" if is_open else part.strip())
        if not (name and any(values)):
            raise ValueError(f"{text!r} is not NAME=V1,V2")
        found.setdefault(name, []).extend(filter(None, values))
    return found


def tier(text: str) -> str:
    if (name := text.strip().lower()) not in TIERS:
        raise ValueError(f"{text!r} is not one of {', '.join(TIERS)}")
    return name

"""What sets a group's failures apart from the checks of the same operators that pass."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from opconform.common.result import EDGE, Result

_MOST_CONDITIONS = 3
_LEAST_SHARE = 0.25  # of the passes that are still unexplained, which a condition must rule out
_MOST_PASSES = 2000  # that are looked at
_VECTORS = (2, 4, 8, 16, 32, 64)


class Condition(NamedTuple):
    words: str
    holds: Callable[..., bool]
    is_of_numbers: bool = False  # any few numbers lie in some range, so this must explain nearly every pass


def what_sets_apart(failures: Sequence[Result], passes: Sequence[Result]) -> str:
    """Conditions that all the failures meet, the one that rules out most passes first. They are clues."""
    if not passes:
        return "in every check" if len(failures) > 1 else ""
    left, chosen = list(passes[:: math.ceil(len(passes) / _MOST_PASSES)]), list[str]()
    conditions = [each for each in _candidates(failures) if all(map(each.holds, failures))]
    cases = len({(each.file, each.case, str(each.params)) for each in failures})

    def is_telling(condition: Condition, share: float) -> bool:
        """`share` of the passes meet it too. A few cases meet many a common condition by chance."""
        most, chance = (0.1, 0.01) if condition.is_of_numbers else (1 - _LEAST_SHARE, 0.2)
        return bool(share <= most and share**cases <= chance)

    while left and len(chosen) < _MOST_CONDITIONS:
        shares = {each: sum(map(each.holds, left)) / len(left) for each in conditions}
        if not (telling := [each for each in conditions if is_telling(each, shares[each])]):
            break
        best = min(telling, key=shares.__getitem__)
        left, chosen = list(filter(best.holds, left)), [*chosen, best.words]
    return f"only {', and '.join(chosen)}" if chosen else ""


def _candidates(failures: Sequence[Result]) -> Iterator[Condition]:
    """The plainest first, since that one wins a tie."""
    first = failures[0]
    yield Condition(first.direction, lambda each: each.direction == first.direction)
    if len(dtypes := sorted({each.dtype for each in failures})) <= 3:
        yield Condition(f"in {' and '.join(dtypes)}", lambda each: each.dtype in dtypes)
    for name, value in first.attrs.items():
        words = "with another layout" if name == "layout" else f"with `{name}`"
        yield Condition(words, lambda each, name=name: bool(each.attrs.get(name)))
        yield Condition(
            f"with `{name}: {value}`",
            lambda each, n=name, v=value: each.attrs.get(n) == v,
            is_of_numbers=not isinstance(value, str),
        )
    for name in list(first.shapes)[1:]:
        yield Condition(f"with the input `{name}`", lambda each, name=name: name in each.shapes)
    yield Condition("with an empty tensor", lambda each: any(0 in shape for shape in each.shapes.values()))
    yield Condition("with a scalar", lambda each: not _main(each))
    yield Condition("on edge values", lambda each: each.tier == EDGE)
    yield Condition(
        "where inputs differ in shape", lambda each: len(set(map(tuple, each.shapes.values()))) > 1
    )
    for words, measure in _MEASURES.items():
        yield from _ranges(words, measure, [measure(each) for each in failures])
    for width in _VECTORS:
        yield Condition(
            f"where the last axis is no multiple of {width}",
            lambda each, width=width: _last(each) % width != 0,
        )


def _ranges(words: str, measure: Callable[[Result], int], seen: Sequence[int]) -> Iterator[Condition]:
    least, most = min(seen), max(seen)
    if least > 1:
        yield Condition(
            f"where {words} is {least:,} or more", lambda each: measure(each) >= least, is_of_numbers=True
        )
    yield Condition(
        f"where {words} is {most:,} or less", lambda each: measure(each) <= most, is_of_numbers=True
    )


def _main(result: Result) -> Sequence[int]:
    """The first input's shape."""
    return next(iter(result.shapes.values()), ())


def _last(result: Result) -> int:
    return shape[-1] if (shape := _main(result)) else 1


def elements(result: Result) -> int:
    return sum(map(math.prod, result.shapes.values()))


_MEASURES: dict[str, Callable[[Any], int]] = {
    "the rank": lambda result: len(_main(result)),
    "the last axis": _last,
    "the number of elements": lambda result: math.prod(_main(result)),
}

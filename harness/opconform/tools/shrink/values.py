"""Simpler values: ordinary ones in place of edge values, then literal ones made plain one by one."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from opconform.casefile.case import Case, Values
from opconform.tools.shrink import edits
from opconform.tools.shrink.oracle import Evaluated

MOST_LITERAL = 2048  # elements of one input that are ever written out
FEW = 8  # values that are worth simplifying singly


def ordinary_values(seen: Evaluated) -> Iterator[Case]:
    case = seen.case
    for name in edits.data_inputs(case):
        values = case.inputs[name].values
        if values.kind != "values" or len(values.arguments) > FEW:
            yield edits.with_input(case, name, values=edits.ordinary_values(case, name))


def written_out(seen: Evaluated) -> Case:
    """The same inputs as literals, which keep their values when shapes and names change."""
    case = seen.case
    for name, spec in case.inputs.items():
        if seen.values[name].size <= MOST_LITERAL and (spec.values.kind != "values" or spec.values.sorted):
            case = edits.with_input(case, name, values=edits.literal(seen.values[name]))
    return case


def plainer_values(seen: Evaluated) -> Iterator[Case]:
    case = seen.case
    for name, spec in case.inputs.items():
        if spec.values.kind == "values":
            # A short list of sizes or axes reads best in full.
            listed = edits.is_structural(case, name) and seen.values[name].size <= FEW
            for numbers in (_singly if listed else _plainer)(spec.values.arguments):
                yield edits.with_input(case, name, values=replace(spec.values, arguments=tuple(numbers)))
        elif not edits.is_structural(case, name):
            yield edits.with_input(case, name, values=Values("values", (1,)))


def _plainer(numbers: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """Fewer values, which repeat to fill the shape; then ones in ever shorter runs; then rounder values."""
    count = len(numbers)
    if count > 1:
        yield from ([1], numbers[:1], numbers[-1:], numbers[: count // 2], numbers[count // 2 :])
    run = count // 2
    while run > 1 and run >= count // (2 * FEW):
        for start in range(0, count, run):
            if any(number != 1 for number in numbers[start : start + run]):
                yield [*numbers[:start], *[1] * len(numbers[start : start + run]), *numbers[start + run :]]
        run //= 2
    if count - numbers.count(1) <= FEW:
        yield from _singly(numbers)
    elif isinstance(numbers[0], float):
        yield [_rounded(number, 2) for number in numbers]


def _singly(numbers: Sequence[Any]) -> Iterator[Sequence[Any]]:
    for place, number in enumerate(numbers):
        for simpler in simpler_numbers(number):
            yield [*numbers[:place], simpler, *numbers[place + 1 :]]


def simpler_numbers(number: Any) -> list[Any]:
    """Each is simpler than `number` in one order, which starts 1, 0, -1, 2; so no chain of them loops."""
    plainest = [1, 0, -1, 2]
    if number in plainest and str(number) != "-0.0":
        return plainest[: plainest.index(number)]
    if isinstance(number, int):
        return [*plainest, int(number / 2)]
    rounder = (_rounded(number, digits) for digits in (1, 2, 3, 5, 9))
    return [
        *plainest,
        *(each for each in rounder if math.isfinite(each) and len(str(each)) < len(str(number))),
    ]


def _rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")

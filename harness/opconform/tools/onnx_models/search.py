"""From a part of a model that fails to the smallest part of it that still does."""

from collections.abc import Callable

from opconform.tools.onnx_models.parts import Part

_MOST_ATTEMPTS = 120  # at leaving out single nodes and runs of them


def smallest(part: Part, fails: Callable[[Part], bool]) -> Part:
    """Invariant: `part` fails. Its end is found first, so that of several faults the earliest remains."""
    part = part[: _least(len(part), lambda count: fails(part[:count]))]
    part = part[-_least(len(part), lambda count: fails(part[-count:])) :]
    attempts, width = 0, len(part) // 2
    while width and len(part) > 1:
        start = 0
        while start < len(part) and attempts < _MOST_ATTEMPTS:
            attempts += 1
            if (rest := [*part[:start], *part[start + width :]]) and fails(rest):
                part = rest
            else:
                start += width
        width //= 2
    return part


def _least(most: int, holds: Callable[[int], bool]) -> int:
    """A count that holds where the one below it does not. Small ones are tried first, as they cost least."""
    low, high = 0, most
    while high - low > 1:
        middle = min((low + high) // 2, 4 * low + 4)
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high

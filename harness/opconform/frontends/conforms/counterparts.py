"""Finding the kernel's own tensor for each of the reference's, behind wrappers and under other names."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.frontends.conforms.state import Place

_GLANCE = 16  # elements, which tell most tensors apart


def paired(
    wanted: Iterable[Place], values: Mapping[str, Array], offered: Iterable[Place], framework: Any
) -> dict[str, Place]:
    """One to one. `values` are those of the wanted tensors. Among equally good pairs the order decides."""
    left = {place.name: place for place in wanted}
    free = {id(place.value): place for place in reversed(list(offered))}
    found = {name: free.pop(id(place.value)) for name, place in left.items() if id(place.value) in free}
    if len(found) == len(left):
        return found
    by_shape: dict[tuple[int, ...], list[Place]] = {}
    for place in reversed(free.values()):
        by_shape.setdefault(framework.shape_of(place.value), []).append(place)
    arrays: dict[int, Array] = {}

    def is_equal(own: Place, other: Place) -> bool:
        if not framework.has_values(other.value):
            return False
        if id(other) not in arrays:
            arrays[id(other)] = framework.array(other.value)
        return _holds_the_same(values[own.name], arrays[id(other)])

    def both_vary(own: Place, other: Place) -> bool:
        return bool(framework.wants_gradient(own.value) and framework.wants_gradient(other.value))

    def likeness(pair: tuple[Place, Place]) -> tuple[int, bool, bool]:
        own, other = pair
        return _shared_ending(own, other), both_vary(own, other), own.value.dtype == other.value.dtype

    def pair_by(fits: Callable[[Place, Place], bool]) -> None:
        pairs = [
            (own, other)
            for name, own in left.items()
            if name not in found
            for other in by_shape.get(values[name].shape, ())
        ]
        for own, other in sorted(pairs, key=likeness, reverse=True):
            if own.name not in found and id(other.value) in free and fits(own, other):
                found[own.name] = free.pop(id(other.value))

    pair_by(lambda own, other: is_named_alike(own, other) and is_equal(own, other))
    pair_by(lambda own, other: is_equal(own, other) and not _is_uniform(values[own.name]))
    pair_by(is_named_alike)
    # Zeros, ones and scalars are equal by chance, as an optimiser's count of steps is to a gain.
    pair_by(lambda own, other: (both_vary(own, other) or ends_alike(own, other)) and is_equal(own, other))
    return found


def namesakes(own: Place, offered: Iterable[Place]) -> list[Place]:
    """The likeliest first."""
    alike = [other for other in offered if is_named_alike(own, other)]
    return sorted(alike, key=lambda other: -_shared_ending(own, other))


def is_named_alike(own: Place, other: Place) -> bool:
    """One name ends in the other, as `_orig_mod.0.weight` does in `0.weight`."""
    if own.name[-1:] != other.name[-1:]:
        return False
    # A position alone says nothing.
    least = max(min(own.depth, other.depth), 1 + own.name.endswith("]"))
    return _shared_ending(own, other) >= least


def ends_alike(own: Place, other: Place) -> bool:
    """In a word, and not only in a position."""
    return _shared_ending(own, other) > own.name.endswith("]")


def _shared_ending(own: Place, other: Place) -> int:
    steps = [re.split(r"[.\[]", place.name)[::-1] for place in (own, other)]
    return next((count for count, (a, b) in enumerate(zip(*steps)) if a != b), min(map(len, steps)))


def _is_uniform(array: Array) -> bool:
    return bool((array == array.flat[:1]).all())


def _holds_the_same(a: Array, b: Array) -> bool:
    """In whatever float dtypes."""
    if dtypes.is_float(dtypes.name_of(a)) != dtypes.is_float(dtypes.name_of(b)):
        return False
    return all(
        np.array_equal(dtypes.plain(x), dtypes.plain(y), equal_nan=True)
        for x, y in ((a.flat[:_GLANCE], b.flat[:_GLANCE]), (a, b))
    )

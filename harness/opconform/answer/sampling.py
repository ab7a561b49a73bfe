"""A fixed sample of a tensor's elements. It depends on the shape alone, and so is the same for any cut."""

import functools
import math
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.answer.expected import ARRAYS, STACKED, Expected
from opconform.common.regions import Region, listed
from opconform.dtypes import Array

SAMPLE = 1 << 16  # elements


def sampled(shape: tuple[int, ...], region: Region) -> tuple[Array, Array]:
    """The flat indices of those that a piece has: in the tensor, and in the piece."""
    places, own = _places(math.prod(shape)), list(map(listed, region))
    if tuple(map(len, own)) == shape:
        return places, places
    first, last = (np.ravel_multi_index([each[end] for each in own], shape) for end in (0, -1))
    places = places[places.searchsorted(first) : places.searchsorted(last, "right")]
    inside, within = np.ones(len(places), bool), np.zeros(len(places), np.intp)
    for each, index in zip(own, np.unravel_index(places, shape)):
        nearest = np.minimum(each.searchsorted(index), len(each) - 1)
        inside, within = inside & (each[nearest] == index), within * len(each) + nearest
    return places[inside], within[inside]


def sample_of(expected: Expected, shape: tuple[int, ...], region: Region) -> Expected:
    return (
        expected.on_the_host() if math.prod(shape) <= SAMPLE else picked(expected, sampled(shape, region)[1])
    )


def picked(expected: Expected, places: Array) -> Expected:
    """The elements at those flat indices, along one axis and on the host."""
    shape = expected.value.shape
    index: Any = (..., *np.unravel_index(places, shape or (1,)))

    def taken(name: str, part: Array) -> Array:
        leading = part.shape[:1] if name in STACKED else ()
        return np.asarray(np.broadcast_to(part, leading + shape).reshape(leading + (shape or (1,)))[index])

    parts = ((name, getattr(expected, name)) for name in ARRAYS)
    return replace(expected, **{name: taken(name, part) for name, part in parts if part is not None})  # type: ignore[arg-type]


@functools.lru_cache(16)
def _places(size: int) -> Array:
    return (
        np.arange(size) if size <= SAMPLE else np.unique(np.random.default_rng(0).integers(size, size=SAMPLE))
    )

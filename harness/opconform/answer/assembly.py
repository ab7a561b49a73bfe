"""Pieces of what is expected, put together."""

import functools
import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.answer.expected import ARRAYS, STACKED, Expected, stated
from opconform.answer.sliced import Pieces, R, Sliced
from opconform.common.regions import Region, index_of, whole
from opconform.common.tolerance import Tolerance
from opconform.reference.slicing.footprint import require_memory

_TINY = 1e-300  # a bound that nothing but equality keeps
_BYTES = 128  # for each element: its pieces and the whole, with twins


def in_one_piece(
    tensors: Mapping[str, Expected],
    receiver_for: Callable[[str], R],
    names: Collection[str],
    tolerances: Sequence[Tolerance] = (),
) -> dict[str, R]:
    """As `Sliced.walk`, for tensors that are at hand."""
    receivers = {name: receiver_for(name) for name in names}
    with np.errstate(all="ignore"):
        for name, each in receivers.items():
            each.merge(each.measure(whole(tensors[name].value.shape), stated(tensors[name], tolerances)))
    return receivers


def joined(pieces: Sequence[tuple[Region, Expected]], shape: tuple[int, ...]) -> Expected:
    """One piece may be exact, or have no twins, where others are not."""
    all_pieces, first = [piece for _, piece in pieces], pieces[0][1]
    arrays: dict[str, Any] = {}
    for name in ARRAYS:
        if not (parts := [part for each in all_pieces if (part := getattr(each, name)) is not None]):
            continue
        stack = [max(map(len, parts))] if name in STACKED else []
        arrays[name] = np.zeros((*stack, *shape), parts[0].dtype)
        for region, piece in pieces:
            if name != "others":
                arrays[name][index_of(region)] = _or_its_like(piece, name)
            elif piece.others is not None:
                arrays[name][: len(piece.others)][index_of(region)] = piece.others
    return replace(
        first,
        signed_zero=all(each.signed_zero for each in all_pieces),
        rounds_to_nearest=any(each.rounds_to_nearest for each in all_pieces),
        **arrays,
    )


def _or_its_like(piece: Expected, name: str) -> object:
    if (own := getattr(piece, name)) is not None:
        return own
    return {"open": False, "twins": np.nan, "unrounded": 0}.get(
        name, _TINY if piece.bound is None else piece.bound
    )


class Nonzeros:
    count = 0

    def measure(self, region: Region, expected: Expected) -> int:
        return int(np.count_nonzero(expected.value))

    def merge(self, measured: int) -> None:
        self.count += measured


class Deferred(Mapping[str, Expected]):
    """Tensors whose names are known, and that are all computed when the first is read."""

    def __init__(self, names: Collection[str], compute: Callable[[], Mapping[str, Expected]]) -> None:
        self._names, self._computed = tuple(names), functools.cache(compute)

    def __getitem__(self, name: str) -> Expected:
        return self._computed()[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def assembled(sliced: Sliced, names: Collection[str]) -> Deferred:
    """Whole tensors, for those who cannot do with pieces, such as an export. Reading one raises TooLarge."""
    kinds = {name: sliced.kinds[name] for name in names}

    def whole_tensors() -> dict[str, Expected]:
        size = sum(math.prod(kind.shape) for kind in kinds.values())
        require_memory(_BYTES * size, "to hold all its bounds at once", "`opconform run` judges it in pieces")
        found = sliced.walk(lambda name: Pieces(), kinds)
        return {name: joined(pieces, kinds[name].shape) for name, pieces in found.items()}

    return Deferred(kinds, whole_tensors)

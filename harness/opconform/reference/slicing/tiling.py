"""How large a stage's pieces should be. Costs are in elements that pass through one step in the cache."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from opconform.reference.slicing.factors import Extent, Layout, factors_in

_CALL = 1 / 8  # of a piece: what Python takes for each tensor of a step
_SHORT_RUN = 16  # elements along a last axis, below which NumPy's loops are slow


def cost_of(size: Any, piece: int) -> Any:
    """Past the cache each element takes longer, and far past it memory runs out."""
    pieces = np.maximum(size / piece, 1)
    return size * (1 + np.log2(pieces) / 4 + pieces / 32) + _CALL * piece


def tiling(
    layouts: Sequence[Layout], free: Sequence[Extent], piece: int
) -> tuple[Mapping[Extent, int], float]:
    """For each factor that is cut, how much of it a piece has; and the cost of all pieces.

    Whichever factor gains most is halved, until none gains. A tensor that lacks it is computed twice.
    """
    counts: dict[tuple[tuple[Extent, ...], Extent | None], int] = {}
    for layout in layouts:
        factors = tuple(factors_in(layout))
        key = factors, factors[-1] if factors else None
        counts[key] = counts.get(key, 0) + 1
    full = np.array([np.prod([f.size for f in factors], dtype=float) for factors, _ in counts])
    has = np.array([[f in factors for f in free] for factors, _ in counts], bool).reshape(
        len(counts), len(free)
    )
    ends = np.array([[f is last for f in free] for _, last in counts], bool).reshape(has.shape)
    lengths, weights = np.array([f.size for f in free], float), np.array(list(counts.values()))

    def cost(tiles: Any) -> float:
        size = full * np.where(has, tiles / lengths, 1).prod(1)
        slowness = 1 + (ends * (_SHORT_RUN / tiles - _SHORT_RUN / lengths)).sum(1) * min(piece / 4096, 1)
        return float(np.ceil(lengths / tiles).prod() * (weights * slowness * cost_of(size, piece)).sum())

    tiles = lengths
    while True:
        options = [
            np.where(np.arange(len(free)) == i, _halved(tile), tiles)
            for i, tile in enumerate(tiles)
            if tile > 1
        ]
        best = min(options, key=cost, default=tiles)
        if cost(best) >= cost(tiles):
            return {f: int(tile) for f, tile in zip(free, tiles) if tile < f.size}, cost(tiles)
        tiles = best


def _halved(tile: float) -> float:
    """To an even number, so that every other term of a sum is the same in pieces as in the whole."""
    return 1 if tile == 2 else 2 * np.ceil(tile / 4)

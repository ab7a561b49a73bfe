"""How to draw a tensor so that it is like one that a model gave, without copying it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array

KEYS = ("normal", "uniform", "randint", "fill", "special")
_MASKING, _GAP = 1e3, 50  # a masking value is at least that large, and that many times any ordinary one
_MOST_BLOCKS = 256


def spread(array: Array) -> dict[str, Any]:
    """Masked elements keep their places, so that the others still count as they did in the model."""
    dtype, values = dtypes.name_of(array), dtypes.widest(array)
    if dtype == "bool" or not array.size:
        return {}
    if not dtypes.is_float(dtype):
        return {"randint": [values.min().item(), values.max().item() + 1]}
    masked = _masked(values)
    if not masked.any():
        return _of_ordinary(values)
    rest = values[~masked]
    ordinary = {"values": rest[:1].tolist() or [0.0]} if np.unique(rest).size < 2 else _of_ordinary(rest)
    # Beside a masking value, what was added to it does not matter.
    kinds = [np.isnan(values), values == np.inf, values == -np.inf]
    kinds += [masked & np.isfinite(values) & side for side in (values <= 0, values > 0)]
    typical = [(np.sort(values[where])[where.sum() // 2].item(), where) for where in kinds if where.any()]
    fills = []
    for value, where in typical:
        for starts, stops in _blocks(where):
            fills.append({"value": value, "from": starts, "to": stops} if starts else {"value": value})
            if len(fills) > _MOST_BLOCKS:
                return {**ordinary, "special": [value for value, _ in typical]}
    return {**ordinary, "fill": fills}


def _masked(values: Array) -> Array:
    """What is not finite or stands far above the rest; or, of two values, the rarer."""
    sizes = np.where(np.isfinite(values), np.abs(values), np.inf)
    large = sizes >= _MASKING
    if large.any() and sizes[large].min() > _GAP * sizes[~large].max(initial=0) and not large.all():
        return np.asarray(large)
    levels, counts = np.unique(values, return_counts=True)
    return np.asarray(
        values == levels[counts.argmin()] if len(levels) == 2 < values.size else sizes == np.inf
    )


def _blocks(where: Array) -> Iterator[tuple[list[int], list[int]]]:
    """Starts and stops, from the first axis on. Neighbouring slices that are alike share their blocks."""
    if where.all():
        yield [], []
    elif where.any():
        rows = where.reshape(len(where), -1)
        edges = [0, *(np.flatnonzero((rows[1:] != rows[:-1]).any(1)) + 1).tolist(), len(where)]
        for start, stop in pairwise(edges):
            yield from (([start, *starts], [stop, *stops]) for starts, stops in _blocks(where[start]))


def _of_ordinary(values: Array) -> dict[str, Any]:
    """One-signed values stay so, as roots and variances need."""
    low, high = values.min().item(), values.max().item()
    if low == high:
        return {"uniform": sorted([low, 2 * low])} if low and abs(low) < 1e4 else {}
    if max(-low, high) > 1e4 and (low >= 0 or high <= 0 or values.std() > 1e4):
        return {"uniform": [low, high]}
    if low >= 0 or high <= 0:
        return {"uniform": [_short(low), _short(high)]}
    return {"normal": [_short(values.mean()), _short(values.std())]}


def _short(number: float) -> float:
    return float(f"{number:.4g}")

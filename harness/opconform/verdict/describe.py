"""Saying where to look: a wrong tensor as lines of text, and as data for the report."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.model.result import HISTOGRAM_EDGES

_WORST_SHOWN = 8
_MAP_CELLS = 32


def lines(got: Array, expected: Expected, ratios: Array) -> Iterator[str]:
    got = dtypes.widest(got)
    (worst,) = _worst(got, expected, ratios, 1)
    margin = "" if worst["bound"] == "0" else f" ± {worst['bound']}"
    yield f"worst at {worst['index']}: got {worst['got']}, expected {worst['expected']}{margin}"
    wrong = ratios > 1
    count = int(np.count_nonzero(wrong))
    subject = f"all {count:,} are" if count > 1 else "it is"
    if 0 < count < wrong.size and (place := _place(wrong)):
        yield f"{subject} {place}"
    if count > 1 and (kind := _kind(got[wrong].astype(float), expected.value[wrong].astype(float))):
        yield f"{subject} {kind}"


def detail(label: str, got: Array, expected: Expected, ratios: Array) -> dict[str, Any]:
    """One entry of `Result.tensors`."""
    wrong = ratios > 1
    bins = np.searchsorted(HISTOGRAM_EDGES, ratios.ravel())
    return {
        "name": label,
        "shape": list(got.shape),
        "dtype": expected.dtype,
        "wrong": int(np.count_nonzero(wrong)),
        "size": got.size,
        "worst": _worst(dtypes.widest(got), expected, ratios, min(_WORST_SHOWN, wrong.sum()) or _WORST_SHOWN),
        "map": _map(wrong),
        "histogram": np.bincount(bins, minlength=len(HISTOGRAM_EDGES)).tolist(),
    }


def _worst(got: Array, expected: Expected, ratios: Array, count: int) -> list[dict[str, Any]]:
    flat = -ratios.ravel()
    candidates = np.flatnonzero(
        flat <= np.partition(flat, min(count, flat.size) - 1)[min(count, flat.size) - 1]
    )
    rows = []
    for position in candidates[np.argsort(flat[candidates], kind="stable")[:count]]:
        index = np.unravel_index(position, ratios.shape)
        bound = 0.0 if expected.bound is None else float(np.broadcast_to(expected.bound, ratios.shape)[index])
        actual, value = got[index].item(), expected.value[index].item()
        if isinstance(value, float) and not math.isfinite(stored := float(expected.rounded[index])):
            value, bound = stored, 0.0
        rows.append(
            {
                "index": [int(i) for i in index],
                "got": _number(actual, value, bound, expected.dtype),
                "expected": _number(value, value, bound, expected.dtype),
                "bound": f"{bound:.2g}",
            }
        )
    return rows


def _number(number: Any, expected: Any, bound: float, dtype: str) -> str:
    """With the digits that the bound makes meaningful, or all that the dtype has."""
    if not isinstance(number, float):
        return str(number)
    digits = math.ceil(dtypes.FORMATS[dtype].digits * math.log10(2)) + 1
    if bound and expected and math.isfinite(expected):
        digits = min(digits, max(4, math.ceil(math.log10(abs(expected)) - math.log10(bound)) + 1))
    return f"{number:.{digits}g}"


def _place(wrong: Array) -> str:
    """The range that holds every wrong element, along each axis where that is telling."""
    places = []
    count = np.count_nonzero(wrong)
    for axis, size in enumerate(wrong.shape):
        hit = np.flatnonzero(wrong.any(tuple(other for other in range(wrong.ndim) if other != axis)))
        first, last = int(hit[0]), int(hit[-1])
        span = last - first + 1
        if span > size / 2 or (count == 1 and (last < size - 1 or axis < wrong.ndim - 1)):
            continue
        unit = {wrong.ndim - 1: "column" if wrong.ndim > 1 else "element", wrong.ndim - 2: "row"}.get(axis)
        if unit and (first == 0 or last == size - 1):
            end = "last" if last == size - 1 else "first"
            places.append(f"in the {end} {unit}" if span == 1 else f"in the {end} {span} {unit}s")
        else:
            places.append(f"at {first if span == 1 else f'{first} to {last}'} along axis {axis}")
    return ", ".join(places)


def _kind(got: Array, value: Array) -> str:
    if np.isnan(got).all():
        return "NaN: computed so, or never written"
    if not got.any():
        return "zero" if value.any() else "zeros of the wrong sign"
    with np.errstate(all="ignore"):
        factors = got / value
        middle = float(np.median(factors))
        if math.isfinite(middle) and np.abs(factors - middle).max() < 0.02 * min(
            abs(middle), abs(middle - 1)
        ):
            digits = max(5, 2 - math.floor(math.log10(abs(middle - 1))))  # enough to differ from 1
            return f"{middle:.{digits}g} times the expected value"
    return ""


def _map(wrong: Array) -> list[list[float]]:
    shares = wrong.reshape(-1, wrong.shape[-1] if wrong.ndim else 1).astype(float)
    for axis in (0, 1):
        edges = np.linspace(0, shares.shape[axis], min(shares.shape[axis], _MAP_CELLS) + 1).astype(int)
        shares = np.add.reduceat(shares, edges[:-1], axis) / np.expand_dims(np.diff(edges), 1 - axis)
    return [[math.ceil(share * 100) / 100 for share in row] for row in shares.tolist()]

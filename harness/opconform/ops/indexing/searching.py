"""Operators whose result's size depends on the input's elements."""

import math

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import decided
from opconform.ops.core import checked_axis, primitive


@primitive("NonZero", shaped_by_values=True, error=decided)
def non_zero(x: Array) -> Array:
    return np.argwhere(x != 0).T


@primitive(
    "Unique",
    shaped_by_values=True,
    error=decided,
    # The specification says neither whether NaNs equal each other nor where they sort.
    undefined=lambda x: np.isnan(x).any(),
    choices={"sorted": (0, 1)},
)
def unique(x: Array, *, axis: int | None, sorted: int) -> tuple[Array, ...]:
    x, axis = (x.ravel(), 0) if axis is None else (x, checked_axis(axis, x.ndim))
    slices = np.moveaxis(x, axis, 0)
    rows = slices.reshape(len(slices), math.prod(slices.shape[1:]))
    _, first, inverse, counts = np.unique(
        rows[:, 0] if rows.shape[1] == 1 else rows, True, True, True, axis=0
    )
    order = np.arange(len(first)) if sorted else np.argsort(first)
    return x.take(first[order], axis), first[order], np.argsort(order)[inverse.ravel()], counts[order]

"""Running sums, and what all scans share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, summed
from opconform.ops.core import checked_axis, op, primitive, require
from opconform.ops.reductions.axes import scan_axes, wraps_around


def scan(step: np.ufunc, x: Array, axis: Array, exclusive: int, reverse: int) -> Array:
    # The specification asks for no axes, but exporters also write one of length 1, and runtimes take it.
    require(axis.size == 1 and axis.ndim <= 1, f"axis must be one number, not of shape {list(axis.shape)}")
    along = checked_axis(axis.item(), x.ndim)
    rows = np.moveaxis(x, along, -1)[..., :: -1 if reverse else 1]
    if exclusive:
        start = np.full_like(rows[..., :1], step.identity or 0)
        rows = np.concatenate([start, rows[..., :-1]], -1)
    return np.moveaxis(step.accumulate(rows, -1, x.dtype)[..., :: -1 if reverse else 1], -1, along)


def scan_overflow(step: np.ufunc) -> Callable[..., Any]:
    def undefined(x: Array, axis: Array, *, exclusive: int, reverse: int) -> Array | bool:
        return wraps_around(lambda a: scan(step, a, axis, exclusive, reverse), x)

    return undefined


def _largest_partial_sum(call: Call) -> Array:
    return scan(np.fmax, np.abs(call.result), call.arrays[1], 0, call.attrs["reverse"])


@primitive(
    "CumSum",
    axes=scan_axes,
    error=summed(peak=_largest_partial_sum),
    undefined=scan_overflow(np.add),
    gradient=(
        lambda g, y, x, axis, *, exclusive, reverse: op.CumSum(
            g, axis, exclusive=exclusive, reverse=int(not reverse)
        ),
        None,
    ),
)
def cum_sum(x: Array, axis: Array, *, exclusive: int, reverse: int) -> Array:
    return scan(np.add, x, axis, exclusive, reverse)

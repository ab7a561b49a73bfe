"""Evenly spaced parts of a tensor."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, checked_axes, op, primitive, require, vector, zeros_like
from opconform.ops.core.axes import along
from opconform.ops.core.tensor import present


def _kept(length: int, start: int, end: int, step: int) -> range:
    require(step != 0, "a step cannot be 0")
    start, end = (position + length if position < 0 else position for position in (start, end))
    if step > 0:
        return range(min(max(start, 0), length), min(max(end, 0), length), step)
    # Unlike NumPy's, a start before the first element is moved onto it.
    return range(min(max(start, 0), length - 1), min(max(end, -1), length - 1), step)


def _kept_by_axis(
    shape: Sequence[int], starts: Array, ends: Array, axes: Array | None, steps: Array | None
) -> list[range]:
    firsts = vector("starts", starts)
    columns = (
        checked_axes(range(len(firsts)) if axes is None else vector("axes", axes), len(shape)),
        firsts,
        vector("ends", ends),
        [1] * len(firsts) if steps is None else vector("steps", steps),
    )
    require(len(set(map(len, columns))) == 1, "starts, ends, axes and steps must have one length")
    kept = [range(length) for length in shape]
    for axis, start, end, step in zip(*columns):
        kept[axis] = _kept(shape[axis], start, end, step)
    return kept


def _slice_gradient(g: Tensor, y: Tensor, x: Tensor, *bounds: Any) -> Tensor:
    if not g.size:
        return zeros_like(x)
    for axis, kept in enumerate(_kept_by_axis(x.shape, *present(lambda bound: bound.array, bounds))):
        if kept != range(x.shape[axis]):
            # Every position that was left out reads one zero, put after the last that was kept.
            zero = np.zeros((*g.shape[:axis], 1, *g.shape[axis + 1 :]))
            source = np.full(x.shape[axis], len(kept))
            source[list(kept)] = np.arange(len(kept))
            g = op.Gather(op.Concat(g, zero, axis=axis), source, axis=axis)
    return g


@primitive(
    "Slice",
    moves_narrow=True,
    axes=lambda x, starts, ends, axes, steps: along(range(starts.size) if axes is None else axes.static(), x),
    since=11,
    error=moved(0),
    gradient=_slice_gradient,
)
def slice_(data: Array, starts: Array, ends: Array, axes: Array | None, steps: Array | None) -> Array:
    kept = _kept_by_axis(data.shape, starts, ends, axes, steps)
    return data[(..., *(slice(r.start, None if r.stop < 0 else r.stop, r.step) for r in kept))]

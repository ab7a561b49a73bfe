"""What all reductions share."""

import math

import numpy as np

from opconform.dtypes import Array
from opconform.ops.core import Tensor, checked_axes, vector


def reduced_axes(rank: int, axes: Array | Tensor | None, noop_with_empty_axes: int) -> tuple[int, ...]:
    given = [] if axes is None else vector("axes", axes.array if isinstance(axes, Tensor) else axes)
    return checked_axes(given, rank) if given or noop_with_empty_axes else tuple(range(rank))


def with_kept_axes(y: Tensor, x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """A reduction's result, shaped to broadcast against its input."""
    return y.reshape(1 if axis in axes else size for axis, size in enumerate(x.shape))


def as_rows(x: Array, axes: tuple[int, ...]) -> Array:
    """`x` with the reduced axes merged into a last one."""
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    length = math.prod(x.shape[axis] for axis in axes)
    return np.transpose(x, kept + sorted(axes)).reshape([*(x.shape[axis] for axis in kept), length])

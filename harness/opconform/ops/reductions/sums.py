"""Reductions that add."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Call, summed
from opconform.ops.core import Tensor, primitive
from opconform.ops.reductions.axes import as_rows, reduced_axes, with_kept_axes


def _terms(call: Call) -> int:
    return call.arrays[0].size // max(call.result.size, 1)


def _largest_partial_sum(call: Call) -> Array:
    """From the front, or in a vector lane, which may get every other element and so all of one sign."""
    x, axes = call.arrays
    rows = as_rows(x, reduced_axes(x.ndim, axes, call.attrs["noop_with_empty_axes"]))
    peak = np.maximum(np.abs(np.cumsum(rows, -1)).max(-1), np.abs(rows[..., ::2].sum(-1)))
    return peak.reshape(call.result.shape)


def _sum_gradient(
    g: Tensor, y: Tensor, x: Tensor, axes: Tensor | None, *, noop_with_empty_axes: int
) -> Tensor:
    return with_kept_axes(g, x, reduced_axes(x.ndim, axes, noop_with_empty_axes)).expand(x.shape)


@primitive(
    "ReduceSum", since=13, error=summed(terms=_terms, peak=_largest_partial_sum), gradient=_sum_gradient
)
def reduce_sum(x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    return np.sum(x, reduced_axes(x.ndim, axes, noop_with_empty_axes), x.dtype, keepdims=bool(keepdims))

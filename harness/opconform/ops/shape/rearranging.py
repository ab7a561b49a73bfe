"""Operators that keep the shape, and clear or reorder some of the elements."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, op, primitive, require
from opconform.ops.core.axes import along


@primitive(
    "Trilu",
    axes=lambda x, k: along([-2, -1], x),
    error=moved(0),
    gradient=lambda g, y, x, k, *, upper: op.Trilu(g, k, upper=upper),
)
def trilu(x: Array, k: Array | None, *, upper: int) -> Array:
    require(x.ndim >= 2, f"the input must have at least 2 axes, not {x.ndim}")
    require(k is None or k.ndim == 0, "k must be a scalar")
    rows, columns = np.indices(x.shape[-2:], sparse=True)
    diagonal = 0 if k is None else k
    kept = columns - rows >= diagonal if upper else columns - rows <= diagonal
    return np.where(kept, x, np.zeros((), x.dtype))


def _reversed_back(
    g: Tensor, y: Tensor, x: Tensor, lengths: Tensor, *, batch_axis: int, time_axis: int
) -> Tensor:
    return op.ReverseSequence(g, lengths, batch_axis=batch_axis, time_axis=time_axis)


@primitive(
    "ReverseSequence",
    error=moved(0),
    gradient=_reversed_back,
    choices={"batch_axis": (0, 1), "time_axis": (0, 1)},
)
def reverse_sequence(x: Array, sequence_lens: Array, *, batch_axis: int, time_axis: int) -> Array:
    require(x.ndim >= 2, f"the input must have at least 2 axes, not {x.ndim}")
    require(batch_axis != time_axis, "batch_axis and time_axis must differ")
    batch, steps = x.shape[batch_axis], x.shape[time_axis]
    require(sequence_lens.shape == (batch,), f"sequence_lens must have shape [{batch}]")
    require(((sequence_lens >= 0) & (sequence_lens <= steps)).all(), f"lengths must be from 0 to {steps}")
    time, lengths = np.arange(steps), sequence_lens[:, None]
    source = np.where(time < lengths, lengths - 1 - time, time)
    return x.swapaxes(0, batch_axis)[np.arange(batch)[:, None], source].swapaxes(0, batch_axis)

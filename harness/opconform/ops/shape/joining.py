"""Joining tensors and cutting them apart."""

import itertools

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, checked_axis, composite, op, primitive, require, vector
from opconform.ops.core.axes import along, along_its_axis


def _concat_gradient(g: Tensor, y: Tensor, *parts: Tensor, axis: int, index: int) -> Tensor:
    return op.Split(g, [part.shape[axis] for part in parts], axis=axis, outputs=len(parts))[index]


@primitive(
    "Concat",
    moves_narrow=True,
    axes=lambda *parts, axis: along([axis], *parts),
    error=moved(),
    gradient=_concat_gradient,
)
def concat(*parts: Array, axis: int) -> Array:
    axis = checked_axis(axis, parts[0].ndim)
    others = {(part.ndim, part.shape[:axis], part.shape[axis + 1 :]) for part in parts}
    require(len(others) == 1, f"shapes {[list(part.shape) for part in parts]} differ off axis {axis}")
    return np.concatenate(parts, axis)


@primitive(
    "Split",
    moves_narrow=True,
    axes=along_its_axis,
    since=18,
    error=moved(0),
    gradient=lambda g, y, x, split, *, axis: op.Concat(*g, axis=axis),
)
def split(x: Array, split: Array | None, *, axis: int, num_outputs: int | None, outputs: int) -> list[Array]:
    length = x.shape[checked_axis(axis, x.ndim)]
    if split is not None:
        require(num_outputs is None, "split and num_outputs exclude each other")
        sizes = vector("split", split)
    else:
        require(num_outputs is not None, "either split or num_outputs must be given")
        require(num_outputs == outputs, f"num_outputs is {num_outputs}, but there are {outputs}")
        size = -(-length // outputs)
        sizes = [size] * (outputs - 1) + [length - size * (outputs - 1)]
    fits = len(sizes) == outputs and min(sizes) >= 0 and sum(sizes) == length
    require(fits, f"sizes {sizes} do not cut an axis of {length} into {outputs} parts")
    return np.split(x, list(itertools.accumulate(sizes[:-1])), axis)


@composite("Split", since=13, until=17)
def split_13(x: Tensor, split: Tensor | None, *, axis: int, outputs: int) -> tuple[Tensor, ...]:
    """Without `split`, the parts are equal."""
    length = x.shape[checked_axis(axis, x.ndim)]
    parts: tuple[Tensor, ...] = op.Split(
        x, [length // outputs] * outputs if split is None else split, axis=axis, outputs=outputs
    )
    return parts

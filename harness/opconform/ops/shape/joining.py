"""Joining tensors and cutting them apart."""

import itertools

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import moved
from opconform.ops.core import Tensor, checked_axis, op, primitive, require, vector


def _concat_gradient(g: Tensor, y: Tensor, *parts: Tensor, axis: int, index: int) -> Tensor:
    return op.Split(g, [part.shape[axis] for part in parts], axis=axis, outputs=len(parts))[index]


@primitive("Concat", error=moved(), gradient=_concat_gradient)
def concat(*parts: Array, axis: int) -> Array:
    axis = checked_axis(axis, parts[0].ndim)
    others = {(part.ndim, part.shape[:axis], part.shape[axis + 1 :]) for part in parts}
    require(len(others) == 1, f"shapes {[list(part.shape) for part in parts]} differ off axis {axis}")
    return np.concatenate(parts, axis)


@primitive(
    "Split", since=13, error=moved(0), gradient=lambda g, y, x, split, *, axis: op.Concat(*g, axis=axis)
)
def split(x: Array, split: Array | None, *, axis: int, num_outputs: int | None, outputs: int) -> list[Array]:
    length = x.shape[checked_axis(axis, x.ndim)]
    if split is not None:
        require(num_outputs is None, "split and num_outputs exclude each other")
        sizes = vector("split", split)
    else:
        require(num_outputs in (None, outputs), f"num_outputs is {num_outputs}, but there are {outputs}")
        require(num_outputs or length % outputs == 0, f"{length} does not divide into {outputs} equal parts")
        size = -(-length // outputs)
        sizes = [size] * (outputs - 1) + [length - size * (outputs - 1)]
    fits = len(sizes) == outputs and min(sizes) >= 0 and sum(sizes) == length
    require(fits, f"sizes {sizes} do not cut an axis of {length} into {outputs} parts")
    return np.split(x, list(itertools.accumulate(sizes[:-1])), axis)

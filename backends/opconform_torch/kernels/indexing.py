from typing import Any

import torch
from torch import Tensor

from opconform import Kernel, Unsupported

_REDUCTIONS = {"add": "sum", "mul": "prod", "max": "amax", "min": "amin", "mean": "mean"}


def from_front(indices: Tensor, length: int) -> Tensor:
    """gather and scatter count only from the front."""
    return torch.where(indices < 0, indices + length, indices) if (indices < 0).any() else indices


def along(x: Tensor, axis: int, index: Tensor) -> Tensor:
    before = axis + x.ndim if axis < 0 else axis
    return torch.ops.aten.index(x, [*[None] * before, index])


def gather_nd(x: Tensor, indices: Tensor, *, batch_dims: int) -> Tensor:
    batches = [
        torch.arange(size).view(size, *[1] * (indices.ndim - axis - 2))
        for axis, size in enumerate(x.shape[:batch_dims])
    ]
    return x[(*batches, *indices.unbind(-1))]


def scatter_elements(x: Tensor, indices: Tensor, updates: Tensor, *, axis: int, reduction: str) -> Tensor:
    indices = from_front(indices, x.size(axis))
    if reduction == "none":
        return x.scatter(axis, indices, updates)
    return x.scatter_reduce(axis, indices, updates, _REDUCTIONS[reduction])


def scatter_nd(x: Tensor, indices: Tensor, updates: Tensor, *, reduction: str) -> Tensor:
    if reduction not in ("none", "add") or not indices.size(-1):
        raise Unsupported("index_put only replaces or adds, and needs an index")
    return x.index_put(indices.unbind(-1), updates, accumulate=reduction == "add")


def compress(x: Tensor, condition: Tensor, *, axis: int | None) -> Tensor:
    x, axis = (x.flatten(), 0) if axis is None else (x, axis)
    return along(x.narrow(axis, 0, condition.size(0)), axis, condition)


def unique(x: Tensor, *, axis: int | None) -> tuple[Any, ...]:
    """It does not tell where each value first occurs, and has no order of first occurrence."""
    values, inverse, counts = torch.unique(x, return_inverse=True, return_counts=True, dim=axis)
    return values, None, inverse.flatten(), counts


KERNELS: dict[str, Kernel] = {
    "Compress": compress,
    "Gather": lambda x, indices, *, axis: along(x, axis, indices),
    "GatherElements": lambda x, indices, *, axis: x.gather(axis, from_front(indices, x.size(axis))),
    "GatherND": gather_nd,
    "NonZero": lambda x: x.nonzero().T,
    "ScatterElements": scatter_elements,
    "ScatterND": scatter_nd,
    "Unique": unique,
}

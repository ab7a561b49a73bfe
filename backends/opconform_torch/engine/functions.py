"""NumPy's functions on tensors. Each takes the device, and then what NumPy's does."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from opconform_torch.engine import indexing, ufuncs
from opconform_torch.engine.tensors import (
    NUMPY_TYPES,
    Lacking,
    alike,
    axes_of,
    cast,
    shape_of,
    tensor_of,
    torch_type,
)


def _where(device: torch.device, condition: Any, a: Any, b: Any) -> Tensor:
    chosen, other = alike([a, b], device)
    return torch.where(tensor_of(condition, device, bool), chosen, other)


def _clip(device: torch.device, x: Any, lowest: Any, highest: Any) -> Any:
    x = x if lowest is None else ufuncs.call(device, np.maximum, x, lowest)
    return x if highest is None else ufuncs.call(device, np.minimum, x, highest)


def _full_like(
    device: torch.device,
    x: Tensor,
    fill_value: Any,
    dtype: Any = None,
    order: str = "C",
    *,
    shape: Any = None,
) -> Tensor:
    sizes = x.shape if shape is None else shape_of(shape)
    found = torch.empty(sizes, dtype=x.dtype if dtype is None else torch_type(dtype), device=device)
    return found if fill_value is None else found.copy_(tensor_of(fill_value, device))


def _filled(value: Any, device: torch.device, x: Tensor, *args: Any, **kwargs: Any) -> Tensor:
    return _full_like(device, x, value, *args, **kwargs)


def _copy_to(device: torch.device, target: Any, source: Any, where: Any = True) -> None:
    if not isinstance(target, Tensor):
        raise Lacking
    source = tensor_of(source, device, NUMPY_TYPES[target.dtype])
    target.copy_(source if where is True else torch.where(tensor_of(where, device), source, target))


def _nan_to_num(
    device: torch.device,
    x: Tensor,
    copy: bool = True,
    nan: float = 0.0,
    posinf: Any = None,
    neginf: Any = None,
) -> Tensor:
    return torch.nan_to_num(x, nan, posinf, neginf, out=None if copy else x)


def _count_nonzero(device: torch.device, x: Tensor) -> Tensor:
    return torch.count_nonzero(x)


def _array_equal(device: torch.device, a: Any, b: Any) -> bool:
    return torch.equal(*alike([a, b], device))


def _round(device: torch.device, x: Tensor, decimals: int = 0) -> Tensor:
    return torch.round(x, decimals=decimals) if x.is_floating_point() else x


def _einsum(device: torch.device, *arguments: Any, dtype: Any = None) -> Tensor:
    """For two operands, one of which has all the axes. torch would take that for many tiny matrices."""
    if isinstance(arguments[0], str):
        terms, operands = arguments[0].replace("->", ",").split(","), arguments[1:]
        unnamed = range(max(np.ndim(x) - len(term.replace("...", "")) for x, term in zip(operands, terms)))
        *labels, kept = (_labels(term, unnamed) for term in terms)
    else:
        operands, labels, kept = arguments[:-1:2], [*arguments[1::2]], arguments[-1]
    every: list[Any] = max(map(list, labels), key=len)
    if len(labels) != 2 or any(list(own) != every[len(every) - len(own) :] for own in labels):
        raise Lacking
    if len({*every}) < len(every) or [label for label in every if label in kept] != list(kept):
        raise Lacking
    summed = tuple(axis for axis, label in enumerate(every) if label not in kept)
    return ufuncs.reduce(device, np.add, ufuncs.call(device, np.multiply, *operands, dtype=dtype), summed)


def _labels(term: str, unnamed: Sequence[int]) -> list[Any]:
    before, dots, after = term.partition("...")
    return [*before, *(unnamed if dots else ()), *after]


def _joined(
    join: Callable[..., Tensor], device: torch.device, arrays: Sequence[Any], axis: int = 0
) -> Tensor:
    tensors = alike([tensor_of(x, device) for x in arrays], device)
    if len({x.ndim for x in tensors}) > 1:  # torch lets an empty vector through
        raise Lacking
    return join(tensors, axis)


def _expand_dims(device: torch.device, x: Tensor, axis: Any) -> Tensor:
    for each in sorted(axes_of(axis, x.ndim + len(shape_of(axis)))):
        x = x.unsqueeze(each)
    return x


def _broadcast_to(device: torch.device, x: Tensor, shape: Any) -> Tensor:
    if min(shape_of(shape), default=0) < 0:  # which torch takes to mean the same size
        raise Lacking
    return x if x.shape == shape else x.expand(shape_of(shape))


def _squeeze(device: torch.device, x: Tensor, axis: Any = None) -> Tensor:
    if axis is not None and any(x.shape[each] != 1 for each in axes_of(axis, x.ndim)):
        raise Lacking
    return x.squeeze(axes_of(axis, x.ndim))


def _astype(device: torch.device, x: Tensor, dtype: Any, copy: bool = True) -> Tensor:
    found = cast(x, torch_type(dtype))
    return _copy(device, x) if copy and found is x else found


def _copy(device: torch.device, x: Tensor) -> Tensor:
    return x.clone(memory_format=torch.contiguous_format)


def _mean(device: torch.device, x: Tensor, axis: Any = None, keepdims: bool = False) -> Any:
    total = ufuncs.reduce(device, np.add, x, axis, None if x.is_floating_point() else float, keepdims)
    return total / math.prod(x.shape[each] for each in axes_of(axis, x.ndim))


def _reduction(ufunc: np.ufunc, device: torch.device, x: Tensor, axis: Any = None, **how: Any) -> Tensor:
    return ufuncs.reduce(device, ufunc, x, axis, **how)


def _cumsum(device: torch.device, x: Tensor, axis: int | None = None) -> Tensor:
    return ufuncs.accumulate(device, np.add, x.reshape(-1) if axis is None else x, axis or 0)


def _take(device: torch.device, x: Tensor, indices: Any, axis: int | None = None) -> Tensor:
    if axis is None:
        return indexing.taken(device, x.reshape(-1), indices)
    return indexing.taken(device, x, (*[slice(None)] * axes_of(axis, x.ndim)[0], indices))


def _split(device: torch.device, x: Tensor, places: list[int], axis: int = 0) -> list[Tensor]:
    return [*x.tensor_split([*places], axis)]


def _transpose(device: torch.device, x: Tensor, axes: Any = None) -> Tensor:
    return x.permute(tuple(range(x.ndim))[::-1] if axes is None else shape_of(axes))


FUNCTIONS: dict[Any, Callable[..., Any]] = {
    # These two come here only with `like`.
    np.asarray: lambda device, x: tensor_of(x, device),
    np.arange: lambda device, *ends, dtype: torch.arange(*ends, dtype=torch_type(dtype), device=device),
    np.bincount: lambda device, x: torch.bincount(x),
    np.where: _where,
    np.clip: _clip,
    np.nan_to_num: _nan_to_num,
    np.round: _round,
    np.isposinf: lambda device, x: x.isposinf(),
    np.isneginf: lambda device, x: x.isneginf(),
    np.astype: _astype,
    np.copy: _copy,
    np.copyto: _copy_to,
    np.full_like: _full_like,
    np.empty_like: partial(_filled, None),
    np.zeros_like: partial(_filled, 0),
    np.ones_like: partial(_filled, 1),
    np.sum: lambda device, x, axis=None, dtype=None, **how: _reduction(
        np.add, device, x, axis, dtype=dtype, **how
    ),
    np.max: partial(_reduction, np.maximum),
    np.min: partial(_reduction, np.minimum),
    np.any: partial(_reduction, np.logical_or),
    np.all: partial(_reduction, np.logical_and),
    np.mean: _mean,
    np.cumsum: _cumsum,
    np.count_nonzero: _count_nonzero,
    np.array_equal: _array_equal,
    np.einsum: _einsum,
    np.vdot: lambda device, a, b: torch.vdot(*(x.reshape(-1) for x in alike([a, b], device))),
    np.flatnonzero: lambda device, x: x.reshape(-1).nonzero()[:, 0],
    np.shape: lambda device, x: tuple(x.shape),
    np.ndim: lambda device, x: x.ndim,
    np.size: lambda device, x: x.numel(),
    np.reshape: lambda device, x, shape: x if x.shape == shape else x.reshape(shape_of(shape)),
    np.ravel: lambda device, x: x.reshape(-1),
    np.squeeze: _squeeze,
    np.expand_dims: _expand_dims,
    np.transpose: _transpose,
    np.swapaxes: lambda device, x, first, second: x.swapaxes(first, second),
    np.moveaxis: lambda device, x, source, destination: x.movedim(shape_of(source), shape_of(destination)),
    np.broadcast_to: _broadcast_to,
    np.broadcast_arrays: lambda device, *xs: torch.broadcast_tensors(*(tensor_of(x, device) for x in xs)),
    np.take: _take,
    np.split: _split,
    np.concatenate: partial(_joined, torch.cat),
    np.stack: partial(_joined, torch.stack),
}

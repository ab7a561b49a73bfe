"""NumPy's indexing on tensors."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from opconform_torch.engine.tensors import NUMPY_TYPES, Lacking, tensor_of


def taken(device: torch.device, x: Tensor, key: Any) -> Tensor:
    return x[checked(device, x, key)]


def put(device: torch.device, x: Tensor, key: Any, value: Any) -> None:
    """Of several values for one place, NumPy keeps the last and torch any. Rising indices rule that out."""
    for each in key if isinstance(key, tuple) else (key,):
        is_listed = isinstance(each, Tensor | np.ndarray | list) and not _is_mask(each)
        if is_listed and (isinstance(each, Tensor) or (np.diff(np.ravel(each), prepend=-1) <= 0).any()):
            raise Lacking
    x[checked(device, x, key)] = tensor_of(value, device, NUMPY_TYPES[x.dtype]).clone()


def _is_mask(part: Any) -> bool:
    return bool(part.dtype == torch.bool if isinstance(part, Tensor) else np.asarray(part).dtype == bool)


def checked(device: torch.device, x: Tensor, key: Any) -> tuple[Any, ...]:
    """An index out of range would cost a GPU's whole process, so NumPy is left to object to it."""
    parts = [_part(device, each) for each in (key if isinstance(key, tuple) else (key,))]
    if not any(isinstance(each, Tensor) for each in parts):
        return tuple(parts)
    counts = [
        0 if p is None or p is ... else p.ndim if isinstance(p, Tensor) and _is_mask(p) else 1 for p in parts
    ]
    axis = 0
    for place, (part, count) in enumerate(zip(parts, counts)):
        if isinstance(part, int):  # beside an array it is one too, which moves the result's axes
            parts[place] = part = torch.full((1,), part, device=device)
        is_listed = isinstance(part, Tensor) and not _is_mask(part)
        if is_listed and ((part < -x.shape[axis]) | (part >= x.shape[axis])).any():
            raise Lacking
        axis += x.ndim - sum(counts) if part is ... else count
    return tuple(parts)


def _part(device: torch.device, part: Any) -> Any:
    if part is None or part is ...:
        return part
    if isinstance(part, slice):
        if not 0 < (part.step or 1) < 2**31:  # torch overflows on a step near the largest integer
            raise Lacking
        return part
    if isinstance(part, int | np.integer) and not isinstance(part, bool):
        return int(part)
    index = tensor_of(part, device)
    if not index.ndim or index.is_floating_point():
        raise Lacking
    return index if _is_mask(index) else index.long()

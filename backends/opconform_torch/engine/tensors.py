"""NumPy's arrays, numbers and dtypes as torch's."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from opconform import dtypes
from opconform_torch.arrays import host_tensor

# torch has next to no arithmetic in the wider unsigned types.
TYPES = {
    dtypes.NUMPY[name]: getattr(torch, name)
    for name in dtypes.ALL
    if name not in ("uint16", "uint32", "uint64")
}
NUMPY_TYPES = {theirs: ours for ours, theirs in TYPES.items()}


class Lacking(Exception):
    """torch has no such call, or none that means just what NumPy's does."""


def torch_type(dtype: Any) -> torch.dtype:
    if (found := TYPES.get(np.dtype(dtype))) is None:
        raise Lacking
    return found


def tensor_of(value: Any, device: torch.device, dtype: Any = None) -> torch.Tensor:
    """What is not yet on the device is copied there, but an axis that is broadcast only once."""
    if isinstance(value, torch.Tensor):
        return value if dtype is None else cast(value, torch_type(dtype))
    array = np.asarray(value)
    if dtype is not None and not array.ndim:
        array = np.asarray(value, dtype)
    own = torch_type(array.dtype)
    if not array.ndim:
        return torch.full((), array.item(), dtype=own, device=device)
    compact = np.array(array[tuple(slice(None if step else 1) for step in array.strides)], order="C")
    return tensor_of(host_tensor(compact).to(device), device, dtype).expand(array.shape)


def alike(values: Sequence[Any], device: torch.device) -> list[torch.Tensor]:
    """In the type that NumPy promotes them to."""
    dtype = np.result_type(*(NUMPY_TYPES[x.dtype] if isinstance(x, torch.Tensor) else x for x in values))
    return [tensor_of(x, device, dtype) for x in values]


def cast(x: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    if x.dtype != torch.float64 or dtype != torch.float16:
        return x if x.dtype == dtype else x.to(dtype)
    # torch would round twice, through float32. Rounding that step to an odd number makes the first harmless.
    near = x.float()
    bits = near.view(torch.int32) - (near.abs() > x.abs()).int()
    return (bits | (near != x)).view(torch.float32).half()


def axes_of(axis: Any, ndim: int) -> tuple[int, ...]:
    return tuple(range(ndim)) if axis is None else np.lib.array_utils.normalize_axis_tuple(axis, ndim)


def shape_of(shape: Any) -> tuple[int, ...]:
    return tuple(map(int, shape)) if np.iterable(shape) else (int(shape),)

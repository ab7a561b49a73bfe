"""Between torch's tensors and NumPy's arrays, on the same memory where that can be."""

import numpy as np
import torch

from opconform import dtypes
from opconform.dtypes import Array

_ALIGNMENT, _FAR = 64, 2**32  # bytes


def host_tensor(array: Array) -> torch.Tensor:
    if array.dtype == dtypes.NUMPY["bfloat16"]:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


def moved(array: Array, device: torch.device) -> torch.Tensor:
    """A copy on a device, with the same strides, the same alignment, and what lies around its elements."""
    owner, host = array, host_tensor(array)
    while isinstance(owner.base, np.ndarray):
        owner = owner.base
    if owner is array or not array.size or not owner.flags.c_contiguous:
        return on_device(host, device)
    before = array.ctypes.data - owner.ctypes.data
    if owner.nbytes > _FAR:  # mostly memory that was never touched
        whole = torch.zeros(owner.nbytes // array.itemsize, dtype=host.dtype, device=device)
        return whole.as_strided(host.shape, host.stride(), before // array.itemsize).copy_(host)
    skipped = -owner.ctypes.data % _ALIGNMENT if before >= _ALIGNMENT else 0
    raw = owner.reshape(-1).view(np.uint8)[skipped:]
    whole = torch.from_numpy(raw[: len(raw) // array.itemsize * array.itemsize]).to(device, copy=True)
    return whole.view(host.dtype).as_strided(host.shape, host.stride(), (before - skipped) // array.itemsize)


def on_device(host: torch.Tensor, device: torch.device) -> torch.Tensor:
    """With the same strides."""
    if device.type == "cpu":
        return host
    return torch.empty_strided(host.shape, host.stride(), dtype=host.dtype, device=device).copy_(host)


def array_of(tensor: torch.Tensor) -> Array:
    if tensor.dtype == torch.bfloat16:
        return (
            tensor.detach().resolve_neg().view(torch.int16).numpy(force=True).view(dtypes.NUMPY["bfloat16"])
        )
    return tensor.numpy(force=True)


def as_real(tensor: torch.Tensor) -> torch.Tensor:
    """A complex number as a pair along a last axis."""
    return torch.view_as_real(tensor.resolve_conj()) if tensor.is_complex() else tensor


def as_complex(pairs: torch.Tensor) -> torch.Tensor:
    return torch.complex(*pairs.unbind(-1))


def strided_copy(tensor: torch.Tensor) -> torch.Tensor:
    """Which autograd sees through. Elements that share memory, or lie very far apart, are stored plainly."""
    if 0 in tensor.stride() or any(n * step > _FAR // 2 for n, step in zip(tensor.shape, tensor.stride())):
        return tensor.clone()
    fresh = torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype, device=tensor.device)
    return fresh.copy_(tensor)

"""Between torch's tensors and NumPy's arrays, on the same memory where that can be."""

import functools
from collections.abc import Sequence
from contextlib import AbstractContextManager

import numpy as np
import torch

from opconform import Unsupported, dtypes
from opconform.dtypes import Array

_AS_BITS, _FLOAT4 = ("bfloat16", *dtypes.NARROW), "float4_e2m1fn"
_ALIGNMENT, _FAR = 64, 2**32  # bytes


def host_tensor(array: Array) -> torch.Tensor:
    dtype = dtypes.name_of(array)
    if dtype == _FLOAT4:
        if not array.ndim or array.shape[-1] % 2:
            raise Unsupported("torch packs float4 in pairs, so the last axis must be even")
        codes = array.view(np.uint8)
        return torch.from_numpy(codes[..., ::2] | codes[..., 1::2] << 4).view(torch.float4_e2m1fn_x2)
    if dtype in _AS_BITS:
        return torch.from_numpy(array.view(f"i{array.itemsize}")).view(torch_dtype(dtype))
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
    dtype = dtypes.canonical(str(tensor.dtype))
    if dtype not in _AS_BITS:
        return tensor.numpy(force=True)
    bits = (
        tensor.detach()
        .resolve_neg()
        .view(torch.int16 if dtype == "bfloat16" else torch.uint8)
        .numpy(force=True)
    )
    if dtype == _FLOAT4:
        bits = np.stack([bits & 15, bits >> 4], -1).reshape(*bits.shape[:-1], 2 * bits.shape[-1])
    return bits.view(dtypes.NUMPY[dtype])


def torch_dtype(dtype: str) -> torch.dtype:
    if not hasattr(torch, dtype):
        raise Unsupported(f"torch has no {dtype} with one element in each place")
    return getattr(torch, dtype)


@functools.cache
def saturates(dtype: str) -> bool:
    """Whether torch's conversion to a float8 does, which it decides by the type and the release."""
    with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
        return bool(torch.tensor(torch.inf, device="cpu").to(torch_dtype(dtype)).float().isfinite())


def as_real(tensor: torch.Tensor) -> torch.Tensor:
    """A complex number as a pair along a last axis."""
    return torch.view_as_real(tensor.resolve_conj()) if tensor.is_complex() else tensor


def as_complex(pairs: torch.Tensor) -> torch.Tensor:
    return torch.complex(*pairs.unbind(-1))


def window_on(
    storage: torch.UntypedStorage,
    like: torch.Tensor,
    offset: int,
    shape: Sequence[int],
    strides: Sequence[int],
) -> torch.Tensor:
    """To autograd it is no view."""
    return torch.tensor([], dtype=like.dtype, device=like.device).set_(storage, offset, shape, strides)


def without_autocast() -> AbstractContextManager[None]:
    guard: AbstractContextManager[None] = torch._C._DisableAutocast()
    return guard


def strided_copy(tensor: torch.Tensor) -> torch.Tensor:
    """Which autograd sees through. Elements that share memory, or lie very far apart, are stored plainly."""
    if 0 in tensor.stride() or any(n * step > _FAR // 2 for n, step in zip(tensor.shape, tensor.stride())):
        return tensor.clone()
    fresh = torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype, device=tensor.device)
    return fresh.copy_(tensor)

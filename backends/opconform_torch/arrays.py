"""Between torch's tensors and NumPy's arrays, on the same memory where that can be."""

import numpy as np
import torch

from opconform import dtypes
from opconform.dtypes import Array


def host_tensor(array: Array) -> torch.Tensor:
    if array.dtype == dtypes.NUMPY["bfloat16"]:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(array)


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
    """Which autograd sees through. Elements that share their memory are set apart."""
    if 0 in tensor.stride():
        return tensor.clone()
    fresh = torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype, device=tensor.device)
    return fresh.copy_(tensor)

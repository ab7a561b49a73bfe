import torch
from torch.nn import functional

from opconform import Kernel, Unsupported


def shrink(x: torch.Tensor, *, lambd: float, bias: float) -> torch.Tensor:
    if bias == 0:
        return functional.hardshrink(x, lambd)
    if bias == lambd:
        return functional.softshrink(x, lambd)
    if not x.is_floating_point():
        raise Unsupported("torch shrinks floats only")
    return torch.where(x < -lambd, x + bias, torch.where(x > lambd, x - bias, 0))


KERNELS: dict[str, Kernel] = {
    "Clip": lambda x, low, high: x if low is None and high is None else torch.clamp(x, low, high),
    "Relu": torch.relu,
    "Shrink": shrink,
    "Sigmoid": torch.sigmoid,
    "Tanh": torch.tanh,
}

IN_PLACE: dict[str, Kernel] = {"Relu": torch.relu_, "Sigmoid": torch.sigmoid_, "Tanh": torch.tanh_}

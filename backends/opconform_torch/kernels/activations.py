import math

import torch
from torch.nn import functional

from opconform import Kernel, Unsupported
from opconform.conventions import channel_slopes, composed


def shrink(x: torch.Tensor, *, lambd: float, bias: float) -> torch.Tensor:
    if bias == 0:
        return functional.hardshrink(x, lambd)
    if bias == lambd:
        return functional.softshrink(x, lambd)
    if not x.is_floating_point():
        raise Unsupported("torch shrinks floats only")
    return torch.where(x < -lambd, x + bias, torch.where(x > lambd, x - bias, 0))


def hard_sigmoid(x: torch.Tensor, *, alpha: float, beta: float) -> torch.Tensor:
    # An attribute holds 1/6 as a float32, which float64 can tell from the real thing.
    if not math.isclose(alpha, 1 / 6, rel_tol=min(torch.finfo(x.dtype).eps, 1e-7)) or beta != 0.5:
        raise Unsupported("torch's hardsigmoid has alpha 1/6 and beta 1/2")
    return functional.hardsigmoid(x)


def swish(x: torch.Tensor, *, alpha: float) -> torch.Tensor:
    if alpha != 1:
        raise Unsupported("torch's silu has alpha 1")
    return functional.silu(x)


def dropout(
    x: torch.Tensor, ratio: torch.Tensor | None, training: torch.Tensor | None, *, seed: int | None
) -> tuple[torch.Tensor, torch.Tensor]:
    return torch.native_dropout(x, 0.5 if ratio is None else ratio.item(), bool(training))


KERNELS: dict[str, Kernel] = {
    "Celu": lambda x, *, alpha: functional.celu(x, alpha),
    "Clip": lambda x, low, high: x if low is None and high is None else torch.clamp(x, low, high),
    "Dropout": dropout,
    "Elu": lambda x, *, alpha: functional.elu(x, alpha),
    "Gelu": lambda x, *, approximate: functional.gelu(x, approximate=approximate),
    "HardSigmoid": hard_sigmoid,
    "HardSwish": functional.hardswish,
    "LeakyRelu": lambda x, *, alpha: functional.leaky_relu(x, alpha),
    "Mish": functional.mish,
    "PRelu": lambda x, slope: functional.prelu(x, channel_slopes(x, slope)),
    "Relu": torch.relu,
    "Selu": lambda x, *, alpha, gamma: torch.ops.aten.elu(x, alpha, gamma),
    "Shrink": composed(shrink, lambda x, *, lambd, bias: bias not in (0, lambd)),
    "Sigmoid": torch.sigmoid,
    # ONNX has no threshold past which the result is x. From 40 on that is true in every dtype.
    "Softplus": lambda x: functional.softplus(x, threshold=40),
    "Softsign": functional.softsign,
    "Swish": swish,
    "Tanh": torch.tanh,
    "ThresholdedRelu": lambda x, *, alpha: functional.threshold(x, alpha, 0),
}

IN_PLACE: dict[str, Kernel] = {"Relu": torch.relu_, "Sigmoid": torch.sigmoid_, "Tanh": torch.tanh_}

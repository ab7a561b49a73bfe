"""A GPU's arithmetic on the CPU: tensor cores with the figures of Microsoft's MMA-Sim, and exp by exp2."""

import math
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

_FLOAT32_BITS = 23


class Core(NamedTuple):
    block: int  # products that are added at once
    aligned_bits: int  # that a term keeps below the block's leading bit
    sum_bits: int = _FLOAT32_BITS


# By the factors' width in bits, which is 19 for TF32.
CORES = {
    "ampere": {16: Core(8, 24), 19: Core(4, 24)},
    "ada": {16: Core(8, 24), 19: Core(4, 24), 8: Core(16, 13, 13)},
    "hopper": {16: Core(16, 25), 19: Core(8, 25), 8: Core(32, 13, 13)},
    "blackwell": {16: Core(16, 25), 19: Core(8, 25), 8: Core(32, 25)},
    "cdna3": {16: Core(8, 24), 19: Core(4, 24), 8: Core(16, 24)},
}


def _leading_bit(x: Tensor) -> Tensor:
    """Of float64 values, as a power of two. Zeros get one that is too small to matter."""
    return (x.view(torch.int64) & 0x7FF << 52).view(torch.float64).clamp(min=2.0**-400)


def _cut(x: Tensor, leading: Tensor, bits: int, mode: str = "trunc") -> Tensor:
    spacing = leading * 2.0**-bits
    return torch.div(x, spacing, rounding_mode=mode) * spacing


def as_tf32(x: Tensor) -> Tensor:
    """Truncated, as Triton does."""
    return _cut(x.double(), _leading_bit(x.double()), 10).float()


def tensor_core_product(a: Tensor, b: Tensor, hardware: str, width: int) -> Tensor:
    """`a @ b` in float32, in one running sum."""
    core, total = CORES[hardware][width], torch.zeros((), dtype=torch.float64)
    rows, columns = a.double()[..., :, None, :], b.double().mT[..., None, :, :]
    for left, right in zip(rows.split(core.block, -1), columns.split(core.block, -1)):
        of_products = (_leading_bit(left) * _leading_bit(right)).amax(-1)
        leading = torch.maximum(of_products, _leading_bit(total))
        if hardware == "cdna3":  # its products are added up first
            block = _cut(left * right, of_products[..., None], core.aligned_bits).sum(-1)
            total = sum(_cut(x, leading, core.aligned_bits, "floor") for x in (block, total)).float().double()
        else:
            block = _cut(left * right, leading[..., None], core.aligned_bits).sum(-1)
            total = block + _cut(total, leading, core.aligned_bits)
            total = _cut(total, _leading_bit(total), core.sum_bits)
    return total.float()


def promoted_product(a: Tensor, b: Tensor, hardware: str, every: int = 128) -> Tensor:
    """Of float8 factors, with the running sum moved into float32 after so many terms."""
    return sum(
        tensor_core_product(*pair, hardware, 8) for pair in zip(a.split(every, -1), b.split(every, -2))
    )


class Imitating(TorchDispatchMode):
    """Within it, torch multiplies matrices and takes exponentials as that GPU does for tensors of `dtype`."""

    def __init__(self, hardware: str, dtype: torch.dtype) -> None:
        super().__init__()
        self._hardware, self._is_tf32 = hardware, dtype == torch.float32

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        aten = torch.ops.aten
        if func in (aten.mm.default, aten.bmm.default):
            factors, width = (map(as_tf32, args), 19) if self._is_tf32 else (args, 16)
            return tensor_core_product(*factors, self._hardware, width).to(args[0].dtype)
        if func is aten.exp.default:
            return (args[0].float() * math.log2(math.e)).exp2().to(args[0].dtype)
        return func(*args, **kwargs or {})

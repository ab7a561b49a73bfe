"""What one small `assert_conforms` costs after the first, beside the bare torch calls."""

import timeit

import torch
import torch.nn.functional as F

from opconform import assert_conforms


def rms_norm(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    wide = x.float()
    return weight * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)


def swiglu(gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
    return F.silu(gate) * up


REFERENCES = {
    "RMSNorm of [8, 64]": (rms_norm, [(8, 64), (64,)]),
    "SwiGLU of [8, 64]": (swiglu, [(8, 64)] * 2),
    "Attention of [1, 2, 16, 16]": (F.scaled_dot_product_attention, [(1, 2, 16, 16)] * 3),
}


def row(name: str, dtype: torch.dtype) -> str:
    reference, shapes = REFERENCES[name]
    args = [torch.randn(shape, dtype=dtype, requires_grad=True) for shape in shapes]
    calls = (lambda: assert_conforms(reference, reference, args), lambda: reference(*args).sum().backward())
    whole, bare = (sorted(timeit.repeat(call, number=1, repeat=21))[10] for call in calls)
    return f"| {name}, {str(dtype).removeprefix('torch.')} | {whole * 1000:.0f} ms | {whole / bare:.0f} |"


if __name__ == "__main__":
    torch.manual_seed(0)
    for name in REFERENCES:
        print(*(row(name, dtype) for dtype in (torch.float32, torch.bfloat16)), sep="\n")

"""Kernels as people write them in torch: right ones, and the same with a slip.

The first right kernel of each workload is eager torch in the tensors' own dtype.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import torch
from algorithms import Tensors
from torch import Tensor
from torch.nn import functional
from workloads import Workload

from opconform import dtypes
from opconform.dtypes import Array

Kernel = Callable[..., Tensor]
_TILE, _CHUNK = 64, 16


def masked(scores: Tensor, causal: bool, first_key: int = 0) -> Tensor:
    queries, keys = (torch.arange(size) for size in scores.shape[-2:])
    return scores.masked_fill(keys + first_key > queries[:, None], -math.inf) if causal else scores


def eager_attention(q: Tensor, k: Tensor, v: Tensor, causal: bool) -> Tensor:
    return torch.softmax(masked(q @ k.mT * q.shape[-1] ** -0.5, causal), -1) @ v


def attention_as_onnx_writes_it(q: Tensor, k: Tensor, v: Tensor, causal: bool) -> Tensor:
    root = torch.tensor(q.shape[-1] ** -0.25, dtype=q.dtype)
    return torch.softmax(masked((q * root) @ (k * root).mT, causal), -1) @ v


class Tiled(torch.autograd.Function):
    """Flash attention: float32 sums of 16-bit products, and a backward pass from the rounded output."""

    @staticmethod
    def forward(context: Any, q: Tensor, k: Tensor, v: Tensor, causal: bool, scale: float) -> Tensor:
        peak, mass, total = torch.full((*q.shape[:-1], 1), -math.inf), 0.0, 0.0
        for start in range(0, k.shape[-2], _TILE):
            keys, values = (x[..., start : start + _TILE, :].float() for x in (k, v))
            scores = masked(q.float() @ keys.mT * scale, causal, start)
            higher = torch.maximum(peak, scores.amax(-1, keepdim=True))
            weights, fade, peak = (scores - higher).exp(), (peak - higher).exp(), higher
            mass = mass * fade + weights.sum(-1, keepdim=True)
            total = total * fade + weights.to(q.dtype).float() @ values
        y = (total / mass).to(q.dtype)
        context.save_for_backward(q, k, v, y, peak + torch.log(mass))
        context.settings = causal, scale
        return y

    @staticmethod
    def backward(context: Any, g: Tensor) -> tuple[Tensor | None, ...]:
        (causal, scale), dtype = context.settings, g.dtype
        g, q, k, v, y, log_mass = (x.float() for x in (g, *context.saved_tensors))
        weights = (masked(q @ k.mT * scale, causal) - log_mass).exp()
        of_scores = (weights * (g @ v.mT - (g * y).sum(-1, keepdim=True))).to(dtype).float()
        gradients = of_scores @ k * scale, of_scores.mT @ q * scale, weights.to(dtype).float().mT @ g
        return *(x.to(dtype) for x in gradients), None, None


def tiled_attention(q: Tensor, k: Tensor, v: Tensor, causal: bool, scale: float = 1, lost: int = 0) -> Tensor:
    k, v = (x[..., : x.shape[-2] - lost, :] for x in (k, v))
    return Tiled.apply(q, k, v, causal, scale * q.shape[-1] ** -0.5)


def eager_recurrence(q: Tensor, k: Tensor, v: Tensor, gate: Tensor) -> Tensor:
    state, outputs = q.new_zeros(()), []
    for q_t, k_t, v_t, gate_t in zip(*(x.split(1, 1) for x in (q, k, v, gate))):
        state = state * gate_t.exp().mT + k_t.mT @ v_t
        outputs.append(q_t @ state)
    return torch.cat(outputs, 1)


def chunked_recurrence(q: Tensor, k: Tensor, v: Tensor, gate: Tensor, late: bool = False) -> Tensor:
    """Attention within each chunk, and a state between them. The slip applies each gate one step late."""
    gate = gate.roll(1, 1) if late else gate
    state, outputs = q.new_zeros(len(q), k.shape[-1], v.shape[-1]), []
    for q_c, k_c, v_c, gate_c in zip(*(x.split(_CHUNK, 1) for x in (q, k, v, gate))):
        decay = gate_c.cumsum(1)
        faded = q_c * decay.exp()
        outputs.append(faded @ state + (faded @ (k_c * (-decay).exp()).mT).tril() @ v_c)
        state = state * decay[:, -1:].exp().mT + (k_c * (decay[:, -1:] - decay).exp()).mT @ v_c
    return torch.cat(outputs, 1)


def eager_blocks(x: Tensor, *weights: Tensor, normalise: Kernel | None = None) -> Tensor:
    normalise = normalise or (lambda x, scale: functional.layer_norm(x, x.shape[-1:]) * scale)
    for scale, a, b in zip(*(weights[start::3] for start in range(3))):
        x = x + functional.gelu(normalise(x, scale) @ a) @ b
    return x


def _by_the_sample_variance(x: Tensor, scale: Tensor) -> Tensor:
    wide = x.float()
    centred = wide - wide.mean(-1, keepdim=True)
    return (centred * torch.rsqrt(wide.var(-1, keepdim=True) + 1e-5) * scale).to(x.dtype)


def eager_rms_norm(x: Tensor, scale: Tensor) -> Tensor:
    wide = x.float()
    return (wide * torch.rsqrt(wide.square().mean(-1, keepdim=True) + 1e-5)).to(x.dtype) * scale


def fused(kernel: Kernel) -> Kernel:
    """With float32 inside."""
    return lambda *inputs: kernel(*(x.float() if x.is_floating_point() else x for x in inputs)).to(
        inputs[0].dtype
    )


def kernels(workload: Workload) -> tuple[dict[str, Kernel], dict[str, Kernel]]:
    """The right ones and the faulty ones."""
    if workload.name == "attention":
        eager, onnx, tiled = (
            partial(kernel, causal="causal" in workload.variant)
            for kernel in (eager_attention, attention_as_onnx_writes_it, tiled_attention)
        )
        slips = {"softmax scale 3% off": partial(tiled, scale=1.03), "last key lost": partial(tiled, lost=1)}
        return {"eager": eager, "as ONNX writes it": onnx, "tiled": tiled, "fused": fused(eager)}, slips
    if workload.name == "recurrence":
        right = {"eager": eager_recurrence, "fused": fused(eager_recurrence)}
        late = fused(partial(chunked_recurrence, late=True))
        return {**right, "chunked": fused(chunked_recurrence)}, {"gate one step late": late}
    if workload.name == "blocks":
        slips = {"sample variance": partial(eager_blocks, normalise=_by_the_sample_variance)}
        return {"eager": eager_blocks, "fused": fused(eager_blocks)}, slips
    if workload.name == "RMSNormalization":
        return {"eager": eager_rms_norm, "fused": fused(eager_rms_norm)}, {}
    if workload.name == "cross entropy":
        loss = partial(functional.cross_entropy, reduction="none")
        return {"eager": loss, "fused": fused(loss)}, {}
    return {}, {}


def results(kernels: Mapping[str, Kernel], arrays: Mapping[str, Array]) -> Iterator[tuple[str, Tensors]]:
    """`arrays` are a backward program's inputs."""
    dtype = dtypes.name_of(arrays["upstream(y)"])
    inputs = {
        name: torch.tensor(array.astype(np.float32), dtype=getattr(torch, dtype), requires_grad=True)
        if dtypes.name_of(array) == dtype
        else torch.tensor(array)
        for name, array in arrays.items()
    }
    upstream = inputs.pop("upstream(y)")
    varied = {f"grad({name})": x for name, x in inputs.items() if x.requires_grad}
    for source, kernel in kernels.items():
        y = kernel(*inputs.values())
        found = zip(("y", *varied), (y, *torch.autograd.grad(y, list(varied.values()), upstream)))
        yield source, {name: dtypes.convert(x.detach().float().numpy(), dtype) for name, x in found}

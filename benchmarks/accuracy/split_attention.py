"""Right attention kernels that split the keys. Their statistics and sums are float32."""

import math
from typing import Any

import torch
from torch import Tensor
from torch_kernels import Tiled, masked

_SPLITS, _TILE = 4, 32
_NO_PEAK = -1e30  # finite, so that a row whose keys so far are all masked gives no NaN
_LOG2_E = math.log2(math.e)


def _stored(x: Tensor, dtype: torch.dtype) -> Tensor:
    """As an operand of a 16-bit product."""
    return x.to(dtype).float()


class SplitKeys(Tiled):
    """Flash decoding: each split has an output of its own, and their log-sum-exps weigh them."""

    @staticmethod
    def forward(context: Any, q: Tensor, k: Tensor, v: Tensor, causal: bool, scale: float) -> Tensor:
        size, outputs, log_masses = math.ceil(k.shape[-2] / _SPLITS), [], []
        for start in range(0, k.shape[-2], size):
            keys, values = (x[..., start : start + size, :].float() for x in (k, v))
            scores = masked(q.float() @ keys.mT * scale, causal, start)
            peak = scores.amax(-1, keepdim=True).clamp_min(_NO_PEAK)
            weights = (scores - peak).exp()
            mass = weights.sum(-1, keepdim=True).clamp_min(1)  # it is less only if all are masked
            outputs.append(_stored(weights, q.dtype) @ values / mass)
            log_masses.append(peak + mass.log())
        of_splits = torch.stack(log_masses)
        y = (of_splits.softmax(0) * torch.stack(outputs)).sum(0).to(q.dtype)
        context.save_for_backward(q, k, v, y, of_splits.logsumexp(0))
        context.settings = causal, scale
        return y


class BaseTwo(torch.autograd.Function):
    """exp2 with log2(e) folded into the scale, the last tile first, and a backward pass in tiles too."""

    @staticmethod
    def forward(context: Any, q: Tensor, k: Tensor, v: Tensor, causal: bool, scale: float) -> Tensor:
        peak, mass, total = torch.full((*q.shape[:-1], 1), _NO_PEAK), 0.0, 0.0
        for start in reversed(range(0, k.shape[-2], _TILE)):
            keys, values = (x[..., start : start + _TILE, :].float() for x in (k, v))
            scores = masked(q.float() @ keys.mT * (scale * _LOG2_E), causal, start)
            higher = torch.maximum(peak, scores.amax(-1, keepdim=True))
            weights, fade, peak = (scores - higher).exp2(), (peak - higher).exp2(), higher
            mass = mass * fade + weights.sum(-1, keepdim=True)
            total = total * fade + _stored(weights, q.dtype) @ values
        y = (total * (1 / mass)).to(q.dtype)
        context.save_for_backward(q, k, v, y, peak + torch.log2(mass))
        context.settings = causal, scale
        return y

    @staticmethod
    def backward(context: Any, g: Tensor) -> tuple[Tensor | None, ...]:
        (causal, scale), dtype = context.settings, g.dtype
        g, q, k, v, y, log_mass = (x.float() for x in (g, *context.saved_tensors))
        along_y = (g * y).sum(-1, keepdim=True)
        of_q, of_k, of_v = (torch.zeros_like(x) for x in (q, k, v))
        for start in range(0, k.shape[-2], _TILE):
            tile = (..., slice(start, start + _TILE), slice(None))
            weights = (masked(q @ k[tile].mT * (scale * _LOG2_E), causal, start) - log_mass).exp2()
            of_scores = _stored(weights * (g @ v[tile].mT - along_y), dtype)
            of_q += of_scores @ k[tile]
            of_k[tile] = of_scores.mT @ q
            of_v[tile] = _stored(weights, dtype).mT @ g
        return (of_q * scale).to(dtype), (of_k * scale).to(dtype), of_v.to(dtype), None, None


def split_keys_attention(q: Tensor, k: Tensor, v: Tensor, causal: bool) -> Tensor:
    return SplitKeys.apply(q, k, v, causal, q.shape[-1] ** -0.5)


def base_two_attention(q: Tensor, k: Tensor, v: Tensor, causal: bool) -> Tensor:
    return BaseTwo.apply(q, k, v, causal, q.shape[-1] ** -0.5)

"""Right kernels that work in blocks, as those for accelerators do. Each operator has float32 inside."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from split_attention import base_two_attention, split_keys_attention
from torch import Tensor
from torch.nn import functional
from torch_kernels import Kernel
from workloads import Workload

_BLOCK, _SPLITS, _EPSILON = 32, 4, 1e-5

Sum = Callable[[Tensor], Tensor]  # over the last axis, which it keeps


def blocked_sum(terms: Tensor) -> Tensor:
    return sum(block.sum(-1, keepdim=True) for block in terms.split(_BLOCK, -1))


def pairwise_sum(terms: Tensor) -> Tensor:
    while terms.shape[-1] > 1:
        terms = functional.pad(terms, (0, terms.shape[-1] % 2))
        terms = terms[..., ::2] + terms[..., 1::2]
    return terms


def blocked_product(a: Tensor, b: Tensor) -> Tensor:
    return sum(left @ right for left, right in zip(a.split(_BLOCK, 1), b.split(_BLOCK)))


def split_product(a: Tensor, b: Tensor) -> Tensor:
    """Split-K, with the partial sums in a float32 workspace."""
    parts = [blocked_product(left, right) for left, right in zip(a.chunk(_SPLITS, 1), b.chunk(_SPLITS))]
    return pairwise_sum(torch.stack(parts, -1))[..., 0]


def _rows(x: Tensor) -> Tensor:
    return x.float().flatten(0, -2)


class Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, multiply: Kernel, a: Tensor, b: Tensor) -> Tensor:
        context.save_for_backward(a, b)
        context.multiply = multiply
        return multiply(_rows(a), b.float()).unflatten(0, a.shape[:-1]).to(a.dtype)

    @staticmethod
    def backward(context: Any, g: Tensor) -> tuple[Tensor | None, ...]:
        (a, b), multiply = context.saved_tensors, context.multiply
        of_a, of_b = multiply(_rows(g), b.float().T), multiply(_rows(a).T, _rows(g))
        return None, of_a.reshape(a.shape).to(a.dtype), of_b.to(b.dtype)


def _peak_and_mass(x: Tensor) -> tuple[Tensor, Tensor]:
    """In one pass, rescaling the sum of exponentials whenever the maximum grows."""
    peak, mass = torch.tensor(-math.inf), torch.tensor(0.0)
    for block in x.split(_BLOCK, -1):
        higher = torch.maximum(peak, block.amax(-1, keepdim=True))
        peak, mass = higher, mass * (peak - higher).exp() + (block - higher).exp().sum(-1, keepdim=True)
    return peak, mass


class OnlineSoftmax(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor) -> Tensor:
        peak, mass = _peak_and_mass(x.float())
        y = ((x.float() - peak).exp() * (1 / mass)).to(x.dtype)
        context.save_for_backward(y)
        return y

    @staticmethod
    def backward(context: Any, g: Tensor) -> Tensor:
        y = context.saved_tensors[0].float()
        return (y * (g.float() - blocked_sum(g.float() * y))).to(g.dtype)


def online_log_sum_exp(x: Tensor) -> Tensor:
    peak, mass = _peak_and_mass(x)
    return peak + mass.log()


def chunked_log_sum_exp(x: Tensor) -> Tensor:
    of_chunks = [chunk.logsumexp(-1) for chunk in x.chunk(_SPLITS, -1)]
    return torch.stack(of_chunks, -1).logsumexp(-1, keepdim=True)


class CrossEntropy(torch.autograd.Function):
    """As fused losses do, it keeps only each row's log-sum-exp for the backward pass."""

    @staticmethod
    def forward(context: Any, log_sum_exp: Kernel, x: Tensor, labels: Tensor) -> Tensor:
        log_mass = log_sum_exp(x.float())
        context.save_for_backward(x, labels, log_mass)
        return (log_mass - x.float().gather(1, labels[:, None]))[:, 0].to(x.dtype)

    @staticmethod
    def backward(context: Any, g: Tensor) -> tuple[Tensor | None, ...]:
        x, labels, log_mass = context.saved_tensors
        surplus = (x.float() - log_mass).exp() - functional.one_hot(labels, x.shape[-1])
        return None, (g.float()[:, None] * surplus).to(x.dtype), None


class Norm(torch.autograd.Function):
    """LayerNormalization if it centres, and RMSNormalization if not."""

    @staticmethod
    def forward(context: Any, total: Sum, centres: bool, x: Tensor, scale: Tensor, *bias: Tensor) -> Tensor:
        rows, width = _rows(x), x.shape[-1]
        if centres:
            rows = rows - total(rows) / width
        inverse = torch.rsqrt(total(rows * rows) / width + _EPSILON)
        unit = rows * inverse
        context.save_for_backward(unit, inverse, scale)
        context.settings = total, centres, bool(bias)
        y = unit * scale.float() + bias[0].float() if bias else unit * scale.float()
        return y.reshape(x.shape).to(x.dtype)

    @staticmethod
    def backward(context: Any, g: Tensor) -> tuple[Tensor | None, ...]:
        (unit, inverse, scale), (total, centres, has_bias) = context.saved_tensors, context.settings
        rows, width = _rows(g), g.shape[-1]
        weighted = rows * scale.float()
        explained = unit * (total(weighted * unit) / width)
        if centres:
            explained = explained + total(weighted) / width
        gradients = [(inverse * (weighted - explained)).reshape(g.shape), total((rows * unit).T)[:, 0]]
        if has_bias:
            gradients.append(total(rows.T)[:, 0])
        return None, None, *(each.to(g.dtype) for each in gradients)


def blocks(total: Sum, multiply: Kernel, x: Tensor, *weights: Tensor) -> Tensor:
    for scale, a, b in zip(*(weights[start::3] for start in range(3))):
        hidden = Product.apply(multiply, Norm.apply(total, True, x, scale), a)
        x = x + Product.apply(multiply, functional.gelu(hidden), b)
    return x


def blocked_kernels(workload: Workload) -> dict[str, Kernel]:
    causal = "causal" in workload.variant
    sums = {"blocked norm": blocked_sum, "pairwise norm": pairwise_sum}
    by_workload: dict[str, dict[str, Kernel]] = {
        "attention": {
            "split keys": partial(split_keys_attention, causal=causal),
            "exp2": partial(base_two_attention, causal=causal),
        },
        "MatMul": {
            "blocked": partial(Product.apply, blocked_product),
            "split-K": partial(Product.apply, split_product),
        },
        "Softmax": {"online": OnlineSoftmax.apply},
        "cross entropy": {
            "online log-sum-exp": partial(CrossEntropy.apply, online_log_sum_exp),
            "chunked log-sum-exp": partial(CrossEntropy.apply, chunked_log_sum_exp),
        },
        "LayerNormalization": {name: partial(Norm.apply, total, True) for name, total in sums.items()},
        "RMSNormalization": {name: partial(Norm.apply, total, False) for name, total in sums.items()},
        "blocks": {
            "blocked": partial(blocks, blocked_sum, blocked_product),
            "pairwise and split-K": partial(blocks, pairwise_sum, split_product),
        },
    }
    return by_workload.get(workload.name, {})

"""Attention, convolutions and pools, whose operators allow for their kernels' algorithms."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from opconform import Tensor, op

Ints = Sequence[int]


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
    *,
    shape: tuple[int, ...],
) -> Tensor:
    *batch, heads, _, _ = (1,) * (4 - len(shape)) + shape

    def by_heads(x: Tensor, count: int, columns: int) -> Tensor:
        x = x.reshape((1,) * (len(batch) + 3 - x.ndim) + x.shape)
        spread = x.expand((*batch, max(count, x.shape[-3]), x.shape[-2], columns))
        return spread.reshape((math.prod(batch), *spread.shape[-3:]))

    groups = max(x.shape[-3] if x.ndim > 2 else 1 for x in (key, value))
    q, k, v = (
        by_heads(x, count, x.shape[-1]) for x, count in ((query, heads), (key, groups), (value, groups))
    )
    mask = None if attn_mask is None else by_heads(attn_mask, 1, k.shape[-2])
    return op.Attention(q, k, v, mask, is_causal=int(is_causal), scale=scale)


def _convolution(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Ints,
    padding: Ints,
    dilation: Ints,
    transposed: bool,
    output_padding: Ints,
    groups: int,
) -> Tensor:
    stride, padding, dilation, output_padding = _per_axis(
        x.ndim - 2, stride, padding, dilation, output_padding
    )
    how = {"strides": stride, "pads": padding * 2, "dilations": dilation, "group": groups}
    if transposed:
        return op.ConvTranspose(x, weight, bias, output_padding=output_padding, **how)
    return op.Conv(x, weight, bias, **how)


def _per_axis(rank: int, *settings: Ints) -> list[list[int]]:
    return [list(each) * (rank // len(each)) for each in settings]


def _pool(name: str, rank: int, x: Tensor, size: Ints, stride: Ints, padding: Ints, **how: Any) -> Tensor:
    size, stride, padding = _per_axis(rank, size, stride or size, padding)
    batched = x.reshape((1,) * (rank + 2 - x.ndim) + x.shape)
    return getattr(op, name)(batched, kernel_shape=size, strides=stride, pads=padding * 2, **how)


def _max_pool(rank: int) -> Callable[..., Tensor]:
    return lambda x, kernel_size, stride=(), padding=(0,), dilation=(1,): _pool(
        "MaxPool", rank, x, kernel_size, stride, padding, dilations=_per_axis(rank, dilation)[0]
    )


def _average_pool(rank: int) -> Callable[..., Tensor]:
    return lambda x, kernel_size, stride=(), padding=(0,), count_include_pad=True: _pool(
        "AveragePool", rank, x, kernel_size, stride, padding, count_include_pad=int(count_include_pad)
    )


RULES = {
    "scaled_dot_product_attention": _attention,
    "convolution": _convolution,
    **{f"max_pool{rank}d": _max_pool(rank) for rank in (1, 2, 3)},
    **{f"avg_pool{rank}d": _average_pool(rank) for rank in (1, 2, 3)},
}

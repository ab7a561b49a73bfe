"""Products, and the layers that keep the catalogue's own rules for their kernels' algorithms."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform import Tensor, dtypes, op
from opconform_torch.following.rules.pointwise import as_tensor, scaled, wide

Ints = Sequence[int]
_REDUCTIONS = ("none", "mean", "sum")


def _product(a: Tensor, b: Tensor, to: str) -> Tensor:
    return a.to(to) @ b.to(to)


def _scaled_product(
    x: Tensor,
    mat2: Tensor,
    scale_a: Tensor,
    scale_b: Tensor,
    bias: Tensor | None = None,
    out_dtype: Any = None,
    *,
    to: str,
) -> Tensor | None:
    if scale_a.dtype != "float32":  # scales for blocks come in a tiled order
        return None
    product = op.ScaledMatMul(
        x, mat2, scale_a, scale_b, bias, output_dtype=to if to in dtypes.FLOATS else None
    )
    return as_tensor(product, to, x)


def _addmm(x: Tensor, mat1: Tensor, mat2: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
    return op.Gemm(mat1, mat2, x if beta else None, alpha=float(alpha), beta=float(beta))


def _baddbmm(
    x: Tensor, batch1: Tensor, batch2: Tensor, beta: float = 1, alpha: float = 1, *, to: str
) -> Tensor:
    product = scaled(batch1 @ batch2, alpha, to)
    return product + scaled(x, beta, to) if beta else product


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


def _parameters(x: Tensor, shape: Ints, weight: Tensor | None, bias: Tensor | None) -> list[Tensor]:
    """All in one dtype. Those that are absent change nothing."""
    dtype = dtypes.promoted(*(each.dtype for each in (x, weight, bias) if each is not None))
    filled = (
        x.constant(np.full(shape, n), dtype) if each is None else each.to(dtype)
        for each, n in ((weight, 1), (bias, 0))
    )
    return [x.to(dtype), *filled]


def _stash(x: Tensor) -> int:
    return dtypes.ONNX_CODES[dtypes.working(x.dtype)]


def _layer_norm(
    x: Tensor,
    normalized_shape: Ints,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
    cudnn_enable: bool = True,
) -> Tensor | None:
    if x.dtype == "float64":  # ONNX's keeps its statistics in float32 at best
        return None
    x, scale, shift = _parameters(x, normalized_shape, weight, bias)
    return op.LayerNormalization(
        x, scale, None if bias is None else shift, axis=-len(normalized_shape), epsilon=eps
    )


def _rms_norm(x: Tensor, normalized_shape: Ints, weight: Any = None, eps: float | None = None) -> Tensor:
    eps = 2 * dtypes.FORMATS[dtypes.working(x.dtype)].roundoff if eps is None else eps
    x, scale, _ = _parameters(x, normalized_shape, weight, None)
    return op.RMSNormalization(x, scale, axis=-len(normalized_shape), epsilon=eps, stash_type=_stash(x))


def _group_norm(
    x: Tensor,
    num_groups: int,
    weight: Any = None,
    bias: Any = None,
    eps: float = 1e-5,
    cudnn_enabled: bool = True,
) -> Tensor:
    operands = _parameters(x, x.shape[1:2], weight, bias)
    return op.GroupNormalization(*operands, num_groups=num_groups, epsilon=eps, stash_type=_stash(x))


def _batch_norm(
    x: Tensor,
    weight: Tensor | None,
    bias: Tensor | None,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
    cudnn_enabled: bool,
    *,
    replace: Callable[[str, Tensor], None],
    notebook: Any,
) -> Tensor:
    operands = _parameters(x, x.shape[1:2], weight, bias)
    _, variance, mean = _parameters(x, x.shape[1:2], running_var, running_mean)
    if not training:
        return op.BatchNormalization(*operands, mean, variance, epsilon=eps)
    y, mean, variance = op.BatchNormalization(
        *operands, mean, variance, epsilon=eps, momentum=0.0, training_mode=1, outputs=3
    )
    count = x.size // x.shape[1]
    unbiased = wide(variance, x.dtype) * (count / max(count - 1, 1))
    for name, old, new in (("running_mean", running_mean, mean), ("running_var", running_var, unbiased)):
        if old is not None:
            replace(name, notebook.detached((old * (1 - momentum) + new * momentum).to(old.dtype)))
    return y


def _loss(name: str) -> Callable[..., Tensor | None]:
    def rule(
        x: Tensor, target: Tensor, weight: Any = None, reduction: int = 1, ignore_index: int = -100
    ) -> Any:
        if dtypes.is_float(target.dtype):
            return None
        if x.ndim == 1:
            x, target = x.reshape((1, x.size)), target.reshape([1])
        return getattr(op, name)(
            x, target, weight, reduction=_REDUCTIONS[reduction], ignore_index=ignore_index
        )

    return rule


def _mse_loss(x: Tensor, target: Tensor, reduction: int = 1) -> Tensor:
    squares = (gap := x - target) * gap
    return (squares, op.ReduceMean(squares), op.ReduceSum(squares))[reduction]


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
    **dict.fromkeys(("mm", "bmm"), lambda x, mat2, out_dtype=None, *, to: _product(x, mat2, to)),
    "mv": lambda x, vec: x @ vec,
    "dot": lambda x, tensor: x @ tensor,
    "addmm": _addmm,
    "_scaled_mm": _scaled_product,
    "baddbmm": _baddbmm,
    "scaled_dot_product_attention": _attention,
    "layer_norm": _layer_norm,
    "rms_norm": _rms_norm,
    "group_norm": _group_norm,
    "batch_norm": _batch_norm,
    "cross_entropy_loss": _loss("SoftmaxCrossEntropyLoss"),
    **dict.fromkeys(("nll_loss", "nll_loss2d", "nll_loss_nd"), _loss("NegativeLogLikelihoodLoss")),
    "mse_loss": _mse_loss,
    "convolution": _convolution,
    **{f"max_pool{rank}d": _max_pool(rank) for rank in (1, 2, 3)},
    **{f"avg_pool{rank}d": _average_pool(rank) for rank in (1, 2, 3)},
}

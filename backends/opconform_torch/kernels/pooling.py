import math

import torch
from torch import Tensor
from torch.nn import functional

from opconform import Kernel, Unsupported
from opconform.conventions import Ints, both_ends, for_rank


def _padding(pads: Ints, kernel_shape: Ints) -> list[int]:
    padding = both_ends(pads)
    if any(pad > size // 2 for pad, size in zip(padding, kernel_shape)):
        raise Unsupported("it pads by at most half a window")
    return padding


def _plane_starts(x: Tensor, image: Ints) -> Tensor:
    """torch counts indices within each channel, and ONNX through the whole tensor."""
    planes = torch.arange(x.shape[0] * x.shape[1], device=x.device)
    return planes.reshape(*x.shape[:2], *[1] * len(image)) * math.prod(image)


def _require_dense(dilations: Ints) -> None:
    if any(dilation != 1 for dilation in dilations):
        raise Unsupported("only its max pools take dilations")


def max_pool(
    x: Tensor,
    *,
    auto_pad: str,
    kernel_shape: Ints,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    ceil_mode: int,
    outputs: int,
) -> Tensor | tuple[Tensor, Tensor]:
    pool = for_rank(functional, "max_pool{}d", x)
    result = pool(
        x, kernel_shape, strides, _padding(pads, kernel_shape), dilations, bool(ceil_mode), outputs > 1
    )
    return (result[0], result[1] + _plane_starts(x, x.shape[2:])) if outputs > 1 else result


def average_pool(
    x: Tensor,
    *,
    auto_pad: str,
    kernel_shape: Ints,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    ceil_mode: int,
    count_include_pad: int,
) -> Tensor:
    _require_dense(dilations)
    pool = for_rank(functional, "avg_pool{}d", x)
    return pool(
        x, kernel_shape, strides, _padding(pads, kernel_shape), bool(ceil_mode), bool(count_include_pad)
    )


def lp_pool(
    x: Tensor,
    *,
    p: int,
    auto_pad: str,
    kernel_shape: Ints,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    ceil_mode: int,
) -> Tensor:
    _require_dense(dilations)
    if any(pads) or p % 2:
        raise Unsupported("lp_pool takes no padding, and for odd p is no norm: it keeps the elements' signs")
    window = (kernel_shape[0], strides[0]) if x.ndim == 3 else (kernel_shape, strides)
    return for_rank(functional, "lp_pool{}d", x)(x, p, *window, bool(ceil_mode))


def max_unpool(
    x: Tensor, indices: Tensor, shape: Tensor | None, *, kernel_shape: Ints, strides: Ints, pads: Ints
) -> Tensor:
    unpool, padding = for_rank(functional, "max_unpool{}d", x), both_ends(pads)
    implied = [(n - 1) * s + k - 2 * p for n, s, k, p in zip(x.shape[2:], strides, kernel_shape, padding)]
    image = implied if shape is None else shape.tolist()[2:]
    return unpool(x, indices - _plane_starts(x, image), kernel_shape, strides, padding, image)


KERNELS: dict[str, Kernel] = {
    "AveragePool": average_pool,
    "GlobalAveragePool": lambda x: for_rank(functional, "adaptive_avg_pool{}d", x)(x, 1),
    "GlobalLpPool": lambda x, *, p: torch.linalg.vector_norm(x, p, list(range(2, x.ndim)), keepdim=True),
    "GlobalMaxPool": lambda x: for_rank(functional, "adaptive_max_pool{}d", x)(x, 1),
    "LpPool": lp_pool,
    "MaxPool": max_pool,
    "MaxUnpool": max_unpool,
}

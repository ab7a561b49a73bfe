"""Matrix products with a transposition, a scale or a quantisation built in."""

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import kept_in
from opconform.ops.core import Tensor, op, require
from opconform.ops.microsoft import EIGHT_BITS, vendors
from opconform.ops.microsoft.activations import biased

_SCALES = {"uniform": [0.01, 0.05]}
_FLAG = (0, 1)


def _turned(x: Tensor, batch: int, last: int) -> Tensor:
    if batch:
        require(x.ndim > 2, "transBatch needs three axes or more")
        x = x.transpose(*range(1, x.ndim - 1), 0, x.ndim - 1)
    return x.mT if last and x.ndim > 1 else x


@vendors(
    "com.microsoft.FusedMatMul",
    "Y",
    floats=dtypes.FLOATS,
    choices=dict.fromkeys(("transA", "transB", "transBatchA", "transBatchB"), _FLAG),
)
def fused_matmul(
    A: Tensor,
    B: Tensor,
    *,
    alpha: float = 1.0,
    transA: int = 0,
    transB: int = 0,
    transBatchA: int = 0,
    transBatchB: int = 0,
) -> Tensor:
    require(A.ndim == B.ndim or not (transBatchA or transBatchB), "transBatch needs operands of one rank")
    product = _turned(A, transBatchA, transA) @ _turned(B, transBatchB, transB)
    return product if alpha == 1 else product * alpha


def _centred(levels: Tensor, zero_point: Tensor | None) -> Tensor:
    """As float32, which holds them exactly, and carries a level's doubt at a tie into the sums."""
    return levels.to("float32") if zero_point is None else levels.to("float32") - zero_point.to("float32")


def _per_column(name: str, x: Tensor | None, b: Tensor) -> Tensor | None:
    if x is None or x.size == 1:
        return None if x is None else x.reshape(())
    require(
        x.shape in (b.shape[-1:], (*b.shape[:-2], 1, b.shape[-1])),
        f"{name} must be one value, or one a column",
    )
    return x


def integer_product(
    a: Tensor,
    b: Tensor,
    a_scale: Tensor,
    b_scale: Tensor,
    a_zero_point: Tensor | None,
    b_zero_point: Tensor | None,
) -> Tensor:
    require(
        all(x is None or x.size == 1 for x in (a_scale, a_zero_point)), "A has one scale and one zero point"
    )
    sums = _centred(a, None if a_zero_point is None else a_zero_point.reshape(())) @ _centred(
        b, _per_column("the zero point", b_zero_point, b)
    )
    scale = a_scale.reshape(()) * _per_column("the scale", b_scale, b)
    return (sums * scale.to("float32")).to(a_scale.dtype)


@vendors(
    "com.microsoft.MatMulIntegerToFloat",
    "Y",
    port_dtypes=dict.fromkeys(("A", "a_zero_point"), (*EIGHT_BITS,))
    | dict.fromkeys(("B", "b_zero_point"), (*EIGHT_BITS,)),
    floats=("float16", "float32"),
    domain={"a_scale": _SCALES, "b_scale": _SCALES},
)
def matmul_integer_to_float(
    A: Tensor,
    B: Tensor,
    a_scale: Tensor,
    b_scale: Tensor,
    a_zero_point: Tensor | None = None,
    b_zero_point: Tensor | None = None,
    bias: Tensor | None = None,
) -> Tensor:
    return biased(integer_product(A, B, a_scale, b_scale, a_zero_point, b_zero_point), bias)


@vendors(
    "com.microsoft.DynamicQuantizeMatMul",
    "Y",
    floats=("float32",),
    port_dtypes=dict.fromkeys(("B", "b_zero_point"), EIGHT_BITS),
    domain={"b_scale": _SCALES},
)
def dynamic_quantize_matmul(
    A: Tensor, B: Tensor, b_scale: Tensor, b_zero_point: Tensor | None = None, bias: Tensor | None = None
) -> Tensor:
    levels, scale, zero_point = op.DynamicQuantizeLinear(A, outputs=3)
    return biased(integer_product(levels, B, scale, b_scale, zero_point, b_zero_point), bias)


def _unpacked(packed: Tensor, bits: int, rows: int) -> Tensor:
    """A row of levels from each row of bytes. The first level of a byte is in its lowest bits."""
    shifted = op.BitShift(
        packed.reshape((rows, packed.size // rows, 1)), np.arange(0, 8, bits), direction="RIGHT"
    )
    return op.BitwiseAnd(shifted, 2**bits - 1).reshape((rows, shifted.size // rows))


def _first(x: Tensor, columns: int) -> Tensor:
    return x if x.shape[1] == columns else op.Slice(x, [0], [columns], [1])


@vendors(
    "com.microsoft.MatMulNBits",
    "Y",
    port_dtypes={
        "B": ("uint8",),
        "zero_points": ("uint8", "float16", "bfloat16", "float32"),
        "g_idx": ("int32",),
    },
    # Level 4 lets the runtime quantise A to 8 bits, in a way that it does not state.
    choices={"bits": (2, 4, 8), "accuracy_level": (0, 1), "weight_prepacked": (0,)},
    domain={"scales": _SCALES},
)
def matmul_n_bits(
    A: Tensor,
    B: Tensor,
    scales: Tensor,
    zero_points: Tensor | None = None,
    g_idx: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    K: int,
    N: int,
    block_size: int,
    bits: int = 4,
    accuracy_level: int = 0,
    weight_prepacked: int = 0,
) -> Tensor:
    require(g_idx is None, "g_idx is deprecated, and is not implemented")
    require(block_size >= 16 and block_size.bit_count() == 1, "block_size must be a power of 2, from 16")
    require(K > 0 and N > 0 and A.shape[-1:] == (K,), f"A must have a last axis of K, which is {K}")
    blocks = -(-K // block_size)
    require(B.shape == (shape := (N, blocks, block_size * bits // 8)), f"B must have shape {list(shape)}")
    require(scales.shape in ((N * blocks,), (N, blocks)), f"scales must be {N} × {blocks}, or that flattened")
    wide = dtypes.working(A.dtype)
    zeros = A.constant(np.full((N, blocks), 2 ** (bits - 1)), wide)
    if zero_points is not None:
        is_packed = zero_points.dtype == "uint8"
        count = -(-blocks * bits // 8) if is_packed else blocks
        require(is_packed or zero_points.dtype == A.dtype, "zero_points must be uint8, or of A's type")
        require(
            zero_points.shape in ((N * count,), (N, count)), f"zero_points must be {N} × {count}, or flat"
        )
        zeros = (_first(_unpacked(zero_points, bits, N), blocks) if is_packed else zero_points).to(wide)
    levels = _unpacked(B, bits, N).reshape((N, blocks, block_size)).to(wide)
    weights = (levels - zeros.reshape((N, blocks, 1))) * scales.to(wide).reshape((N, blocks, 1))
    weights = kept_in(_first(weights.reshape((N, blocks * block_size)), K), A.dtype)
    return biased((A.to(wide) @ weights.mT).to(A.dtype), bias)

import warnings

import torch
from torch import Tensor

from opconform import Kernel, Unsupported, dtypes
from opconform_torch.kernels.elementwise import torch_dtype
from opconform_torch.kernels.shape import number

# Quantised tensors are deprecated, but they are the only quantisation kernels that torch itself has.
warnings.filterwarnings("ignore", r"torch\.quantize_per_tensor, .* are deprecated")

_QUANTISED = {torch.uint8: torch.quint8, torch.int8: torch.qint8, torch.int32: torch.qint32}


def _require_kernel(levels: torch.dtype, *reals: Tensor) -> None:
    if levels not in _QUANTISED or any(x.dtype != torch.float32 or x.requires_grad for x in reals):
        raise Unsupported("torch quantises only float32, to 8 or 32 bits, and without gradients")


def _offsets(scale: Tensor, zero_point: Tensor | None) -> Tensor:
    """torch holds zero points as int64."""
    return torch.zeros(scale.shape, dtype=torch.int64) if zero_point is None else zero_point.long()


def quantize(x: Tensor, scale: Tensor, zero_point: Tensor | None, *, axis: int) -> Tensor:
    levels = torch.uint8 if zero_point is None else zero_point.dtype
    _require_kernel(levels, x, scale)
    offsets, dtype = _offsets(scale, zero_point), _QUANTISED[levels]
    if scale.numel() == 1:
        return torch.quantize_per_tensor(x, number(scale), number(offsets), dtype).int_repr()
    return torch.quantize_per_channel(x, scale, offsets, axis + x.ndim * (axis < 0), dtype).int_repr()


def dequantize(x: Tensor, scale: Tensor, zero_point: Tensor | None, *, axis: int) -> Tensor:
    _require_kernel(x.dtype, scale)
    offsets = _offsets(scale, zero_point)
    if scale.numel() == 1:
        return torch._make_per_tensor_quantized_tensor(x, number(scale), number(offsets)).dequantize()
    # It holds scales as float64; float32 ones would select its scheme with fractional zero points.
    axis += x.ndim * (axis < 0)
    return torch._make_per_channel_quantized_tensor(x, scale.double(), offsets, axis).dequantize()


def matmul_integer(a: Tensor, b: Tensor) -> Tensor:
    if a.ndim != 2 or b.ndim != 2 or b.dtype != torch.int8:
        raise Unsupported("torch multiplies only two matrices, the second of int8")
    return torch._int_mm(a, b)


def scaled_matmul(
    a: Tensor,
    b: Tensor,
    a_scale: Tensor | None,
    b_scale: Tensor | None,
    bias: Tensor | None,
    *,
    output_dtype: int,
) -> Tensor:
    if a_scale is None or b_scale is None or {a_scale.dtype, b_scale.dtype} != {torch.float32}:
        raise Unsupported(
            "torch's _scaled_mm takes two float32 scales, but for blocks in a GPU's tiled order"
        )
    by_rows = (a_scale.shape, b_scale.shape) == ((*a.shape[:1], 1), (1, *b.shape[1:]))
    if not (by_rows or a_scale.numel() == b_scale.numel() == 1):
        raise Unsupported("torch's _scaled_mm scales both matrices whole, or both by their lines")
    if not all(dtypes.named(x.dtype) in dtypes.FLOAT8S for x in (a, b)):
        raise Unsupported("torch's _scaled_mm takes float8 matrices")
    return torch._scaled_mm(a, b, a_scale, b_scale, bias, out_dtype=torch_dtype(output_dtype or 1))


KERNELS: dict[str, Kernel] = {
    "DequantizeLinear": dequantize,
    "MatMulInteger": matmul_integer,
    "QuantizeLinear": quantize,
    "ScaledMatMul": scaled_matmul,
}

"""Which GPU a device is, and torch's settings for its arithmetic."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch

from opconform import Precision
from opconform.conventions import hardware_of_cuda

_MATRIX_PRODUCTS = {"mm", "bmm", "addmm", "baddbmm", "addbmm", "_grouped_mm"}
_RECURRENT = {"lstm", "gru", "rnn_tanh", "rnn_relu"}


def hardware_of(device: torch.device) -> str | None:
    if device.type != "cuda":
        return None
    return "cdna3" if torch.version.hip else hardware_of_cuda(*torch.cuda.get_device_capability(device))


def allow_only(tf32: bool) -> None:
    """torch has two sets of flags, and refuses to read either once they disagree."""
    cuda, cudnn = torch.backends.cuda, torch.backends.cudnn
    cuda.matmul.allow_tf32 = cudnn.allow_tf32 = tf32
    if hasattr(cudnn, "conv"):  # from torch 2.9
        for each in (cuda.matmul, cudnn.conv, cudnn.rnn):
            each.fp32_precision = "tf32" if tf32 else "ieee"
    cuda.matmul.allow_fp16_reduced_precision_reduction = False
    cuda.matmul.allow_bf16_reduced_precision_reduction = False
    cuda.matmul.allow_fp16_accumulation = False
    cuda.allow_fp16_bf16_reduction_math_sdp(False)


def allowed(operation: str, operands: Sequence[torch.Tensor], given: Mapping[str, Any]) -> Precision:
    """What torch, as it is set now, may do in a call of that ATen operation."""
    if not operands or (x := operands[0]).device.type != "cuda":
        return Precision()
    if operation.startswith("_scaled_mm"):
        return Precision(float8_sums="fast" if given.get("use_fast_accum") else None)
    matmul, is_product = torch.backends.cuda.matmul, operation in _MATRIX_PRODUCTS
    is_product |= operation.removesuffix("_cell") in _RECURRENT
    if x.dtype == torch.float32:
        uses_tf32 = (
            ((is_product or operation == "scaled_dot_product_attention") and _uses_tf32("matmul"))
            or (operation in _RECURRENT and _uses_tf32("rnn"))
            or (operation == "convolution" and _uses_tf32("conv"))
        )
        return Precision(products="tf32" if uses_tf32 else None)
    if is_product and x.dtype == torch.float16:
        return Precision(
            partial_sums="float16" if matmul.allow_fp16_reduced_precision_reduction else None,
            accumulator="float16" if matmul.allow_fp16_accumulation else None,
        )
    is_split = is_product and x.dtype == torch.bfloat16 and matmul.allow_bf16_reduced_precision_reduction
    return Precision(partial_sums="bfloat16" if is_split else None)


def cuts_factors(device: torch.device) -> bool:
    """Whether torch, as it is set now, multiplies float32 matrices there in fewer bits."""
    if device.type == "cuda":
        return _uses_tf32("matmul")
    if not hasattr(torch.backends.mkldnn, "matmul"):  # before torch 2.9
        return torch.get_float32_matmul_precision() != "highest"
    return torch.backends.mkldnn.matmul.fp32_precision in ("tf32", "bf16")


def _uses_tf32(kind: str) -> bool:
    cudnn = torch.backends.cudnn
    if not hasattr(cudnn, "conv"):
        return bool((torch.backends.cuda.matmul if kind == "matmul" else cudnn).allow_tf32)
    flags = torch.backends.cuda.matmul if kind == "matmul" else getattr(cudnn, kind)
    return bool(flags.fp32_precision == "tf32")

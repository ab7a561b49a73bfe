"""torchao's MX and NVFP4 quantisers: opconform run -b torchao_backend.py --op QuantizeMX"""

import torch
import torchao
from torchao.prototype.mx_formats.config import ScaleCalculationMode
from torchao.prototype.mx_formats.mx_tensor import to_mx
from torchao.prototype.mx_formats.nvfp4_tensor import nvfp4_quantize

from opconform import Kernels, Unsupported, dtypes

backend = Kernels("torchao", arrays="torch", version=torchao.__version__, requires="contiguous")
REALS, FLOAT4 = ["bfloat16", "float32"], torch.float4_e2m1fn_x2
CODES = {"float8_e4m3fn": torch.float8_e4m3fn, "float8_e5m2": torch.float8_e5m2, "float4_e2m1fn": FLOAT4}


@backend.forward("QuantizeMX", dtypes=[*REALS, *CODES, "float8_e8m0fnu"])
def quantize_mx(x, *, to, block_size, scaling):
    if x.shape[-1] % block_size:
        raise Unsupported("it takes whole blocks")
    kind = CODES[dtypes.BY_ONNX_CODE[to]]
    scales, codes = to_mx(x, kind, block_size, ScaleCalculationMode(scaling))
    return codes.view(kind), scales


@backend.forward("QuantizeNVFP4", dtypes=[*REALS, "float8_e4m3fn", "float4_e2m1fn"])
def quantize_nvfp4(x, tensor_scale, *, least_scale):
    if x.shape[-1] % 16 or least_scale != 2**-6:
        raise Unsupported("it takes whole blocks, and raises each scale to 2⁻⁶")
    scales, codes = nvfp4_quantize(x, per_tensor_scale=tensor_scale)
    return codes.view(FLOAT4), scales

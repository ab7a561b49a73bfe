"""torchao's quantisers with a linear layer after them, against kernels that work in another way."""

from functools import partial

import pytest
import torch
import torch.nn.functional as F
from torchao.quantization import quant_primitives as ao

from opconform import assert_conforms

GROUP = 32


def int4(x, weight):
    """Weights in groups, with a zero point. The codes come back packed, and the layer reads them unpacked."""
    block = (1, GROUP)
    scale, zero = ao.choose_qparams_affine(
        weight, ao.MappingType.ASYMMETRIC, block, torch.uint8, 0, 15, scale_dtype=torch.float32
    )
    codes = ao.quantize_affine(weight, block, scale, zero, torch.uint8, 0, 15)
    restored = ao.dequantize_affine(codes, block, scale, zero, torch.uint8, 0, 15, output_dtype=x.dtype)
    return F.linear(x, restored), codes[:, ::2] | codes[:, 1::2] << 4


def int4_kernel(x, weight, fault=None):
    groups = weight.float().unflatten(1, (-1, GROUP))
    low, high = groups.amin(-1, keepdim=True).clamp(max=0), groups.amax(-1, keepdim=True).clamp(min=0)
    scale = (high - low) / 15
    zero = (-low / scale).round()
    levels = groups / scale
    codes = ((levels.floor() if fault == "truncated" else levels.round()) + zero).clamp(0, 15)
    restored = ((codes - (8 if fault == "a fixed zero point" else zero)) * scale).flatten(1).to(x.dtype)
    first, second = codes.flatten(1).byte().unflatten(1, (-1, 2)).unbind(-1)
    return F.linear(x, restored), first * 16 + second if fault == "swapped nibbles" else first + second * 16


def int8(x, weight):
    """Both factors by rows, with a product of integers. No code is shown."""

    def quantised(rows):
        block = (1, rows.shape[1])
        scale, zero = ao.choose_qparams_affine(
            rows, ao.MappingType.SYMMETRIC, block, torch.int8, -127, 127, scale_dtype=torch.float32
        )
        return ao.quantize_affine(rows, block, scale, zero, torch.int8, -127, 127), scale.view(-1)

    (a, a_scale), (b, b_scale) = quantised(x), quantised(weight)
    return (torch._int_mm(a, b.T) * a_scale[:, None] * b_scale).to(x.dtype)


def int8_kernel(x, weight, fault=None):
    def quantised(rows):
        largest = rows.abs().amax() if fault == "one scale for all rows" else rows.abs().amax(1, keepdim=True)
        scale = largest.float() / 127
        return (torch.trunc if fault == "truncated" else torch.round)(rows.float() / scale), scale

    (a, a_scale), (b, b_scale) = quantised(x), quantised(weight)
    return (a @ b.T * a_scale * b_scale.view(-1)).to(x.dtype)


def float8(x, weight):
    """Activations by rows. The codes come back too."""
    scale = ao._choose_scale_float8(x, [1, x.shape[1]])
    codes = ao._quantize_affine_float8(x, scale)
    return F.linear(ao._dequantize_affine_float8(codes, scale, x.dtype), weight), codes


def float8_kernel(x, weight, fault=None):
    inverse = (240 if fault == "the range of another float8" else 448) / x.abs().amax(1, keepdim=True).float()
    codes = (x.float() * inverse).clamp(-448, 448).to(torch.float8_e4m3fn)
    factors = x.float() * inverse if fault == "the layer ignores the codes" else codes.float()
    return (factors @ weight.float().T / inverse).to(x.dtype), codes


KERNELS = {int4: int4_kernel, int8: int8_kernel, float8: float8_kernel}


def layer(dtype):
    x = torch.randn(64, 256) * torch.logspace(-1, 1, 64)[:, None]
    return x.to(dtype), (torch.randn(96, 256) / 16).to(dtype)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("reference", KERNELS)
def test_right(reference, dtype, seed):
    assert_conforms(KERNELS[reference], reference, layer(dtype))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize(
    ("reference", "fault"),
    [
        (int4, "truncated"),
        (int4, "a fixed zero point"),
        (int4, "swapped nibbles"),
        (int8, "truncated"),
        (int8, "one scale for all rows"),
        (float8, "the range of another float8"),
        (float8, "the layer ignores the codes"),
    ],
)
def test_faulty(reference, fault, dtype):
    with pytest.raises(AssertionError) as raised:
        assert_conforms(partial(KERNELS[reference], fault=fault), reference, layer(dtype))
    assert raised.type is AssertionError

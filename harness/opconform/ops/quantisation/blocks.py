"""Quantisers that find a scale for each block of a tensor, and the product that takes such scales.

All are beyond ONNX. They compute in float32, and have no gradient but that of a product's activations.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import Error, kept_in, revised, unspecified, where_set
from opconform.ops.core import Tensor, checked_axis, composite, op, require
from opconform.ops.elementwise.cast import dtype_of_code

_REALS = ("float16", "bfloat16", "float32")
_FLOAT_CODES = tuple(dtype for dtype in dtypes.NARROW_FLOATS if dtype != dtypes.EXPONENT)
_CODES = (*_FLOAT_CODES, "int8", "int4")
_E4M3, _E2M1 = "float8_e4m3fn", "float4_e2m1fn"
_NVFP4_BLOCK = 16


def _largest(dtype: str) -> float:
    return dtypes.FORMATS[dtype].largest if dtypes.is_float(dtype) else dtypes.integer_range(dtype)[1]


def _along(x: Tensor, axis: int, size: int) -> list[int]:
    require(size > 0, f"block_size must be positive, not {size}")
    return [size if other == checked_axis(axis, x.ndim) else 1 for other in range(x.ndim)]


def _peaks(x: Tensor, block: Sequence[int]) -> Tensor:
    """The largest magnitude in each block. The last along an axis may be short."""
    require(x.ndim > 0, "x cannot be a scalar")
    counts = [-(-length // size) for length, size in zip(x.shape, block)]
    missing = [count * size - length for count, size, length in zip(counts, block, x.shape)]
    sizes = op.Pad(abs(x), [*[0] * x.ndim, *missing]) if any(missing) else abs(x)
    blocks = sizes.reshape(part for pair in zip(counts, block) for part in pair)
    return op.ReduceMax(blocks, list(range(1, blocks.ndim, 2)), keepdims=0)


def _spread(scales: Tensor, block: Sequence[int], shape: Sequence[int]) -> Tensor:
    """Made to broadcast against `shape`."""
    for axis, (size, length) in enumerate(zip(block, shape)):
        if scales.shape[axis] not in (1, length):
            scales = op.Gather(scales, np.arange(length) // size, axis=axis)
    return scales


def _codes(x: Tensor, scales: Tensor, block: Sequence[int], to: int) -> Tensor:
    """Beside NaN or infinity, or under a scale of zero, no code is better than another."""
    each = _spread(scales, block, x.shape).expand(x.shape)
    codes = op.QuantizeLinear(x, each, axis=0, block_size=1, output_dtype=to)
    is_lost = _spread(~(_peaks(x, block) < math.inf), block, x.shape) | (each == 0)
    return unspecified(codes, where_set, is_lost)


def _settled(scales: Tensor, peaks: Tensor) -> Tensor:
    """Any scale gives a block of zeros back, and none gives back one that is not finite."""
    return unspecified(scales, lambda _, peaks: ~np.isfinite(peaks.array) | (peaks.array == 0), peaks)


def _quantiser(name: str, codes: Sequence[str], scales: str, **details: Any) -> Any:
    ports = {"x": _REALS, "tensor_scale": ("float32",), "codes": tuple(codes), "scales": (scales,)}
    return composite(
        name,
        outputs=("codes", "scales"),
        wide=True,
        gradient=(None,),
        port_dtypes=ports,
        result_dtypes=lambda *inputs, to=dtypes.ONNX_CODES[codes[0]]: [dtype_of_code(to), scales],
        **details,
    )


@_quantiser("QuantizeAbsMax", _CODES, "float32", choices={"to": [dtypes.ONNX_CODES[each] for each in _CODES]})
def quantize_abs_max(
    x: Tensor, *, to: int = dtypes.ONNX_CODES[_E4M3], block_shape: Sequence[int] | None = None
) -> tuple[Tensor, Tensor]:
    """scale = max|x| / the largest code. A 0 in `block_shape` takes a whole axis, as the default does."""
    stated = [0] * x.ndim if block_shape is None else block_shape
    fits = isinstance(stated, list | tuple) and len(stated) == x.ndim
    require(
        fits and all(type(size) is int and size >= 0 for size in stated),
        "block_shape needs a size for each axis",
    )
    block = [min(size or length, length) or 1 for size, length in zip(stated, x.shape)]
    peaks = _peaks(x, block)
    scales = op.Where(peaks > 0, peaks / _largest(dtype_of_code(to)), 1)
    return _codes(x, scales, block, to), _settled(scales, peaks)


def _scaled_exactly(shifted: Tensor, peaks: Tensor, *, step: float) -> Error:
    return peaks.error.map(lambda part: part * step)


@_quantiser(
    "QuantizeMX",
    _FLOAT_CODES,
    dtypes.EXPONENT,
    choices={"to": [dtypes.ONNX_CODES[each] for each in _FLOAT_CODES], "scaling": ("floor", "rceil")},
)
def quantize_mx(
    x: Tensor,
    *,
    to: int = dtypes.ONNX_CODES[_E4M3],
    axis: int = -1,
    block_size: int = 32,
    scaling: str = "floor",
) -> tuple[Tensor, Tensor]:
    """`floor` is the OCP's rule, under which the largest elements may saturate; `rceil` is NVIDIA's."""
    block, largest = _along(x, axis, block_size), _largest(dtype_of_code(to))
    peaks = _peaks(x, block)
    if scaling == "rceil":
        scales = op.Cast(peaks / largest, to=dtypes.EXPONENT, round_mode="up")
    else:
        step = 2.0 ** -math.floor(math.log2(largest))
        shifted = revised(peaks * step, partial(_scaled_exactly, step=step), peaks)
        scales = op.Cast(shifted, to=dtypes.EXPONENT, round_mode="down")
    return _codes(x, scales.to("float32"), block, to), _settled(scales, peaks)


@_quantiser("QuantizeNVFP4", [_E2M1], _E4M3, domain={"tensor_scale": {"uniform": [0.002, 0.02]}})
def quantize_nvfp4(
    x: Tensor, tensor_scale: Tensor | None = None, *, axis: int = -1, least_scale: float = 0.0
) -> tuple[Tensor, Tensor]:
    """x ≈ codes · scales · tensor_scale. Some kernels raise each scale to a `least_scale`."""
    require(tensor_scale is None or tensor_scale.size == 1, "tensor_scale must be one number")
    whole = x.constant(1) if tensor_scale is None else tensor_scale.reshape(())
    block = _along(x, axis, _NVFP4_BLOCK)
    peaks = _peaks(x, block)
    scales = op.Max(peaks / _largest(_E2M1) / whole, least_scale).to(_E4M3)
    divisors = scales.to("float32") if tensor_scale is None else scales * whole
    return _codes(x, divisors, block, dtypes.ONNX_CODES[_E2M1]), _settled(scales, peaks)


def _scaled(name: str, x: Tensor, scales: Tensor | None, block_size: int, dtype: str) -> Tensor:
    if scales is None:
        return x.to(dtype)
    scales = scales.reshape((1, 1)) if scales.size == 1 else scales
    require(scales.ndim == 2, f"{name}_scale must be one number or a matrix, not {list(scales.shape)}")
    block = [block_size or length // max(count, 1) for count, length in zip(scales.shape, x.shape)]
    for count, size, length in zip(scales.shape, block, x.shape):
        fits = count in (1, length) or (
            size and (count == -(-length // size)) and (block_size or not length % count)
        )
        require(fits, f"{name}_scale of shape {list(scales.shape)} does not tile {list(x.shape)}")
    return x.to(dtype) * _spread(scales.to(dtype), block, x.shape)


def _product_dtypes(a: str, *others: str | None, output_dtype: int) -> list[str]:
    return [dtype_of_code(output_dtype) if output_dtype else a if a in dtypes.FLOATS else "float32"]


_SCALES = {"uniform": [0.5, 2]}


@composite(
    "ScaledMatMul",
    outputs=("y",),
    no_gradient=("b", "a_scale", "b_scale", "bias"),
    port_dtypes={
        "a": (*dtypes.FLOATS, *_CODES),
        "b": (*_CODES,),
        **dict.fromkeys(("a_scale", "b_scale"), (*dtypes.FLOATS, dtypes.EXPONENT, _E4M3)),
        "bias": (*dtypes.FLOATS,),
    },
    result_dtypes=_product_dtypes,
    choices={"output_dtype": (0, *(dtypes.ONNX_CODES[dtype] for dtype in dtypes.FLOATS))},
    domain={"a_scale": _SCALES, "b_scale": _SCALES},
)
def scaled_matmul(
    a: Tensor,
    b: Tensor,
    a_scale: Tensor | None = None,
    b_scale: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    block_size: int = 0,
    output_dtype: int = 0,
) -> Tensor:
    """(a · a_scale) @ (b · b_scale) + bias. Each scale covers a tile of its matrix."""
    require(a.ndim == b.ndim == 2, f"a and b must be matrices, not {list(a.shape)} and {list(b.shape)}")
    require(block_size >= 0, f"block_size cannot be negative, as {block_size} is")
    (result,) = _product_dtypes(a.dtype, output_dtype=output_dtype)
    inside = dtypes.working(result)
    if a.dtype in dtypes.FLOATS:
        inside = dtypes.promoted(inside, a.dtype)
    left, right = _scaled("a", a, a_scale, block_size, inside), _scaled("b", b, b_scale, block_size, inside)
    if a.dtype in dtypes.HALVES:  # kernels turn the weights into the activations' type, and multiply in that
        left = left if a_scale is None else kept_in(left, a.dtype)
        right = right if b_scale is None else kept_in(right, a.dtype)
    product = left @ right
    if bias is None:
        return product
    require(bias.shape == b.shape[1:], f"bias must have shape [{b.shape[1]}], not {list(bias.shape)}")
    return kept_in(product, result) + bias.to(inside)

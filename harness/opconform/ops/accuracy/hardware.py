"""What a GPU's arithmetic adds to a sum of products. The figures are those of Microsoft's MMA-Sim.

A tensor core aligns a block of exact products and the running sum to the largest exponent, truncates each,
adds them exactly, and truncates the sum. So its error is biased, and grows with the length of the sum.
"""

from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import EXACT, Error
from opconform.ops.accuracy.precision import PRODUCT_ROUNDOFF, Precision


class TensorCore(NamedTuple):
    block: int  # 16-bit products at once. It takes half as many of TF32, and twice as many of float8.
    short_float8_sums: bool = False
    floors: bool = False  # it rounds down, and so the same way whatever the sum's sign


_CORES = {
    "ampere": TensorCore(8),
    "ada": TensorCore(8, short_float8_sums=True),
    "hopper": TensorCore(16, short_float8_sums=True),
    "blackwell": TensorCore(16),
    "cdna3": TensorCore(8, floors=True),
}
_KEPT, _KEPT_IN_FLOAT8 = 23, 13  # fraction bits
_PROMOTED_EVERY = 128  # terms, after which a right kernel moves a short sum into float32
# Given its end, the mean of a random walk's partial sums has this σ, as a share of its terms' 2-norm.
_WANDERING = 0.3
# cuBLAS gives each part of a split sum at least so many terms, and may add up so many parts in their dtype.
_TERMS_OF_A_PART, _MOST_PARTS = 64, 16


def of_tensor_cores(
    precision: Precision,
    has_float8: bool,
    count: Any,
    result: Array,
    norm: Array,
    peak: Array,
    alignment: Any,
) -> Error:
    """Beyond a float32 sum's error, which covers the truncation of products to 24 bits or more.

    `count`, `norm`, `peak` and `alignment` are as in `accumulation`.
    """
    core = _CORES.get(precision.hardware or ("hopper" if precision.float8_sums else ""))
    if core is None:
        return EXACT
    block, kept, run = core.block / (2 if precision.products == "tf32" else 1), _KEPT, count
    if is_short := has_float8 and core.short_float8_sums:
        block, kept = 2 * core.block, _KEPT_IN_FLOAT8
        run = count if precision.float8_sums else np.minimum(count, _PROMOTED_EVERY)
    # Each block takes half a spacing off the running sum, on average, and those sums average half the peak.
    lost = np.ceil(run / block) * 2.0 ** -(kept + 1)
    error = Error(lost * _WANDERING * norm, lost * (peak / 2 + core.floors * _WANDERING * norm))
    if is_short:  # and so does each product
        share, spacing = run / np.maximum(count, 1), 2.0**-kept
        noise = spacing / 2 * np.sqrt(count) * (np.sqrt(share) * norm + share * peak)
        error = error.plus(Error(noise, spacing / 2 * run * alignment * peak))
    return error._replace(falls=result > 0)


def of_cut_factors(precision: Precision, dtype: str, result: Array, norm: Array) -> Error:
    """Factors are rounded to 16 bits, but may be truncated to TF32, which takes from every product.

    A kernel that may multiply in bfloat16 may do some of its products in TF32, which is finer.
    """
    cut = PRODUCT_ROUNDOFF.get(precision.products or "", 0.0)
    if cut <= dtypes.FORMATS[dtype].roundoff:
        return EXACT
    size = np.abs(result)
    noise, tf32 = cut * np.maximum(norm, size), PRODUCT_ROUNDOFF["tf32"]
    return Error(noise, tf32 * size, falls=result > 0) if cut >= tf32 else Error(noise)


def of_stored_parts(precision: Precision, count: Any, norm: Array, peak: Array) -> Error:
    if not precision.partial_sums:
        return EXACT
    parts = np.minimum(count // _TERMS_OF_A_PART, _MOST_PARTS)
    roundoff = dtypes.FORMATS[precision.partial_sums].roundoff * np.sqrt(np.maximum(parts / 4, 1))
    return Error(roundoff * (parts > 1) * np.maximum(norm, peak))

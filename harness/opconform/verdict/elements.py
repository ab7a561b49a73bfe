"""Each element against its bound, and all of them against truncation."""

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.candidates import as_steps
from opconform.ops.accuracy.error import SIGMAS, underflow

# Rounding to nearest matches truncation on half of all values, so this many in a row do so by chance
# about once in 10^9 tensors.
_TRUNCATIONS = 30
# A constant that is rounded down makes all results fall short alike. At its most deceptive they then match
# truncation on nine values in ten, so a tensor whose bound allows for such a constant needs many more.
_TRUNCATIONS_BESIDE_BIAS, _BIAS_ULPS = 200, 0.1


def error_ratios(got: Array, expected: Expected) -> Array:
    """Error / bound for each element: above 1 where it is wrong, and never NaN."""
    value, bound = expected.value, expected.bound
    is_float = dtypes.is_float(expected.dtype)
    if bound is None:
        same = got == value
        if is_float:
            if expected.signed_zero:
                same = same & (np.signbit(got) == np.signbit(value))
            if not same.all():
                same = same | (np.isnan(got) & np.isnan(value))
        ratios = np.where(same, 0.0, np.inf)
    elif is_float:
        ratios = as_array(np.abs(got - value) / bound)
        if not np.isfinite(ratios.max()):
            overflows = np.isinf(got) & (
                np.sign(got) * value + bound > dtypes.FORMATS[expected.dtype].largest
            )
            same = (got == value) | (np.isnan(got) & np.isnan(value)) | overflows
            ratios = np.where(same, 0.0, np.where(np.isnan(ratios), np.inf, ratios))
    else:
        # Unsigned subtraction wraps to the exact distance, which float64 could not hold.
        distance = np.maximum(got, value).astype(np.uint64) - np.minimum(got, value).astype(np.uint64)
        ratios = np.where(distance == 0, 0.0, distance / bound)
    if expected.others is not None:
        others = np.asarray(expected.others)
        codes = np.asarray(value) + as_steps(others, np.asarray(value))
        codes = dtypes.widest(dtypes.convert(codes, expected.dtype))
        is_stray = others.any(0) & (np.asarray(got) != codes).all(0)
        ratios = np.where(is_stray & (ratios > 0), np.inf, ratios)
    return ratios if expected.open is None else np.where(expected.open, 0.0, ratios)


def truncated(got: Array, expected: Expected) -> str:
    if not expected.rounds_to_nearest or got.size < _TRUNCATIONS:
        return ""
    shortfall = (np.abs(expected.value) - np.abs(got)) / dtypes.ulp(got, expected.dtype)
    # A value within float32's error of a 16-bit number may fall on either side of it.
    telling = np.isfinite(shortfall) & (np.abs(shortfall - np.round(shortfall)) > 0.02)
    if expected.open is not None:
        telling &= ~expected.open
    shortfall = shortfall[telling]
    if shortfall.size < _TRUNCATIONS:
        return ""
    matches = np.mean((shortfall > 0) & (shortfall < 1))
    if matches < 0.98 or np.mean(shortfall > 0.5) < 0.2:
        return ""
    may_be_bias = matches < 0.99 or shortfall.size < _TRUNCATIONS_BESIDE_BIAS
    if may_be_bias and expected.typical is not None and expected.bound is not None:
        slack = (SIGMAS * expected.typical - expected.bound) / (SIGMAS - 1) - underflow(expected.dtype)
        if np.median((slack / dtypes.ulp(got, expected.dtype))[telling]) > _BIAS_ULPS:
            return ""
    # A product with 1/6 or 1/5, rightly rounded to float16 first, falls short by just thirds or fifths.
    fractions = np.unique(np.round(shortfall % 1, 2))
    if np.unique(got[telling]).size < _TRUNCATIONS or fractions.size < 7:
        return ""
    return "results are truncated toward zero, not rounded to nearest"

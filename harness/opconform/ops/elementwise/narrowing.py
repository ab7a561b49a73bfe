"""Rounding to the narrow floats, as Cast and QuantizeLinear do."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.core import disputed

ROUND_MODES = ("up", "down", "nearest")


def narrowed(x: Array, dtype: str, saturate: int = 1, round_mode: str = "up") -> Array:
    """The codes' values, as float64."""
    x, form = np.asarray(x, np.float64), dtypes.FORMATS[dtype]
    if dtype == dtypes.EXPONENT:
        return _power_of_two(x, saturate, round_mode)
    if saturate:
        # Until then the table had NaN there, though ONNX's own code did not.
        is_nan = not form.has_signed_zero and np.isinf(x).any()
        is_nan = is_nan and disputed("an infinity becomes NaN in a fnuz type", before_opset=24)
        x = np.where(np.isinf(x) & is_nan, x, np.clip(x, -form.largest, form.largest))
    return dtypes.widest(dtypes.convert(x, dtype))


def has_no_code(x: Array, dtype: str) -> Array:
    if dtype == dtypes.EXPONENT:
        return np.asarray(np.signbit(x) & ~np.isnan(x))
    return np.asarray(np.isnan(x) & (not dtypes.FORMATS[dtype].has_nan))


def _power_of_two(x: Array, saturate: int, round_mode: str) -> Array:
    form, size = dtypes.FORMATS[dtypes.EXPONENT], np.abs(x)
    fraction, exponent = np.frexp(size)
    rises = {"up": fraction > 0.5, "down": False, "nearest": fraction >= 0.75}[round_mode]
    power = np.where(np.isfinite(size) & (size > 0), np.ldexp(0.5, exponent + rises), size)
    within = np.clip(power, form.smallest, form.largest)
    by_text = within if saturate else np.where((size < form.smallest) | (size > form.largest), np.nan, power)
    by_code = np.where(np.isinf(size) if saturate else power > form.largest, np.nan, within)
    for end, there in (("begins", size < 1), ("ends", size > 1)):
        differs = not np.array_equal(by_text[there], by_code[there], equal_nan=True)
        if differs and disputed(f"the range of float8_e8m0fnu {end} as in the reference"):
            by_text = np.where(there, by_code, by_text)
    return by_text

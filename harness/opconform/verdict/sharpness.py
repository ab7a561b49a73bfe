"""What a pass is worth: how small a scale error would have failed, and would a plainly wrong answer have?"""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.model.percent import percent
from opconform.verdict.against_twins import Yardstick, yardstick
from opconform.verdict.compare import average_limit, compare

WEAK_RESOLUTION = 0.1
# How much of a tensor must be too small to judge. After several steps, some elements lie within their bounds
# of zero by chance, so only those count that are well inside.
_BLIND_SHARE_OF_ONE_STEP, _BLIND_SHARE, _WELL_INSIDE = 0.05, 0.2, 16


class Sharpness(NamedTuple):
    resolution: float | None = None  # None where no scale error can show, as in codes, integers or zeros
    weakness: str = ""  # the wrong answer that would pass, if one would
    blind: bool = False  # that answer is zeros, or any at all


_FOUND = WeakKeyDictionary[Expected, Sharpness]()  # since several backends are judged by one tensor


def sharpness(expected: Expected) -> Sharpness:
    if expected not in _FOUND:
        with np.errstate(all="ignore"):
            _FOUND[expected] = (
                sharpness_by(expected, yardstick(expected)) if expected.value.size else Sharpness()
            )
    return _FOUND[expected]


def sharpness_by(expected: Expected, twins: Yardstick | None) -> Sharpness:
    """`expected` may be a sample of the tensor that `twins` are of."""
    is_float = expected.dtype in dtypes.FLOATS
    if expected.open_count == expected.value.size:
        return Sharpness(math.inf if is_float else None, f"{expected.name}: any answer would pass", True)
    if not is_float:
        is_exact = expected.bound is None and expected.open is None
        return Sharpness() if is_exact or not expected.value.any() else _weakness(expected, None)
    resolution = _resolution(expected, twins)
    if resolution < WEAK_RESOLUTION:
        return Sharpness(resolution, _blind_part(expected))
    if _rightly_zero(expected).all():
        return Sharpness()
    found = _weakness(expected, resolution)
    if not found.weakness and _differs(wrong := _scaled(expected, 1 + WEAK_RESOLUTION), expected):
        if compare(wrong, expected).problem:
            return Sharpness(math.nextafter(WEAK_RESOLUTION, 0))
        return Sharpness(resolution, f"{expected.name}: {percent(WEAK_RESOLUTION)} too large would pass too")
    return found


def _resolution(expected: Expected, twins: Yardstick | None) -> float:
    """The smallest relative scale error that one of the tests in `compare` rejects, to within a rounding."""
    form, size = dtypes.FORMATS[expected.dtype], np.abs(expected.value)
    counts = size <= form.largest if expected.open is None else (size <= form.largest) & ~expected.open
    if not counts.any():
        return math.inf
    size = np.where(counts, size, 0)
    if expected.bound is None:
        return max(form.roundoff, float(form.smallest / size.max() / 2))
    resolution = max(form.roundoff, 1 / np.fmax.reduce(size / expected.bound, None, initial=0))
    if expected.typical is not None:
        average = np.sqrt(np.mean(np.square(size / expected.typical)))
        if 1 / average < resolution:
            resolution = min(resolution, average_limit(expected) / average)
    if twins:
        resolution = min(resolution, twins.resolution)
    return float(max(resolution, form.roundoff, form.smallest / size.max() / 2))


def _weakness(expected: Expected, resolution: float | None) -> Sharpness:
    for words, factor in (("zeros", 0.0), ("half the value", 0.5), ("the negation", -1.0)):
        if _differs(wrong := _scaled(expected, factor), expected) and not compare(wrong, expected).problem:
            return Sharpness(resolution, f"{expected.name}: {words} would pass too", blind=factor == 0)
    return Sharpness(resolution)


def _blind_part(expected: Expected) -> str:
    """A tensor can be judged sharply in its large elements and not at all in a good part of the rest."""
    if expected.bound is None:
        return ""
    size = np.abs(expected.value)
    share, inside = (_BLIND_SHARE_OF_ONE_STEP, 1) if expected.one_step else (_BLIND_SHARE, _WELL_INSIDE)
    # A result that is barely normal may rightly be flushed.
    blind = (size * inside <= expected.bound) & (size >= 16 * dtypes.FORMATS[expected.dtype].smallest_normal)
    enough = share * size.size
    if np.count_nonzero(blind) < enough:
        return ""
    blind &= ~_rightly_zero(expected) & (True if expected.open is None else ~expected.open)
    wrong = dtypes.convert(np.where(blind, 0, expected.value), expected.dtype)
    if (count := np.count_nonzero(blind)) < enough or compare(wrong, expected).problem:
        return ""
    return f"{expected.name}: zeros in place of {count:,} of its {size.size:,} elements would pass too"


def _scaled(expected: Expected, factor: float) -> Array:
    value = expected.value.astype(np.float64, copy=False)
    return dtypes.convert(value * factor if factor else np.zeros(value.shape), expected.dtype)


def _differs(wrong: Array, expected: Expected) -> bool:
    return not np.array_equal(dtypes.widest(wrong), dtypes.widest(expected.rounded), equal_nan=True)


def _rightly_zero(expected: Expected) -> Array:
    """Zero in its dtype, or zero but for the reference's own rounding, as sum(x - mean(x)) is."""
    zero: Array = dtypes.widest(expected.rounded) == 0
    if expected.derived_bound is not None:
        share = dtypes.FORMATS["float64"].roundoff / dtypes.FORMATS[dtypes.working(expected.dtype)].roundoff
        # A derived bound grows without limit in a deep computation. Twins tell the real error, and without
        # them no more is put down to float64's rounding than operands of 1e8 would leave.
        noise = np.minimum(expected.derived_bound * share, 1e8 * dtypes.FORMATS["float64"].roundoff)
        if expected.twins is not None and expected.bound is not None:
            noise = np.where(np.isnan(expected.twins[0]), noise, expected.bound * share)
        zero = zero | (np.abs(expected.value) <= noise)
    return np.asarray(zero | ~np.isfinite(dtypes.widest(expected.rounded)))

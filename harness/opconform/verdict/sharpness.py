"""What a pass is worth: how small a scale error would have failed, and would a plainly wrong answer have?"""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from opconform import dtypes
from opconform.answer.assembly import in_one_piece
from opconform.answer.expected import Expected
from opconform.common.percent import percent
from opconform.common.regions import LARGE_PART
from opconform.dtypes import Array
from opconform.ops.accuracy.error import SIGMAS
from opconform.verdict.odds import odds
from opconform.verdict.tally import Tally, compare

WEAK_RESOLUTION = 0.1
# How much of a tensor must be too small to judge. After several steps, some elements lie within their bounds
# of zero by chance, so only those count that are well inside.
_BLIND_SHARE_OF_ONE_STEP, _BLIND_SHARE, _WELL_INSIDE = 0.05, 0.2, 16


class Sharpness(NamedTuple):
    resolution: float | None = None  # None where no scale error can show, as in codes, integers or zeros
    local_resolution: float | None = None  # None too where no part is large enough
    weakness: str = ""  # the wrong answer that would pass, if one would
    blind: bool = False  # that answer is zeros, or any at all


_FOUND = WeakKeyDictionary[Expected, Sharpness]()  # since several backends are judged by one tensor


def sharpness(expected: Expected) -> Sharpness:
    """Of a tensor that is at hand."""
    if expected not in _FOUND:
        tallies = in_one_piece({"": expected}, lambda name: Tally(expected.rounded, weighs=True), [""])
        _FOUND[expected] = sharpness_of(tallies[""])
    return _FOUND[expected]


@np.errstate(all="ignore")
def sharpness_of(tally: Tally) -> Sharpness:
    """Wrong answers are tried on its sample."""
    if not tally.judged:
        return Sharpness()
    found, expected = _of_values(tally), tally.sample[1]
    if expected.unrounded is None or not (expected.bound is not None and expected.bound.any()):
        return found
    nearest = odds(dtypes.widest(expected.rounded), expected)
    weakness = "" if nearest.problem else f"{expected.name}: rounding to nearest would pass too"
    resolution = max(found.resolution or 0, nearest.resolution)
    return found._replace(resolution=resolution, weakness=found.weakness or weakness)


def _of_values(tally: Tally) -> Sharpness:
    expected = tally.sample[1]
    is_float = expected.dtype in dtypes.FLOATS
    if tally.open == tally.judged:
        weakness = f"{expected.name}: any answer would pass"
        return Sharpness(math.inf if is_float else None, weakness=weakness, blind=True)
    if not is_float:
        is_exact = expected.bound is None and expected.open is None
        if is_exact or not expected.value.any():
            return Sharpness()
        weakness, is_blind = _weakness(expected)
        return Sharpness(weakness=weakness, blind=is_blind)
    resolution, local = _resolutions(tally)
    if resolution < WEAK_RESOLUTION:
        return Sharpness(resolution, local, _blind_part(expected))
    if _rightly_zero(expected).all():
        return Sharpness()
    weakness, is_blind = _weakness(expected)
    if not weakness and _differs(wrong := _scaled(expected, 1 + WEAK_RESOLUTION), expected):
        if compare(wrong, expected).problem:
            return Sharpness(math.nextafter(WEAK_RESOLUTION, 0), local)
        weakness = f"{expected.name}: {percent(WEAK_RESOLUTION)} too large would pass too"
    return Sharpness(resolution, local, weakness, is_blind)


def _resolutions(tally: Tally) -> tuple[float, float | None]:
    """The smallest relative scale errors that one of the tests rejects, to within a rounding."""
    form, (sharpest, largest) = dtypes.FORMATS[dtypes.name_of(tally.got)], tally.sharpest
    if not largest:
        return math.inf, None
    of_parts, local = tally.statistics.resolutions() if tally.statistics else (math.inf, None)
    resolution = max(
        min(1 / sharpest if sharpest else math.inf, of_parts), form.roundoff, form.smallest / largest / 2
    )
    return resolution, max(resolution, local or 0) if tally.judged >= LARGE_PART else None


def _weakness(expected: Expected) -> tuple[str, bool]:
    for words, factor in (("zeros", 0.0), ("half the value", 0.5), ("the negation", -1.0)):
        if _differs(wrong := _scaled(expected, factor), expected) and not compare(wrong, expected).problem:
            return f"{expected.name}: {words} would pass too", factor == 0
    return "", False


def _blind_part(expected: Expected) -> str:
    """A tensor can be judged sharply in its large elements and not at all in a good part of the rest."""
    if expected.bound is None:
        return ""
    size = np.abs(expected.value)
    share, inside = (_BLIND_SHARE_OF_ONE_STEP, 1) if expected.one_step else (_BLIND_SHARE, _WELL_INSIDE)
    # A result that is barely normal may rightly be flushed.
    blind = (size * inside <= expected.limits()) & (
        size >= 16 * dtypes.FORMATS[expected.dtype].smallest_normal
    )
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
        if expected.twins is not None and (sigma := expected.sigma) is not None:
            noise = np.where(sigma > 0, SIGMAS * sigma * share, noise)
        zero = zero | (np.abs(expected.value) <= noise)
    return np.asarray(zero | ~np.isfinite(dtypes.widest(expected.rounded)))

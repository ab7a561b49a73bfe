"""Whether a pass means anything: would a plainly wrong answer have passed too?"""

from weakref import WeakKeyDictionary

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.verdict.compare import compare

_FOUND = WeakKeyDictionary[Expected, str]()  # since several backends are judged by one tensor


def weakness(expected: Expected) -> str:
    """The wrong answer that would pass for this tensor, or "" if none would."""
    if expected not in _FOUND:
        _FOUND[expected] = _weakness(expected)
    return _FOUND[expected]


def _weakness(expected: Expected) -> str:
    if expected.value.size == 0 or (expected.bound is None and expected.open is None):
        return ""
    if expected.open_count == expected.value.size:
        return f"{expected.name}: any answer would pass"
    with np.errstate(all="ignore"):
        value = expected.value.astype(np.float64, copy=False)
        # One such element rejects all three wrong answers; one that overflows its dtype may not.
        decisive = (np.abs(value) > 4 * (0 if expected.bound is None else expected.bound)) & (
            np.abs(value) < 6e4
        )
        if (decisive if expected.open is None else decisive & ~expected.open).any() or _rightly_zero(
            expected
        ):
            return ""
        for wrong, factor in (("zeros", 0.0), ("half the value", 0.5), ("the negation", -1.0)):
            answer = dtypes.convert(value * factor if factor else np.zeros(value.shape), expected.dtype)
            differs = not np.array_equal(
                dtypes.widest(answer), dtypes.widest(expected.rounded), equal_nan=True
            )
            if differs and not compare(answer, expected).problem:
                return f"{expected.name}: {wrong} would pass too"
    return ""


def _rightly_zero(expected: Expected) -> bool:
    """Zero in its dtype, or zero but for the reference's own rounding, as sum(x - mean(x)) is."""
    zero: Array = dtypes.widest(expected.rounded) == 0
    if expected.derived_bound is not None:
        share = dtypes.FORMATS["float64"].roundoff / dtypes.FORMATS[dtypes.working(expected.dtype)].roundoff
        zero = zero | (np.abs(expected.value) <= expected.derived_bound * share)
    return bool(np.all(zero | ~np.isfinite(expected.value)))

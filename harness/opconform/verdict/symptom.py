"""How a tensor's values are wrong: in their last digits, outright, or by NaN and infinity."""

from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.common.result import IMPRECISE, NON_FINITE, WRONG
from opconform.dtypes import Array

# A float is imprecise while its first two digits are right; in bfloat16, which has little more than two,
# while it is within eight roundings.
_LEADING_DIGITS, _ROUNDINGS = 0.01, 8
# An integer is imprecise only as a float32 would make it.
_INTEGER_DIGITS = 2.0**-23


class Harm(NamedTuple):
    symptoms: frozenset[str]
    error: float  # the largest relative error of a finite element that is at fault
    share: float  # of the elements that are worse than imprecise

    def plus(self, other: "Harm") -> "Harm":
        return Harm(self.symptoms | other.symptoms, max(self.error, other.error), self.share + other.share)


def usual_size(expected: Expected) -> float:
    sizes = np.abs(expected.value.astype(np.float64))
    sizes = sizes[(sizes > 0) & (sizes < np.inf) & (True if expected.open is None else ~expected.open)]
    return float(np.sort(sizes)[sizes.size // 2]) if sizes.size else 1.0


def harm(
    got: Array, expected: Expected, ratios: Array, usual: float, size: int, overall: float = 0.0
) -> Harm:
    """Of a piece of a tensor of that `size`, given each element's error / bound, and the error of a part.

    An error is relative to the element's right value, or to the tensor's `usual` size where that is larger:
    an element that happens to lie near zero would otherwise turn any rounding into a gross error.
    """
    with np.errstate(all="ignore"):
        actual, value = got.astype(np.float64), expected.value.astype(np.float64)
        judged = np.ones(value.shape, bool) if expected.open is None else ~expected.open
        outside = ratios > 1
        finite = np.isfinite(actual) & np.isfinite(expected.rounded.astype(np.float64))
        non_finite = outside & ~finite
        # A tensor can also fail as a whole, with every element inside its bound.
        off = finite & (outside if outside.any() else judged)
        scale = np.maximum(np.abs(value[off]), usual)
        errors = np.abs(actual[off] / scale - value[off] / scale)
    gross = errors > _most_imprecise(expected.dtype)
    # However small, they have no digit right.
    if outside.any() and value[off].any() and not actual[off].any():
        gross |= value[off] != 0
    gross &= outside.any() or overall > _most_imprecise(expected.dtype)
    symptoms = {NON_FINITE: non_finite.any(), WRONG: gross.any(), IMPRECISE: off.any() and not gross.any()}
    return Harm(
        frozenset(name for name, seen in symptoms.items() if seen),
        float(errors.max(initial=0)),
        float(non_finite.sum() + gross.sum()) / size,
    )


def _most_imprecise(dtype: str) -> float:
    if dtype not in dtypes.FLOATS:
        return _INTEGER_DIGITS
    return max(_LEADING_DIGITS, _ROUNDINGS * dtypes.FORMATS[dtype].roundoff)

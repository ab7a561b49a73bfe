"""Judging one tensor: its dtype, then its shape, then each element, then the errors as a whole."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.model.graph import TensorType
from opconform.model.result import DTYPE, SHAPE
from opconform.ops.accuracy.error import SIGMAS, underflow
from opconform.verdict.against_twins import Offence, Yardstick, errors_of, yardstick
from opconform.verdict.moments import Errors

# Rounding to nearest matches truncation on half of all values, so this many in a row do so by chance
# about once in 10^9 tensors.
_TRUNCATIONS = 30
# A constant that is rounded down makes all results fall short alike. At its most deceptive they then match
# truncation on nine values in ten, so a tensor whose bound allows for such a constant needs many more.
_TRUNCATIONS_BESIDE_BIAS, _BIAS_ULPS = 200, 0.1


_NO_OFFENCE = Offence("", 0.0)


class Counts(NamedTuple):
    wrong: int
    judged: int
    must_be_exact: bool


@dataclass(frozen=True)
class Comparison:
    problem: str = ""  # empty if the tensor is right
    used: float = 0.0  # the largest error / bound
    ratios: Array | None = None  # error / bound per element, if the values are at fault
    malformed: str = ""  # the symptom, if its dtype or shape is
    overall: float = 0.0  # its relative error as a whole, if that is what the twins object to


def compare(got: Array, expected: Expected) -> Comparison:
    if misfit := malformed(got, TensorType(expected.dtype, expected.value.shape)):
        return misfit
    if got.size == 0:
        return Comparison()
    with np.errstate(all="ignore"):
        got = dtypes.widest(got)
        ratios = error_ratios(got, expected)
        used = float(ratios.max())
        counts = Counts(
            int(np.count_nonzero(ratios > 1)) if used > 1 else 0, got.size, expected.bound is None
        )
        twins = yardstick(expected)
        problem, overall = objection(counts, (twins, errors_of(got, expected)) if twins else None)
        problem = problem or _truncated(got, expected) or _systematic(ratios, used, expected)
    return Comparison(problem, used, ratios if problem else None, overall=overall)


def malformed(got: Array, kind: TensorType) -> Comparison | None:
    if got.dtype != dtypes.NUMPY[kind.dtype]:
        return Comparison(f"dtype is {dtypes.name_of(got)}, expected {kind.dtype}", malformed=DTYPE)
    if got.shape != kind.shape:
        return Comparison(f"shape is {list(got.shape)}, expected {list(kind.shape)}", malformed=SHAPE)
    return None


def objection(counts: Counts, twins: tuple[Yardstick, Errors] | None) -> Offence:
    """To its elements, or else of its twins. The text is empty if there is none."""
    if counts.wrong:
        how = "differ from the exact result" if counts.must_be_exact else "outside their bound"
        scale = twins and twins[0].scale_error(twins[1])
        return Offence(
            f"{counts.wrong:,} of {counts.judged:,} elements {how}{f'; {scale}' if scale else ''}", 0.0
        )
    return (twins and twins[0].offence(twins[1])) or _NO_OFFENCE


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
        ratios = np.asarray(np.abs(got - value) / bound)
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
    return ratios if expected.open is None else np.where(expected.open, 0.0, ratios)


def average_limit(expected: Expected) -> float:
    """In σ. A right kernel's errors average well under one. Few distinct values give few samples of them."""
    return 1 + (SIGMAS - 1) / math.sqrt(np.unique(expected.rounded).size)


def _systematic(ratios: Array, used: float, expected: Expected) -> str:
    if expected.typical is None or used * SIGMAS <= 1:
        return ""
    rms = float(np.sqrt(np.mean(np.square(ratios * (expected.bound / expected.typical)))))
    if rms <= 1 or rms <= average_limit(expected):
        return ""
    return f"each element is within its bound, but on average {rms:.1f} times as far off as rounding explains"


def _truncated(got: Array, expected: Expected) -> str:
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

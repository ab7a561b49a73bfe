"""Holding flags and numbers that a kernel has drawn to their distributions."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import special

from opconform import dtypes
from opconform.common.percent import percent
from opconform.dtypes import Array
from opconform.ops.core.choices import Spread
from opconform.verdict.frequencies import Counts, Outcome, in_groups, repetition, resolution, surprise

_TAILS = 2.0 ** -np.arange(4, 21)
# Shares of a distribution: ever smaller tails, and eighths between them.
EDGES = np.concatenate([_TAILS[::-1], np.arange(1, 8) / 8, 1 - _TAILS])
_FAMILIES = 4  # about so many share the false-alarm rate


class Flags(NamedTuple):
    values: Array
    sure: Array
    least: Array  # odds
    most: Array


def of_flags(masks: Sequence[Flags]) -> Outcome:
    """Several masks must be independent of each other too."""
    if not (masks := [each for each in masks if each.values.size]):
        return Outcome()
    seen = [_seen(each) for each in masks]
    coarsest = max(resolution(*each, _FAMILIES) for each in seen)
    for number, each in enumerate(masks, 1):
        name = f"mask {number}" if len(masks) > 1 else "the mask"
        if (found := surprise(list(_counts_of_flags(each, name)))).problem:
            return found._replace(resolution=coarsest)
    odds = np.concatenate([np.ravel((each.least + each.most) / 2) for each in masks])
    sure = np.concatenate([np.ravel(each.sure) for each in masks])
    residuals = (np.concatenate([each.values.ravel() for each in masks]) - odds) * sure
    bias = max(float((each.most - each.least).max(initial=0)) for each in masks) / 2
    return Outcome(repeating("flags", residuals, odds * (1 - odds) * sure, bias), coarsest)


def repeating(what: str, residuals: Array, variances: Array, bias: float = 0.0) -> str:
    if not (found := repetition(residuals, variances, bias)):
        return ""
    apart, correlation = found
    return f"{what} that lie {apart:,} apart have a correlation of {correlation:.2g}; expected 0"


def _seen(flags: Flags) -> tuple[int, float, float]:
    count = np.count_nonzero(flags.sure)
    least, most = (float(each[flags.sure].mean()) if count else 0.0 for each in (flags.least, flags.most))
    return int(count), least, most


def _counts_of_flags(flags: Flags, mask: str) -> Iterator[Counts]:
    sure, shape = flags.sure, flags.values.shape
    trials = flags.values[sure], flags.least[sure], flags.most[sure]
    yield in_groups(lambda _: f"{mask} is set", np.zeros(len(trials[0]), int), *trials)
    odds = (trials[1] + trials[2]) / 2
    if odds.size and odds.min() < odds.max():
        ends = [0, *EDGES, 1]
        yield in_groups(
            lambda band: (
                f"where its odds are {percent(ends[band])} to {percent(ends[band + 1])}, {mask} is set"
            ),
            np.searchsorted(EDGES, odds),
            *trials,
        )
    parts = (flags.values & sure, sure, flags.least * sure, flags.most * sure)
    for axis in (axis for axis, size in enumerate(shape) if 1 < size < math.prod(shape)):
        others = tuple(each for each in range(len(shape)) if each != axis)
        yield Counts(partial(_set_at, mask, axis), *(each.sum(others) for each in parts))


def _set_at(mask: str, axis: int, index: int) -> str:
    return f"at {index} along axis {axis}, {mask} is set"


def of_numbers(values: Array, dtype: str, law: Spread) -> Outcome:
    """Each may have been rounded, or computed from a number of [0, 1) that has only its dtype's digits."""
    x, roundoff = dtypes.widest(values).ravel(), dtypes.FORMATS[dtype].roundoff
    blur = 2 * roundoff * (abs(law.start) + law.width)
    is_uniform = law.name == "uniform"
    low, high = (law.start, law.start + law.width) if is_uniform or not law.width else (-np.inf, np.inf)
    if (strays := x[~((x >= low - blur) & (x <= high + blur) & np.isfinite(x))]).size:
        return Outcome(
            f"{strays.size:,} of {x.size:,} draws cannot come from a {_named(law)}, such as {strays[0]:.6g}",
            strays=strays.size / x.size,
            is_finite=bool(np.isfinite(strays).all()),
        )
    if not (law.width and x.size):
        return Outcome()

    def share_below(points: Array) -> Array:
        standard = (points - law.start) / law.width
        return np.asarray(np.clip(standard, 0, 1) if is_uniform else special.ndtr(standard))

    points = law.start + law.width * (EDGES if is_uniform else special.ndtri(EDGES))
    margin = blur + 2 * roundoff * np.abs(points)
    least, most = (share_below(points + side * margin) for side in (-1, 1))
    below = np.searchsorted(np.sort(x), points)
    counts = Counts(
        lambda index: f"a draw is below {points[index]:.4g}", below, x.size, least * x.size, most * x.size
    )
    middle, shares = len(EDGES) // 2, share_below(x) - 0.5
    bias = float(most[middle] - least[middle])
    found = surprise([counts])
    problem = found.problem or repeating("draws", shares, np.full(x.size, 1 / 12), bias)
    return Outcome(problem, resolution(x.size, least[middle], most[middle], len(EDGES)), found.error)


def _named(law: Spread) -> str:
    if law.name == "uniform":
        return f"uniform distribution from {law.start:g} to {law.start + law.width:g}"
    return f"normal distribution with mean {law.start:g} and deviation {law.width:g}"

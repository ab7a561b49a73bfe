"""How far a very long float32 sum drifts, since the roundings of its additions do not average out.

Adding a term to a partial sum rounds the term to a multiple of that sum's spacing. The error therefore
depends on the term and the spacing alone, and a sample of the terms tells its total: large if they are equal
or too small to register, and next to nothing if they are spread over many spacings. One accumulator that
takes all terms has the coarsest spacings, so lanes, blocks and trees drift less than it does.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import SIGMAS

# From this many terms on, the worst drift of a float32 sum shows in float16.
VERY_LONG = 2**14
# One term in this many is looked at. For products, that takes about as long as the rest of their rule.
_RUN = 128
# The sample is taken in this many stretches, each with one spacing. A doubling of the partial sum may come
# anywhere in a stretch, so they must be many beside the three or four doublings that matter.
_STRETCHES = 32
# A kernel may scale its terms before it adds them, as a mean or an online softmax does, and so meets any
# spacing within an octave. One more trial lies six σ from the mean of this many once in 30,000 times.
_SCALES = 2 ** (np.arange(16) / 16)
_AT_ONCE = 2**16  # terms, which fit in a processor's cache


class Sample(NamedTuple):
    """Some terms of each sum, along a last axis. They are the product of `factors`, which broadcast."""

    positions: Array  # among all the terms of a sum
    factors: Sequence[Array]


def sampled(positions: Array) -> Array:
    """The indices of those `positions` that belong to the sample, however the terms are cut.

    Each run has one. A hash of the run says which, so that no period in the terms can hide from the sample.
    """
    run, place = np.divmod(positions.astype(np.uint64), np.uint64(_RUN))
    for _ in range(2):
        run *= np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio
        run ^= run >> np.uint64(32)
    return np.flatnonzero(place == run % np.uint64(_RUN))


def drift(samples: Sequence[Sample], chosen: Array, peak: Array) -> tuple[Array, Array]:
    """For the sums at the flat indices `chosen`: how far they drift, and their average partial sum.

    `samples` come from the pieces of the terms, and `peak` is the largest partial sum of each chosen sum.
    """
    order = np.argsort(np.concatenate([sample.positions for sample in samples]))
    of_pieces = zip(*(sample.factors for sample in samples))
    factors = np.broadcast_arrays(*(np.concatenate(parts, -1)[None, ..., order] for parts in of_pieces))
    length = math.ceil(len(order) / _STRETCHES)
    drifts, heights = np.empty((2, len(chosen)))
    step = math.ceil(_AT_ONCE / len(order))
    for some in (slice(start, start + step) for start in range(0, len(chosen), step)):
        index = np.unravel_index(chosen[some], factors[0].shape[:-1])
        terms = np.zeros((len(index[0]), _STRETCHES * length), np.float32)
        terms[:, : len(order)] = math.prod(factor[index] for factor in factors) / peak[some, None]
        drifts[some], heights[some] = _of_either_end(terms.reshape(-1, _STRETCHES, length), peak[some])
    return drifts, heights


def _of_either_end(terms: Array, peak: Array) -> tuple[Array, Array]:
    """`terms` are sums × stretches × sampled terms, as shares of the peak."""
    # One that would stand for more than a stretch's share is an outlier, and says nothing of its neighbours.
    totals = np.where(np.abs(terms) * _RUN > 1 / _STRETCHES, 0, terms).sum(-1) * _RUN
    forward, backward = _heights(totals), _heights(totals[:, ::-1])[:, ::-1]
    drifts = [_of_one_accumulator(terms, heights * peak[:, None], peak) for heights in (forward, backward)]
    return np.maximum(*drifts), np.maximum(forward.mean(-1), backward.mean(-1)) * peak


def _heights(totals: Array) -> Array:
    """The partial sum in the middle of each stretch. What the sample lacks of the peak may all come first."""
    ends = np.cumsum(totals, -1)
    unseen = np.maximum(1 - np.abs(ends).max(-1, keepdims=True), 0)
    heights: Array = np.minimum(np.abs(ends - totals / 2) + unseen, 1)
    return np.maximum(heights, 0.5 / _STRETCHES)  # a sum that cancels still moves within its stretch


def _of_one_accumulator(terms: Array, heights: Array, peak: Array) -> Array:
    """The kernel's drift is one more trial. Their spread also holds the error of sampling.

    Stretches that drift opposite ways do not cancel, since another order may give them other spacings.
    """
    trials = []
    for scale in _SCALES:
        spacing = dtypes.ulp(heights * scale, "float32") / scale
        steps = terms * (peak[:, None] / spacing).astype(np.float32)[..., None]
        steps -= np.rint(steps)
        trials.append(steps.sum(-1) * spacing * _RUN)
    found: Array = np.abs(np.mean(trials, 0)).sum(-1) + SIGMAS * np.sum(trials, -1).std(0, ddof=1)
    return found

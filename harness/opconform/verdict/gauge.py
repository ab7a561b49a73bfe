"""A tensor's tests with all that owes nothing to a kernel computed beforehand, for the next of many kernels.

A gauge can only pass a tensor, and only one that is clearly inside every limit of its tally. Whatever else
comes goes to the tally, so the verdict is the same with and without it.
"""

import threading

import numpy as np

from opconform import dtypes
from opconform.answer.assembly import in_one_piece
from opconform.answer.expected import Expected
from opconform.answer.sampling import picked, sampled
from opconform.common.observation import modified
from opconform.common.regions import whole
from opconform.dtypes import Array
from opconform.ops.accuracy.error import SIGMAS
from opconform.verdict.elements import error_ratios, truncated
from opconform.verdict.parts import Sums
from opconform.verdict.residuals import OF_ERRORS, clip_errors, weighted_values
from opconform.verdict.sharpness import sharpness_of
from opconform.verdict.tally import Comparison, Tally

_CLEARLY = 0.999  # of a limit, which leaves room for a gauge's own float32
_BLOCK = 1 << 15  # elements, whose arrays stay in the cache


class Gauge:
    @np.errstate(all="ignore")
    def __init__(self, expected: Expected) -> None:
        self.tally = in_one_piece({"": expected}, lambda name: Tally(expected.rounded, weighs=True), [""])[""]
        self.sharpness, self._is_exact = sharpness_of(self.tally), expected.bound is None
        is_plain = expected.dtype in dtypes.FLOATS and expected.others is None and expected.unrounded is None
        self._has_bounds = is_plain and not self._is_exact and expected.value.size > 1
        if not self._has_bounds:
            return
        shape, kind = expected.value.shape, np.float64 if expected.dtype == "float64" else np.float32
        limited, sigma = expected.among(self.tally.neighbours, whole(shape)), expected.sigma
        assert limited.bound is not None
        per_limit: Array = np.broadcast_to(1 / limited.bound, shape).astype(kind).ravel()
        high: Array = expected.value.astype(kind).ravel()
        # Such an element has no σ, and its own rules.
        is_odd = ~(np.isfinite(high) & np.isfinite(per_limit))
        self._odd = np.flatnonzero(is_odd if expected.open is None else is_odd | expected.open.ravel())
        self._of_odd, self._sample = picked(limited, self._odd), sampled(shape, whole(shape))[0]
        # float32 holds the value of a 16-bit result well enough, and that of any other in two parts.
        self._high, self._low = (
            high,
            None if expected.dtype in dtypes.HALVES else (expected.value.ravel() - high).astype(kind),
        )
        self._per_limit, self._lock = np.where(np.isfinite(per_limit), per_limit, 0), threading.Lock()
        self._weights: Array | None = None
        if self.tally.statistics and sigma is not None:
            weights = np.broadcast_to(np.where(sigma > 0, 1 / sigma, 0), shape)
            self._weights, self._channels = weights.astype(kind).ravel(), np.empty((3, high.size), np.float32)
            self._channels[0] = np.nan_to_num(weighted_values(expected, weights).ravel(), posinf=0, neginf=0)
            self._has_bounds = not self._weights[self._odd].any()

    @np.errstate(all="ignore")
    def passed(self, got: Array) -> Comparison | None:
        """`got` has the right dtype and shape."""
        if self._is_exact:
            return None if modified({"": self.tally.got}, {"": got}) else Comparison()
        if not self._has_bounds:
            return None
        with self._lock:
            used = self._largest_share(flat := got.reshape(-1))
        if not used <= _CLEARLY:
            return None
        _, sample = self.tally.sample
        return (
            None
            if truncated(dtypes.widest(flat[self._sample]).reshape(sample.value.shape), sample)
            else Comparison(used=used)
        )

    def _largest_share(self, got: Array) -> float:
        """Of any limit. NaN if an element is."""
        tally, odd = self.tally, self._odd
        shares = [error_ratios(dtypes.widest(got[odd]), self._of_odd).max()] if odd.size else []
        largest = tally.neighbours.limit if tally.has_twins else SIGMAS
        for start in range(0, got.size, _BLOCK):
            block = slice(start, start + _BLOCK)
            errors = dtypes.plain(got[block]) - self._high[block]
            if self._low is not None:
                errors -= self._low[block]
            if odd.size:
                errors[odd[odd.searchsorted(start) : odd.searchsorted(block.stop)] - start] = 0
            shares.append(np.abs(errors * self._per_limit[block]).max())
            if self._weights is not None:
                errors *= self._weights[block]
                clip_errors(errors, largest, tally.has_twins, self._channels[1:, block])
        used = float(np.max(shares))
        if not (tally.statistics and used <= 1) or (not tally.has_twins and used * SIGMAS <= _CLEARLY):
            return used
        sums = Sums(tally.got.shape, OF_ERRORS)
        sums.add(sums.of_piece(whole(tally.got.shape), self._channels))
        of_parts = tally.statistics.largest_share(sums)
        return float(np.max([used, of_parts])) if tally.has_twins or not of_parts <= _CLEARLY else used

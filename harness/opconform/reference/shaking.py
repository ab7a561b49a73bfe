"""Made-up rounding errors for twins.

A real rounding error is a function of the value that repeats with the spacing of the dtype's numbers. So
equal values err alike, and values that are spread out do not. Here it is a wave with about that period, whose
exact period and phase are drawn for each step. Twins come in pairs, one with the sine and one with the
cosine. Between them they have the rule's variance exactly, even where all elements share one rounding.

The wave's root mean square is the rule's σ, which is near the largest error of the step. Twins are therefore
about 2.3 times as far off as a kernel that rounds at every step where it may.
"""

import math
from functools import cached_property

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Error

PAIRS = 3
TWINS = 2 * PAIRS
_LARGE, _TINY = 1 << 14, 1e-35
# Not a whole number, or values that are already numbers of the dtype would all meet the wave at one phase.
_CYCLES_PER_SPACING = (1.1, 1.4)
# A constant's rounding is known exactly, so it is scaled to sit as low in the twins' spread as others do.
_KNOWN_ERROR = 0.5


class Shaker:
    def __init__(self, keeps_tiny: bool, seed: int = 0) -> None:
        self._keeps_tiny, self._seed = keeps_tiny, seed

    @cached_property
    def _random(self) -> np.random.Generator:
        return np.random.default_rng(self._seed)

    def type_for(self, value: Array) -> type:
        """float32 halves the memory, but loses the error of a value that underflows."""
        return np.float64 if self._keeps_tiny or value.size < _LARGE else np.float32

    def of_step(self, value: Array, dtype: str, error: Error, repeated: Array | None = None) -> Array:
        """A deviation of `value` for each twin, of the size of `error`."""
        slack = None if error.slack is None else self._of_slack(value, dtype, error, repeated)
        if error.noise is None:
            assert slack is not None
            return slack
        # The first pair rounds alike at every step, as a recurrence does once it has settled.
        waves = self._waves(np.abs(value) + error.noise, dtype, settled=True)
        # What underflows is lost at every element alike.
        if (lost := error.noise >= np.abs(value)).any():
            np.copyto(waves[:2], -math.sqrt(0.5), where=lost & (value != 0))
        waves *= np.copysign(error.noise * math.sqrt(2), value).astype(waves.dtype)
        return waves if slack is None else np.add(waves, slack, out=waves)

    def _of_slack(self, value: Array, dtype: str, error: Error, repeated: Array | None) -> Array:
        """Errors that may all point one way do so, but for the last pair's."""
        slack = error.slack
        assert slack is not None
        size: Array = (slack * math.sqrt(2)).astype(self.type_for(value))
        if repeated is not None:
            waves = self._waves(repeated, dtype)
            return waves.reshape(TWINS, *[1] * (value.ndim - repeated.ndim), *repeated.shape) * size
        deviations = np.multiply.outer(self._shares(), size)
        if error.falls is not None:
            np.negative(deviations, out=deviations, where=error.falls)
        deviations[-2:] = self._waves(np.abs(value) + slack, dtype, pairs=1) * size
        return deviations

    def _waves(self, values: Array, dtype: str, pairs: int = PAIRS, settled: bool = False) -> Array:
        frequencies, phases = self._random.uniform(*_CYCLES_PER_SPACING, pairs), self._random.random(pairs)
        if settled:
            frequencies[0], phases[0] = 2 ** (1 / 3), 0
        fraction, exponent = np.frexp(
            values if np.isfinite(values).all() else np.where(np.isfinite(values), values, 0)
        )
        place = fraction * 2.0 ** dtypes.FORMATS[dtype].digits + exponent * math.e
        waves = np.empty((2 * pairs, *values.shape), self.type_for(values))
        for pair in range(pairs):
            cycles = np.asarray(place * frequencies[pair])
            cycles += phases[pair]
            cycles -= np.rint(cycles)
            angle = cycles.astype(np.float32)
            angle *= np.float32(2 * math.pi)
            np.sin(angle, out=waves[2 * pair, ...])
            np.cos(angle, out=waves[2 * pair + 1, ...])
        return waves

    def of_constant(self, value: Array, dtype: str) -> Array:
        """A kernel that rounds a constant does so at every use of it, as the first pair does."""
        shares = self._shares()
        shares[:2] = math.sqrt(0.5)
        rounding = np.where(np.isfinite(value), dtypes.widest(dtypes.convert(value, dtype)) - value, 0)
        return np.multiply.outer(shares, rounding * (_KNOWN_ERROR * math.sqrt(2)))

    def _shares(self) -> Array:
        angles = 2 * math.pi * self._random.random(PAIRS)
        return np.stack([np.sin(angles), np.cos(angles)], 1).ravel().astype(np.float32)


def root_mean_square(twins: Array) -> Array:
    """Over the twins, as float64."""
    squares = np.einsum("t...,t...->...", twins, twins)
    if twins.dtype == np.float32 and not _is_in_range(squares, twins):
        squares = np.einsum("t...,t...->...", twins, twins, dtype=np.float64)
    spread: Array = np.sqrt(squares / TWINS).astype(np.float64, copy=False)
    if twins.dtype == np.float64 and not spread.all():  # perhaps as squares have underflowed
        return np.where(spread == 0, np.abs(twins).max(0), spread)
    return spread


def _is_in_range(squares: Array, twins: Array) -> bool:
    """A pair of twins is zero only where all are."""
    if not squares.max(initial=0) < np.inf:
        return False
    return bool(
        squares.min(initial=1) > _TINY or not np.any((squares <= _TINY) & ((twins[0] != 0) | (twins[1] != 0)))
    )


def waves(values: Array, dtype: str) -> Array:
    return Shaker(False)._waves(values, dtype)

"""Made-up rounding errors for twins. They depend on the values and on the step's name, and on nothing else.

A real rounding error is a function of the value that repeats with the spacing of the dtype's numbers. So
equal values err alike, and values that are spread out do not. Here it is a wave with about that period, whose
exact period and phase follow from the step's name. Twins come in pairs, one with the sine and one with the
cosine. Between them they have the rule's variance exactly, even where all elements share one rounding.

The wave's root mean square is the rule's σ, which is near the largest error of the step. Twins are therefore
about 2.3 times as far off as a kernel that rounds at every step where it may.
"""

import functools
import math
import zlib

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.error import KNOWN_ERROR, Error

PAIRS = 3
TWINS = 2 * PAIRS
_LARGE, _TINY = 1 << 14, 1e-35
# Not a whole number, or values that are already numbers of the dtype would all meet the wave at one phase.
_CYCLES_PER_SPACING = (1.1, 1.9)
_FURTHER = 2.3  # than a kernel, as above
_TURN = 2**32  # a phase is an integer that wraps around


def type_for(value: Array) -> type:
    """float32 halves the memory, but loses the error of a value that underflows."""
    return np.float64 if value.size < _LARGE else np.float32


def of_step(name: str, value: Array, dtype: str, error: Error, repeated: Array | None = None) -> Array:
    """A deviation of `value` for each twin, of the size of `error`."""
    slack = None if error.slack is None else _of_slack(name, value, dtype, error.slack, error.falls, repeated)
    if error.noise is None:
        assert slack is not None
        return slack
    size = np.abs(value)
    found: Array = waves(size + error.noise, dtype, name).astype(type_for(value), copy=False)
    # What underflows is lost at every element alike.
    if (lost := (error.noise >= size) & (size > 0)).any():
        np.copyto(found[:2], -math.sqrt(0.5), where=lost)
    found *= np.copysign(error.noise * math.sqrt(2), value).astype(found.dtype)
    if name == "Cast" and dtype in dtypes.HALVES:
        _with_the_true_rounding(found, value, dtype)
    return found if slack is None else np.add(found, slack, out=found)


def _with_the_true_rounding(deviations: Array, value: Array, dtype: str) -> None:
    """In the last twin. Values that are whole spacings apart, as logits less one number are, round alike."""
    near = value.astype(np.float32)
    error = (near.astype(dtypes.NUMPY[dtype]).astype(np.float32) - near) * np.float32(_FURTHER)
    np.copyto(deviations[-1, ...], error, where=np.isfinite(error))


def _of_slack(
    name: str, value: Array, dtype: str, slack: Array, falls: Array | None, repeated: Array | None
) -> Array:
    """Errors that may all point one way do so, but for the last pair's."""
    size: Array = (slack * math.sqrt(2)).astype(type_for(value))
    if repeated is not None:
        return (
            waves(repeated, dtype, name).reshape(TWINS, *[1] * (value.ndim - repeated.ndim), *repeated.shape)
            * size
        )
    deviations = np.multiply.outer(waves(np.zeros(()), dtype, name), size)
    if falls is not None:
        np.negative(deviations, out=deviations, where=falls)
    deviations[-2:] = waves(np.abs(value) + slack, dtype, f"slack of {name}", pairs=1) * size
    return deviations


def of_constant(value: Array, dtype: str) -> Array:
    """A kernel that rounds a constant does so at every use of it, as the first pair does."""
    shares = waves(value, dtype, "constant")
    shares[:2] = math.sqrt(0.5)
    rounding = np.where(np.isfinite(value), dtypes.widest(dtypes.convert(value, dtype)) - value, 0)
    return as_array(shares * (rounding * (KNOWN_ERROR * math.sqrt(2))))


def waves(values: Array, dtype: str, name: str = "", pairs: int = PAIRS) -> Array:
    """Sines and cosines along a first axis. A float32's bits count its spacings, and so give the phase."""
    steps, starts = (each[:pairs].reshape(-1, *[1] * values.ndim) for each in _periods(name, dtype))
    phases = as_array(values, np.float32).view(np.int32) * steps
    phases += starts
    angles = phases.astype(np.float32)
    angles *= np.float32(2 * math.pi / _TURN)
    found = np.empty_like(angles, shape=(2 * pairs, *values.shape), order="C")
    np.sin(angles, out=found[::2])
    np.cos(angles, out=found[1::2])
    return found


@functools.cache
def _periods(name: str, dtype: str) -> tuple[Array, Array]:
    random = np.random.default_rng(zlib.crc32(name.encode()))
    bits_per_spacing = 2.0 ** max(dtypes.FORMATS["float32"].digits - dtypes.FORMATS[dtype].digits, 0)
    # Each pair's from a range of its own, so that no two move together.
    low, high = _CYCLES_PER_SPACING
    cycles = low + (high - low) * (np.arange(PAIRS) + random.uniform(0.2, 0.8, PAIRS)) / PAIRS
    turns = cycles / bits_per_spacing % 1, random.random(PAIRS)
    steps, starts = ((each * _TURN).astype(np.uint32).view(np.int32) for each in turns)
    return steps, starts


def root_mean_square(twins: Array) -> Array:
    """Over the twins, as float64."""
    squares = np.einsum("t...,t...->...", twins, twins)
    if twins.dtype == np.float32 and not _is_in_range(squares, twins):
        squares = np.einsum("t...,t...->...", twins, twins, dtype=np.float64)
    spread: Array = np.sqrt(squares / len(twins)).astype(np.float64, copy=False)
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

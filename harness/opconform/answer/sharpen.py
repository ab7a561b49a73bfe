"""Which tensors twins can judge more sharply than their bounds do, and what they then add."""

from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.error import SIGMAS, Error, underflow
from opconform.ops.accuracy.precision import Declared, each_of

# A bound is dull once it allows an element this many roundings. In float32 that takes several layers.
_DULL = {"float16": 2.0, "bfloat16": 2.0, "float32": 1000.0}
# A float32 sum may be half a rounding off for each term, and a gradient whose terms cancel a few times that.
# Twins repeat this, times `_MORE_ROOM`, so up to this many roundings for each term they gain nothing.
_PER_TERM = 16.0
# Twins say little of a few elements: at this size, the bound must be twice as dull for them to gain anything.
_FEW = 8
# float32 kernels differ in more than their roundings: in the order of sums, in series and in what they keep.
# None of that shows beside products of fewer bits.
_MORE_ROOM = {"float32": 8.0}


def dullness(expected: Expected, longest_sum: int, size: int) -> Array:
    """How many elements have a dull bound, and how many a sharp one. `size` is the whole tensor's."""
    dtype, magnitude = expected.dtype, np.abs(expected.value * 1.0)
    if expected.unrounded is not None and np.median(expected.unrounded - dtypes.ulp(magnitude, dtype)) < 0:
        return np.array([0, magnitude.size])  # it is held to its two neighbours
    if dtype in dtypes.NARROW_FLOATS:
        dull = np.count_nonzero(0 if expected.bound is None else expected.bound)
        return np.array([dull, magnitude.size - dull])
    if dtype not in _DULL:
        return np.zeros(2, int)
    usual = _DULL[dtype] * (1 + _FEW / max(size, 1)) * dtypes.FORMATS[dtype].roundoff
    if dtype == "float32":
        usual = max(usual, _PER_TERM * longest_sum * dtypes.FORMATS[dtype].roundoff)
    counts = magnitude >= dtypes.FORMATS[dtype].smallest_normal
    is_dull = expected.typical is not None and expected.typical > usual * magnitude
    if expected.open is not None and expected.typical is not None:  # perhaps only as its bound has overflowed
        counts, is_dull = counts | expected.open, is_dull | expected.open
    counts &= magnitude < np.inf
    dull = np.count_nonzero(counts & is_dull)
    return np.array([dull, np.count_nonzero(counts) - dull])


def with_twins(expected: Expected, error: Error, alone: bool, precision: Declared) -> Expected:
    """`error` is the tensor's among the twins. They also judge what is open only for its bound's overflow."""
    if error.twins is None or expected.bound is None:
        return expected
    is_cut = any(each.products or each.partial_sums or each.float8_sums for each in each_of(precision))
    more = 1 if is_cut else _MORE_ROOM.get(expected.dtype, 1)
    twins = (error.twins if more == 1 else error.twins * more).astype(np.float32, copy=False)
    unknown = ~np.isfinite(expected.value) | (False if error.open is None else error.open)
    if twins is not error.twins:
        unknown |= ~np.isfinite(twins).all(0)
    twins = np.where(unknown, np.float32(np.nan), twins) if unknown.any() else twins
    if expected.typical is None or error.noise is None:
        return replace(expected, twins=twins) if expected.dtype in dtypes.NARROW_FLOATS else expected
    if alone:
        return replace(expected, bound=np.broadcast_to(np.inf, unknown.shape), twins=twins)
    spread = np.where(unknown, np.inf, more * error.noise + underflow(expected.dtype))
    bound, typical, opened = expected.bound, expected.typical, expected.open
    if opened is not None:
        bound, typical = (np.where(opened & ~unknown, np.inf, each) for each in (bound, typical))
        opened = as_array(opened & unknown) if (opened & unknown).any() else None
    typical, sharper = np.fmin(typical, spread), np.fmin(bound, SIGMAS * spread)
    return replace(expected, bound=bound, open=opened, twins=twins, typical=typical, derived_bound=sharper)

"""Which tensors twins can judge more sharply than their bounds do, and what they then add."""

from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.ops.accuracy.error import Error

# A bound is dull once it allows the median element this many roundings. In float32 that takes several layers.
_DULL = {"float16": 2.0, "bfloat16": 2.0, "float32": 1000.0}
# A float32 sum may be half a rounding off for each term, and a gradient whose terms cancel a few times that.
# Twins repeat this, times `_MORE_ROOM`, so up to this many roundings for each term they gain nothing.
_PER_TERM = 16.0
# Twins say little of a few elements: at this size, the bound must be twice as dull for them to gain anything.
_FEW = 8
# float32 kernels differ in more than their roundings: in the order of sums, in series and in what they keep.
_MORE_ROOM = {"float32": 8.0}


def dullness(expected: Expected, longest_sum: int, size: int | None = None) -> int:
    """The elements whose bound is dull, less the others. `size` is the tensor's, if this is a piece of it."""
    if expected.typical is None or expected.dtype not in _DULL:
        return 0
    magnitude = np.abs(expected.value)
    counts = (magnitude >= dtypes.FORMATS[expected.dtype].smallest_normal) & (magnitude < np.inf)
    if expected.open is not None:  # perhaps only as the bound of a zero has overflowed
        counts = counts | (expected.open & (magnitude < np.inf))
    count = int(np.count_nonzero(counts))
    usual = (
        _DULL[expected.dtype] * (1 + _FEW / max(size or count, 1)) * dtypes.FORMATS[expected.dtype].roundoff
    )
    of_sums = _PER_TERM * longest_sum * dtypes.FORMATS["float32"].roundoff * (expected.dtype == "float32")
    dull = expected.typical > max(usual, of_sums) * magnitude
    if expected.open is not None:
        dull = dull | expected.open
    return 2 * int(np.count_nonzero(dull & counts)) - count


def with_twins(expected: Expected, error: Error) -> Expected:
    """`error` is the tensor's among the twins. They also judge what is open only for its bound's overflow."""
    if error.twins is None or expected.bound is None or expected.typical is None:
        return expected
    twins = (error.twins * _MORE_ROOM.get(expected.dtype, 1)).astype(np.float32)
    unknown = ~(np.isfinite(expected.value) & np.isfinite(twins).all(0))
    unknown = unknown if error.open is None else unknown | error.open
    bound, opened = expected.bound, expected.open
    if opened is not None:
        bound, opened = np.where(opened & ~unknown, np.inf, bound), np.asarray(opened & unknown)
    opened = opened if opened is not None and opened.any() else None
    return replace(expected, bound=bound, open=opened, twins=np.where(unknown, np.float32(np.nan), twins))

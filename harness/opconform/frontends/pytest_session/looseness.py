"""Whether zeros, or a result that is 10% off, would have passed a comparison with a tolerance."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter.following.nesting import leaves
from opconform.dtypes import Array

_OFF = 0.1
# What `torch.testing.assert_close` takes if it is given none, as (rtol, atol).
_DEFAULTS = {
    "float16": (1e-3, 1e-5),
    "bfloat16": (1.6e-2, 1e-5),
    "float32": (1.3e-6, 1e-5),
    "float64": (1e-7, 1e-7),
}
_NOISE = 64  # roundings of 1, in float32 or in float64


class Looseness(NamedTuple):
    passes_zeros: bool
    ratio: float  # of the tolerance to the values
    words: str


def pairs_of(actual: Any, expected: Any, torch: Any) -> Iterator[tuple[Array, Array]]:
    """torch compares what is nested tensor by tensor, where NumPy makes one array of it."""
    if isinstance(expected, Mapping):
        for key, part in expected.items():
            yield from pairs_of(actual[key], part, torch)
    elif isinstance(expected, Sequence) and _holds_tensor(expected, torch):
        for pair in zip(actual, expected):
            yield from pairs_of(*pair, torch)
    else:
        yield _array(actual, torch), _array(expected, torch)


def _holds_tensor(value: Any, torch: Any) -> bool:
    return bool(torch) and any(torch.is_tensor(leaf) for _, leaf in leaves(value, "", torch))


def _array(value: Any, torch: Any) -> Array:
    found: Array = torch.unobserved_array(value) if torch and torch.is_tensor(value) else np.asarray(value)
    return found


def looseness(actual: Array, expected: Array, rtol: Any, atol: Any) -> Looseness | None:
    """None if neither would have, or if the values are rightly zero."""
    dtype = dtypes.canonical(str(expected.real.dtype))
    if rtol is None or atol is None:
        rtol, atol = _DEFAULTS.get(dtype or "", (0, 0))
    got, wanted, rtol, atol = np.broadcast_arrays(
        *(np.asarray(x).astype(complex) for x in (actual, expected, rtol, atol))
    )
    counts = np.isfinite(wanted) & np.isfinite(got)
    got, wanted, rtol, atol = got[counts], wanted[counts], rtol.real[counts], atol.real[counts]
    size = np.abs(wanted)
    if not size.any() or _is_noise(
        got, wanted, is_double=expected.real.dtype.itemsize == actual.real.dtype.itemsize == 8
    ):
        return None
    # A constant that is written first is the expected value, whatever the parameter is called.
    if not got.any() and actual.size == 1 < expected.size:
        return None
    tolerance = atol + rtol * size
    if not (_OFF * size <= tolerance).all():
        return None
    passes_zeros, largest = bool((size <= tolerance).all()), float(size.max())
    what = "zeros" if passes_zeros else f"a result that is {_OFF:.0%} off"
    words = (
        f"{what} would pass: atol={atol.max():.3g}, rtol={rtol.max():.3g}, and the values reach {largest:.3g}"
    )
    return Looseness(passes_zeros, float(tolerance[size.argmax()] / largest), words)


def _is_noise(got: Array, wanted: Array, is_double: bool) -> bool:
    """Both are as small as roundings of ordinary numbers, and they do not agree in their first digit."""
    largest = max(np.abs(got).max(), np.abs(wanted).max())
    is_tiny = largest <= _NOISE * dtypes.FORMATS["float64" if is_double else "float32"].roundoff
    return bool(is_tiny and np.abs(got - wanted).max() > _OFF * largest)

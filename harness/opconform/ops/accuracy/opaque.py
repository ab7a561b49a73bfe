"""The rule for a function whose steps are unknown, which can only be tried on other operands."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.codes import either_code
from opconform.ops.accuracy.error import Call, Error, Rule, open_if_inexact, stored

_TRIALS = 4
# A stable algorithm gives the right result for operands that are off by a few roundings.
_BACKWARD_ROUNDINGS = 2
# The place of an operand among the others, from the end, and what gives the norm of each matrix in it.
Norms = tuple[int, Callable[[Array], Array]]


def opaque(ulps: float, *, from_stored: bool = False, norms: Norms | None = None) -> Rule:
    """A result may be `ulps` off, relative to its own size plus the tensor's, and more where it is sensitive.

    `from_stored` is for a gradient, which a kernel may compute from results that it has rounded to 16 bits.
    `norms` is for a factorisation. Its steps mix all elements of a matrix, so each of those is off by
    roundings of the matrix's norm and not of its own size, as in LAPACK's error bounds.
    """

    def rule(call: Call) -> Error:
        if call.dtype in dtypes.NARROW_FLOATS:
            real = dtypes.widest(call.replacing({}))
            before = rule(call._replace(result=real, dtype="float32"))
            stepped = either_code(lambda x: dtypes.convert(x, call.dtype), real, before.reach, call.dtype)
            return stepped.plus(Error(open=before.open))
        floats = {i: x for i, x in enumerate(call.operands) if x is not None and dtypes.is_float(x.dtype)}
        reaches = {i: x.error.reach for i, x in floats.items() if np.any(x.error.reach)}
        any_open = any(x.error.open is not None for x in floats.values())
        error = Error(open=np.asarray(any_open)).plus(open_if_inexact(call, list(floats)))
        if not dtypes.is_float(call.dtype):
            changed = sum(_changes(call, reaches, together=True), np.zeros(call.result.shape)) != 0
            return error.plus(Error(open=changed))
        u = call.roundoff() * max(ulps, call.precision.ulps)
        nudge = call.roundoff() * _BACKWARD_ROUNDINGS
        if from_stored:
            u, nudge = (max(each, dtypes.FORMATS[call.dtype].roundoff / 2) for each in (u, nudge))
        finite = np.where(np.isfinite(call.result), call.result, 0)
        size = np.abs(finite) + np.sqrt(np.mean(np.square(finite)) if finite.size else 0)
        # Whole numbers often sit on a jump or a kink, and stand for themselves.
        nudges = {
            i: nudge * np.abs(x.array) * (x.array != np.rint(x.array))
            for i, x in floats.items()
            if x.dtype not in dtypes.NARROW
        }
        if norms:
            from_the_end, norms_of = norms
            place = len(call.operands) + from_the_end
            nudges[place] = nudge * norms_of(floats[place].array)
        sensitivity = np.nan_to_num(_largest(call, nudges), posinf=0)
        error = error.plus(Error(2 * u * size + sensitivity)).plus(stored(call))
        return error.plus(Error(slack=_largest(call, reaches, together=True))) if reaches else error

    return rule


def _largest(call: Call, steps: Mapping[int, Array], together: bool = False) -> Array:
    """A few trials miss each element's worst, so the average is added to all."""
    largest = np.zeros(call.result.shape)
    for change in _changes(call, steps, together):
        largest = np.maximum(largest, change)
    usual = largest[np.isfinite(largest)]
    return np.asarray(largest + (usual.mean() if usual.size else 0))


def _changes(call: Call, steps: Mapping[int, Array], together: bool) -> Iterator[Array]:
    """Of the result, as operands move by `steps` at random, and with `together` also all one way."""
    if not steps:
        return
    random, arrays, result = np.random.default_rng(0), call.arrays, call.result.astype(np.float64)
    ways = [lambda x: random.choice([-1.0, 1.0], x.shape)] * _TRIALS
    ways += [np.sign, np.ones_like, lambda x: -np.ones_like(x)] if together else []
    for way in ways:
        moved = {
            i: np.where(np.isfinite(arrays[i]), arrays[i] + step * way(arrays[i]), arrays[i])
            for i, step in steps.items()
        }
        try:
            other = call.replacing(moved).astype(np.float64)
        except ValueError:  # they have left its domain
            other = np.full(result.shape, np.inf)
        if other.shape != result.shape:
            other = np.full(result.shape, np.inf)
        same = (other == result) | (np.isnan(other) & np.isnan(result))
        yield np.where(same, 0, np.nan_to_num(np.abs(other - result), nan=np.inf, posinf=np.inf))

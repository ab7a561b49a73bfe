"""Rules for sums and for sums of products."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.drift import VERY_LONG, Sample, drift, sampled
from opconform.ops.accuracy.error import (
    SIGMAS,
    Call,
    Error,
    Rule,
    coarser,
    hypot,
    open_if_inexact,
    rounding,
    stored,
    underflow,
)
from opconform.ops.accuracy.hardware import of_cut_factors, of_stored_parts, of_tensor_cores
from opconform.ops.accuracy.pointwise import correctly_rounded, unit_slope
from opconform.ops.accuracy.precision import is_full
from opconform.ops.accuracy.surveys import Adding, Runs, Survey
from opconform.ops.core.tensor import Tensor

Measure = Callable[[Call], Any]

# Up to this many terms, no order of summation can take a partial sum far enough to matter.
SHORT = 32
# From this many products on, the sums that bound them are worth finding in float32, which holds each to
# 0.05% at the worst for up to this many terms.
_MUCH_WORK, FLOAT32_TERMS = 2**22, 2**14
_ONE_PRODUCT = (-1, 1.0)  # as `Error.terms`, with a count that no sum has


def call_for(y: Tensor, operands: Sequence[Tensor], forward: Callable[..., Array] = as_array) -> Call:
    """Inside a hint's rule: as if `y` had come from `operands` in one step."""
    reference: Any = y.evaluator
    return Call(operands, y.array, y.dtype, {}, reference.precision, forward)


def accumulation(call: Call, terms: Any, norm: Array, peak: Array, alignment: Any) -> Error:
    """The error of adding `terms` numbers in any usual order.

    `norm` is their 2-norm, `peak` the largest partial sum, and `alignment` is 1 if they have one sign and
    near 0 if their signs are random. Each addition rounds a partial sum. Independent roundings give the
    noise. When terms are equal, or too small to register, every rounding goes the same way: the partial
    sums average half the peak, or all of it after one huge term, which gives the slack.
    """
    declared = call.precision.accumulator or call.precision.intermediates
    u = coarser(dtypes.working(call.dtype), declared)
    noise = (u / 2 * np.sqrt(terms)) * (norm + peak)
    slack = None
    if _is_long(terms):
        slack = (u / 2 * terms * (terms > SHORT)) * alignment * (peak + alignment * np.minimum(norm, peak))
    # Partial sums may overflow in one order and not in another.
    risky = norm > dtypes.FORMATS[declared or dtypes.working(call.dtype)].largest / np.sqrt(
        np.maximum(terms, 1)
    )
    return Error(noise, slack, risky if risky.any() else None)


def _is_long(terms: Any) -> bool:
    return bool(terms > SHORT if isinstance(terms, int | float) else (terms > SHORT).any())


def _then_stored(accumulated: Error, call: Call) -> Error:
    """A 16-bit sum is a float32 one, rounded once at the end."""
    error = accumulated.plus(stored(call))
    is_held = call.dtype in dtypes.HALVES and is_full(call.precision)
    return error._replace(unrounded=accumulated) if is_held else error


def _as_it_drifts(worst: Error, call: Call, found: Survey, peak: Array) -> Error:
    """With the slack that these very terms need, wherever that of the worst terms would matter."""
    if "samples" not in found or worst.noise is None or worst.slack is None:
        return worst
    # Under a quarter of the result's rounding, it adds less than an eighth of a spacing to the bound.
    beside = np.maximum(SIGMAS * worst.noise, dtypes.FORMATS[call.dtype].roundoff * peak / 4)
    chosen = np.flatnonzero((worst.slack > beside) & (found["count"] >= VERY_LONG))
    if not chosen.size:
        return worst
    slack, peak = np.array(worst.slack), np.ravel(peak)[chosen]
    drifts, heights = drift(found["samples"], chosen, peak)
    count = np.broadcast_to(found["count"], slack.shape).flat[chosen]
    # No addition is off by more than one rounding of its partial sum.
    slack.flat[chosen] = np.fmin(drifts, dtypes.FORMATS["float32"].roundoff * count * heights)
    return worst._replace(slack=slack)


def _is_sampled(call: Call, count: Any) -> bool:
    """Whether these are very long sums in float32. In a slice, `count` is that of all the terms."""
    declared = call.precision.accumulator or call.precision.intermediates
    is_float32 = coarser(dtypes.working(call.dtype), declared) == dtypes.FORMATS["float32"].roundoff
    return is_float32 and bool(np.max(count, initial=0) >= VERY_LONG)


def _may_truncate(call: Call) -> bool:
    """Matrix units take narrow factors, and may truncate as they add. All terms then drift, like or not."""
    is_narrow = call.dtype in dtypes.HALVES or (call.dtype == "float32" and _reference_of(call).narrow_floats)
    return bool(call.precision.products or is_narrow)


def _reference_of(call: Call) -> Any:
    return next(x.evaluator for x in call.operands if x is not None)


def summed(
    *data: int, terms: Measure | None = None, peak: Measure | None = None, rows: Measure | None = None
) -> Rule:
    """Each element is a plain sum of elements of the operands at `data` (default: the first).

    `terms` counts them, where running the operator on ones would not. In a long sum, a partial sum can far
    exceed the total. `rows` gives the terms along a last axis and their positions among all the terms, which
    tell that and the drift. Where there are no such rows, `peak` gives the largest partial sum.
    """
    data = data or (0,)

    def survey(call: Call, share: float) -> Survey:
        sources = {i: x for i, x in enumerate(call.operands) if x is not None and i in data}

        def total(part: Callable[[Any], Any]) -> Array:
            return call.replacing({i: np.broadcast_to(part(x), x.shape) for i, x in sources.items()})

        def norm_of(part: Callable[[Any], Any]) -> Array:
            scale = _scale(*map(part, sources.values()))
            squares = total(lambda x: np.square(part(x) / scale))
            return (
                np.sqrt(squares) if scale == 1 else _unscaled(squares, scale, total(lambda x: abs(part(x))))
            )

        count = terms(call) if terms else total(lambda x: 1.0)
        found = {"count": count, "mass": total(lambda x: np.abs(_finite(x.array)))}
        found["norm"] = norm_of(lambda x: _finite(x.array))
        found["are products"] = any(is_a_product(x.error) for x in sources.values())
        in_all = np.rint(count / share)
        # Terms of one sign peak at their total.
        has_peak = _is_long(in_all) and (share < 1 or not np.array_equal(np.abs(call.result), found["mass"]))
        is_sampled = _is_sampled(call, in_all)
        if peak and has_peak:
            found["peak"] = _finite(peak(call))
        if rows and (has_peak or is_sampled):
            each, positions = rows(call)
            if has_peak:
                found["runs"] = Runs.of(each, positions)
                # A lane that gets every other term may get all of one sign.
                found["lane"] = each @ (positions % 2 == 0)
            if is_sampled:
                some = sampled(positions)
                found["samples"] = [Sample(positions[some], [each[..., some]])]
        if call.inexact():
            for name in ("noise", "slack", "open"):
                if any(getattr(x.error, name) is not None for x in sources.values()):
                    found[name] = total(functools.partial(_part, name))
            if "noise" in found:
                found["noise norm"] = norm_of(functools.partial(_part, "noise"))
            found["undecided"] = open_if_inexact(call, list(sources)).open is not None
        return found

    return Adding(survey, _of_a_sum, data)


def _of_a_sum(call: Call, found: Survey) -> Error:
    count, mass = found["count"], found["mass"]
    highest = value = np.abs(_finite(call.result))
    peaks = [found["peak"]] if "peak" in found else []
    if "runs" in found:
        peaks += [found["runs"].highest, found["runs"].lowest, found["lane"]]
    for each in peaks:
        highest = np.maximum(highest, np.abs(_finite(each)).reshape(value.shape))
    alignment = _ratio(highest, mass)
    worst = accumulation(call, count, found["norm"], highest, alignment)
    error = _then_stored(_as_it_drifts(worst, call, found, highest), call)
    if np.any(count <= 1):
        error = error.map(lambda part: part * (count > 1))
    if found.get("are products"):
        error = error.plus(of_cut_factors(call.precision, call.dtype, _finite(call.result), found["norm"]))
    if "undecided" in found:
        noise = (
            np.maximum(found["noise norm"], found["noise"] * _ratio(value, mass))
            if "noise" in found
            else None
        )
        error = error.plus(Error(noise, found.get("slack"), _opened(call, found)))
    return error._replace(terms=(count, alignment))


def contracted(
    terms: Measure,
    sample: Callable[[Call], Sample],
    any_factor: Callable[[Array, Array], tuple[Array, Array]],
    halfway: Measure | None = None,
) -> Rule:
    """Each element is a sum of `terms` products of an element of the first operand and one of the second.

    `sample` gives those that are `sampled`. Given a mask of each operand, `any_factor` tells for each sum
    whether it has a factor there. `halfway` gives the sum of the first half of all terms, which is where
    sorted terms peak.
    """

    def survey(call: Call, share: float) -> Survey:
        count = terms(call)
        a, b = (_finite(array) for array in call.arrays[:2])

        def product(left: Array, right: Array) -> Array:
            return call.replacing({0: left, 1: right})

        longest = np.max(count, initial=0)
        is_quick = call.result.size * longest >= _MUCH_WORK and longest <= FLOAT32_TERMS
        sums = (_Float32Sums if is_quick else _Sums)(product)
        found = {"count": count, "norm": sums.norm(a, b)}
        in_all = np.rint(count / share)
        if _is_long(in_all):
            found["first negative"], found["second negative"] = any_factor(a < 0, b < 0)
            found["first positive"], found["second positive"] = any_factor(a > 0, b > 0)
            if halfway and (share < 1 or _has_mixed_signs(found).any()):
                found["halfway"] = _finite(halfway(call))
        if _may_truncate(call):
            found["has float8"] = not _reference_of(call).narrow_floats.isdisjoint(dtypes.FLOAT8S)
        elif _is_sampled(call, in_all):
            found["samples"] = [sample(call)]
        if call.precision.products == "float16" != call.dtype:  # whose range is narrow too
            lost_a, lost_b = (np.minimum(np.abs(x), underflow("float16")) for x in (a, b))
            found["lost norm"] = np.hypot(sums.norm(lost_a, b), sums.norm(a, lost_b))
        if call.inexact():
            first, second = (x.error for x in call.operands[:2] if x is not None)
            found["mass"] = sums.total(np.abs(a), np.abs(b))
            found |= _through_product("first", first, b, second, sums)
            found |= _through_product("second", second, a, first, type(sums)(lambda y, x: product(x, y)))
            found["undecided"] = open_if_inexact(call, [0, 1]).open is not None
            found |= {} if np.isfinite(call.result).all() else {"open": _infinite_terms(call, product)}
        return found

    return Adding(survey, _of_a_contraction, (0, 1))


def _of_a_contraction(call: Call, found: Survey) -> Error:
    count, norm = found["count"], found["norm"]
    peak = value = np.abs(_finite(call.result))
    alignment: Any = 1.0
    if (mixed := _has_mixed_signs(found)).any():
        peak = np.maximum(value, np.abs(found.get("halfway", 0)))
        alignment = _ratio(peak, np.sqrt(count) * norm)
        alignment = alignment if mixed.all() else np.where(mixed, alignment, 1)
    worst = accumulation(call, count, norm, peak, alignment)
    error, result = _as_it_drifts(worst, call, found, peak), _finite(call.result)
    if "has float8" in found:
        has_float8 = bool(found["has float8"])
        error = error.plus(of_tensor_cores(call.precision, has_float8, count, result, norm, peak, alignment))
    error = _then_stored(error, call)
    if not is_full(call.precision):
        error = error.plus(of_cut_factors(call.precision, call.dtype, result, norm))
        error = error.plus(of_stored_parts(call.precision, count, norm, peak))
        error = error.plus(Error(found.get("lost norm")))
    if "undecided" in found:
        # Terms that agree in sign may have errors that do; the result is then as far off as they.
        agreement = _ratio(value, found["mass"])

        def carried(name: str) -> Array | None:
            return np.maximum(found[f"{name} norm"], found[name] * agreement) if name in found else None

        for side in ("first", "second"):
            slack = carried(f"{side} slack")
            slack = None if slack is None else slack + np.abs(found[f"{side} signed slack"])
            opened = found[f"{side} open"] > 0 if f"{side} open" in found else None
            error = error.plus(Error(carried(f"{side} noise"), slack, opened))
        error = error.plus(Error(open=_opened(call, found)))
    return error._replace(terms=(count, alignment))


def _opened(call: Call, found: Survey) -> Array | None:
    return (
        np.ones(call.result.shape, bool)
        if found["undecided"]
        else found["open"] > 0
        if "open" in found
        else None
    )


def of_two_terms(call: Call) -> Error:
    """A sum or a difference. A term below the other's rounding is lost, which is no chance error.

    Lost terms of one sign add up in a later sum. In float32 that sum's own bound covers them.
    """
    error = correctly_rounded(call, unit_slope)
    if call.dtype not in dtypes.HALVES or call.is_broadcast(0) or call.is_broadcast(1):
        return error
    y, (a, b) = call.result, map(np.abs, call.arrays)
    smaller = np.minimum(a, b)
    lost = np.where(smaller < dtypes.FORMATS[call.dtype].roundoff * np.abs(y), smaller, 0)
    falls = (np.abs(y) > np.maximum(a, b)) == (y > 0)
    return error.plus(Error(slack=lost, falls=falls))._replace(rounded_once=error.rounded_once)


def added(call: Call) -> Error:
    """An addition. If one operand is a sum, a kernel may start that from the other, as Gemm does from C.

    Each of its steps then rounds a number of that size.
    """
    error = of_two_terms(call)
    for total, start in (call.operands, call.operands[::-1]):
        if total is not None and start is not None and total.error.terms and not is_a_product(total.error):
            count, alignment = total.error.terms
            size = np.abs(_finite(start.array)) * (count > 1)
            error = error.plus(accumulation(call, count, np.zeros(()), size, alignment))
    return error if error.open is None else error._replace(open=error.open & ~_is_absorbed(call))


def _is_absorbed(call: Call) -> Array:
    """Where a term overflows toward the other's infinity, so that the sum is that whether it did or not."""
    a, b = (x for x in call.operands if x is not None)
    found = np.zeros_like(call.result, bool)
    if call.dtype in dtypes.FLOATS:
        for term, other in ((a, b), (b, a)):
            overflows = np.isfinite(term.array) & (np.abs(term.array) > dtypes.FORMATS[call.dtype].largest)
            is_alike = other.array == np.copysign(np.inf, term.array)
            found |= overflows & is_alike & (True if other.error.open is None else ~other.error.open)
    return found


def partial_sums(call: Call) -> Error:
    """What adding the operands in any order may cost before the last step, with each partial sum stored.

    No partial sum is larger than the terms' mass. Many terms round many of them, and terms that are within
    a spacing of each other round them the same way.
    """
    if len(call.operands) <= 2 or not dtypes.is_float(call.dtype):
        return Error()
    form = dtypes.FORMATS[call.dtype]
    first, *middle, last = call.arrays
    total = previous = _finite(first)
    mass = np.abs(total) + np.abs(_finite(last))
    noise = slack = np.zeros(())
    for term in map(_finite, middle):
        total, size = total + term, np.abs(term)
        half_spacing = form.roundoff * np.abs(total)
        step = np.minimum(half_spacing, size)
        noise, mass = hypot(noise, step), mass + size
        if len(middle) > 1:  # a single rounding is noise, whatever the terms
            slack, previous = slack + step * (np.abs(term - previous) <= 2 * half_spacing), term
    return Error(np.maximum(noise, rounding(mass, call.dtype)), slack, mass > form.largest)


def regrouped(total: Tensor, *terms: Tensor) -> Error:
    """A hint's rule for a sum of sums, whose `terms` a kernel may add up in other groups or one by one."""
    return partial_sums(call_for(total, terms))


def stored_in_stages(total: Tensor, terms: Tensor, *, stages: Sequence[tuple[int, ...]]) -> Error:
    """A hint's rule for a sum over several axes, where a kernel may store the sums over any of `stages`."""
    rest = tuple(axis for axis, size in enumerate(terms.shape) if size != total.shape[axis])
    norms, overflows = [], []
    for axes in stages:
        sums = _finite(terms.array).sum(axes, keepdims=True)
        norms.append(np.sqrt(np.square(rounding(sums, total.dtype)).sum(rest, keepdims=True)))
        overflows.append((np.abs(sums) > dtypes.FORMATS[total.dtype].largest).any(rest, keepdims=True))
    return Error(np.max(norms, 0), open=np.any(overflows, 0))


def multiplied(call: Call) -> Error:
    """A multiplication. A sum times one number is still a sum."""
    a, b = (x for x in call.operands if x is not None)
    error = correctly_rounded(call, _other_factor)
    if not (a.error.exact or b.error.exact):
        # The product of the two errors, which is all that is left where both factors are zero.
        error = error.plus(Error(slack=as_array(a.error.reach * b.error.reach)))
    error = error._replace(terms=a.error.terms if b.size == 1 else None)
    if not (call.precision.products and _reference_of(call).is_written_out and dtypes.is_float(call.dtype)):
        return error
    if call.is_broadcast(0) and call.is_broadcast(1):  # an outer product, as a recurrence adds to its state
        result = _finite(call.result)
        return error.plus(of_cut_factors(call.precision, call.dtype, result, np.abs(result)))
    is_a_term = min(a.ndim, b.ndim) and not np.array_equal(a.array, b.array)  # and no scaling or square
    return error._replace(terms=_ONE_PRODUCT) if is_a_term else error


def is_a_product(error: Error) -> bool:
    """Of two tensors, whose factors are cut as declared if a sum comes next."""
    return error.terms is not None and bool(np.all(np.equal(error.terms[0], _ONE_PRODUCT[0])))


def _other_factor(call: Call, index: int, error: Error) -> Array:
    return np.abs(call.arrays[1 - index])


def _infinite_terms(call: Call, product: Callable[..., Array]) -> Array:
    """Infinity times a factor that is within its bound of zero may be NaN, or have either sign."""
    a, b = (x for x in call.operands[:2] if x is not None)
    small_a, small_b = ((np.abs(x.array) < x.error.reach) * 1.0 for x in (a, b))
    return product(small_a, np.isinf(b.array) * 1.0) + product(np.isinf(a.array) * 1.0, small_b)


def _through_product(side: str, error: Error, other: Array, others_error: Error, sums: "_Sums") -> Survey:
    """The sums that tell what the `error` of one factor does to a sum of its products with `other`."""
    found: Survey = {}
    weight = None if error.exact else np.abs(other) + others_error.reach
    for name, part in (("noise", error.noise), ("slack", error.slack)):
        if part is not None and weight is not None:
            found[f"{side} {name}"], found[f"{side} {name} norm"] = (
                sums.total(part, weight),
                sums.norm(part, weight),
            )
    if error.slack is not None:
        found[f"{side} signed slack"] = sums.total(error.slack, other)
    if error.open is not None:
        found[f"{side} open"] = sums.product(error.open * 1.0, np.ones_like(other))
    return found


class _Sums:
    """Over the products of two arrays' elements."""

    def __init__(self, product: Callable[..., Array]) -> None:
        self.product = product

    def total(self, a: Array, b: Array) -> Array:
        return self.product(a, b)

    def norm(self, a: Array, b: Array) -> Array:
        scale_a, scale_b = _scale(a), _scale(b)
        squares = self.product(
            np.square(a if scale_a == 1 else a / scale_a), np.square(b if scale_b == 1 else b / scale_b)
        )
        if scale_a == scale_b == 1:
            return np.sqrt(squares)
        return _unscaled(squares, scale_a, self.product(np.abs(a), np.abs(b)), scale_b)


class _Float32Sums(_Sums):
    """Twice as fast, unless a square could overflow, or terms that underflow could matter."""

    def __init__(self, product: Callable[..., Array]) -> None:
        super().__init__(product)
        # With the original, which keeps its id taken.
        self._narrowed: dict[int, tuple[Array, Array | None]] = {}

    def total(self, a: Array, b: Array) -> Array:
        found = self._tried(a, b, as_array)
        return super().total(a, b) if found is None else found.astype(np.float64)

    def norm(self, a: Array, b: Array) -> Array:
        squares = self._tried(a, b, np.square)
        return super().norm(a, b) if squares is None else np.sqrt(squares).astype(np.float64)

    def _tried(self, a: Array, b: Array, each: Callable[[Array], Array]) -> Array | None:
        left, right = self._narrow(a), self._narrow(b)
        if left is None or right is None:
            return None
        sums = self.product(each(left), each(right))
        return sums if np.abs(sums).min() > 1e-26 else None

    def _narrow(self, array: Array) -> Array | None:
        if id(array) not in self._narrowed:
            narrow = array.astype(np.float32)
            self._narrowed[id(array)] = array, narrow if max(narrow.max(), -narrow.min()) < 1e6 else None
        return self._narrowed[id(array)][1]


def _unscaled(squares: Array, scale: float, mass: Array, second_scale: float = 1.0) -> Array:
    """Beside one huge element, the other sums' scaled squares underflow; their 1-norm then stands in."""
    return np.where(squares < 1e-290, mass, np.sqrt(squares) * scale * second_scale)


def _scale(*arrays: Any) -> float:
    """What to divide by so that squares and their products stay within float64."""
    largest = max(max(float(x.max(initial=0)), -float(x.min(initial=0))) for x in map(as_array, arrays))
    return 1.0 if largest == 0 or 1e-60 < largest < 1e60 else largest


def _finite(array: Array) -> Array:
    finite = np.isfinite(array)
    return array if np.count_nonzero(finite) == finite.size else np.where(finite, array, 0)


def _part(name: str, x: Any) -> Any:
    part = getattr(x.error, name)
    return 0.0 if part is None else part * 1.0 if name == "open" else part


def _has_mixed_signs(found: Survey) -> Array:
    """Which long sums have both negative and positive factors from one operand."""
    first, second = (
        found.get(f"{side} negative", False) & found.get(f"{side} positive", False)
        for side in ("first", "second")
    )
    return as_array(first | second)


def _ratio(part: Array, whole: Array) -> Array:
    """At most 1, and 1 for 0/0."""
    return np.fmin(part / whole, 1.0)

"""Rules for sums and for sums of products."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import EXACT, Call, Error, Rule, coarser, open_if_inexact, stored, underflow
from opconform.ops.accuracy.pointwise import correctly_rounded, unit_slope
from opconform.ops.accuracy.precision import FULL, PRODUCT_ROUNDOFF

Measure = Callable[[Call], Any]

# Up to this many terms, no order of summation can take a partial sum far enough to matter.
SHORT = 32
# From this many sums on, their norms are worth finding in float32, which holds each to 0.05% at the worst
# for up to this many terms.
MANY_SUMS, FLOAT32_TERMS = 2**16, 2**14
# From this many terms on, the slack of a float32 sum shows in float16, so a sample of them is looked at. The
# spacing is taken coarser and finer too, for kernels that scale the terms and for earlier partial sums.
VERY_LONG, _GROUPS, _GROUP, _FINER = 2**14, 8, 512, (0.7, 1.0, 2.0)


def accumulation(call: Call, terms: Any, norm: Array, peak: Array, alignment: Any) -> Error:
    """The error of adding `terms` numbers in any usual order.

    `norm` is their 2-norm, `peak` the largest partial sum, and `alignment` is 1 if they have one sign and
    near 0 if their signs are random. Each addition rounds a partial sum. Independent roundings give the
    noise. When terms are equal, or too small to register, every rounding goes the same way: the partial
    sums average half the peak, which gives the slack.
    """
    declared = call.precision.accumulator or call.precision.intermediates
    u = coarser(dtypes.working(call.dtype), declared)
    noise = (u / 2 * np.sqrt(terms)) * (norm + peak)
    slack = (u / 2 * terms) * peak * alignment if _is_long(terms) else None
    # Partial sums may overflow in one order and not in another.
    risky = norm > dtypes.FORMATS[declared or dtypes.working(call.dtype)].largest / np.sqrt(
        np.maximum(terms, 1)
    )
    return Error(noise, slack, risky if risky.any() else None)


def _is_long(terms: Any) -> bool:
    return bool((terms > SHORT).any() if isinstance(terms, np.ndarray) else terms > SHORT)


def _then_stored(accumulated: Error, call: Call) -> Error:
    """A 16-bit sum is a float32 one, rounded once at the end."""
    error = accumulated.plus(stored(call))
    return (
        error._replace(unrounded=accumulated)
        if call.dtype in dtypes.HALVES and call.precision == FULL
        else error
    )


def _likeness(rows: Array, spacing: Array) -> Array:
    """For each row of terms, up to 1: how far their roundings to about that spacing may go one way.

    They do where terms are equal, or lie closer together than the spacing, and not where they are spread over
    many spacings. Terms of like size are looked at together, since they may also be added together.
    """
    chosen = np.random.default_rng(0).integers(rows.shape[-1], size=_GROUPS * _GROUP)
    groups = np.sort(_finite(rows[..., chosen])).reshape(*rows.shape[:-1], _GROUPS, _GROUP)
    turns = 2j * np.pi * groups / spacing[..., None, None]
    alike = np.max([np.abs(np.exp(turns * finer).mean(-1)) for finer in _FINER], 0)
    return np.fmin(1.5 * alike.mean(-1), 1.0)


def summed(
    *data: int, terms: Measure | None = None, peak: Measure | None = None, rows: Measure | None = None
) -> Rule:
    """Each element is a plain sum of elements of the operands at `data` (default: the first).

    `terms` counts them, where running the operator on ones would not. `peak` gives the largest partial
    sum, for sums so long that it can far exceed the total. `rows` gives each sum's terms along a last axis.
    """
    data = data or (0,)

    def rule(call: Call) -> Error:
        if not dtypes.is_float(call.dtype):
            return open_if_inexact(call, [])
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
        value = np.abs(_finite(call.result))
        mass = total(lambda x: np.abs(_finite(x.array)))
        highest = np.maximum(value, _finite(peak(call))) if peak and _is_long(count) else value
        alignment = one_sided = _ratio(highest, mass)
        if rows and call.precision == FULL and np.min(count) >= VERY_LONG and call.dtype != "float64":
            spacing = dtypes.ulp(highest, "float32").ravel()
            alignment = alignment * _likeness(rows(call).reshape(-1, count), spacing).reshape(value.shape)
        own = accumulation(call, count, norm_of(lambda x: _finite(x.array)), highest, alignment)
        error = _then_stored(own, call)
        if np.any(count <= 1):
            error = error.map(lambda part: part * (count > 1))
        if call.inexact():
            noise = norm_of(lambda x: _part(x.error.noise))
            bias = total(lambda x: _part(x.error.noise)) * _ratio(value, mass)
            opened = total(lambda x: _part(x.error.open) * 1.0) > 0
            incoming = Error(np.maximum(noise, bias), total(lambda x: _part(x.error.slack)), opened)
            error = error.plus(incoming).plus(open_if_inexact(call, list(sources)))
        return error._replace(terms=(count, one_sided))

    return rule


def contracted(terms: Measure, halfway: Measure | None = None) -> Rule:
    """Each element is a sum of `terms` products of an element of the first operand and one of the second.

    `halfway` gives the sum of the first half of them, which is where sorted terms peak.
    """

    def rule(call: Call) -> Error:
        if not dtypes.is_float(call.dtype):
            return open_if_inexact(call, [])
        count = terms(call)
        a, b = (_finite(array) for array in call.arrays[:2])

        def product(left: Array, right: Array) -> Array:
            return call.replacing({0: left, 1: right})

        value = np.abs(_finite(call.result))
        quick = value.size >= MANY_SUMS and np.max(count) <= FLOAT32_TERMS
        norm = (_quick_product_norm if quick else _product_norm)(product, a, b)
        peak = value
        alignment: Any = 1.0
        if _is_long(count) and not (_one_signed(a) and _one_signed(b)):
            if halfway:
                peak = np.maximum(value, np.abs(_finite(halfway(call))))
            alignment = _ratio(peak, np.sqrt(count) * norm)
        error = _then_stored(accumulation(call, count, norm, peak, alignment), call)
        if call.precision.products:
            cut = PRODUCT_ROUNDOFF[call.precision.products]
            if cut > dtypes.FORMATS[call.dtype].roundoff:
                error = error.plus(Error(cut * np.maximum(norm, value)))
            if call.precision.products == "float16" != call.dtype:  # whose range is narrow too
                lost_a, lost_b = (np.minimum(np.abs(x), underflow("float16")) for x in (a, b))
                lost = np.hypot(_product_norm(product, lost_a, b), _product_norm(product, a, lost_b))
                error = error.plus(Error(lost))
        if call.inexact():
            first, second = (x.error for x in call.operands[:2] if x is not None)
            error = error.plus(_through_product(first, a, b, second, value, product))
            error = error.plus(_through_product(second, b, a, first, value, lambda y, x: product(x, y)))
            error = error.plus(open_if_inexact(call, [0, 1])).plus(_infinite_terms(call, product))
        return error._replace(terms=(count, alignment))

    return rule


def added(call: Call) -> Error:
    """An addition. If one operand is a sum, a kernel may start that from the other, as Gemm does from C.

    Each of its steps then rounds a number of that size.
    """
    error = correctly_rounded(call, unit_slope)
    for total, start in (call.operands, call.operands[::-1]):
        if total is not None and start is not None and total.error.terms:
            count, alignment = total.error.terms
            size = np.abs(_finite(start.array)) * (count > 1)
            error = error.plus(accumulation(call, count, np.zeros(()), size, alignment))
    return error


def multiplied(call: Call) -> Error:
    """A multiplication. A sum times one number is still a sum."""
    a, b = (x for x in call.operands if x is not None)
    error = correctly_rounded(call, _other_factor)
    if not (a.error.exact or b.error.exact):
        # The product of the two errors, which is all that is left where both factors are zero.
        error = error.plus(Error(slack=np.asarray(a.error.reach * b.error.reach)))
    return error._replace(terms=a.error.terms if b.size == 1 else None)


def _other_factor(call: Call, index: int, error: Error) -> Array:
    return np.abs(call.arrays[1 - index])


def _infinite_terms(call: Call, product: Callable[..., Array]) -> Error:
    """Infinity times a factor that is within its bound of zero may be NaN, or have either sign."""
    if np.isfinite(call.result).all():
        return EXACT
    a, b = (x for x in call.operands[:2] if x is not None)
    small_a, small_b = ((np.abs(x.array) < x.error.reach) * 1.0 for x in (a, b))
    return Error(
        open=product(small_a, np.isinf(b.array) * 1.0) + product(np.isinf(a.array) * 1.0, small_b) > 0
    )


def _through_product(
    error: Error, own: Array, other: Array, others_error: Error, value: Array, product: Callable[..., Array]
) -> Error:
    """What the `error` of the factor `own` does to a sum of its products with `other`."""
    if error.exact:
        return EXACT
    weight = np.abs(other) + others_error.reach
    # Terms that agree in sign may have errors that do; the result is then as far off, relatively, as they.
    alignment = _ratio(value, product(np.abs(own), np.abs(other)))

    def carried(part: Array) -> Array:
        return np.maximum(_product_norm(product, part, weight), product(part, weight) * alignment)

    slack = error.slack
    return Error(
        None if error.noise is None else carried(error.noise),
        None if slack is None else carried(slack) + np.abs(product(slack, other)),
        None if error.open is None else product(error.open * 1.0, np.ones(other.shape)) > 0,
    )


def _product_norm(product: Callable[..., Array], a: Array, b: Array) -> Array:
    scale_a, scale_b = _scale(a), _scale(b)
    squares = product(
        np.square(a if scale_a == 1 else a / scale_a), np.square(b if scale_b == 1 else b / scale_b)
    )
    if scale_a == scale_b == 1:
        return np.sqrt(squares)
    return _unscaled(squares, scale_a, product(np.abs(a), np.abs(b)), scale_b)


def _unscaled(squares: Array, scale: float, mass: Array, second_scale: float = 1.0) -> Array:
    """Beside one huge element, the other sums' scaled squares underflow; their 1-norm then stands in."""
    return np.where(squares < 1e-290, mass, np.sqrt(squares) * scale * second_scale)


def _quick_product_norm(product: Callable[..., Array], a: Array, b: Array) -> Array:
    """In float32, unless a square could overflow, or those that underflow could matter."""
    left, right = (np.square(array, dtype=np.float32) for array in (a, b))
    if max(left.max(initial=0), right.max(initial=0)) < 1e12:
        squares = product(left, right)
        if squares.min() > 1e-12:
            return np.sqrt(squares, dtype=np.float64)
    return _product_norm(product, a, b)


def _scale(*arrays: Any) -> float:
    """What to divide by so that squares and their products stay within float64."""
    largest = max(max(float(x.max(initial=0)), -float(x.min(initial=0))) for x in map(np.asarray, arrays))
    return 1.0 if largest == 0 or 1e-60 < largest < 1e60 else largest


def _finite(array: Array) -> Array:
    finite = np.isfinite(array)
    return array if np.count_nonzero(finite) == finite.size else np.where(finite, array, 0)


def _part(part: Array | None) -> Any:
    return 0.0 if part is None else part


def _one_signed(array: Array) -> bool:
    return bool(array.min(initial=0) >= 0 or array.max(initial=0) <= 0)


def _ratio(part: Array, whole: Array) -> Array:
    """At most 1, and 1 for 0/0."""
    return np.fmin(part / whole, 1.0)

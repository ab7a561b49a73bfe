"""Rules for operators whose every element depends on one element of each operand."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array, as_array
from opconform.ops.accuracy.error import EXACT, SIGMAS, Call, Error, Rule, rounding, stored
from opconform.ops.core.tensor import Tensor

# `slope(call, index, error)`: the steepest that the result changes with that operand, within its error.
# None says that there is no such number, as across a pole.
Slope = Callable[[Call, int, Error], Any]


def unit_slope(call: Call, index: int, error: Error) -> float:
    return 1.0


def exact(call: Call) -> Error:
    """Picks or copies a value without arithmetic: Abs, Relu, Max."""
    return propagated(call)


def stepwise(call: Call) -> Error:
    """Exact, but with jumps: comparisons, Floor. An operand within its bound of one allows either side."""
    return propagated(call).shared()


def correctly_rounded(call: Call, slope: Slope | None = None) -> Error:
    """One IEEE 754 operation that all hardware rounds correctly: Add, Sub, Mul, Cast."""
    incoming, own = propagated(call, slope), stored(call)
    if own.noise is None:
        return incoming.shared()
    if any(map(call.is_broadcast, range(len(call.operands)))):
        # Adding one number to many drops the same low bits from each, so the errors are not independent.
        own = Error(own.noise, own.noise)
    return incoming.plus(own)._replace(rounded_once=incoming.exact and not call.precision.intermediates)


def library(ulps: float = 2.0, absolute: float = 0.0, slope: Slope | None = None) -> Rule:
    """A function from a maths library, `ulps` off in the precision that it is computed in.

    2 ULP is what CUDA documents for expf, tanhf and erff, and more than glibc and Sleef need.
    `absolute`, in units of that precision's roundoff, is for shortcuts that are accurate in absolute terms
    only. It never costs a result its leading digit: one that comes out as zero is wrong.
    """

    def rule(call: Call) -> Error:
        if not dtypes.is_float(call.dtype):
            return propagated(call).shared()
        u, declared = call.roundoff(), call.precision
        relative = 2 * u * max(ulps, declared.ulps)
        size = np.abs(call.result)
        shortcut = np.fmin(absolute * u, size / (4 * SIGMAS)) if absolute else 0.0
        own = relative * size
        if absolute or declared.absolute:
            own = own + np.maximum(shortcut, declared.absolute)
        return propagated(call, slope).plus(Error(own)).plus(stored(call))

    return rule


def propagated(call: Call, slope: Slope | None = None) -> Error:
    """The operands' errors after the operator, found by evaluating it at the ends of their bounds.

    That is the derivative where the operator is smooth, and the jump where it is not. A `slope` gives
    the same in fewer steps.
    """
    inexact = [
        (index, x if x.size == call.result.size and index not in call.repeated else _broadcast(x))
        for index, x in call.inexact()
    ]
    if slope and dtypes.is_float(call.dtype) and (found := _by_slopes(call, inexact, slope)):
        return found
    total, apart = EXACT, 0.0
    for index, operand in inexact:
        error = operand.error
        part = Error(open=None if error.open is None else np.broadcast_to(error.open, call.result.shape))
        if error.noise is not None or error.slack is not None:
            change = _change(call, ({index: probe} for probe in _probes(operand)))
            part, apart = part.plus(_split(change, error)), apart + change.slack
        total = total.plus(part)
    if len(inexact) > 1:
        # Two operands that are both zero within their bounds hide each other's error: 0·0, false and false.
        together = _change(call, [{index: next(_probes(operand)) for index, operand in inexact}])
        hidden = np.maximum(together.slack - apart, 0)
        total = total.plus(Error(slack=hidden if hidden.any() else None, open=together.open))
    return total


def _by_slopes(call: Call, inexact: Sequence[tuple[int, Tensor]], slope: Slope) -> Error | None:
    total = EXACT
    if inexact and slope is not unit_slope and not np.isfinite(call.result).all():
        return None
    for index, operand in inexact:
        noise, slack, opened = operand.error.parts
        if slope is not unit_slope:
            if (steepest := slope(call, index, operand.error)) is None:
                return None
            noise, slack = (None if part is None else part * steepest for part in (noise, slack))
        total = total.plus(Error(noise, slack, opened))
    return total


def _broadcast(x: Tensor) -> Tensor:
    return Tensor(x.evaluator, x.array, x.dtype, x.error.shared())


def _probes(operand: Tensor) -> Iterator[Array]:
    x, reach = operand.array, operand.error.reach
    if operand.dtype == "bool":
        yield x ^ (as_array(reach) > 0)
        return
    if not dtypes.is_float(operand.dtype):
        reach = np.ceil(reach).astype(x.dtype)
    yield x + reach
    yield x - reach
    # Poles and edges of domains lie at zero, between the ends.
    spans_zero = (np.abs(x) < reach) & (x != 0)
    if spans_zero.any():
        yield np.where(spans_zero, np.zeros_like(x), x)


def _change(call: Call, trials: Any) -> Any:
    """The largest change of the result as slack, and open where it turns to or from NaN or infinity."""
    result = call.result.astype(np.float64, copy=False)
    largest, escapes = np.zeros_like(result), None
    for changes in trials:
        other = call.replacing(changes).astype(np.float64, copy=False)
        change = np.abs(other - result)
        wild = ~np.isfinite(change)
        if wild.any():
            differs = wild & (other != result) & ~(np.isnan(other) & np.isnan(result))
            escapes = differs if escapes is None else escapes | differs
            change = np.where(wild, 0, change)
        largest = np.maximum(largest, change)
    return Error(slack=largest, open=escapes)


def _split(change: Any, cause: Error) -> Error:
    """Divide a change between noise and slack as the error that caused it was divided."""
    if cause.noise is None:
        return change
    reach = cause.reach
    reach = np.where(reach > 0, reach, 1).reshape(change.slack.shape)

    def share(part: Array | None) -> Array | None:
        return None if part is None else change.slack * (part.reshape(reach.shape) / reach)

    return Error(share(cause.noise), share(cause.slack), change.open)


def inexact_constant(values: Array, dtype: str) -> Error:
    """A formula's constant, which an implementation may or may not round to the tensor's dtype."""
    finite = np.where(np.isfinite(values), values, 0)
    moved = dtypes.widest(dtypes.convert(finite, dtype)) != finite
    return Error(slack=np.where(moved, rounding(finite, dtype), 0)) if moved.any() else EXACT

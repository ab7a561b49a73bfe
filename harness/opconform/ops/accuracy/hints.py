"""What a composite or a gradient rule can tell the reference. None of these changes a value."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy.error import EXACT, Error, rounding
from opconform.ops.accuracy.precision import PRODUCT_ROUNDOFF
from opconform.ops.core.tensor import Tensor


def revised(
    x: Tensor, revise: Callable[[], Error], gradient_hint: Callable[[Tensor], Tensor] | None = None
) -> Tensor:
    """`x` with the error that `revise` gives. Only the reference calls it, so it may read `.array` and
    `.error` of any Tensor. `gradient_hint` is applied to the gradient that comes back through it.
    """
    return x.evaluator.annotate(x, revise, gradient_hint)


def revised_for_bounds(x: Tensor, revise: Callable[[], Error]) -> Tensor:
    """Like `revised`, to tell bounds of errors that cancel. Among twins those cancel by themselves."""
    return revised(x, lambda: revise() if x.error.twins is None else x.error)


def clear_of_poles(y: Tensor, total: Tensor) -> Tensor:
    """`y`, a quotient or logarithm of a `total` that no rounding takes to zero, however wide its spread."""
    return revised(y, lambda: y.error if y.error.twins is None else y.error._replace(open=total.error.open))


def widened(x: Tensor, more: Callable[[], Error]) -> Tensor:
    return revised(x, lambda: x.error.plus(more()))


def exactly(x: Tensor) -> Tensor:
    """`x` as if it had no error, for a value whose error cancels: the shift inside a softmax."""
    return revised(x, lambda: EXACT._replace(open=x.error.open))


def either(x: Tensor, other: Tensor) -> Tensor:
    """`x`, where `other` is just as right: the two sides of a kink, or two readings of the specification."""

    def gap() -> Error:
        a, b = x.array.astype(np.float64), other.array.astype(np.float64)
        same = (a == b) | (np.isnan(a) & np.isnan(b))
        distance = np.where(same, 0, np.abs(a - b) + other.error.reach)
        jump = Error(slack=distance, open=~np.isfinite(distance), falls=b < a)
        return Error(open=other.error.open).plus(jump)

    return widened(x, gap)


def above(x: Tensor, threshold: Any) -> Tensor:
    """`x > threshold` at a kink of a gradient, where equality may go either way."""
    return either(x > threshold, x >= threshold)


def below(x: Tensor, threshold: Any) -> Tensor:
    return either(x < threshold, x <= threshold)


def unspecified(x: Tensor, where: Callable[[], Any]) -> Tensor:
    """`x`, with any value right wherever the mask from `where` is set."""
    return widened(x, lambda: Error(open=where()))


def kept_in(x: Tensor, dtype: str) -> Tensor:
    """`x`, which a right kernel may store as `dtype` between its steps."""
    return x if dtype == x.dtype else widened(x, lambda: Error(rounding(x.array, dtype)))


def coarsest_rounding(x: Tensor, values: Array) -> Array:
    """Of `values` in the coarsest type that the kernel which computes `x` reads or multiplies in.

    Only the reference knows that, so this belongs inside a hint's function.
    """
    reference: Any = x.evaluator
    cut = PRODUCT_ROUNDOFF.get(reference.precision.products, 0.0)
    return np.maximum(rounding(values, reference.coarsest or x.dtype), cut * np.abs(values))

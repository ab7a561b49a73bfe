"""What a composite or a gradient rule can tell the reference. None of these changes a value."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.ops.accuracy.error import EXACT, Error, rounding
from opconform.ops.core.tensor import Tensor


def revised(
    x: Tensor, revise: Callable[[], Error], gradient_hint: Callable[[Tensor], Tensor] | None = None
) -> Tensor:
    """`x` with the error that `revise` gives. Only the reference calls it, so it may read `.array` and
    `.error` of any Tensor. `gradient_hint` is applied to the gradient that comes back through it.
    """
    return x.evaluator.annotate(x, revise, gradient_hint)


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
        return Error(slack=distance, open=~np.isfinite(distance)).plus(Error(open=other.error.open))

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

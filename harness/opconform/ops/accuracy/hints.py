"""What a composite or a gradient rule can tell the reference. None of these changes a value.

A hint has a rule, and the reference calls `rule(x, *operands)`. Only the reference does, so a rule may read
`.array` and `.error`. For a large tensor it does so later, once for each piece, with the pieces as arguments.
A rule therefore holds no tensor, no array and no variable that changes, only settings such as an axis.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy.error import EXACT, Error, rounding
from opconform.ops.accuracy.precision import PRODUCT_ROUNDOFF
from opconform.ops.core.tensor import Tensor

ErrorRule = Callable[..., Error]
MaskRule = Callable[..., Any]


def revised(
    x: Tensor,
    rule: ErrorRule,
    *operands: Tensor | None,
    gradient_hint: Callable[[Tensor], Tensor] | None = None,
) -> Tensor:
    """`x` with the error that `rule` gives. `gradient_hint` is applied to the gradient that comes back."""
    return x.evaluator.annotate(x, rule, operands, gradient_hint)


def with_gradient_hint(x: Tensor, hint: Callable[[Tensor], Tensor]) -> Tensor:
    return revised(x, lambda x: x.error, gradient_hint=hint)


def revised_for_bounds(x: Tensor, rule: ErrorRule, *operands: Tensor | None) -> Tensor:
    """Like `revised`, to tell bounds of errors that cancel. Among twins those cancel by themselves."""
    return revised(x, ForBounds(rule), *operands)


@dataclass(frozen=True)
class ForBounds:
    """A rule that twins pass over."""

    rule: ErrorRule

    def __call__(self, x: Tensor, *operands: Tensor | None) -> Error:
        return self.rule(x, *operands)


@dataclass(frozen=True)
class More:
    """A rule that only adds an error. Twins are shaken by just that."""

    more: ErrorRule

    def __call__(self, x: Tensor, *operands: Tensor | None) -> Error:
        error: Error = x.error.plus(self.more(x, *operands))
        return error


def widened(x: Tensor, more: ErrorRule, *operands: Tensor | None) -> Tensor:
    return revised(x, More(more), *operands)


def unspecified(x: Tensor, where: MaskRule, *operands: Tensor | None) -> Tensor:
    """`x`, with any value right wherever the mask from `where` is set."""
    return widened(x, lambda *tensors: Error(open=where(*tensors)), *operands)


def no_error(x: Tensor) -> Error:
    return EXACT


def everywhere(x: Tensor) -> bool:
    return True


def where_set(x: Tensor, mask: Tensor) -> Array:
    return mask.array


def where_zero(x: Tensor, source: Tensor) -> Array:
    return source.array == 0


def where_nan(x: Tensor, source: Tensor) -> Array:
    return np.isnan(source.array)


def where_infinite(x: Tensor, source: Tensor) -> Array:
    return np.isinf(source.array)


def where_not_finite(x: Tensor, source: Tensor) -> Array:
    return ~np.isfinite(source.array)


def clear_of_poles(y: Tensor, total: Tensor) -> Tensor:
    """`y`, a quotient or logarithm of a `total` that no rounding takes to zero, however wide its spread."""
    return revised(y, _open_only_with, total)


def _open_only_with(y: Tensor, total: Tensor) -> Error:
    return y.error if y.error.twins is None else y.error._replace(open=total.error.open)


def exactly(x: Tensor) -> Tensor:
    """`x` as if it had no error, for a value whose error cancels: the shift inside a softmax."""
    return revised(x, lambda x: Error(open=x.error.open))


def off_by(x: Tensor, *, noise: Array | float = 0.0, slack: Array | float = 0.0) -> Tensor:
    """`x` with more error that is known beforehand, as that of a table of weights is."""
    parts = x.constant(noise, "float64"), x.constant(slack, "float64")
    return widened(x, lambda _, noise, slack: Error(noise.array, slack.array), *parts)


def either(x: Tensor, other: Tensor) -> Tensor:
    """`x`, where `other` is just as right: the two sides of a kink, or two readings of the specification."""
    return widened(x, _gap, other)


def _gap(x: Tensor, other: Tensor) -> Error:
    a, b = x.array.astype(np.float64), other.array.astype(np.float64)
    same = (a == b) | (np.isnan(a) & np.isnan(b))
    distance = np.where(same, 0, np.abs(a - b) + other.error.reach)
    jump = Error(slack=distance, open=~np.isfinite(distance), falls=b < a)
    return Error(open=other.error.open).plus(jump)


def above(x: Tensor, threshold: Any) -> Tensor:
    """`x > threshold` at a kink of a gradient, where equality may go either way."""
    return either(x > threshold, x >= threshold)


def below(x: Tensor, threshold: Any) -> Tensor:
    return either(x < threshold, x <= threshold)


def kept_in(x: Tensor, dtype: str) -> Tensor:
    """`x`, which a right kernel may store as `dtype` between its steps."""
    return x if dtype == x.dtype else widened(x, lambda x: Error(rounding(x.array, dtype)))


def stored_as_a_factor(x: Tensor, dtype: str) -> Tensor:
    """`x` as `dtype`, where its elements are all one number, which scales whatever follows.

    Twins leave that rounding to the verdict, which allows any tensor such a factor.
    """
    return x if dtype == x.dtype else revised(x.to(dtype), as_before_storing, x)


def as_before_storing(stored: Tensor, x: Tensor) -> Error:
    error: Error = stored.error if stored.error.twins is None else x.error
    return error


def coarsest_rounding(x: Tensor, values: Array) -> Array:
    """Of `values` in the coarsest type that the kernel which computes `x` reads or multiplies in.

    Only the reference knows that, so this belongs inside a hint's rule.
    """
    reference: Any = x.evaluator
    cut = PRODUCT_ROUNDOFF.get(reference.precision.products, 0.0)
    return np.maximum(rounding(values, reference.coarsest or x.dtype), cut * np.abs(values))

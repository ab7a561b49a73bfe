"""Error rules that several pointwise functions share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.ops.accuracy import Call, Error, Rule, exact, library


def library_plus(lost: Callable[[Call], Any], ulps: float = 2.0) -> Rule:
    """A library function whose usual formula also rounds a quantity of size `lost(call)` on the way."""
    relative = library(ulps)

    def rule(call: Call) -> Error:
        size = np.abs(lost(call))
        return relative(call).plus(Error(call.roundoff() * np.where(np.isfinite(size), size, 0)))

    return rule


def open_where(rule: Rule, undecided: Callable[..., Any]) -> Rule:
    """`rule`, with any value right where `undecided(*arrays)` is set."""

    def opened(call: Call) -> Error:
        error = rule(call)
        return error.plus(Error(open=undecided(*call.arrays)))._replace(rounded_once=error.rounded_once)

    return opened


def keeping_zeros(rule: Rule) -> Rule:
    """`rule`, for a function whose specification maps each zero to itself.

    The sign of a zero that comes from another input, as in Ceil(-0.5), is not prescribed.
    """

    def signed(call: Call) -> Error:
        (x,) = call.operands
        assert x is not None
        determined = x.error.signed_zero and not np.any((call.result == 0) & (x.array < 0))
        return rule(call)._replace(signed_zero=determined)

    return signed


def picked(call: Call) -> Error:
    """A maximum or minimum. ONNX does not say whether NaN wins or is skipped, and IEEE 754 has both."""
    return exact(call).plus(Error(open=np.isnan(call.result)))

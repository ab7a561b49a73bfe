"""The rule for a sum, in two steps, so that the terms can come in slices."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Call, Error, hypot, open_if_inexact

# Sums over the terms, by name. What is absent is zero. A name that ends in "norm" adds up in squares, "peak"
# is the largest partial sum, and "terms" holds some of them along a last axis.
Survey = dict[str, Any]


@dataclass(frozen=True)
class Adding:
    survey: Callable[[Call, float], Survey]  # given the share of all terms that the call has
    conclude: Callable[[Call, Survey], Error]  # it reads none of the operands

    def __call__(self, call: Call) -> Error:
        if not dtypes.is_float(call.dtype):
            return open_if_inexact(call, [])
        return self.conclude(call, self.survey(call, 1.0))


def merged(first: Survey, total: Array, second: Survey) -> Survey:
    """`total` is the sum of the terms that `first` is about."""
    both = {**first, **second}
    for name in first.keys() & second.keys() - {"peak", "terms"}:
        both[name] = hypot(first[name], second[name]) if name.endswith("norm") else first[name] + second[name]
    if "terms" in both:
        both["terms"] = np.concatenate([each["terms"] for each in (first, second) if "terms" in each], -1)
    reached = np.where(np.isfinite(total), np.abs(total), 0) + second.get("peak", 0)
    return {**both, "peak": np.maximum(first.get("peak", 0), reached)}

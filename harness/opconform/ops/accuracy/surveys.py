"""The rule for a sum, in two steps, so that the terms can come in slices."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Call, Error, hypot, open_if_inexact

# Sums over the terms, by name. What is absent is zero. A name that ends in "norm" adds up in squares, and
# lists are joined. "highest" and "lowest" are the extremes of the partial sums.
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
    for name in first.keys() & second.keys():
        if name in ("highest", "lowest"):
            extreme = np.maximum if name == "highest" else np.minimum
            both[name] = extreme(first[name], np.where(np.isfinite(total), total, 0) + second[name])
        elif name.endswith("norm"):
            both[name] = hypot(first[name], second[name])
        else:
            both[name] = first[name] + second[name]
    return both

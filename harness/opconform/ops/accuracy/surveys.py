"""The rule for a sum, in two steps, so that the terms can come in slices."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Call, Error, hypot
from opconform.ops.accuracy.precision import FULL
from opconform.ops.core.tensor import Tensor

# Sums over the terms, by name. What is absent is zero. A name that ends in "norm" adds up in squares, and
# lists and runs are joined.
Survey = dict[str, Any]


@dataclass(frozen=True)
class Adding:
    survey: Callable[[Call, float], Survey]  # given the share of all terms that the call has
    conclude: Callable[[Call, Survey], Error]  # it reads none of the operands
    data: tuple[int, ...]  # the operands that hold the terms or their factors

    def __call__(self, call: Call) -> Error:
        if dtypes.is_float(call.dtype):
            return self.conclude(call, self.survey(call, 1.0))
        if not call.inexact():
            return Error()
        # Uncertain integers add up as floats do, but nothing is rounded.
        operands = [
            Tensor(x.evaluator, x.array * 1.0, "float64", x.error) if x is not None and i in self.data else x
            for i, x in enumerate(call.operands)
        ]
        error = self(
            call._replace(operands=operands, result=call.result * 1.0, dtype="float64", precision=FULL)
        )
        return error.map(lambda part: part * (error.reach > 0.5))._replace(open=error.open)


class Runs(NamedTuple):
    """Runs of consecutive terms, along a last axis. A slice of a sum over several axes has many."""

    starts: Array  # among all the terms of a sum
    ends: Array
    totals: Array
    highest: Array  # of the partial sums within the run
    lowest: Array

    @classmethod
    def of(cls, terms: Array, positions: Array) -> "Runs":
        partial = np.cumsum(terms, -1)
        return _joined(positions, positions + 1, partial, partial, partial)

    def __add__(self, other: Any) -> "Runs":
        order = np.argsort(np.concatenate([self.starts, other.starts]))
        starts, ends, totals, high, low = (np.concatenate(pair, -1)[..., order] for pair in zip(self, other))
        partial = np.cumsum(totals, -1)
        return _joined(starts, ends, partial, partial - totals + high, partial - totals + low)


def _joined(starts: Array, ends: Array, partial: Array, high: Array, low: Array) -> Runs:
    """Runs that touch become one. The sums at their ends, and their extremes, count from the first run."""
    firsts = np.flatnonzero(np.concatenate([[True], starts[1:] != ends[:-1]]))
    lasts = np.append(firsts[1:], len(starts)) - 1
    before = np.where(firsts > 0, partial[..., firsts - 1], 0)
    sums = partial[..., lasts], np.maximum.reduceat(high, firsts, -1), np.minimum.reduceat(low, firsts, -1)
    return Runs(starts[firsts], ends[lasts], *(each - before for each in sums))


def merged(first: Survey, second: Survey) -> Survey:
    both = {**first, **second}
    for name in first.keys() & second.keys():
        both[name] = hypot(first[name], second[name]) if name.endswith("norm") else first[name] + second[name]
    return both

"""The rule for a sum, in two steps, so that the terms can come in slices."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Call, Error, hypot, open_if_inexact

# Sums over the terms, by name. What is absent is zero. A name that ends in "norm" adds up in squares, and
# lists and runs are joined.
Survey = dict[str, Any]


@dataclass(frozen=True)
class Adding:
    survey: Callable[[Call, float], Survey]  # given the share of all terms that the call has
    conclude: Callable[[Call, Survey], Error]  # it reads none of the operands

    def __call__(self, call: Call) -> Error:
        if not dtypes.is_float(call.dtype):
            return open_if_inexact(call, [])
        return self.conclude(call, self.survey(call, 1.0))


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

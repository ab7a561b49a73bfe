"""The largest and the smallest of several tensors."""

import functools

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Error, revised
from opconform.ops.core import Tensor, op, primitive
from opconform.ops.elementwise.bounds import picked


def _contested(share: Tensor, g: Tensor, y: Tensor, *terms: Tensor, index: int) -> Error:
    def close(term: Tensor) -> Array:
        return (term.array == y.array) | (np.abs(term.array - y.array) <= term.error.reach + y.error.reach)

    tied = close(terms[index]) & (sum(map(close, terms)) > 1)
    slack = np.where(tied, np.maximum(np.abs(share.array), np.abs(g.array - share.array)), 0)
    own = g.error.map(lambda part: part * close(terms[index]))
    return own.plus(Error(slack=slack, open=y.error.open))


def _winners_share(pick: str, g: Tensor, y: Tensor, *terms: Tensor, index: int) -> Tensor:
    """Tied terms share equally. Any other split is a subgradient too, and a NaN has no slope at all."""
    if y.dtype in dtypes.HALVES:
        # A runtime may keep a term in float32 and yet round y, which would then equal none.
        terms = tuple(term.to("float32") for term in terms)
        y = getattr(op, pick)(*terms)
    wins = [op.Equal(term, y) for term in terms]
    share = op.Where(wins[index], g / op.Max(op.Sum(*(won.to(g.dtype) for won in wins)), 1), 0)
    return revised(share, functools.partial(_contested, index=index), g, y, *terms)


@primitive("Max", error=picked, broadcasts=True, gradient=functools.partial(_winners_share, "Max"))
def max_(*terms: Array) -> Array:
    return functools.reduce(np.maximum, terms)


@primitive("Min", error=picked, broadcasts=True, gradient=functools.partial(_winners_share, "Min"))
def min_(*terms: Array) -> Array:
    return functools.reduce(np.minimum, terms)

"""Einstein summation, as diagonals, sums and one matrix product for each further operand."""

import math
import re
from collections import Counter
from collections.abc import Container, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.ops.accuracy import Error, widened
from opconform.ops.core import Tensor, broadcast_shape, composite, op, require

Label = str | int  # a letter, or the number of an axis that the ellipsis stands for

_TERM = re.compile(r"([A-Za-z]*)(\.\.\.)?([A-Za-z]*)")


class Factor(NamedTuple):
    value: Tensor
    labels: tuple[Label, ...]

    def sizes(self, labels: Sequence[Label]) -> list[int]:
        return [self.value.shape[self.labels.index(label)] for label in labels]

    def arranged(self, labels: Sequence[Label]) -> Tensor:
        return self.value.transpose(*map(self.labels.index, labels))


def _parts(term: str) -> tuple[str, ...]:
    """The letters before the ellipsis, the ellipsis if any, and the letters after it."""
    match = _TERM.fullmatch(term)
    require(match, f"{term!r} must be letters, with at most one ellipsis")
    assert match
    return match.groups("")


def _parsed(equation: str, operands: Sequence[Tensor]) -> tuple[list[Factor], tuple[Label, ...]]:
    """The operands with their labels, and the result's labels."""
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    require(len(terms) == len(operands), f"the equation has {len(terms)} terms for {len(operands)} inputs")
    factors, spans = [], set()
    for term, x in zip(terms, operands):
        before, dots, after = _parts(term)
        span = x.ndim - len(before + after)
        require(span >= 0 if dots else span == 0, f"{term!r} does not fit an input of rank {x.ndim}")
        if dots:
            spans.add(span)
        factors.append(Factor(x, (*before, *range(span), *after)))
    require(len(spans) <= 1, "every ellipsis must stand for the same number of axes")
    unnamed = range(max(spans, default=0))
    counts = Counter(filter(str.isalpha, left))
    if not arrow:
        return factors, (*unnamed, *sorted(letter for letter, count in counts.items() if count == 1))
    before, dots, after = _parts(right)
    require(dots or not unnamed, "the output must have the inputs' ellipsis")
    letters = before + after
    require(
        len(set(letters) & set(counts)) == len(letters), "the output must name letters of the inputs, once"
    )
    return factors, (*before, *unnamed, *after)


def _sizes(factors: Sequence[Factor]) -> dict[Label, int]:
    """Only the axes of an ellipsis broadcast."""
    sizes: dict[Label, int] = {}
    for x, labels in factors:
        for label, size in zip(labels, x.shape):
            known = sizes.setdefault(label, size)
            if isinstance(label, int):
                sizes[label] = broadcast_shape([known], [size])[0]
            else:
                require(known == size, f"{label} is {known} in one place and {size} in another")
    return sizes


def _diagonal(factor: Factor) -> Factor:
    """With each label once."""
    x, labels = factor
    unique = tuple(dict.fromkeys(labels))
    if unique == labels:
        return factor
    places = np.einsum(
        np.arange(x.size).reshape(x.shape), list(map(unique.index, labels)), range(len(unique))
    )
    return Factor(op.Gather(x.reshape([x.size]), places), unique)


def _keeping(factor: Factor, needed: Container[Label]) -> Factor:
    """Summed over every other label."""
    x, labels = factor
    total = x.sum((axis for axis, label in enumerate(labels) if label not in needed), keepdims=False)
    return Factor(total, tuple(label for label in labels if label in needed))


def _product(a: Factor, b: Factor, needed: set[Label]) -> Factor:
    a, b = _keeping(a, needed.union(b.labels)), _keeping(b, needed.union(a.labels))
    batch = [label for label in a.labels if label in b.labels and label in needed]
    inner = [label for label in a.labels if label not in needed]
    rows = [label for label in a.labels if label not in b.labels]
    columns = [label for label in b.labels if label not in a.labels]

    def matrices(x: Factor, down: list[Label], across: list[Label]) -> Tensor:
        shape = [*x.sizes(batch), math.prod(x.sizes(down)), math.prod(x.sizes(across))]
        return x.arranged(batch + down + across).reshape(shape)

    product = matrices(a, rows, inner) @ matrices(b, inner, columns)
    shape = [*product.shape[:-2], *a.sizes(rows), *b.sizes(columns)]
    return Factor(product.reshape(shape), (*batch, *rows, *columns))


def _contraction(factors: Sequence[Factor], result: tuple[Label, ...]) -> Tensor:
    total, *rest = map(_diagonal, factors)
    while rest:
        factor, *rest = rest
        total = _product(total, factor, set(result).union(*(later.labels for later in rest)))
    return _keeping(total, result).arranged(result)


def _in_another_order(y: Tensor, *operands: Tensor, equation: str, sizes: dict[Label, int]) -> Error:
    """Sums that cancel in our order need not in another, so each term may be rounded on its own.

    An infinity then meets other signs too, and so is open.
    """
    factors, result = _parsed(equation, operands)
    number, dtype = list(sizes).index, factors[0].value.dtype
    squares = [part for x, labels in factors for part in (np.square(x.array), list(map(number, labels)))]
    norm = np.sqrt(np.einsum(*squares, list(map(number, result)), optimize=True))
    terms = math.prod(size for label, size in sizes.items() if label not in result)
    summing = dtypes.FORMATS[dtypes.working(dtype)].roundoff * math.sqrt(terms) / 2
    return Error((dtypes.FORMATS[dtype].roundoff + summing) * norm, open=np.isinf(norm))


@composite("Einsum")
def einsum(*operands: Tensor, equation: str) -> Tensor:
    dtype = operands[0].dtype
    if dtypes.NUMPY[dtype].itemsize < 4 and not dtypes.is_float(dtype):
        # MatMul and ReduceSum have no short integers. Wrapping once at the end gives the same.
        return einsum(*(x.to("int32") for x in operands), equation=equation).to(dtype)
    factors, result = _parsed(equation, operands)
    sizes = _sizes(factors)
    y = _contraction(factors, result)
    one_step = len(factors) == 1 or (
        len(factors) == 2 and (set(factors[0].labels) ^ set(factors[1].labels)) <= set(result)
    )
    if one_step or not dtypes.is_float(dtype):
        return y
    return widened(y, partial(_in_another_order, equation=equation, sizes=sizes), *operands)

"""How far the commonest results move with their operands, without the cancellation of computing both.

A shift can therefore be found in float32. Each operand's has a first axis of twins, and the
result's rank after it.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.dtypes import Array, as_array

Moves = Sequence[Array | None]


def of_a_sum(moves: Moves, y: Array, *terms: Array) -> Array:
    return functools.reduce(np.add, (move for move in moves if move is not None))


def of_a_difference(moves: Moves, y: Array, a: Array, b: Array) -> Array:
    first, second = moves
    return of_a_sum(moves, y) if second is None else -second if first is None else first - second


def of_a_product(moves: Moves, y: Array, a: Array, b: Array, times: Any = np.multiply) -> Array:
    first, second = moves
    if second is None:
        assert first is not None
        shift: Array = times(first, b.astype(first.dtype))
    elif first is None:
        shift = times(a.astype(second.dtype), second)
    else:
        shift = times(first, b.astype(first.dtype) + second)
        shift += times(a.astype(second.dtype), second)
    return shift


def of_a_quotient(moves: Moves, y: Array, a: Array, b: Array) -> Array:
    first, second = moves
    if second is None:
        assert first is not None
        return first / b.astype(first.dtype)
    lost = y.astype(second.dtype) * second
    return (-lost if first is None else first - lost) / (b + second).astype(second.dtype)


def of_an_exponential(moves: Moves, y: Array, x: Array) -> Array:
    (move,) = moves
    assert move is not None
    if max(move.max(initial=0), -move.min(initial=0)) > 0.5:
        return as_array(y.astype(move.dtype) * np.expm1(move))
    # The series, which is faster, and here within 0.1%.
    shift = move * (1 / 24)
    for factor in (1 / 6, 1 / 2, 1):
        shift += factor
        shift *= move
    return np.multiply(shift, y.astype(move.dtype), out=shift)


def of_a_choice(moves: Moves, y: Array, condition: Array, *branches: Array) -> Array:
    chosen, other = (np.zeros((), np.float32) if move is None else move for move in moves[1:])
    if not condition.any():
        return other
    return chosen if condition.all() else np.where(condition, chosen, other)

"""Carrying the few values that an uncertain code may have through the steps that are exact for each."""

import functools
import itertools
from collections.abc import Callable, Sequence

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.codes import MOST_OTHERS, steps_between
from opconform.ops.accuracy.error import SIGMAS, Call, Error, coarser
from opconform.ops.core.tensor import Tensor

# Given whole floats, these give whole floats, which are exact while they are small.
_KEEPING_WHOLE = {"Add", "Sub", "Mul", "Neg", "Abs", "Min", "Max", "Clip", "Relu", "Where", "Cast"}
_KEEPING_WHOLE |= {"Floor", "Ceil", "Round"}
_MOST_COMBINATIONS = 1024
_MOST_TERMS = 64  # of a sum that packs codes into a word


def is_listed(x: Tensor) -> bool:
    """Whether each of its elements is one of a few values."""
    if x.error.exact or x.error.others is not None or x.dtype == "bool":
        return True
    return x.error.noise is None and not dtypes.is_float(x.dtype)


def candidates(x: Tensor) -> tuple[Array, Array]:
    """Its values along a first axis, its own first; and where it may have yet others."""
    value, error = np.asarray(x.array), x.error
    reach = np.broadcast_to(np.asarray(error.reach), value.shape)
    if x.dtype == "bool":
        unsure = reach > 0 if error.open is None else (reach > 0) | np.asarray(error.open)
        return np.stack([value, value ^ unsure]), np.zeros(value.shape, bool)
    if error.others is not None:
        others = np.asarray(error.others)
    else:
        others = steps_between(-np.floor(reach + 1e-6), np.floor(reach + 1e-6))
    unlisted = (reach > 0) & ~others.any(0)
    unlisted = unlisted if error.open is None else unlisted | np.asarray(error.open)
    return np.concatenate([value[None], value + as_steps(others, value)]), unlisted


def as_steps(others: Array, value: Array) -> Array:
    """In the type of `value`, where adding them wraps as the subtraction that gave them did."""
    return others if value.dtype.kind == "f" else others.astype(np.int64).astype(value.dtype)


def of_each_element(name: str, call: Call, error: Error) -> Error:
    """`error` is by the rule of an operator that works element by element."""
    operands = [x for x in call.operands if x is not None]
    if call.dtype == "bool" or not all(map(is_listed, operands)):
        return error
    # A flag starts no list among floats, since at a kink all that lies between is right too.
    has_list = any(x.error.others is not None for x in operands)
    if dtypes.is_float(call.dtype) and not (has_list and _stays_whole(name, call)):
        return error
    if not call.inexact():
        return Error(open=error.open, signed_zero=error.signed_zero, others=_none(call))
    shape = call.result.shape
    listed = {index: candidates(x) for index, x in call.inexact()}
    varies = functools.reduce(np.logical_or, ((each != each[0]).any(0) for each, _ in listed.values()))
    unlisted = np.broadcast_to(functools.reduce(np.logical_or, (u for _, u in listed.values())), shape)
    chosen = np.broadcast_to(varies, shape) & ~unlisted

    def picked(array: Array) -> Array:
        return np.broadcast_to(np.asarray(array), shape)[chosen]

    fixed = {i: picked(x) for i, x in enumerate(call.arrays) if x is not None and x.ndim and i not in listed}
    trials = itertools.product(*(list(map(picked, each)) for each, _ in listed.values()))
    if np.prod([len(each) for each, _ in listed.values()]) > _MOST_COMBINATIONS:
        return error
    try:
        found = np.stack([call.replacing(fixed | dict(zip(listed, trial))) for trial in trials])
    except ValueError:  # such as a limit of Clip, which must be a scalar
        return error
    return _listing(found, chosen, error.map(lambda part: part * unlisted))


def of_a_short_sum(call: Call, error: Error, terms_of: Callable[[Array], Array]) -> Error:
    """Of integers. `terms_of` gives an array like the operand with each sum's terms along a first axis."""
    x = call.operands[0]
    assert x is not None
    if dtypes.is_float(x.dtype) or x.error.exact or not 0 < x.size <= _MOST_TERMS * call.result.size:
        return error
    values, unlisted = candidates(x)
    unlisted = np.asarray(terms_of(unlisted).any(0))
    totals, *terms = np.stack([terms_of(each) for each in values], 1)
    for term in terms:
        totals, too_many = _distinct((totals[:, None] + term).reshape(-1, totals.shape[-1]))
        unlisted = unlisted | too_many
    chosen = ~unlisted.reshape(call.result.shape)
    return _listing(totals[:, ~unlisted], chosen, error.map(lambda part: part * ~chosen))


def moved_others(call: Call, sources: Sequence[int]) -> Array | None:
    operands = {index: x for index in sources if (x := call.operands[index]) is not None}
    if all(x.error.others is None for x in operands.values()) or not all(map(is_listed, operands.values())):
        return None

    def step(x: Tensor, place: int) -> Array:
        others = x.error.others
        return np.zeros(x.shape) if others is None or place >= len(others) else others[place]

    count = max(len(x.error.others) for x in operands.values() if x.error.others is not None)
    moved = [call.replacing({i: step(x, place) for i, x in operands.items()}) for place in range(count)]
    return np.stack(moved) if moved else _none(call)


def by_chance(x: Tensor) -> Tensor:
    """As a step reads it that keeps no list: each code is off by itself, so that the errors add in squares.

    As everywhere, σ is near the largest error, which is one step: a single code that turns moves a whole
    row of a product by that. Each further code stands for a 6σ of the real value.
    """
    error = x.error
    if error.others is None or error.slack is None or not len(error.others):
        return x
    steps = np.abs(error.others)
    is_chance = steps.max(0) > 0
    least = np.where(is_chance, np.where(steps > 0, steps, np.inf).min(0), 0)
    noise, rest = least + (steps.max(0) - least) / SIGMAS, error.slack * ~is_chance
    return Tensor(x.evaluator, x.array, x.dtype, Error(noise, rest if rest.any() else None, error.open))


def _none(call: Call) -> Array | None:
    """An integer is known to be whole without a list."""
    return np.zeros((0, *call.result.shape)) if dtypes.is_float(call.dtype) else None


def _stays_whole(name: str, call: Call) -> bool:
    if name not in _KEEPING_WHOLE or call.dtype not in dtypes.FLOATS:
        return False
    arrays = [x for x in call.arrays if x is not None and x.dtype.kind == "f"]
    limit = 1 / coarser(call.dtype, call.precision.intermediates)
    return all((x == np.rint(x)).all() for x in arrays) and bool((np.abs(call.result) < limit).all())


def _distinct(values: Array) -> tuple[Array, Array]:
    """Along the first axis, filled up with the first; and where there are too many to keep."""
    ranked = np.sort(values, 0)
    is_new = np.concatenate([np.ones_like(ranked[:1], bool), ranked[1:] != ranked[:-1]]) & (
        ranked != values[0]
    )
    count = is_new.sum(0)
    order = np.argsort(~is_new, 0, kind="stable")[: min(count.max(initial=0), MOST_OTHERS)]
    is_kept = np.take_along_axis(is_new, order, 0) & (count <= MOST_OTHERS)
    others = np.where(is_kept, np.take_along_axis(ranked, order, 0), values[0])
    return np.concatenate([values[:1], others]), count > MOST_OTHERS


def _listing(found: Array, chosen: Array, rest: Error) -> Error:
    """`found` has all the values of the `chosen` elements, and `rest` is the error of the others."""
    steps = found - found[0] * 1.0
    # The low bits of a 64-bit word are beyond float64.
    is_wild = (found != found[0]).any(0) & ~(np.abs(found * 1.0) < 2**53).all(0)
    steps, wild = np.where(is_wild | (found == found[0]), 0, steps), np.zeros(chosen.shape, bool)
    wild[chosen] = is_wild
    kept, _ = _distinct(steps)
    slack, others = np.zeros(chosen.shape), np.zeros((len(kept) - 1, *chosen.shape))
    slack[chosen], others[:, chosen] = np.abs(steps).max(0), kept[1:]
    return Error(None, slack + rest.reach, wild if rest.open is None else wild | rest.open, others=others)

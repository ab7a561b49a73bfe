"""Operators that say where the largest or smallest elements are."""

from collections.abc import Callable
from functools import partial

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import (
    Call,
    Error,
    Rule,
    exactly,
    extremum,
    no_error,
    open_if_inexact,
    revised,
    widened,
)
from opconform.ops.core import Tensor, checked_axis, op, primitive, require, vector, zeros_like
from opconform.ops.core.axes import Axes, along_its_axis, reducing
from opconform.ops.core.choices import Choice, Ranking


def _ranking(x: Array, axis: int, largest: int) -> Array:
    """Indices from best to worst, the lower first among equals."""
    if not largest:
        return np.argsort(x, axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)


def _unordered(x: Tensor, axis: int) -> Array:
    """The rows that have no order: ONNX does not say where NaN ranks."""
    unknown = np.isnan(x.array) if x.error.open is None else np.isnan(x.array) | x.error.open
    return np.any(unknown, axis, keepdims=True)


def _contested(x: Tensor, axis: int, largest: int, count: int) -> Array:
    """Which of the first `count` places another element could take, by being within its bound."""
    unordered = _unordered(x, axis)
    if not np.any(x.error.reach):
        return np.repeat(unordered, count, axis)
    order = _ranking(x.array, axis, largest)
    score, reach = (
        np.moveaxis(np.take_along_axis(part, order, axis), axis, 0)
        for part in (x.array * (1.0 if largest else -1.0), np.broadcast_to(x.error.reach, x.shape))
    )
    best_behind = np.maximum.accumulate((score + reach)[::-1])[::-1]
    worst_ahead = np.minimum.accumulate(score - reach)
    close = np.zeros(score.shape, bool)
    close[:-1] |= best_behind[1:] >= (score - reach)[:-1]
    close[1:] |= worst_ahead[:-1] <= (score + reach)[1:]
    return np.moveaxis(close[:count], 0, axis) | unordered


def _open_rows(contested: Array, axis: int) -> Error:
    return Error(open=np.asarray(contested.any(axis, keepdims=True)))


def _winner_error(largest: int) -> Rule:
    def rule(call: Call) -> Error:
        (x,) = call.operands
        assert x is not None
        return Error(open=_contested(x, call.attrs["axis"], largest, 1).reshape(call.result.shape))

    return rule


def _position(find: Callable[..., Array], x: Array, axis: int, keepdims: int, last: int) -> Array:
    axis = checked_axis(axis, x.ndim)
    require(x.shape[axis] > 0, f"axis {axis} is empty, so it has no extreme element")
    found = find(np.flip(x, axis) if last else x, axis, keepdims=bool(keepdims))
    return x.shape[axis] - 1 - found if last else found


def _winner(largest: bool) -> Callable[..., Choice]:
    def choice(x: Tensor, *, axis: int, keepdims: int, select_last_index: int) -> Choice:
        axis = checked_axis(axis, x.ndim)
        kept = (1,) if keepdims else ()
        shape = (*x.shape[:axis], *kept, *x.shape[axis + 1 :])
        usual = partial(_position, np.argmax if largest else np.argmin)
        return Choice(
            Ranking(axis, largest),
            x,
            "int64",
            with_length(x, axis, 1),
            lambda: usual(x.array, axis, 1, select_last_index),
            lambda indices: indices.reshape(shape),
        )

    return choice


def with_length(x: Tensor, axis: int, length: int) -> tuple[int, ...]:
    return (*x.shape[:axis], length, *x.shape[axis + 1 :])


def _reducing(x: Tensor, *, axis: int, keepdims: int) -> Axes:
    return reducing([axis], x, keepdims)


@primitive("ArgMax", axes=_reducing, error=_winner_error(largest=1), choice=_winner(largest=True))
def arg_max(x: Array, *, axis: int, keepdims: int, select_last_index: int) -> Array:
    return _position(np.argmax, x, axis, keepdims, select_last_index)


@primitive("ArgMin", axes=_reducing, error=_winner_error(largest=0), choice=_winner(largest=False))
def arg_min(x: Array, *, axis: int, keepdims: int, select_last_index: int) -> Array:
    return _position(np.argmin, x, axis, keepdims, select_last_index)


def _any_order(values: Array, axis: int) -> Error:
    """Each of `values` may stand in the place of any other along `axis`."""
    if not values.size:
        return Error()
    values = values.astype(np.float64)
    low, high = values.min(axis, keepdims=True), values.max(axis, keepdims=True)
    slack = np.where(low == high, 0, np.maximum(high - values, values - low))
    return Error(slack=slack, open=~np.isfinite(slack))


def _top_values_error(call: Call) -> Error:
    x, axis = call.operands[0], call.attrs["axis"]
    assert x is not None
    error = extremum(call).plus(Error(open=_unordered(x, axis)))
    return error if call.attrs["sorted"] else error.plus(_any_order(call.result, axis))


def _top_indices_error(call: Call) -> Error:
    x, axis = call.operands[0], call.attrs["axis"]
    assert x is not None
    contested = _contested(x, axis, call.attrs["largest"], call.result.shape[axis])
    error = open_if_inexact(call, [0])
    if call.attrs["sorted"]:
        return error.plus(Error(open=contested))
    return error.plus(_any_order(call.result, axis)).plus(_open_rows(contested, axis))


def _top_gradient(
    g: tuple[Tensor, ...],
    y: tuple[Tensor, ...],
    x: Tensor,
    k: Tensor,
    *,
    axis: int,
    largest: int,
    sorted: int,
) -> Tensor:
    count, upstream = y[0].shape[axis], g[0]
    if not sorted:
        upstream = widened(upstream, lambda upstream: _any_order(upstream.array, axis))
    # In order, so that each element's place is certain; which upstream value it gets is then the open part.
    indices = op.TopK(exactly(x), k, axis=axis, largest=largest, outputs=2)[1]
    certain = revised(indices, no_error)
    gradient = op.ScatterElements(zeros_like(x), certain, upstream, axis=axis)
    return widened(gradient, lambda _, x: _open_rows(_contested(x, axis, largest, count), axis), x)


def _top(x: Tensor, k: Tensor, *, axis: int, largest: int, sorted: int) -> Choice | None:
    if k.shape != (1,):
        return None
    axis = checked_axis(axis, x.ndim)
    return Choice(
        Ranking(axis, bool(largest), bool(sorted)),
        x,
        "int64",
        with_length(x, axis, *k.static()),
        lambda: top_k(x.array, k.array, axis=axis, largest=largest, sorted=sorted)[1],
        lambda indices: (op.GatherElements(x, indices, axis=axis), indices),
    )


@primitive(
    "TopK",
    axes=along_its_axis,
    choice=_top,
    error=(_top_values_error, _top_indices_error),
    gradient=(_top_gradient, None),
)
def top_k(x: Array, k: Array, *, axis: int, largest: int, sorted: int) -> tuple[Array, Array]:
    """Always in order, which `sorted=0` allows."""
    axis = checked_axis(axis, x.ndim)
    counts = vector("K", k)
    require(len(counts) == 1, f"K must hold one number, not {len(counts)}")
    require(0 <= counts[0] <= x.shape[axis], f"K is {counts[0]}, but the axis has {x.shape[axis]} elements")
    indices = np.take(_ranking(x, axis, largest), np.arange(counts[0]), axis)
    return np.take_along_axis(x, indices, axis), indices

"""Products along axes, whole and running."""

import math

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import (
    EXACT,
    Call,
    Error,
    call_for,
    exactly,
    open_if_inexact,
    revised_for_bounds,
    stored,
    unspecified,
    widened,
)
from opconform.ops.accuracy.error import coarser
from opconform.ops.core import Tensor, full_like, op, primitive
from opconform.ops.reductions.axes import (
    once_had_axes_attribute,
    overflow_of,
    reduced_axes,
    reduction_axes,
    reduction_gradient,
    scan_axes,
)
from opconform.ops.reductions.scans import scan, scan_overflow


def _multiplied(call: Call) -> Error:
    """Each multiplication adds one relative rounding. A tree over equal factors repeats the same one, so
    they add linearly. Some order may overflow or underflow on the way to a result that fits.
    """
    x = call.operands[0]
    assert x is not None
    if not dtypes.is_float(call.dtype):
        return open_if_inexact(call, [])

    def product(factors: Array) -> Array:
        return call.replacing({0: factors})

    working, declared = dtypes.working(call.dtype), call.precision.accumulator or call.precision.intermediates
    form, u = dtypes.FORMATS[declared or working], coarser(working, declared)
    size = np.abs(x.array)
    ordinary = np.where(np.isfinite(size) & (size > 0), size, 1)
    largest, smallest = product(np.maximum(ordinary, 1)), product(np.minimum(ordinary, 1))
    drift = (product(np.full(x.shape, 1 + 2.0**-30)) - 1) * 2.0**30 * u  # u for each factor
    underflows = smallest < form.smallest_normal
    slack = drift * np.abs(call.result) + np.where(underflows, form.smallest_normal * largest, 0)
    may_shrink = product(np.fmin(size, 1)) < 1
    opened = ((largest > form.largest) & may_shrink) | (underflows & np.isinf(call.result))
    if not x.error.exact:
        slack = slack + product(size + x.error.reach) - product(size)
        if x.error.open is not None:
            opened = opened | (product(np.where(x.error.open, 0.0, 1.0)) == 0)
    return Error(slack=slack, open=opened).plus(stored(call)).plus(open_if_inexact(call, [0]))


def _open_beside_infinities(gradient: Tensor, x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """Dividing a factor out and multiplying the others are both usual, and differ if it is not finite."""
    return unspecified(gradient, lambda _, x: ~np.isfinite(x.array).all(axes, keepdims=True), x)


def _others(rows: Tensor) -> Tensor:
    """For each factor along the last axis, the product of the others. Few runtimes have CumProd."""
    *outer, count = rows.shape
    if count == 1:
        return full_like(rows, 1)
    if count % 2:
        return op.Slice(_others(op.Concat(rows, np.ones((*outer, 1)), axis=-1)), [0], [count], [-1])
    left, right = op.Split(rows, [count // 2] * 2, axis=-1, outputs=2)
    rest = _others(left * right)
    return op.Concat(rest * right, rest * left, axis=-1)


def _in_any_order(others: Tensor, rows: Tensor) -> Error:
    def forward(x: Array) -> Array:
        before, after = (scan(np.multiply, x, np.array(-1), 1, reverse) for reverse in (0, 1))
        return before * after

    return _multiplied(call_for(others, [rows], forward))


def _of_exact_factors(others: Tensor, rows: Tensor) -> Error:
    return _in_any_order(others, Tensor(rows.evaluator, rows.array, rows.dtype, EXACT))


def _product_gradient(g: Tensor, y: Tensor, x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """No factor is divided out: the whole product may leave the dtype's range where the others' fits."""
    if not axes:
        return g
    if not x.size:
        return g * x
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    order = [*kept, *sorted(axes)]
    moved = x.transpose(*order)
    rows = moved.reshape((*moved.shape[: len(kept)], math.prod(moved.shape[len(kept) :])))
    others = revised_for_bounds(widened(_others(rows), _of_exact_factors, rows), _in_any_order, rows)
    others = others.reshape(moved.shape).transpose(*map(order.index, range(x.ndim)))
    return _open_beside_infinities(g * others, x, axes)


@primitive(
    "ReduceProd",
    axes=reduction_axes(),
    since=18,
    error=_multiplied,
    wide=True,
    undefined=overflow_of(np.prod),
    gradient=reduction_gradient(_product_gradient),
    domain={"data": {"uniform": [0.5, 1.6]}},
)
def reduce_prod(x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    return np.prod(x, reduced_axes(x.ndim, axes, noop_with_empty_axes), x.dtype, keepdims=bool(keepdims))


once_had_axes_attribute("ReduceProd", domain={"data": {"uniform": [0.5, 1.6]}})


def _running_product_gradient(
    g: Tensor, y: Tensor, x: Tensor, axis: Tensor, *, exclusive: int, reverse: int
) -> Tensor:
    """Each factor is divided out of the later products. A row's first zero is left out of them instead."""

    def later(products: Tensor) -> Tensor:
        return op.CumSum(g * products, axis, exclusive=exclusive, reverse=int(not reverse))

    zero = op.Equal(exactly(x), 0)
    first_zero = zero & op.Equal(op.CumSum(zero.to("int64"), axis, reverse=reverse), 1)
    without = op.CumProd(op.Where(first_zero, 1, x), axis, exclusive=exclusive, reverse=reverse)
    gradient = op.Where(first_zero, later(without), later(y) / op.Where(zero, 1, x))
    return _open_beside_infinities(gradient, x, tuple(np.ravel(axis.static())))


@primitive(
    "CumProd",
    axes=scan_axes,
    error=_multiplied,
    wide=True,
    undefined=scan_overflow(np.multiply),
    gradient=(_running_product_gradient, None),
    domain={"x": {"uniform": [0.5, 1.6]}},
)
def cum_prod(x: Array, axis: Array, *, exclusive: int, reverse: int) -> Array:
    return scan(np.multiply, x, axis, exclusive, reverse)

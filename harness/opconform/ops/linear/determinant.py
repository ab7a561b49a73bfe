"""The determinant, by elimination with partial pivoting."""

import itertools
from functools import partial
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, stored, widened
from opconform.ops.core import Tensor, limit_size, op, primitive, require

# Up to this size, libraries expand the determinant into its products instead of eliminating.
_WRITTEN_OUT = 4


class Elimination(NamedTuple):
    """For each matrix x of a stack, `x[order] = lower @ upper`."""

    lower: Array
    upper: Array
    order: Array
    sign: Array  # of the order

    @property
    def pivots(self) -> Array:
        return np.diagonal(self.upper, axis1=1, axis2=2)

    def in_given_order(self, rows: Array) -> Array:
        return np.take_along_axis(rows, np.argsort(self.order)[:, :, None], axis=1)

    def met(self) -> Array:
        """For each element of x, the 2-norm of the terms that elimination takes from it."""
        return self.in_given_order(np.sqrt(np.square(self.lower) @ np.square(self.upper)))


def _stacked(x: Array) -> Array:
    return x.reshape(int(np.prod(x.shape[:-2])), *x.shape[-2:])


def _eliminated(stack: Array) -> Elimination:
    work, (count, n, _) = stack.copy(), stack.shape
    each, order, sign = np.arange(count), np.tile(np.arange(n), (count, 1)), np.ones(count, stack.dtype)
    for k in range(n - 1):
        best = k + np.abs(work[:, k:, k]).argmax(1)
        for rows in (work, order):
            rows[each, best], rows[:, k] = rows[:, k].copy(), rows[each, best]
        sign[best != k] *= -1
        work[:, k + 1 :, k] /= np.where(work[:, k, k] == 0, 1, work[:, k, k])[:, None]
        work[:, k + 1 :, k + 1 :] -= work[:, k + 1 :, k, None] * work[:, None, k, k + 1 :]
    return Elimination(np.tril(work, -1) + np.eye(n, dtype=stack.dtype), np.triu(work), order, sign)


def _cofactor_sizes(steps: Elimination, u: float) -> Array:
    """How far the determinant moves with each element. No pivot counts as smaller than its own error,
    which keeps this finite for a singular matrix.
    """
    upper, diagonal = steps.upper.copy(), np.arange(steps.upper.shape[-1])
    pivots = np.maximum(np.abs(steps.pivots), u * np.abs(steps.lower * upper.swapaxes(1, 2)).sum(2))
    upper[:, diagonal, diagonal] = np.copysign(np.where(pivots > 0, pivots, u), steps.pivots)
    inverse = np.linalg.inv(upper) @ np.linalg.inv(steps.lower)
    volume = np.abs(upper[:, diagonal, diagonal].prod(1))
    return steps.in_given_order(np.abs(inverse).swapaxes(1, 2) * volume[:, None, None])


def _norm(stack: Array) -> Array:
    return np.hypot.reduce(stack, axis=(1, 2), initial=0)


def _det_error(call: Call) -> Error:
    """Elimination, by rows or by columns, is exact for a matrix whose elements are off by the rounding of
    a sum of n terms; the cofactors carry that, and the operand's own error, to the result.
    """
    (x,) = call.operands
    assert x is not None
    given, n, u = _stacked(x.array), x.shape[-1], call.roundoff()
    # Taking out a power of two keeps the squares below in range.
    finite = np.where(np.isfinite(given), given, 0)
    exponent = np.frexp(np.abs(finite).max((1, 2), initial=0))[1]
    stack = np.ldexp(finite, -exponent[:, None, None])
    by_rows, by_columns = _eliminated(stack), _eliminated(stack.swapaxes(1, 2))
    cofactors = _cofactor_sizes(by_rows, u)
    noise = _norm(cofactors * np.maximum(by_rows.met(), by_columns.met().swapaxes(1, 2))) * np.sqrt(n) / 2
    if n <= _WRITTEN_OUT:
        orders = np.array(list(itertools.permutations(range(n))), int)
        noise = np.maximum(noise, _norm(stack[:, np.arange(n), orders].prod(2, keepdims=True)))

    # NumPy adds the pivots' logarithms. Others multiply the pivots, and may leave the range on the way.
    logs = np.log(np.where(by_rows.pivots == 0, 1, np.ldexp(np.abs(by_rows.pivots), exponent[:, None])))
    noise = np.ldexp(u * noise, n * exponent) + u / 2 * np.abs(logs).sum(1) * np.abs(call.result.ravel())
    form = dtypes.FORMATS[dtypes.working(call.dtype)]
    up, down = logs.clip(min=0).sum(1), logs.clip(max=0).sum(1)
    strays = ((up > np.log(form.largest)) & (down < 0)) | ((down < np.log(form.smallest_normal)) & (up > 0))
    # Whether an infinity ends as NaN depends on the pivots chosen, and a zero lets BLAS skip a NaN.
    wild = np.isinf(given).any((1, 2)) | (np.isnan(given).any((1, 2)) & (given == 0).any((1, 2)))
    error = Error(noise, open=strays | wild)

    if not x.error.exact:
        slopes = np.ldexp(cofactors, (n - 1) * exponent[:, None, None])
        parts = [np.zeros(given.shape) if part is None else _stacked(part) for part in x.error.parts]
        opened = np.asarray(parts[2].any((1, 2)))
        error = error.plus(Error(_norm(slopes * parts[0]), (slopes * parts[1]).sum((1, 2)), opened))
    return error.map(lambda part: part.reshape(call.result.shape)).plus(stored(call))


def _through_the_inverse(cofactors: Tensor, x: Tensor, *, n: int) -> Error:
    """Most kernels do invert, which is accurate relative to the largest element only."""
    largest = np.abs(cofactors.array).max((-2, -1), keepdims=True, initial=0)
    wild = np.asarray(~np.isfinite(x.array).all((-2, -1), keepdims=True))
    return Error(dtypes.FORMATS[x.dtype].roundoff * np.sqrt(n) * largest, open=wild)


def _det_gradient(g: Tensor, y: Tensor, x: Tensor) -> Tensor:
    """Cofactor (i, j) is the determinant with row i and column j cleared, but for a 1 where they cross.
    Unlike det · inverse, that holds for singular matrices too.
    """
    *batch, n, _ = x.shape
    limit_size((*batch, n, n, n, n))
    i, j, row, column = np.indices((n,) * 4, sparse=True)
    copies = x.reshape((*batch, 1, 1, n, n))
    cofactors = op.Det(op.Where((row == i) | (column == j), (row == i) & (column == j), copies))
    return g.reshape((*batch, 1, 1)) * widened(cofactors, partial(_through_the_inverse, n=n), x)


@primitive("Det", error=_det_error, gradient=_det_gradient, wide=True)
def det(x: Array) -> Array:
    require(x.ndim >= 2 and x.shape[-1] == x.shape[-2], f"shape {list(x.shape)} is not of square matrices")
    steps = _eliminated(_stacked(x))
    fractions, exponents = np.frexp(steps.pivots)  # so that no partial product overflows
    return np.ldexp(steps.sign * fractions.prod(1), exponents.sum(1)).reshape(x.shape[:-2])

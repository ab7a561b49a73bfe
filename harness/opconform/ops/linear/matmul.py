"""Products of matrices."""

import math

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, contracted, either, everywhere, shifts, unspecified
from opconform.ops.accuracy.drift import Sample, sampled
from opconform.ops.core import (
    InvalidInput,
    Tensor,
    broadcast_shape,
    composite,
    limit_size,
    op,
    primitive,
    require,
    require_broadcasts_to,
    sum_to_shape,
)
from opconform.ops.core.axes import Axes, broadcasting


def _first_half(call: Call) -> Array:
    a, b = call.arrays
    positions, length = call.positions([-1])
    half = np.searchsorted(positions, length // 2)
    return a[..., :half] @ (b[:half] if b.ndim == 1 else b[..., :half, :])


def _sample(call: Call) -> Sample:
    a, b = call.arrays
    positions, _ = call.positions([-1])
    some = sampled(positions)
    rows, columns = np.atleast_2d(a), b[None] if b.ndim == 1 else b.swapaxes(-1, -2)
    return Sample(positions[some], [rows[..., :, None, some], columns[..., None, :, some]])


def _any_factor(a: Array, b: Array) -> tuple[Array, Array]:
    are_matrices = min(a.ndim, b.ndim) > 1
    return np.any(a, -1, keepdims=are_matrices), np.any(b, max(b.ndim - 2, 0), keepdims=are_matrices)


def _as_matrices(g: Tensor, a: Tensor, b: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """With the axes that a vector operand drops put back."""
    if a.ndim > 1 and b.ndim > 1:
        return g, a, b
    a = a.reshape((1, *a.shape)) if a.ndim == 1 else a
    b = b.reshape((*b.shape, 1)) if b.ndim == 1 else b
    return g.reshape((*broadcast_shape(a.shape[:-2], b.shape[:-2]), a.shape[-2], b.shape[-1])), a, b


def _left_gradient(g: Tensor, y: Tensor, a: Tensor, b: Tensor) -> Tensor:
    g, left, right = _as_matrices(g, a, b)
    return sum_to_shape(g @ right.mT, left.shape).reshape(a.shape)


def _right_gradient(g: Tensor, y: Tensor, a: Tensor, b: Tensor) -> Tensor:
    g, left, right = _as_matrices(g, a, b)
    return sum_to_shape(left.mT @ g, right.shape).reshape(b.shape)


def _shift(moves: shifts.Moves, y: Array, a: Array, b: Array) -> Array | None:
    return shifts.of_a_product(moves, y, a, b, np.matmul) if min(a.ndim, b.ndim) > 1 else None


def _matmul_axes(a: Tensor, b: Tensor) -> Axes:
    rows = ["row"] if a.ndim > 1 else []
    columns = ["column"] if b.ndim > 1 else []
    left, right = (
        [*broadcasting(a.shape[:-2]), *rows, "term"],
        [*broadcasting(b.shape[:-2]), "term", *columns],
    )
    return Axes([left, right], [*range(2 - max(a.ndim, b.ndim), 0), *rows, *columns])


@primitive(
    "MatMul",
    shift=_shift,
    axes=_matmul_axes,
    error=contracted(
        terms=lambda call: call.arrays[0].shape[-1],
        sample=_sample,
        any_factor=_any_factor,
        halfway=_first_half,
    ),
    gradient=(_left_gradient, _right_gradient),
)
def matmul(a: Array, b: Array) -> Array:
    require(a.ndim and b.ndim, "neither input may be a scalar")
    inner = b.shape[-2] if b.ndim > 1 else b.shape[0]
    if a.shape[-1] != inner:
        raise InvalidInput(
            f"shapes {list(a.shape)} and {list(b.shape)} do not fit: {a.shape[-1]} is not {inner}"
        )
    columns = b.shape[-1:] if b.ndim > 1 else ()
    limit_size((*broadcast_shape(a.shape[:-2], b.shape[:-2]), *a.shape[-2:-1], *columns))
    return np.matmul(a, b)


def _scaled(x: Tensor, factor: float) -> Tensor:
    if factor == 1:
        return x
    if dtypes.is_float(x.dtype) or (factor.is_integer() and (factor >= 0 or x.dtype.startswith("int"))):
        return x * factor
    # The specification does not say how a fraction of an integer is rounded.
    return unspecified((x.to("float64") * factor).to(x.dtype), everywhere)


def _rows(x: Tensor) -> Tensor:
    return x.reshape((math.prod(x.shape[:-1]), x.shape[-1]))


def _turned(x: Tensor, transposed: int) -> Tensor:
    return x.mT if transposed and x.ndim > 1 else x


def _gemm_left_gradient(
    g: Tensor, y: Tensor, a: Tensor, b: Tensor, c: Tensor | None, *, alpha: float, transA: int, transB: int
) -> Tensor:
    rows = op.Gemm(_rows(g), b, alpha=alpha, transB=int(not transB))
    return _turned(rows.reshape((*g.shape[:-1], rows.shape[1])), transA)


def _gemm_right_gradient(
    g: Tensor, y: Tensor, a: Tensor, b: Tensor, c: Tensor | None, *, alpha: float, transA: int, transB: int
) -> Tensor:
    factors = [_rows(_turned(a, transA)), _rows(g)]
    return op.Gemm(*(factors[::-1] if transB else factors), alpha=alpha, transA=1)


# Not `wide`, which would cover the gradient of C too: autodiff stores beta · g before it sums that.
@composite(
    "Gemm",
    gradient=(_gemm_left_gradient, _gemm_right_gradient, lambda g, y, a, b, c, *, beta: _scaled(g, beta)),
    late_shapes=lambda a, b, c: 0 if len(a) == 2 else 29,
)
def gemm(
    a: Tensor, b: Tensor, c: Tensor | None, *, alpha: float, beta: float, transA: int, transB: int
) -> Tensor:
    require(a.ndim, "A cannot be a scalar")
    require(b.ndim == 2, f"B must be a matrix, not {list(b.shape)}")
    wide = dtypes.working(a.dtype)
    product = _scaled(_turned(a, transA).to(wide) @ _turned(b, transB).to(wide), alpha)
    if c is None:
        return product
    require_broadcasts_to("C", c.shape, product.shape)
    y = product + _scaled(c.to(wide), beta)
    # With beta = 0, BLAS does not read C, while the formula makes 0 · NaN a NaN.
    return y if beta else either(product, y)

"""Reductions that pick the largest or the smallest."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import Error, exactly, extremum, widened
from opconform.ops.core import Tensor, op, primitive
from opconform.ops.reductions.axes import reduced_axes, with_kept_axes


def shared_among_winners(g: Tensor, y: Tensor, x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """`g` divided among the elements of `x` that equal `y`, their extreme along `axes`.

    Where several are equal, or within their bounds of it, any division among them is right.
    """
    wins = op.Equal(exactly(x), exactly(y))
    share = op.Where(wins, g / wins.to(g.dtype).sum(axes), 0)

    def contested() -> Error:
        near = wins.array | (np.abs(x.array - y.array) <= x.error.reach + y.error.reach)
        tied = near & (near.sum(axes, keepdims=True) > 1)
        return Error(slack=np.where(tied, np.abs(g.array) + g.error.reach, 0), open=np.isnan(y.array))

    return widened(share, contested)


def _extreme_gradient(
    g: Tensor, y: Tensor, x: Tensor, axes: Tensor | None, *, noop_with_empty_axes: int
) -> Tensor:
    over = reduced_axes(x.ndim, axes, noop_with_empty_axes)
    return shared_among_winners(with_kept_axes(g, x, over), with_kept_axes(y, x, over), x, over)


def lowest(x: Array) -> float:
    return -np.inf if x.dtype.kind == "f" else False if x.dtype.kind == "b" else np.iinfo(x.dtype).min


@primitive("ReduceMax", since=18, error=extremum, gradient=_extreme_gradient)
def reduce_max(x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int) -> Array:
    over = reduced_axes(x.ndim, axes, noop_with_empty_axes)
    return np.max(x, over, keepdims=bool(keepdims), initial=lowest(x))

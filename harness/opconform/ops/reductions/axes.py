"""What all reductions share."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.dtypes import Array, as_array
from opconform.ops.core import Tensor, checked_axes, composite, op, vector
from opconform.ops.core.axes import Axes, Rule, along, reducing


def reduced_axes(rank: int, axes: Array | Tensor | None, noop_with_empty_axes: int) -> tuple[int, ...]:
    given = [] if axes is None else vector("axes", axes.array if isinstance(axes, Tensor) else axes)
    return checked_axes(given, rank) if given or noop_with_empty_axes else tuple(range(rank))


def with_kept_axes(y: Tensor, x: Tensor, axes: tuple[int, ...]) -> Tensor:
    """A reduction's result, shaped to broadcast against its input."""
    return y.reshape(1 if axis in axes else size for axis, size in enumerate(x.shape))


def as_rows(x: Array, axes: tuple[int, ...]) -> Array:
    """`x` with the reduced axes merged into a last one."""
    kept = [axis for axis in range(x.ndim) if axis not in axes]
    length = math.prod(x.shape[axis] for axis in axes)
    return np.transpose(x, kept + sorted(axes)).reshape([*(x.shape[axis] for axis in kept), length])


def reduction_gradient(rule: Callable[[Tensor, Tensor, Tensor, tuple[int, ...]], Tensor]) -> Any:
    """A gradient rule from `rule(g, y, x, reduced axes)`, in which `g` and `y` broadcast against `x`."""

    def gradient(
        g: Tensor, y: Tensor, x: Tensor, axes: Tensor | None, *, noop_with_empty_axes: int
    ) -> Tensor:
        over = reduced_axes(x.ndim, axes, noop_with_empty_axes)
        return rule(with_kept_axes(g, x, over), with_kept_axes(y, x, over), x, over)

    return gradient


def wraps_around(compute: Callable[[Array], Array], x: Array) -> Array | bool:
    """Where an integer result does not fit its type. ONNX does not say whether it wraps or saturates."""
    if x.dtype.kind == "f":
        return False
    # Wrapping moves a value by a multiple of 2^bits, far more than float64's rounding does.
    return ~(np.abs(compute(x.astype(np.float64)) - compute(x)) < 2.0 ** (8 * x.itemsize - 1))


def overflow_of(reduce: Callable[..., Array], term: Callable[[Array], Array] = as_array) -> Any:
    """The `undefined` of a reduction that applies `reduce` to each element's `term`."""

    def undefined(x: Array, axes: Array | None, *, keepdims: int, noop_with_empty_axes: int) -> Array | bool:
        over = reduced_axes(x.ndim, axes, noop_with_empty_axes)
        return wraps_around(lambda a: reduce(term(a), over, a.dtype, keepdims=bool(keepdims)), x)

    return undefined


def once_had_axes_attribute(name: str, until: int = 17, **details: Any) -> None:
    """Define the older form of a reduction, in which `axes` was an attribute."""

    @composite(name, since=7, until=until, **details)
    def older(x: Tensor, *, axes: list[int] | None, keepdims: int) -> Tensor:
        return getattr(op, name)(x, axes or None, keepdims=keepdims)


def reduction_axes(sums: bool = False) -> Rule:
    def rule(x: Tensor, axes: Tensor | None, *, keepdims: int, noop_with_empty_axes: int) -> Axes:
        return reducing(reduced_axes(x.ndim, axes, noop_with_empty_axes), x, keepdims, sums)

    return rule


def scan_axes(x: Tensor, axis: Tensor) -> Axes:
    return along(axis.array.ravel().tolist(), x)

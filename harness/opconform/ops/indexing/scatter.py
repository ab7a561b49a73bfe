"""Writing elements by index."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, exactly, unspecified, widened
from opconform.ops.core import Tensor, full_like, op, primitive, zeros_like
from opconform.ops.core.axes import along
from opconform.ops.indexing.addressing import ANY_AXIS_INDICES, element_positions, tuple_positions
from opconform.ops.indexing.combining import combined, combining_error, hits

_REDUCTIONS = {"reduction": ("none", "add", "mul", "max", "min", "mean")}
_LATE = {"max": 18, "min": 18, "mean": 29}


class _Places(NamedTuple):
    """One node's indices, as the two operations that gradients are written in."""

    read: Callable[[Tensor], Tensor]
    write: Callable[[Tensor, Tensor, str], Tensor]


def _data_gradient(at: _Places, g: Tensor, y: Tensor, x: Tensor, updates: Tensor, reduction: str) -> Tensor:
    if reduction == "none":
        return at.write(g, zeros_like(updates), "none")
    if reduction == "add":
        return g
    if reduction == "mean":
        return g / _group_sizes(at, x, updates)
    if reduction == "mul":
        return g * at.write(full_like(x, 1), updates, "mul")
    return _winners_share(at, g, y, x, updates, x, lambda tensor: tensor)


def _updates_gradient(
    at: _Places, g: Tensor, y: Tensor, x: Tensor, updates: Tensor, reduction: str
) -> Tensor:
    if reduction == "none":
        return unspecified(at.read(g), lambda: at.read(_group_sizes(at, x, updates)).array > 2)
    if reduction == "add":
        return at.read(g)
    if reduction == "mean":
        return at.read(g / _group_sizes(at, x, updates))
    if reduction == "mul":
        return at.read(g) * _other_factors(at, x, updates)
    return _winners_share(at, g, y, x, updates, updates, at.read)


def _counted(at: _Places, in_data: Tensor, in_updates: Tensor) -> Tensor:
    """How many of each element's group are marked. Counted in integers, which 16-bit floats cannot hold."""
    return at.write(in_data.to("int32"), in_updates.to("int32"), "add")


def _group_sizes(at: _Places, x: Tensor, updates: Tensor) -> Tensor:
    one = x.constant(1, "int32")
    return _counted(at, one.expand(x.shape), one.expand(updates.shape)).to(x.dtype)


def _other_factors(at: _Places, x: Tensor, updates: Tensor) -> Tensor:
    """For each update, the product of the rest of its group."""
    zero = op.Equal(exactly(updates), 0)
    divisor = op.Where(zero, 1, updates)
    zeros = _counted(at, x.constant(0, "int32").expand(x.shape), zero)
    return op.Where(at.read(zeros) > zero.to("int32"), 0, at.read(at.write(x, divisor, "mul")) / divisor)


def _winners_share(
    at: _Places,
    g: Tensor,
    y: Tensor,
    x: Tensor,
    updates: Tensor,
    own: Tensor,
    beside: Callable[[Tensor], Tensor],
) -> Tensor:
    """The gradient of `own`, the data or the updates; `beside` aligns an output-shaped tensor with it.

    Where several of a group are equal, or within their bounds of it, any division among them is right.
    """

    def wins(value: Tensor, best: Tensor) -> Tensor:
        return op.Equal(exactly(value), exactly(best))

    def near(value: Tensor, best: Tensor) -> Any:
        gap = np.abs(value.array - best.array)
        return (value.array == best.array) | (gap <= value.error.reach + best.error.reach)

    def contested() -> Error:
        rivals = _counted(at, x.constant(near(x, y), "bool"), x.constant(near(updates, at.read(y)), "bool"))
        tied, whole = near(own, beside(y)) & (beside(rivals).array > 1), beside(g)
        return Error(
            None, np.where(tied, np.abs(whole.array) + whole.error.reach, 0), np.isnan(beside(y).array)
        )

    winners = _counted(at, wins(x, y), wins(updates, at.read(y))).to(g.dtype)
    return widened(op.Where(wins(own, beside(y)), beside(g / winners), 0), contested)


def _rules(places: Callable[..., _Places]) -> tuple[Any, ...]:
    def rule(
        g: Tensor, y: Tensor, x: Tensor, indices: Tensor, updates: Tensor, *, index: int, **attrs: Any
    ) -> Tensor:
        of_input = _updates_gradient if index else _data_gradient
        at, reduction = places(indices, attrs.get("axis")), attrs["reduction"]
        if reduction in ("max", "min") and x.dtype in dtypes.HALVES:
            # A runtime may keep an input in float32 and yet round y, which would then equal none of it.
            x, updates = x.to("float32"), updates.to("float32")
            y = at.write(x, updates, reduction)
        return of_input(at, g, y, x, updates, reduction)

    return rule, None, rule


def _collisions(data: Array, positions: Array, reduction: str) -> Array | bool:
    """Without a reduction, updates "must not" meet, but nobody is asked to check."""
    return reduction == "none" and hits(positions, data.shape) > 1


def _element_places(indices: Tensor, axis: int) -> _Places:
    return _Places(
        lambda x: op.GatherElements(x, indices, axis=axis),
        lambda x, updates, reduction: op.ScatterElements(x, indices, updates, axis=axis, reduction=reduction),
    )


def _elements_error(call: Call) -> Error:
    return combining_error(call, element_positions(call.result.shape, call.arrays[1], call.attrs["axis"]))


def _elements_undefined(data: Array, indices: Array, updates: Array, *, axis: int, reduction: str) -> Any:
    return _collisions(data, element_positions(data.shape, indices, axis), reduction)


@primitive(
    "ScatterElements",
    axes=lambda x, indices, updates, *, axis: along([axis], x, indices, updates),
    error=_elements_error,
    gradient=_rules(_element_places),
    undefined=_elements_undefined,
    choices=_REDUCTIONS,
    late_choices=_LATE,
    domain=ANY_AXIS_INDICES,
)
def scatter_elements(data: Array, indices: Array, updates: Array, *, axis: int, reduction: str) -> Array:
    return combined(data, element_positions(data.shape, indices, axis), updates, reduction)


def _tuple_places(indices: Tensor, axis: None) -> _Places:
    def read(x: Tensor) -> Tensor:
        return op.GatherND(x, indices) if indices.shape[-1] else x.expand(indices.shape[:-1] + x.shape)

    return _Places(read, lambda x, updates, reduction: op.ScatterND(x, indices, updates, reduction=reduction))


def _nd_undefined(data: Array, indices: Array, updates: Array, *, reduction: str) -> Any:
    return _collisions(data, tuple_positions(data.shape, indices), reduction)


@primitive(
    "ScatterND",
    error=lambda call: combining_error(call, tuple_positions(call.result.shape, call.arrays[1])),
    gradient=_rules(_tuple_places),
    undefined=_nd_undefined,
    choices=_REDUCTIONS,
    late_choices=_LATE,
    domain=ANY_AXIS_INDICES,
)
def scatter_nd(data: Array, indices: Array, updates: Array, *, reduction: str) -> Array:
    return combined(data, tuple_positions(data.shape, indices), updates, reduction)

"""Writing elements by index."""

from functools import partial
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

    indices: Tensor
    axis: int | None  # None for ScatterND

    def read(self, x: Tensor) -> Tensor:
        indices = self.indices
        if self.axis is not None:
            return op.GatherElements(x, indices, axis=self.axis)
        return op.GatherND(x, indices) if indices.shape[-1] else x.expand(indices.shape[:-1] + x.shape)

    def write(self, x: Tensor, updates: Tensor, reduction: str) -> Tensor:
        if self.axis is not None:
            return op.ScatterElements(x, self.indices, updates, axis=self.axis, reduction=reduction)
        return op.ScatterND(x, self.indices, updates, reduction=reduction)


def _data_gradient(at: _Places, g: Tensor, y: Tensor, x: Tensor, updates: Tensor, reduction: str) -> Tensor:
    if reduction == "none":
        return at.write(g, zeros_like(updates), "none")
    if reduction == "add":
        return g
    if reduction == "mean":
        return g / _group_sizes(at, x, updates)
    if reduction == "mul":
        return g * at.write(full_like(x, 1), updates, "mul")
    return _winners_share(at, g, y, x, updates, of_updates=False)


def _updates_gradient(
    at: _Places, g: Tensor, y: Tensor, x: Tensor, updates: Tensor, reduction: str
) -> Tensor:
    if reduction == "none":
        return unspecified(at.read(g), partial(_colliding, axis=at.axis), x, at.indices, updates)
    if reduction == "add":
        return at.read(g)
    if reduction == "mean":
        return at.read(g / _group_sizes(at, x, updates))
    if reduction == "mul":
        return at.read(g) * _other_factors(at, x, updates)
    return _winners_share(at, g, y, x, updates, of_updates=True)


def _counted(at: _Places, in_data: Tensor, in_updates: Tensor) -> Tensor:
    """How many of each element's group are marked. Counted in integers, which 16-bit floats cannot hold."""
    return at.write(in_data.to("int32"), in_updates.to("int32"), "add")


def _group_sizes(at: _Places, x: Tensor, updates: Tensor) -> Tensor:
    one = x.constant(1, "int32")
    return _counted(at, one.expand(x.shape), one.expand(updates.shape)).to(x.dtype)


def _colliding(gradient: Tensor, x: Tensor, indices: Tensor, updates: Tensor, *, axis: int | None) -> Array:
    at = _Places(indices, axis)
    return at.read(_group_sizes(at, x, updates)).array > 2


def _other_factors(at: _Places, x: Tensor, updates: Tensor) -> Tensor:
    """For each update, the product of the rest of its group."""
    zero = op.Equal(exactly(updates), 0)
    divisor = op.Where(zero, 1, updates)
    zeros = _counted(at, x.constant(0, "int32").expand(x.shape), zero)
    return op.Where(at.read(zeros) > zero.to("int32"), 0, at.read(at.write(x, divisor, "mul")) / divisor)


def _wins(value: Tensor, best: Tensor) -> Tensor:
    return op.Equal(exactly(value), exactly(best))


def _near(value: Tensor, best: Tensor) -> Array:
    gap = np.abs(value.array - best.array)
    return (value.array == best.array) | (gap <= value.error.reach + best.error.reach)


def _contested(share: Tensor, *operands: Tensor, axis: int | None, of_updates: bool) -> Error:
    """Where several of a group are equal, or within their bounds of it, any division among them is right."""
    g, y, x, indices, updates = operands
    at = _Places(indices, axis)
    own, beside = (updates, at.read) if of_updates else (x, lambda tensor: tensor)
    rivals = _counted(at, x.constant(_near(x, y), "bool"), x.constant(_near(updates, at.read(y)), "bool"))
    tied, whole = _near(own, beside(y)) & (beside(rivals).array > 1), beside(g)
    return Error(None, np.where(tied, np.abs(whole.array) + whole.error.reach, 0), np.isnan(beside(y).array))


def _winners_share(at: _Places, g: Tensor, y: Tensor, x: Tensor, updates: Tensor, of_updates: bool) -> Tensor:
    """The gradient of `own`, the data or the updates; `beside` aligns an output-shaped tensor with it."""
    own, beside = (updates, at.read) if of_updates else (x, lambda tensor: tensor)
    winners = _counted(at, _wins(x, y), _wins(updates, at.read(y))).to(g.dtype)
    share = op.Where(_wins(own, beside(y)), beside(g / winners), 0)
    contested = partial(_contested, axis=at.axis, of_updates=of_updates)
    return widened(share, contested, g, y, x, at.indices, updates)


def _gradient(
    g: Tensor, y: Tensor, x: Tensor, indices: Tensor, updates: Tensor, *, index: int, **attrs: Any
) -> Tensor:
    of_input = _updates_gradient if index else _data_gradient
    at, reduction = _Places(indices, attrs.get("axis")), attrs["reduction"]
    if reduction in ("max", "min") and x.dtype in dtypes.HALVES:
        # A runtime may keep an input in float32 and yet round y, which would then equal none of it.
        x, updates = x.to("float32"), updates.to("float32")
        y = at.write(x, updates, reduction)
    return of_input(at, g, y, x, updates, reduction)


def _collisions(data: Array, positions: Array, reduction: str) -> Array | bool:
    """Without a reduction, updates "must not" meet, but nobody is asked to check."""
    return reduction == "none" and hits(positions, data.shape) > 1


def _elements_error(call: Call) -> Error:
    return combining_error(call, element_positions(call.result.shape, call.arrays[1], call.attrs["axis"]))


def _elements_undefined(data: Array, indices: Array, updates: Array, *, axis: int, reduction: str) -> Any:
    return _collisions(data, element_positions(data.shape, indices, axis), reduction)


@primitive(
    "ScatterElements",
    axes=lambda x, indices, updates, *, axis: along([axis], x, indices, updates),
    error=_elements_error,
    gradient=(_gradient, None, _gradient),
    undefined=_elements_undefined,
    choices=_REDUCTIONS,
    late_choices=_LATE,
    domain=ANY_AXIS_INDICES,
)
def scatter_elements(data: Array, indices: Array, updates: Array, *, axis: int, reduction: str) -> Array:
    return combined(data, element_positions(data.shape, indices, axis), updates, reduction)


def _nd_undefined(data: Array, indices: Array, updates: Array, *, reduction: str) -> Any:
    return _collisions(data, tuple_positions(data.shape, indices), reduction)


@primitive(
    "ScatterND",
    error=lambda call: combining_error(call, tuple_positions(call.result.shape, call.arrays[1])),
    gradient=(_gradient, None, _gradient),
    undefined=_nd_undefined,
    choices=_REDUCTIONS,
    late_choices=_LATE,
    domain=ANY_AXIS_INDICES,
)
def scatter_nd(data: Array, indices: Array, updates: Array, *, reduction: str) -> Array:
    return combined(data, tuple_positions(data.shape, indices), updates, reduction)

"""Tensors made from a few numbers."""

import math
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, decided, rounding, stored
from opconform.ops.core import Tensor, limit_size, primitive, require, vector

_CONSTANT_DTYPES = {
    "value": None,
    "value_float": "float32",
    "value_floats": "float32",
    "value_int": "int64",
    "value_ints": "int64",
}


def _copied(call: Call) -> Error:
    return decided(call)._replace(signed_zero=True)


def constant(**attrs: Any) -> Array:
    given = [name for name, value in attrs.items() if value is not None and name != "outputs"]
    require(len(given) == 1, f"exactly one attribute must give the value, not {len(given)}")
    (name,) = given
    require(name in _CONSTANT_DTYPES, f"{name} is not implemented: tensors here are dense and numeric")
    return np.array(attrs[name], _CONSTANT_DTYPES[name])


primitive(
    "Constant", since=9, error=_copied, result_dtypes=lambda **attrs: [dtypes.name_of(constant(**attrs))]
)(constant)


@primitive(
    "ConstantOfShape",
    error=_copied,
    fill=lambda shape, *, value: {"value": np.zeros(1, np.float32) if value is None else value},
    result_dtypes=lambda shape, *, value: ["float32" if value is None else dtypes.name_of(value)],
)
def constant_of_shape(shape: Array, *, value: Array) -> Array:
    sizes = vector("input", shape)
    require(min(sizes, default=0) >= 0, f"shape {sizes} has a negative size")
    require(value.shape == (1,), f"value must have shape [1], not {list(value.shape)}")
    limit_size(max(size, 1) for size in sizes)
    return np.full(sizes, value[0], value.dtype)


def _range_error(call: Call) -> Error:
    """The text computes `start + i * delta`, and the function body adds `delta` again and again."""
    if not dtypes.is_float(call.dtype):
        return decided(call)
    start, _, delta = call.arrays
    inside = dtypes.BY_ONNX_CODE[call.attrs["stash_type"]] if call.dtype in dtypes.HALVES else call.dtype
    steps = np.where(np.arange(call.result.size) > 0, delta, start)
    drift = np.abs(dtypes.widest(np.cumsum(dtypes.convert(steps, inside))) - call.result)
    product = rounding(call.result - start, inside, call.precision.intermediates)
    return Error(product, drift).plus(stored(call)).plus(decided(call))


def _delta_gradient(g: Tensor, y: Tensor, start: Tensor, limit: Tensor, delta: Tensor) -> Tensor:
    return g * np.arange(g.size)


@primitive(
    "Range",
    error=_range_error,
    gradient=(lambda g, y, *bounds: g, None, _delta_gradient),
    wide=True,
    choices={"stash_type": tuple(dtypes.ONNX_CODES[dtype] for dtype in dtypes.FLOATS)},
)
def range_(start: Array, limit: Array, delta: Array, *, stash_type: int) -> Array:
    """`stash_type` only sets how far off the result may be."""
    require(start.ndim == limit.ndim == delta.ndim == 0, "start, limit and delta must be scalars")
    first, last, step = start.item(), limit.item(), delta.item()
    require(step != 0 and all(map(math.isfinite, (first, last, step))), "the range has no finite length")
    count = (last - first) / step if start.dtype.kind == "f" else -((first - last) // step)
    count = math.ceil(min(max(count, 0), 2**63))
    limit_size([count])
    # Integers may wrap on the way, and wrap back, since every result lies between start and limit.
    return start + np.arange(count).astype(start.dtype) * delta

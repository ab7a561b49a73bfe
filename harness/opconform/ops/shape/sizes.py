"""Operators that read a tensor's shape and none of its elements."""

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import from_shape
from opconform.ops.core import primitive, require
from opconform.ops.elementwise.cast import dtype_of_code


@primitive("Shape", error=from_shape)
def shape(data: Array, *, start: int, end: int | None) -> Array:
    return np.array(data.shape[start:end], np.int64)


@primitive("Size", error=from_shape)
def size(data: Array) -> Array:
    return np.array(data.size, np.int64)


@primitive(
    "EyeLike",
    error=from_shape,
    result_dtypes=lambda x, *, dtype: [x if dtype is None else dtype_of_code(dtype)],
)
def eye_like(x: Array, *, k: int) -> Array:
    require(x.ndim == 2, f"the input must have 2 axes, not {x.ndim}")
    return np.asarray(np.arange(x.shape[1]) - np.arange(len(x))[:, None] == k)

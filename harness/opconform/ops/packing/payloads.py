"""From the bytes of a quantised tensor to its numbers."""

import math

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import Call, Error, decided, stored
from opconform.ops.core import limit_size, primitive, require
from opconform.ops.elementwise.cast import dtype_of_code
from opconform.ops.packing.gguf_blocks import GGUF

_FORMATS = {f"gguf:{name}": form for name, form in GGUF.items()}


def _error(call: Call) -> Error:
    """The specification gives a float32, which is then rounded once."""
    error = decided(call)
    return (
        error.plus(stored(call))._replace(rounded_once=error.exact) if call.dtype in dtypes.HALVES else error
    )


@primitive(
    "DequantizePacked",
    error=_error,
    choices={
        "format": tuple(_FORMATS),
        "output_dtype": [dtypes.ONNX_CODES[dtype] for dtype in dtypes.FLOATS],
    },
    result_dtypes=lambda x, *, output_dtype: [dtype_of_code(output_dtype)],
    domain={"x": {"randint": [0, 256]}},
)
def dequantize_packed(x: Array, *, format: str, shape: list[int]) -> Array:
    form = _FORMATS[format]
    require(shape and min(shape) >= 0, f"shape {shape} needs an axis, and no negative size")
    require(shape[-1] % form.elements == 0, f"the last axis must be a multiple of {form.elements}")
    size = math.prod(shape) // form.elements * form.fields.itemsize
    require(x.shape == (size,), f"x must have shape [{size}], not {list(x.shape)}")
    limit_size(max(length, 1) for length in shape)
    numbers = form.numbers(np.ascontiguousarray(x).view(form.fields)) if size else np.zeros(0)
    return numbers.astype(np.float32).reshape(shape)

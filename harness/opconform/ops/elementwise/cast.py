"""Conversion between dtypes."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import EXACT, Call, Error, correctly_rounded, shifts, stepwise, unit_slope
from opconform.ops.core import Tensor, composite, primitive, require

_FIRST_TRIED = 256  # elements


def dtype_of_code(code: int) -> str:
    require(code in dtypes.BY_ONNX_CODE, f"{code} is not the ONNX number of a dtype that opconform has")
    return dtypes.BY_ONNX_CODE[code]


def _unchanged(x: Tensor, dtype: str) -> bool:
    """Whether every element is a number of `dtype` already, as counts and indices usually are."""

    def holds(array: Array) -> bool:
        narrowed = dtypes.widest(dtypes.convert(array, dtype))
        return bool(np.all((narrowed == array) & (np.abs(narrowed) < 2**53)))

    return (x.size <= _FIRST_TRIED or holds(x.array.flat[:_FIRST_TRIED])) and holds(x.array)


def _cast_error(call: Call) -> Error:
    (x,) = call.operands
    assert x is not None
    if not dtypes.is_float(call.dtype):
        return stepwise(call)
    if x.dtype in (call.dtype, "bool") or (
        x.dtype != "float64" and x.dtype in dtypes.FLOATS and call.dtype in ("float32", "float64")
    ):
        return x.error if x.dtype == call.dtype else x.error._replace(rounded_once=False, unrounded=None)
    if x.error.exact and _unchanged(x, call.dtype):
        return EXACT
    error = correctly_rounded(call, unit_slope if dtypes.is_float(x.dtype) else None)
    # From a type wider than float32 to a 16-bit one, hardware goes through float32 and rounds twice.
    twice = x.dtype not in (*dtypes.HALVES, "float32") and dtypes.NUMPY[x.dtype].itemsize >= 4
    return error._replace(rounded_once=False) if twice and call.dtype in dtypes.HALVES else error


def _out_of_range(x: Array, *, to: int) -> Array | bool:
    target = dtype_of_code(to)
    if x.dtype.kind != "f" or target not in dtypes.INTEGERS:
        return False
    limits, whole = np.iinfo(target), np.trunc(x)
    return ~((whole >= float(limits.min)) & (whole < float(limits.max + 1)))


@primitive(
    "Cast",
    shift=shifts.of_a_sum,
    error=_cast_error,
    undefined=_out_of_range,
    gradient=lambda g, y, x: g,
    result_dtypes=lambda x, *, to: [dtype_of_code(to)],
)
def cast(x: Array, *, to: int) -> Array:
    """A float result is rounded by whoever stores it; `saturate` and `round_mode` concern float8 only."""
    target = dtype_of_code(to)
    return x if dtypes.is_float(target) else x.astype(target)


@composite("CastLike", no_gradient=("target_type",), result_dtypes=lambda x, like: [like])
def cast_like(x: Tensor, like: Tensor) -> Tensor:
    return x.to(like.dtype)

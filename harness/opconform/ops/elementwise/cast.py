"""Conversion between dtypes."""

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import (
    EXACT,
    Call,
    Error,
    correctly_rounded,
    either_code,
    shifts,
    stepwise,
    unit_slope,
    whole_number,
)
from opconform.ops.core import Tensor, composite, disputed, op, primitive, require
from opconform.ops.elementwise.narrowing import ROUND_MODES, has_no_code, narrowed

_FIRST_TRIED = 256  # elements


def dtype_of_code(code: int) -> str:
    require(code in dtypes.BY_ONNX_CODE, f"{code} is not the ONNX number of a dtype that opconform has")
    return dtypes.BY_ONNX_CODE[code]


def _unchanged(x: Tensor, dtype: str) -> bool:
    """Whether every element is a number of `dtype` already, as counts and indices usually are."""

    def holds(array: Array) -> bool:
        narrowed = dtypes.widest(dtypes.convert(array, dtype))
        return bool(np.all((narrowed == array) & (np.abs(narrowed) < 2**53)))

    return (
        x.size <= _FIRST_TRIED or holds(x.array[np.unravel_index(range(_FIRST_TRIED), x.shape)])
    ) and holds(x.array)


def _code_error(call: Call, x: Tensor) -> Error:
    """Hardware takes a float64 through float32, and so rounds twice."""
    real = x.array.astype(np.float64)
    reach = x.error.shared().reach + np.nan_to_num(np.abs(real.astype(np.float32) - real), posinf=0)
    if x.error.exact and not reach.any():
        return Error(signed_zero=x.error.signed_zero)
    return either_code(call.forward, real, reach, call.dtype).plus(Error(open=x.error.open))


def _cast_error(call: Call) -> Error:
    (x,) = call.operands
    assert x is not None
    if not dtypes.is_float(call.dtype):
        return whole_number(call) if x.dtype in dtypes.FLOATS and call.dtype != "bool" else stepwise(call)
    if call.dtype in dtypes.NARROW:
        return _code_error(call, x)
    if x.dtype in dtypes.NARROW and (x.dtype, call.dtype) != (dtypes.EXPONENT, "float16"):
        return x.error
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


def _whole(x: Array, target: str) -> Array:
    """Cast's text cuts a float to any integer, but ONNX's notes on the narrow ones round it to even."""
    rounds = target in dtypes.NARROW and bool((np.rint(x) != np.trunc(x)).any())
    return (
        np.rint(x) if rounds and disputed("a float is rounded to a narrow integer, not cut") else np.trunc(x)
    )


def _out_of_range(x: Array, *, to: int) -> Array | bool:
    target = dtype_of_code(to)
    if target in dtypes.NARROW_FLOATS:
        return has_no_code(x, target)
    if x.dtype.kind != "f" or dtypes.is_float(target) or target == "bool":
        return False
    (low, high), whole = dtypes.integer_range(target), _whole(x, target)
    return ~((whole >= float(low)) & (whole < float(high + 1)))


@primitive(
    "Cast",
    shift=shifts.of_a_sum,
    error=_cast_error,
    undefined=_out_of_range,
    gradient=lambda g, y, x: g,
    result_dtypes=lambda x, *, to: [dtype_of_code(to)],
    choices={"round_mode": ROUND_MODES},
    reads_dtypes=True,
)
def cast(x: Array, *, to: int, saturate: int, round_mode: str, types: tuple[str, ...]) -> Array:
    """A result of 16 bits or more is rounded by whoever stores it."""
    target = dtype_of_code(to)
    if target in dtypes.NARROW_FLOATS:
        if types[0] == target and np.isinf(x).any() and disputed("a Cast to the same type changes nothing"):
            return x
        return narrowed(x, target, saturate, round_mode)
    if target in dtypes.NARROW:
        return dtypes.widest(dtypes.convert(_whole(x, target) if x.dtype.kind == "f" else x, target))
    return x if dtypes.is_float(target) else x.astype(target)


@composite(
    "CastLike",
    no_gradient=("target_type",),
    result_dtypes=lambda x, like: [like],
    choices={"round_mode": ROUND_MODES},
)
def cast_like(x: Tensor, like: Tensor, *, saturate: int, round_mode: str) -> Tensor:
    if like.dtype not in dtypes.NARROW_FLOATS:
        return x.to(like.dtype)
    matters = like.dtype == dtypes.EXPONENT and round_mode != "up"
    mode = round_mode if matters and not disputed("round_mode is ignored, as in the function body") else None
    narrow: Tensor = op.Cast(x, to=like.dtype, saturate=saturate, round_mode=mode)
    return narrow

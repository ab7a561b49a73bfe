"""The element types, known everywhere by their names."""

import difflib
import functools
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike

Array = np.ndarray[Any, np.dtype[Any]]

HALVES = ("float16", "bfloat16")  # computed in float32, and rounded once
FLOATS = (*HALVES, "float32", "float64")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
ALL = (*FLOATS, *INTEGERS, "bool")  # those that have arithmetic

# Narrow types only store. Like an integer, such a value is one of a few codes, and is judged as a code.
FLOAT8S = ("float8_e4m3fn", "float8_e4m3fnuz", "float8_e5m2", "float8_e5m2fnuz")
EXPONENT = "float8_e8m0fnu"  # a power of two, with no sign and no zero
NARROW_FLOATS = (*FLOAT8S, EXPONENT, "float6_e2m3fn", "float6_e3m2fn", "float4_e2m1fn")
NARROW_INTEGERS = ("int4", "uint4", "int2", "uint2")
NARROW = (*NARROW_FLOATS, *NARROW_INTEGERS)
EVERY = (*ALL, *NARROW)

ALIASES = {
    "fp16": "float16", "f16": "float16", "half": "float16",
    "bf16": "bfloat16",
    "fp32": "float32", "f32": "float32", "float": "float32", "single": "float32",
    "fp64": "float64", "f64": "float64", "double": "float64",
    "long": "int64", "boolean": "bool",
    "float8e4m3fn": "float8_e4m3fn", "float8e4m3fnuz": "float8_e4m3fnuz",
    "float8e5m2": "float8_e5m2", "float8e5m2fnuz": "float8_e5m2fnuz", "float8e8m0": EXPONENT,
    "float6e2m3": "float6_e2m3fn", "float6e3m2": "float6_e3m2fn",
    "float4e2m1": "float4_e2m1fn", "float4_e2m1fn_x2": "float4_e2m1fn",
}  # fmt: skip

# The numbers of onnx.TensorProto.DataType, which attributes such as Cast's `to` hold.
ONNX_CODES = {
    "float32": 1, "uint8": 2, "int8": 3, "uint16": 4, "int16": 5, "int32": 6, "int64": 7,
    "bool": 9, "float16": 10, "float64": 11, "uint32": 12, "uint64": 13, "bfloat16": 16,
    "float8_e4m3fn": 17, "float8_e4m3fnuz": 18, "float8_e5m2": 19, "float8_e5m2fnuz": 20,
    "uint4": 21, "int4": 22, "float4_e2m1fn": 23, EXPONENT: 24, "uint2": 25, "int2": 26,
    "float6_e2m3fn": 27, "float6_e3m2fn": 28,
}  # fmt: skip
BY_ONNX_CODE = {code: name for name, code in ONNX_CODES.items()}

NUMPY = {name: np.dtype(getattr(ml_dtypes, name, name)) for name in EVERY}
_NAMES = {dtype: name for name, dtype in NUMPY.items()}
_HELD = {name: "uint8" if name[0] == "u" else "int8" for name in NARROW_INTEGERS}
_HELD |= dict.fromkeys((*HALVES, *NARROW_FLOATS), "float32")


class FloatFormat(NamedTuple):
    digits: int  # of the significand, the hidden one included
    smallest_normal: float
    smallest: float
    largest: float
    has_infinity: bool = True
    has_nan: bool = True
    has_signed_zero: bool = True

    @property
    def roundoff(self) -> float:
        """The largest relative error of rounding to nearest."""
        return 2.0**-self.digits


def bits(dtype: str) -> int:
    """Of one element when packed. In an array, each takes at least a byte."""
    if dtype not in NARROW:
        return 8 * NUMPY[dtype].itemsize
    return int((ml_dtypes.finfo if dtype in NARROW_FLOATS else ml_dtypes.iinfo)(NUMPY[dtype]).bits)


def codes(dtype: str) -> Array:
    """Every value of a narrow type, in the order of their bits."""
    return np.arange(2 ** bits(dtype), dtype=np.uint8).view(NUMPY[dtype])


def _format(name: str) -> FloatFormat:
    info = ml_dtypes.finfo(NUMPY[name])
    sizes = info.nmant + 1, float(info.smallest_normal), float(info.smallest_subnormal), float(info.max)
    if name not in NARROW:
        return FloatFormat(*sizes)
    values = codes(name).astype(np.float32)
    specials = np.isinf(values), np.isnan(values), np.signbit(values) & (values == 0)
    has_infinity, has_nan, has_signed_zero = (bool(found.any()) for found in specials)
    return FloatFormat(*sizes, has_infinity, has_nan, has_signed_zero)


FORMATS = {name: _format(name) for name in (*FLOATS, *NARROW_FLOATS)}


def canonical(spelling: str) -> str | None:
    """The dtype that `spelling` stands for (`fp16`, `half`, `FLOAT16`, `torch.half`), if any."""
    name = spelling.strip().lower().removeprefix("torch.")
    return name if name in NUMPY else ALIASES.get(name)


def left_out(spelling: str) -> str:
    """Why there is no such dtype, if that is on purpose."""
    name = spelling.strip().lower()
    if name.startswith("complex") or name in ("cfloat", "cdouble", "chalf"):
        return "opconform has no complex dtypes; give a real and an imaginary part along a last axis"
    return "opconform has no tensors of strings" if name in ("string", "str") else ""


def named(dtype: Any) -> str:
    """Of a name, or of a framework's dtype such as `np.float16` or `torch.float16`. Raises ValueError."""
    spelling = getattr(dtype, "__name__", str(dtype)).rpartition(".")[2]
    if not (name := canonical(spelling)):
        close = difflib.get_close_matches(spelling.lower(), EVERY, n=1)
        hint = f"did you mean {close[0]}?" if close else f"expected one of {', '.join(EVERY)}"
        raise ValueError(left_out(spelling) or f"unknown dtype {spelling}; {hint}")
    return name


def promoted(*floats: str) -> str:
    """The narrowest float type that holds the numbers of them all."""
    return floats[0] if len(set(floats)) == 1 else "float64" if "float64" in floats else "float32"


def name_of(array: Array) -> str:
    return _NAMES.get(array.dtype) or str(array.dtype)


def is_float(dtype: str) -> bool:
    """Narrow ones too. Only those in `FLOATS` have rounding errors and gradients of their own."""
    return dtype in FORMATS


def has_nan(dtype: str) -> bool:
    return dtype in FORMATS and FORMATS[dtype].has_nan


@functools.cache
def integer_range(dtype: str) -> tuple[int, int]:
    """The lowest and the highest value of an integer dtype, or of bool."""
    if dtype == "bool":
        return 0, 1
    info = ml_dtypes.iinfo(NUMPY[dtype])
    return int(info.min), int(info.max)


def working(dtype: str) -> str:
    """The type that arithmetic on `dtype` is done in."""
    return "float32" if dtype in HALVES else dtype


def as_array(values: Any, dtype: Any = None) -> Array:
    """As `np.asarray`, but an engine's array stays on its device."""
    if not hasattr(values, "__array_function__"):
        return np.asarray(values, dtype)
    array: Array = values if dtype is None else values.astype(dtype, copy=False)
    return array


def plain(array: Array) -> Array:
    """The same numbers in a type that NumPy computes well in: float32 or 8-bit integers at least."""
    held = _HELD.get(name_of(array))
    return array.astype(held) if held else array


def widest(array: Array) -> Array:
    """Floats as float64, and narrow integers in 8 bits; other integers and booleans as they are."""
    return array.astype(np.float64, copy=False) if is_float(name_of(array)) else plain(array)


def convert(values: ArrayLike, dtype: str) -> Array:
    """`values` as `dtype`. Floats are rounded once, to nearest, and integers wrap.

    An overflow gives infinity, or NaN in a format without it, or the largest number in one with neither.
    """
    array = as_array(values)
    if array.dtype == NUMPY[dtype]:
        return array
    with np.errstate(all="ignore"):
        array = plain(array) if name_of(array) in NARROW else array
        if dtype in NARROW_FLOATS:
            array = _nearest_code(array.astype(np.float64, copy=False), dtype)
        elif dtype in NARROW_INTEGERS:
            array = array.astype(np.int64)
        elif dtype == "bfloat16" and array.dtype != np.float32:
            array = _float32_without_false_ties(array.astype(np.float64, copy=False))
        return array.astype(NUMPY[dtype])


def _nearest_code(wide: Array, dtype: str) -> Array:
    # ml_dtypes would round twice, through float32.
    form, step = FORMATS[dtype], ulp(wide, dtype)
    rounded = np.rint(wide / step) * step
    if dtype == EXPONENT:
        rounded = np.where(wide < 0, np.nan, np.maximum(rounded, form.smallest))
    beyond = np.inf if form.has_infinity else np.nan if form.has_nan else form.largest
    return np.where(np.abs(rounded) > form.largest, np.copysign(beyond, wide), rounded)


def _float32_without_false_ties(wide: Array) -> Array:
    # ml_dtypes goes through float32 and so rounds twice; a tie that the first has made is undone.
    narrow = wide.astype(np.float32)
    if not (ties := narrow.view(np.int32) & 0xFFFF == 0x8000).any():
        return narrow
    tied, exact = narrow[ties], wide[ties]
    toward = np.where(exact > tied, np.float32(np.inf), np.float32(-np.inf))
    narrow[ties] = np.where((tied != exact) & np.isfinite(tied), np.nextafter(tied, toward), tied)
    return narrow


def ulp(values: Array, dtype: str) -> Array:
    """The spacing of `dtype`'s numbers around each float64 value."""
    form = FORMATS[dtype]
    magnitude = np.fmin(np.fmax(np.abs(values), form.smallest_normal), form.largest)
    return np.ldexp(1.0, np.frexp(magnitude)[1] - form.digits)

"""The element types, known everywhere by their names."""

import difflib
from typing import Any, NamedTuple

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike

Array = np.ndarray[Any, np.dtype[Any]]

HALVES = ("float16", "bfloat16")
FLOATS = (*HALVES, "float32", "float64")
INTEGERS = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
ALL = (*FLOATS, *INTEGERS, "bool")

ALIASES = {
    "fp16": "float16", "f16": "float16", "half": "float16",
    "bf16": "bfloat16",
    "fp32": "float32", "f32": "float32", "float": "float32", "single": "float32",
    "fp64": "float64", "f64": "float64", "double": "float64",
    "long": "int64", "boolean": "bool",
}  # fmt: skip

# The numbers of onnx.TensorProto.DataType, which attributes such as Cast's `to` hold.
ONNX_CODES = {
    "float32": 1, "uint8": 2, "int8": 3, "uint16": 4, "int16": 5, "int32": 6, "int64": 7,
    "bool": 9, "float16": 10, "float64": 11, "uint32": 12, "uint64": 13, "bfloat16": 16,
}  # fmt: skip
BY_ONNX_CODE = {code: name for name, code in ONNX_CODES.items()}

NUMPY = {name: np.dtype(ml_dtypes.bfloat16 if name == "bfloat16" else name) for name in ALL}
_NAMES = {dtype: name for name, dtype in NUMPY.items()}


class FloatFormat(NamedTuple):
    digits: int  # of the significand, the hidden one included
    smallest_normal: float
    smallest: float
    largest: float

    @property
    def roundoff(self) -> float:
        """The largest relative error of rounding to nearest."""
        return 2.0**-self.digits


def _format(name: str) -> FloatFormat:
    info = ml_dtypes.finfo(NUMPY[name])
    return FloatFormat(
        info.nmant + 1, float(info.smallest_normal), float(info.smallest_subnormal), float(info.max)
    )


FORMATS = {name: _format(name) for name in FLOATS}


def canonical(spelling: str) -> str | None:
    """The dtype that `spelling` stands for (`fp16`, `half`, `FLOAT16`), if any."""
    name = spelling.strip().lower()
    return name if name in NUMPY else ALIASES.get(name)


def named(dtype: Any) -> str:
    """Of a name, or of a framework's dtype such as `np.float16` or `torch.float16`. Raises ValueError."""
    spelling = getattr(dtype, "__name__", str(dtype)).rpartition(".")[2]
    if not (name := canonical(spelling)):
        close = difflib.get_close_matches(spelling.lower(), ALL, n=1)
        hint = f"did you mean {close[0]}?" if close else f"expected one of {', '.join(ALL)}"
        raise ValueError(f"unknown dtype {spelling}; {hint}")
    return name


def promoted(*floats: str) -> str:
    """The narrowest float type that holds the numbers of them all."""
    return floats[0] if len(set(floats)) == 1 else "float64" if "float64" in floats else "float32"


def name_of(array: Array) -> str:
    return _NAMES.get(array.dtype) or str(array.dtype)


def is_float(dtype: str) -> bool:
    return dtype in FORMATS


def working(dtype: str) -> str:
    """The type that arithmetic on `dtype` is done in."""
    return "float32" if dtype in HALVES else dtype


def widest(array: Array) -> Array:
    """Floats as float64; integers and booleans as they are."""
    return array.astype(np.float64, copy=False) if is_float(name_of(array)) else array


def convert(values: ArrayLike, dtype: str) -> Array:
    """`values` as `dtype`. Floats are rounded once, to nearest, and overflow to infinity."""
    array = np.asarray(values)
    if array.dtype == NUMPY[dtype]:
        return array
    with np.errstate(all="ignore"):
        if dtype == "bfloat16" and array.dtype != np.float32:
            array = _float32_without_false_ties(array.astype(np.float64, copy=False))
        return array.astype(NUMPY[dtype])


def _float32_without_false_ties(wide: Array) -> Array:
    # ml_dtypes goes through float32 and so rounds twice; a tie that the first has made is undone.
    narrow = wide.astype(np.float32)
    if not (ties := narrow.view(np.uint32) & 0xFFFF == 0x8000).any():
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

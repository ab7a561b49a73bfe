"""Faults of results: each turns a right tensor into a wrong one."""

from collections.abc import Callable

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array

# Given the right tensor, and the value that it is the rounding of.
Spoil = Callable[[Array, Array], Array]

# About what a wrong count does to a mean over 16 to 20 elements, or a wrong constant to a formula.
SCALE = 1.05
_LOWER = {"float64": "float32", "float32": "float16", "float16": "bfloat16"}


def zeros(right: Array, unrounded: Array) -> Array:
    return np.zeros_like(right)


def sign(right: Array, unrounded: Array) -> Array:
    return dtypes.convert(~right if right.dtype == bool else -dtypes.plain(right), dtypes.name_of(right))


def scale(right: Array, unrounded: Array) -> Array:
    dtype = dtypes.name_of(right)
    return dtypes.convert(dtypes.widest(right) * SCALE, dtype) if dtypes.is_float(dtype) else right


def last_element(right: Array, unrounded: Array) -> Array:
    wrong = right.copy()
    if wrong.size:
        wrong.flat[-1] = wrong.flat[-1] == 0
    return wrong


def lower_precision(right: Array, unrounded: Array) -> Array:
    """The digits of the next type down. Its range is not applied, as overflow would give the fault away."""
    dtype = dtypes.name_of(right)
    if dtype not in _LOWER:
        return right
    fraction, exponent = np.frexp(dtypes.widest(right))
    return dtypes.convert(np.ldexp(dtypes.widest(dtypes.convert(fraction, _LOWER[dtype])), exponent), dtype)


def truncation(right: Array, unrounded: Array) -> Array:
    """float32 results cut to 16 bits or fewer instead of rounded."""
    dtype = dtypes.name_of(right)
    if dtype not in (*dtypes.HALVES, *dtypes.NARROW_FLOATS):
        return right
    computed = dtypes.widest(dtypes.convert(unrounded, "float32"))
    step = dtypes.ulp(computed, dtype)
    return dtypes.convert(np.trunc(computed / step) * step, dtype)


# Planted in one tensor at a time.
OF_ONE_TENSOR: dict[str, Spoil] = {"zeros": zeros, "sign": sign, "scale": scale, "last element": last_element}
# Planted in all that a kernel returns.
OF_ALL_TENSORS: dict[str, Spoil] = {"lower precision": lower_precision, "truncation": truncation}

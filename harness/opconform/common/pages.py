"""Tensors on pages of their own: beside one that cannot be read, or far apart in untouched memory."""

import ctypes
import math
import mmap
import sys

import numpy as np

from opconform.common.layouts import FAR
from opconform.common.placement import Placement, placement
from opconform.dtypes import Array

_PROT_NONE = 0
_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000 if sys.platform == "linux" else 0)
_MOST_ROWS = 4096  # each of which touches a page of its own


def protected(array: Array, at_end: bool, alignment: int = 1) -> Array:
    """A copy that ends where a protected page begins, or begins where one ends."""
    page = mmap.PAGESIZE
    room = page * math.ceil(max(array.nbytes, 1) / page)
    memory = np.frombuffer(mmap.mmap(-1, room + 2 * page), np.uint8)
    for start in (0, page + room):
        address = ctypes.c_void_p(memory.ctypes.data + start)
        if ctypes.CDLL(None, use_errno=True).mprotect(address, ctypes.c_size_t(page), _PROT_NONE):
            raise OSError(ctypes.get_errno(), "a page cannot be protected")
    start = page + at_end * ((room - array.nbytes) // alignment * alignment)
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def far_placement(shape: tuple[int, ...]) -> Placement | None:
    """The first axis that has several elements spans over 2³¹; None if there is none, or it has too many.

    As much lies before the tensor, so that an offset which has wrapped around finds zeros and no crash.
    """
    axis = next((axis for axis, size in enumerate(shape) if size > 1), None)
    if axis is None or shape[axis] > _MOST_ROWS or 0 in shape:
        return None
    strides = list(placement(shape, 1).strides)
    strides[axis] = 64 * math.ceil(max(FAR / (shape[axis] - 1), strides[axis]) / 64)
    return Placement(shape, tuple(strides), FAR, FAR + strides[axis] * (shape[axis] - 1) + math.prod(shape))


def far_buffer(array: Array, place: Placement) -> Array:
    memory = mmap.mmap(-1, place.size * array.itemsize, mmap.MAP_PRIVATE | _NO_RESERVE)
    if sys.platform == "linux":
        memory.madvise(mmap.MADV_NOHUGEPAGE)
    buffer = np.frombuffer(memory, np.uint8).view(array.dtype)
    place.within(buffer)[...] = array
    return buffer

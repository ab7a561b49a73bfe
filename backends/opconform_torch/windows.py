"""Which elements of its storage a tensor shows."""

import math
from typing import NamedTuple

import numpy as np
import torch

from opconform.dtypes import Array


class Window(NamedTuple):
    """In elements. An axis of size 1 has stride 0, so that equal windows compare equal."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int

    @classmethod
    def of(cls, tensor: torch.Tensor) -> "Window":
        """A complex number is a pair of floats along a last axis."""
        shape, offset = tuple(tensor.shape), tensor.storage_offset()
        strides = tuple(stride * (size > 1) for size, stride in zip(shape, tensor.stride()))
        window = cls(shape, strides, offset)
        return window.in_parts(2) if tensor.is_complex() else window

    @property
    def moving(self) -> list[int]:
        """The axes that step through memory, the longest step first."""
        return sorted(
            (axis for axis, stride in enumerate(self.strides) if stride), key=lambda a: -self.strides[a]
        )

    @property
    def may_repeat(self) -> bool:
        """Whether it may show one element in two places."""
        span = 1
        for axis in reversed(self.moving):
            if self.strides[axis] < span:
                return True
            span += self.strides[axis] * (self.shape[axis] - 1)
        return any(size > 1 and not stride for size, stride in zip(self.shape, self.strides))

    def in_parts(self, count: int) -> "Window":
        """With each element as `count` smaller ones, along a last axis."""
        strides = (*(count * stride for stride in self.strides), int(count > 1))
        return Window((*self.shape, count), strides, count * self.offset)

    def covers(self, size: int) -> bool:
        """Whether it shows each element of a storage of that size just once."""
        step = 1
        for axis in reversed(self.moving):
            if self.strides[axis] != step:
                return False
            step *= self.shape[axis]
        return step == size == math.prod(self.shape)

    def onto(self, flat: Array) -> Array:
        strides = [stride * flat.itemsize for stride in self.strides]
        return np.lib.stride_tricks.as_strided(flat[self.offset :], self.shape, strides)

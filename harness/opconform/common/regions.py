"""A part of a tensor: for each axis, some of its positions in rising order."""

from typing import Any

import numpy as np

from opconform.dtypes import Array

Positions = slice | Array  # a slice has a start and a stop, and no step
Region = tuple[Positions, ...]

LARGE_PART = 1024  # elements, from which on a part of a tensor has its scale judged


def whole(shape: tuple[int, ...]) -> Region:
    return tuple(slice(0, size) for size in shape)


def listed(positions: Positions) -> Array:
    return np.arange(positions.start, positions.stop) if isinstance(positions, slice) else positions


def shape_of(region: Region) -> tuple[int, ...]:
    return tuple(each.stop - each.start if isinstance(each, slice) else len(each) for each in region)


def index_of(region: Region) -> Any:
    """For reading and writing, also where there are further axes in front."""
    is_plain = all(isinstance(each, slice) for each in region)
    return (..., *(region if is_plain else np.ix_(*map(listed, region))))


def taken(array: Array, region: Region) -> Array:
    part: Array = array[index_of(region)]
    return part


def flattened(region: Region, shape: tuple[int, ...]) -> Positions:
    """Its positions once the axes are one."""
    if len(region) == 1:
        return region[0]
    flat = np.zeros(1, np.intp)
    for positions, size in zip(region, shape):
        flat = (flat[:, None] * size + listed(positions)).ravel()
    return slice(int(flat[0]), int(flat[-1]) + 1) if flat.size and flat[-1] - flat[0] < flat.size else flat


def as_rows_and_columns(region: Region, shape: tuple[int, ...]) -> Region:
    """In the matrix whose rows lie along the last axis."""
    return flattened(region[:-1], shape[:-1]), region[-1] if region else slice(0, 1)

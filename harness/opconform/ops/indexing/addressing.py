"""Which elements a tensor of indices names, for the operators that read them and those that write them."""

import math
from collections.abc import Sequence

import numpy as np

from opconform.dtypes import Array
from opconform.ops.core import checked_axis, limit_size, require

# The first and the last, which every axis that is not empty has.
ANY_AXIS_INDICES = {"indices": {"randint": [-1, 1]}}


def from_front(indices: Array, length: int) -> Array:
    outside = (indices < -length) | (indices >= length)
    if outside.any():
        require(False, f"index {indices[outside].flat[0]} is out of range for an axis of {length}")
    indices = indices.astype(np.int64, copy=False)
    return np.where(indices < 0, indices + length, indices)


def element_positions(shape: Sequence[int], indices: Array, axis: int) -> Array:
    """Positions in the flattened data, where each index replaces its own coordinate along `axis`."""
    axis = checked_axis(axis, len(shape))
    require(
        indices.ndim == len(shape), f"indices must have the data's rank, {len(shape)}, not {indices.ndim}"
    )
    fits = all(size <= shape[other] for other, size in enumerate(indices.shape) if other != axis)
    require(fits, f"indices of shape {list(indices.shape)} exceed data of shape {list(shape)}")
    coordinates: list[Array] = list(np.indices(indices.shape, sparse=True))
    coordinates[axis] = from_front(indices, shape[axis])
    return _flattened(coordinates, shape)


def tuple_positions(shape: Sequence[int], indices: Array, batch_dims: int = 0) -> Array:
    """Positions in the flattened data, where each row of `indices` names a slice within its batch."""
    rank = min(len(shape), indices.ndim)
    require(rank > 0, "data and indices must each have an axis")
    require(0 <= batch_dims < rank, f"batch_dims must be from 0 to {rank - 1}, not {batch_dims}")
    require(
        indices.shape[:batch_dims] == tuple(shape[:batch_dims]), "data and indices differ in a batch axis"
    )
    rows, named = indices.shape[:-1], batch_dims + indices.shape[-1]
    require(named <= len(shape), f"indices name {named} axes, but the data has {len(shape)}")
    limit_size((*rows, *shape[named:]))
    coordinates = [
        *np.indices(rows, sparse=True)[:batch_dims],
        *(from_front(indices[..., i], length) for i, length in enumerate(shape[batch_dims:named])),
    ]
    within = np.arange(math.prod(shape[named:])).reshape(shape[named:])
    return np.asarray(np.add.outer(np.broadcast_to(_flattened(coordinates, shape), rows), within))


def _flattened(coordinates: Sequence[Array], shape: Sequence[int]) -> Array:
    steps = (coordinate * math.prod(shape[axis + 1 :]) for axis, coordinate in enumerate(coordinates))
    return np.asarray(sum(steps))

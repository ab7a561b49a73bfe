"""How far off one element may be. A few twins are too few to tell, so its row and its column have a say."""

import math

import numpy as np

from opconform.answer import chance
from opconform.common.regions import Region, index_of, taken
from opconform.dtypes import Array

_ROW = 32  # elements; a shorter one is joined with the next axis


class Neighbours:
    """The twins' variances, added up over the pieces of a tensor."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._rank = next((n for n in range(len(shape))[::-1] if math.prod(shape[n:]) >= _ROW), 0)
        self._length, self.limit = math.prod(shape[self._rank :]), chance.of_an_element(math.prod(shape))
        self._rows, self._columns = np.zeros(shape[: self._rank]), np.zeros(shape[-1:])
        self._doubts = np.zeros(self._rows.shape)

    def sums(self, sigma: Array, errors: Array | None = None) -> tuple[Array, Array, Array]:
        """Of a piece. With them comes each row's largest error that its own σ does not explain."""
        along, variances = tuple(range(self._rank, sigma.ndim)), np.square(sigma)
        doubts = np.zeros(sigma.shape[: self._rank])
        if errors is not None and (is_far := ~(errors <= self.limit * sigma) & (sigma > 0)).any():
            doubts = np.where(is_far, np.nan_to_num(errors, nan=np.inf), 0).max(along)
        return variances.sum(along), variances.sum(tuple(range(sigma.ndim - 1))), doubts

    def add(self, region: Region, rows: Array, columns: Array, doubts: Array) -> None:
        where = index_of(region[: self._rank])
        self._rows[where] += rows
        self._columns[index_of(region[-1:])] += columns
        self._doubts[where] = np.maximum(self._doubts[where], doubts)

    @property
    def has_doubts(self) -> bool:
        """Whether some error may be past its limit."""
        return bool(np.any(self._doubts > self.limit * np.sqrt(self._rows / self._length)))

    def limits(self, region: Region, sigma: Array) -> Array:
        """Infinite where σ is 0, which says that the twins cannot tell."""
        rows = taken(self._rows, region[: self._rank]) / self._length
        loudness = np.fmax(taken(self._columns, region[-1:]) / (self._columns.mean() or 1), 1)
        pooled = np.sqrt(rows.reshape(rows.shape + (1,) * (sigma.ndim - self._rank)) * loudness)
        return np.where(sigma > 0, self.limit * np.maximum(sigma, pooled), np.inf)

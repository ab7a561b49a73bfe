"""Medians and quantiles: the elements that stand at given places once a row is sorted."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform import Tensor, dtypes, op
from opconform.dtypes import Array


class Rows:
    """A tensor as a matrix whose rows run along `dim`. NaN is ranked last."""

    def __init__(self, x: Tensor, dim: int | None, notebook: Any) -> None:
        axis = None if dim is None or not x.ndim else dim % x.ndim
        length = x.size if axis is None else x.shape[axis]
        x = x if axis is None else x.transpose(*(a for a in range(x.ndim) if a != axis), axis)
        self._x, self._notebook = x.reshape((x.size // length, length)), notebook
        self._keys = notebook.detached(self._x)
        self.is_nan = np.zeros(self._x.shape, bool)
        if dtypes.is_float(x.dtype):
            self.is_nan = np.array(op.IsNaN(self._keys).static())
        if self.is_nan.any():  # which would leave the order of its whole row open
            self._keys = op.Where(self.is_nan, math.inf, self._keys)
        self.numbers = length - self.is_nan.sum(1, keepdims=True)
        self._sorted = self._ranked(self._keys)[0]
        # torch promises no order among equals.
        self._order = self._ranked(
            notebook.unordered(self._keys) if dtypes.is_float(x.dtype) else self._keys
        )[1]

    def _ranked(self, keys: Tensor) -> tuple[Tensor, Tensor]:
        return op.TopK(keys, [keys.shape[1]], axis=1, largest=0, outputs=2)

    def at(self, ranks: Array, skips_nan: bool, shares_ties: bool = False) -> tuple[Tensor, Tensor]:
        """The element of each row at its rank, and where that was; all three are columns.

        A near tie leaves open only which element of that one row gets the gradient.
        """
        value, place = (op.GatherElements(each, ranks, axis=1) for each in (self._sorted, self._order))
        is_lost = self.numbers == 0 if skips_nan else self.is_nan.any(1, keepdims=True)
        if is_lost.any():
            value = op.Where(is_lost, math.nan, value)
            place = op.Where(is_lost, self._nan_place(), place)
        if not dtypes.is_float(value.dtype):
            return value, place
        chosen, count = place == np.arange(self._x.shape[1]), 1
        if shares_ties:
            ties = op.Where(is_lost, self.is_nan, self._keys == value)
            count = np.sum(ties.static())
            chosen = ties if count > 1 else chosen
        picked = op.Where(chosen, self._x, 0).sum([1])
        picked = picked / count if count > 1 else picked
        return self._notebook.in_place_of(picked, value), place

    def _nan_place(self) -> Tensor:
        """Of any NaN: all of a row's rank alike."""
        marks = self._notebook.unordered(self._x.constant(self.is_nan * 1.0, "float32"))
        return op.ArgMax(marks, axis=1)


def _median(skips_nan: bool) -> Callable[..., Any]:
    def rule(x: Tensor, dim: int | None = None, keepdim: bool = False, *, notebook: Any) -> Any:
        if not x.size:
            return None
        rows = Rows(x, dim, notebook)
        value, place = rows.at(np.maximum(rows.numbers - 1, 0) // 2, skips_nan, shares_ties=dim is None)
        return value if dim is None else (value, place)

    return rule


def _kth_value(x: Tensor, k: int, dim: int = -1, keepdim: bool = False, *, notebook: Any) -> Any:
    if not x.size or (rows := Rows(x, dim, notebook)).numbers.min() < k:
        return None
    return rows.at(np.full(rows.numbers.shape, k - 1), skips_nan=True)


_WHOLE_RANKS = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}


def _quantile(skips_nan: bool) -> Callable[..., Tensor | None]:
    def rule(
        x: Tensor,
        q: Tensor | float,
        dim: int | None = None,
        keepdim: bool = False,
        interpolation: str = "linear",
        *,
        notebook: Any,
    ) -> Tensor | None:
        shares = q.to(x.dtype).reshape([q.size]) if isinstance(q, Tensor) else x.constant([q])
        if not x.size or not shares.size:
            return None
        rows = Rows(x, dim, notebook)
        last = np.maximum(rows.numbers - 1, 0)

        def at(ranks: Array) -> Tensor:
            return rows.at(ranks.astype(np.int64), skips_nan)[0]

        def quantile(share: Tensor) -> Tensor:
            # Rounded as torch rounds it, since that decides which elements are meant.
            ranks = np.array(share.static(), x.dtype) * last.astype(x.dtype)
            if interpolation in _WHOLE_RANKS:
                return at(_WHOLE_RANKS[interpolation](ranks))
            below, above = at(np.floor(ranks)), at(np.ceil(ranks))
            weight = 0.5 if interpolation == "midpoint" else share * last - np.floor(ranks)
            return below + (above - below) * weight

        return op.Concat(*(quantile(op.Gather(shares, index)) for index in range(shares.size)), axis=0)

    return rule


RULES = {
    "median": _median(skips_nan=False),
    "nanmedian": _median(skips_nan=True),
    "kthvalue": _kth_value,
    "quantile": _quantile(skips_nan=False),
    "nanquantile": _quantile(skips_nan=True),
}

"""Which keys each query may attend to, as a bias to add to its scores."""

import functools
import operator

import numpy as np

from opconform.ops.core import Tensor, op, require, require_broadcasts_to


def mask_bias(mask: Tensor, scores: Tensor) -> Tensor:
    """`mask` in the scores' dtype, with -inf for the keys past its end."""
    keys = scores.shape[-1]
    require(mask.ndim and mask.shape[-1] <= keys, f"attn_mask must have a last axis of at most {keys}")
    require_broadcasts_to("attn_mask", (*mask.shape[:-1], keys), scores.shape)
    bias = _bias(mask, scores) if mask.dtype == "bool" else mask.to(scores.dtype)
    if mask.shape[-1] in (1, keys):
        return bias
    return op.Concat(bias, np.full((*mask.shape[:-1], keys - mask.shape[-1]), -np.inf), axis=-1)


def position_bias(scores: Tensor, past: int, lengths: Tensor | None, left: int, right: int) -> Tensor | None:
    """Hides padding, and keys more than `left` before or `right` after a query; -1 is no limit."""
    batch, _, queries, keys = scores.shape
    key, query = np.arange(keys), np.arange(queries)[:, None]
    conditions = []
    if lengths is not None:
        lengths = lengths.reshape((batch, 1, 1, 1))
        conditions.append(lengths > key)
    if max(left, right) >= 0:
        # The queries are the last of the valid positions if `lengths` is given, else they follow the past.
        last = scores.constant(past + queries, "int64") if lengths is None else lengths
        ahead = key - (last + (query - queries))
        conditions += [ahead >= -left] if left >= 0 else []
        conditions += [ahead <= right] if right >= 0 else []
    return _bias(functools.reduce(operator.and_, conditions), scores) if conditions else None


def _bias(allowed: Tensor, scores: Tensor) -> Tensor:
    return op.Where(allowed, scores.constant(0), -np.inf)

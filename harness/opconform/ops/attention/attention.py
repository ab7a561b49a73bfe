"""Scaled dot-product attention.

Sums and the softmax are computed in float32. A right kernel may store the scaled queries and keys, the
scores and the probabilities in 16 bits, as the specification's own expansion does, and their gradients too.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy import (
    Error,
    kept_in,
    revised_for_bounds,
    unspecified,
    widened,
    with_gradient_hint,
)
from opconform.ops.accuracy.error import KNOWN_ERROR, underflow
from opconform.ops.attention.heads import join_heads, split_heads
from opconform.ops.attention.masks import mask_bias, position_bias
from opconform.ops.core import Tensor, composite, detached, may_be_invalid, op, require
from opconform.ops.reductions.logarithms import VANISHING


def _default_scale(q: Any, *others: Any, scale: float | None, q_num_heads: int | None) -> dict[str, float]:
    if scale is not None:
        return {}
    size = q[-1] // (q_num_heads or 1) if len(q) == 3 else q[-1]
    return {"scale": 1 / math.sqrt(max(size, 1))}


def _missing_columns(q: Any, k: Any, v: Any, mask: Any, past_key: Any, *_: Any) -> int:
    """Given the inputs' shapes, how many keys the mask does not reach."""
    return int(k[-2] + (past_key[-2] if past_key else 0) - mask[-1]) if mask else 0


def _first_opset(*shapes: Any) -> int:
    return 24 if _missing_columns(*shapes) > 0 and shapes[3][-1] != 1 else 23


def _one_column_mask(*inputs: Array | None) -> bool:
    """Such a mask both broadcasts over the keys and is too short for them; the specification allows both."""
    shapes: list[Any] = [None if x is None else x.shape for x in inputs]
    return _missing_columns(*shapes) > 0 and shapes[3][-1] == 1


def _after(name: str, past: Tensor | None, new: Tensor) -> Tensor:
    if past is None:
        return new
    fits = past.ndim == 4 and past.shape[:2] + past.shape[3:] == new.shape[:2] + new.shape[3:]
    require(fits, f"{name} of shape {list(past.shape)} cannot precede {list(new.shape)}")
    return op.Concat(past, new, axis=2)


def _for_each_head(x: Tensor, heads: int) -> Tensor:
    """Each of its heads repeated for the neighbouring query heads that share it."""
    batch, groups, *rest = x.shape
    if groups == heads:
        return x
    repeated = x.reshape((batch, groups, 1, *rest)).expand((batch, groups, heads // groups, *rest))
    return repeated.reshape((batch, heads, *rest))


def _stored(x: Tensor, dtype: str) -> Tensor:
    """Rounded to `dtype`, as its gradient then is too, and ready for more arithmetic."""
    return x.to(dtype).to(dtypes.working(dtype))


def _rounding_of_scale(scale: Tensor, *, dtype: str) -> Error:
    size = abs(float(scale.array))
    whole, root = dtypes.widest(dtypes.convert([size, math.sqrt(size)], dtype))
    return Error(slack=np.asarray(max(abs(whole - size), abs(root * root - size)) * KNOWN_ERROR))


def _as_a_kernel_has_it(scale: float, q: Tensor) -> Tensor:
    """It may round the scale to the queries' dtype, or its root, as the specification's expansion does."""
    return widened(q.constant(scale, dtypes.working(q.dtype)), partial(_rounding_of_scale, dtype=q.dtype))


def _error_of_differences(logits: Tensor) -> Error:
    x, reach = logits.array, logits.error.reach
    weights = np.exp(x - np.max(x, -1, keepdims=True, initial=-np.inf))
    leads = weights > weights.sum(-1, keepdims=True) / 2
    own = logits.error._replace(open=None)
    moved = own.plus(own.map(lambda part: (part * leads).sum(-1, keepdims=True)))
    hopeless = x + reach - np.max(x - reach, -1, keepdims=True, initial=-np.inf) < VANISHING
    return moved.map(lambda part: part * ~(leads | hopeless))._replace(open=logits.error.open)


def _as_they_count(logits: Tensor) -> Tensor:
    """`logits` with just the errors that move their softmax.

    Only differences count, so the error of one that outweighs all the rest is theirs instead. One far below
    the best weighs nothing even if it overflows, as those do that are masked with the lowest number.
    """
    return revised_for_bounds(logits, _error_of_differences)


def _lost_in_storage(g: Tensor, logits: Tensor, *, dtype: str, scale: float) -> Error:
    weights = np.exp(logits.array - np.max(logits.array, -1, keepdims=True, initial=-np.inf))
    least, size = underflow(dtype), np.abs(g.array)
    share = np.fmin(least * weights.sum(-1, keepdims=True) / weights, 1) + dtypes.FORMATS[dtype].roundoff
    return Error(share * size + np.fmin(size, least / np.abs(scale)))


def _differentiated_from_stored(logits: Tensor, dtype: str, scale: float) -> Tensor:
    """`logits`, whose gradient a kernel may take from stored probabilities, and may store once it is scaled.

    Either can underflow where the gradient itself does not.
    """
    if dtype == logits.dtype:
        return logits
    lost = partial(_lost_in_storage, dtype=dtype, scale=scale)
    return with_gradient_hint(logits, lambda g: widened(g, lost, logits))


def _probabilities(
    logits: Tensor, bias: Tensor | None, dtype: str, precision: str | None, scale: float
) -> Tensor:
    """The softmax over keys, or zeros for a query that `bias` allows no key."""
    blind = None if bias is None else op.ReduceMax(detached(bias), [-1]) == -np.inf
    logits = _as_they_count(logits if blind is None else kept_in(logits, dtype))
    logits = logits if blind is None else op.Where(blind, 0, logits)
    logits = _differentiated_from_stored(logits, dtype, scale)
    if precision and dtypes.FORMATS[precision].roundoff > dtypes.FORMATS[dtype].roundoff:
        weights = op.Softmax(logits.to(precision), axis=-1).to(dtype)
    else:
        weights = op.Softmax(logits, axis=-1).to(dtype)
    return weights if blind is None else op.Where(blind, 0, weights)


@composite(
    "Attention",
    fill=_default_scale,
    undefined=_one_column_mask,
    late_shapes=_first_opset,
    choices={
        "is_causal": (0, 1),
        "qk_matmul_output_mode": (0, 1, 2, 3),
        "softmax_precision": tuple(dtypes.ONNX_CODES[dtype] for dtype in dtypes.FLOATS),
    },
)
def attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    attn_mask: Tensor | None,
    past_key: Tensor | None,
    past_value: Tensor | None,
    nonpad_kv_seqlen: Tensor | None,
    *,
    is_causal: int,
    kv_num_heads: int | None,
    left_window_size: int,
    q_num_heads: int | None,
    qk_matmul_output_mode: int,
    right_window_size: int,
    scale: float,
    softcap: float,
    softmax_precision: int | None,
) -> list[Tensor]:
    rank, dtype, wide = q.ndim, q.dtype, dtypes.working(q.dtype)
    require(rank == k.ndim == v.ndim, "Q, K and V must have the same number of axes")
    if rank == 4 and not (q_num_heads is kv_num_heads is None):
        fit = q_num_heads in (None, q.shape[1]) and kv_num_heads in (None, k.shape[1])
        require(fit, "the numbers of heads must be those that Q and K have")
        may_be_invalid("a number of heads with inputs of four axes")
    require((past_key is None) == (past_value is None), "past_key and past_value go together")
    require(min(left_window_size, right_window_size) >= -1, "a window size must be -1 or more")
    require(softcap >= 0, f"softcap cannot be {softcap}")
    if attn_mask is not None and attn_mask.dtype not in ("bool", dtype):
        # The schema and the reference add it to the scores, but the text has only those two types.
        may_be_invalid("a mask that is neither bool nor of Q's type")
    q, k, v = (
        split_heads("Q", q, q_num_heads),
        split_heads("K", k, kv_num_heads),
        split_heads("V", v, kv_num_heads),
    )
    _check_heads(q, k, v)
    k, v = _after("past_key", past_key, k), _after("past_value", past_value, v)
    require(k.shape[2] == v.shape[2], "past_key and past_value must be equally long")
    if nonpad_kv_seqlen is not None:
        require(past_key is None, "nonpad_kv_seqlen and past_key exclude each other")
        _check_lengths(nonpad_kv_seqlen, k, attn_mask)

    keys, values = (_for_each_head(x, q.shape[1]) for x in (k, v))
    raw = _stored(
        (kept_in(q.to(wide), dtype) * _as_a_kernel_has_it(scale, q)) @ kept_in(keys.to(wide), dtype).mT, dtype
    )
    capped = _stored(softcap * op.Tanh(raw / softcap), dtype) if softcap else raw

    past, right = 0 if past_key is None else past_key.shape[2], 0 if is_causal else right_window_size
    bias = position_bias(raw, past, nonpad_kv_seqlen, left_window_size, right)
    if attn_mask is not None:
        bias = mask_bias(attn_mask, raw) if bias is None else mask_bias(attn_mask, raw) + bias

    # A kernel may skip hidden keys or weigh them by zero, so a NaN or an infinity there may show or not.
    logits = capped
    if bias is not None:
        logits = unspecified(capped + bias, _hidden_and_wild, capped, bias)
    weights = _probabilities(logits, bias, dtype, dtypes.BY_ONNX_CODE.get(softmax_precision or 0), scale)
    y = weights @ values.to(dtype)
    if bias is not None:
        bias = bias.reshape((1,) * (4 - bias.ndim) + bias.shape)
        y = unspecified(y, _beside_hidden_values, bias, values.mT)
    return [join_heads(y, rank), k, v, (raw, capped, logits, weights)[qk_matmul_output_mode]]


def _hidden_and_wild(logits: Tensor, scores: Tensor, bias: Tensor) -> Array | bool:
    return not scores.array.max(initial=0) < np.inf and (bias.array == -np.inf) & ~(scores.array < np.inf)


def _beside_hidden_values(y: Tensor, bias: Tensor, columns: Tensor) -> Array | bool:
    wild = ~np.isfinite(columns.array).swapaxes(-1, -2)
    return (
        bool(wild.any()) and np.broadcast_to(bias.array == -np.inf, (*y.shape[:-1], columns.shape[-1])) @ wild
    )


def _check_heads(q: Tensor, k: Tensor, v: Tensor) -> None:
    shapes = f"as heads, Q {list(q.shape)}, K {list(k.shape)} and V {list(v.shape)}"
    require(k.shape[:3] == v.shape[:3] and q.shape[::3] == k.shape[::3], f"{shapes} do not fit")
    require(k.shape[1] and q.shape[1] % k.shape[1] == 0, f"{shapes}: K's heads must divide Q's")
    require(q.shape[1] and q.shape[3], f"{shapes}: there must be a head, and it cannot be empty")


def _check_lengths(lengths: Tensor, k: Tensor, mask: Tensor | None) -> None:
    require(lengths.shape == k.shape[:1], f"nonpad_kv_seqlen must have shape [{k.shape[0]}]")
    most = min(k.shape[2], mask.shape[-1]) if mask is not None and mask.ndim else k.shape[2]
    require(all(0 <= n <= most for n in lengths.static()), f"nonpad_kv_seqlen must be 0 to {most}")

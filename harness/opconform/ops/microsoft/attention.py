"""The attentions, each written in ONNX's own Attention."""

from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform.ops.accuracy import everywhere, unspecified
from opconform.ops.attention.heads import join_heads, split_heads
from opconform.ops.core import Tensor, disputed, op, require
from opconform.ops.microsoft import EIGHT_BITS, vendors
from opconform.ops.microsoft.activations import biased
from opconform.ops.microsoft.products import integer_product

_FLAG, _INT32 = (0, 1), ("int32",)
_FILTER = -10000.0
_SCALES = {"uniform": [0.01, 0.05]}
_CACHES = {name: {"uniform": [-1, 1]} for name in ("cos_cache", "sin_cache")}


def _visible(mask: Tensor, batch: int, queries: int, keys: int) -> Tensor:
    """From a mask of 0 and 1, or from each sample's end, or from the ends and then the starts."""
    if mask.ndim > 1:
        require(
            mask.shape in ((batch, keys), (batch, queries, keys)), f"the mask cannot be {list(mask.shape)}"
        )
        return (mask > 0).reshape((batch, 1, queries if mask.ndim == 3 else 1, keys))
    require(mask.shape in ((batch,), (2 * batch,)), f"the mask's index cannot be {list(mask.shape)}")
    end, *start = (
        op.Gather(mask.reshape((-1, batch, 1, 1, 1)), row) for row in range(mask.size // max(batch, 1))
    )
    place = np.arange(keys)
    return (end > place) & (start[0] <= place) if start else end > place


def _causal(queries: int, keys: int, past: int) -> Array:
    """Which keys each query sees, where the new ones are not as many. The last query sees them all."""
    last = np.arange(queries)[:, None] + past
    if keys - past > queries > 1 and disputed("the last query lines up with the last key, as on a GPU"):
        last = last + keys - past - queries
    last[-1:] = keys
    return np.asarray(np.arange(keys) <= last)


def _attended(
    qkv: Any, past: Any, mask: Tensor | None, bias: Tensor | None, heads: int, filtered: float, **attrs: Any
) -> Any:
    """The result, and the keys and values so far. A masked key has `filtered` added to its score."""
    q, k, v = (split_heads(name, x, heads) for name, x in zip("QKV", qkv))
    keys = k.shape[2] + (0 if past[0] is None else past[0].shape[2])
    require(
        bias is None or (bias.ndim == 4 and bias.shape[2:] == (q.shape[2], keys)),
        "attention_bias does not fit",
    )
    if mask is not None:
        hidden = op.Where(_visible(mask, q.shape[0], q.shape[2], keys), q.constant(0), filtered)
        bias = hidden if bias is None else bias + hidden
    if attrs["is_causal"] and k.shape[2] != q.shape[2]:
        hidden = q.constant(np.where(_causal(q.shape[2], keys, keys - k.shape[2]), 0, -np.inf))
        bias, attrs = hidden if bias is None else bias + hidden, {**attrs, "is_causal": 0}
    y, *present = op.Attention(q, k, v, bias, *past, outputs=3, **attrs)
    return join_heads(y, 3), *present


def _of_projection(
    projected: Tensor, sizes: list[int] | None, past: Tensor | None, *others: Any, **attrs: Any
) -> list[Tensor]:
    """Queries, keys and values lie side by side, and the past and the present hold keys and then values."""
    require(projected.ndim == 3, f"input must have three axes, not {projected.ndim}")
    require(
        len(sizes := sizes or [projected.shape[2] // 3] * 3) == 3, "qkv_hidden_sizes must have three entries"
    )
    require(
        past is None or (past.ndim == 5 and past.shape[0] == 2),
        "past must be [2, batch, heads, length, size]",
    )
    earlier = [None if past is None else op.Gather(past, index) for index in range(2)]
    y, k, v = _attended(op.Split(projected, sizes, axis=2, outputs=3), earlier, *others, **attrs)
    return [y, op.Concat(*(x.reshape((1, *x.shape)) for x in (k, v)), axis=0)] if k.shape == v.shape else [y]


@vendors(
    "com.microsoft.Attention",
    "output",
    "present",
    port_dtypes={"mask_index": _INT32},
    choices={"unidirectional": _FLAG, "do_rotary": (0,), "past_present_share_buffer": (0,)},
)
def attention(
    input: Tensor,
    weights: Tensor,
    bias: Tensor | None = None,
    mask_index: Tensor | None = None,
    past: Tensor | None = None,
    attention_bias: Tensor | None = None,
    *,
    num_heads: int,
    qkv_hidden_sizes: list[int] | None = None,
    unidirectional: int = 0,
    scale: float = 0.0,
    mask_filter_value: float = _FILTER,
    do_rotary: int = 0,
    rotary_embedding_dim: int = 0,
    past_present_share_buffer: int = 0,
) -> list[Tensor]:
    require(weights.ndim == 2, "weights must be a matrix")
    masking = mask_index, attention_bias, num_heads, mask_filter_value
    projected = biased(input @ weights, bias)
    return _of_projection(
        projected, qkv_hidden_sizes, past, *masking, is_causal=unidirectional, scale=scale or None
    )


@vendors(
    "com.microsoft.QAttention",
    "output",
    "present",
    port_dtypes=dict.fromkeys(("input", "input_zero_point"), (*EIGHT_BITS,))
    | dict.fromkeys(("weight", "weight_zero_point"), (*EIGHT_BITS,))
    | {"mask_index": _INT32},
    floats=("float16", "float32"),
    choices={"unidirectional": _FLAG, "do_rotary": (0,), "past_present_share_buffer": (0,)},
    domain={"input_scale": _SCALES, "weight_scale": _SCALES},
)
def q_attention(
    input: Tensor,
    weight: Tensor,
    bias: Tensor,
    input_scale: Tensor,
    weight_scale: Tensor,
    mask_index: Tensor | None = None,
    input_zero_point: Tensor | None = None,
    weight_zero_point: Tensor | None = None,
    past: Tensor | None = None,
    *,
    num_heads: int,
    unidirectional: int = 0,
    scale: float = 0.0,
    mask_filter_value: float = _FILTER,
    do_rotary: int = 0,
    past_present_share_buffer: int = 0,
) -> list[Tensor]:
    require(weight.ndim == 2, "weight must be a matrix")
    product = integer_product(input, weight, input_scale, weight_scale, input_zero_point, weight_zero_point)
    masking = mask_index, None, num_heads, mask_filter_value
    return _of_projection(
        biased(product, bias), None, past, *masking, is_causal=unidirectional, scale=scale or None
    )


@vendors(
    "com.microsoft.MultiHeadAttention",
    "output",
    "present_key",
    "present_value",
    port_dtypes={"key_padding_mask": _INT32},
    choices={"unidirectional": _FLAG},
)
def multi_head_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    bias: Tensor | None = None,
    key_padding_mask: Tensor | None = None,
    attention_bias: Tensor | None = None,
    past_key: Tensor | None = None,
    past_value: Tensor | None = None,
    *,
    num_heads: int,
    unidirectional: int = 0,
    scale: float = 0.0,
    mask_filter_value: float = _FILTER,
) -> Any:
    require(query.ndim == 3 and key.ndim == value.ndim, "packed queries, keys and values are not implemented")
    qkv = [query, key, value]
    if bias is not None:
        require(key.ndim == 3, "a bias for keys that have their heads apart is not implemented")
        qkv = list(map(biased, qkv, op.Split(bias, [x.shape[2] for x in qkv], axis=0, outputs=3)))
    masking = key_padding_mask, attention_bias, num_heads, mask_filter_value
    return _attended(qkv, (past_key, past_value), *masking, is_causal=unidirectional, scale=scale or None)


def _rotated(x: Tensor, cos: Tensor, sin: Tensor, positions: Tensor, **attrs: Any) -> Tensor:
    require(cos.ndim == 2, "cos_cache must be a matrix")
    return op.RotaryEmbedding(x, cos, sin, positions, rotary_embedding_dim=2 * cos.shape[1], **attrs)


@vendors(
    "com.microsoft.RotaryEmbedding",
    "output",
    port_dtypes={"position_ids": ("int64",)},
    choices={"interleaved": _FLAG, "is_packed_batching": (0,), "scale": (1.0,)},
    domain=_CACHES,
)
def rotary_embedding(
    input: Tensor,
    position_ids: Tensor,
    cos_cache: Tensor,
    sin_cache: Tensor,
    *,
    interleaved: int = 0,
    num_heads: int = 0,
    rotary_embedding_dim: int = 0,
    is_packed_batching: int = 0,
    scale: float = 1.0,
) -> Tensor:
    require(
        input.ndim in (3, 4) and cos_cache.ndim == 2 and cos_cache.size,
        "input or cos_cache has a wrong shape",
    )
    width = 2 * cos_cache.shape[1]
    require(
        rotary_embedding_dim in (0, width), f"the caches turn {width} elements, not {rotary_embedding_dim}"
    )
    require(num_heads or not rotary_embedding_dim, "rotary_embedding_dim needs num_heads")
    heads = input.shape[1] if input.ndim == 4 else num_heads or input.shape[2] // width
    require(
        rotary_embedding_dim or split_heads("input", input, heads).shape[3] == width, "the caches do not fit"
    )
    batch, length = input.shape[0], input.shape[-2]
    if position_ids.shape in ((), (1,)):  # that of the first token
        position_ids = (position_ids.reshape(()) + np.arange(length)[None]).expand((batch, length))
    return _rotated(input, cos_cache, sin_cache, position_ids, interleaved=interleaved, num_heads=heads)


def _part(x: Tensor, sample: int, length: int) -> Tensor:
    return op.Slice(x, [sample, 0], [sample + 1, length], [0, 2])


def _padded(x: Tensor, length: int) -> Tensor:
    """What follows a sample's own positions is left open."""
    if x.shape[2] == length:
        return x
    rest = x.constant(np.zeros((*x.shape[:2], length - x.shape[2], x.shape[3])))
    return op.Concat(x, unspecified(rest, everywhere), axis=2)


@vendors(
    "com.microsoft.GroupQueryAttention",
    "output",
    "present_key",
    "present_value",
    port_dtypes=dict.fromkeys(("seqlens_k", "total_sequence_length"), _INT32),
    choices={
        **dict.fromkeys(("causal", "do_rotary", "rotary_interleaved"), _FLAG),
        **dict.fromkeys(("qk_output", "sliding_window_cache"), (0,)),
        **dict.fromkeys(("k_quant_type", "v_quant_type"), ("NONE",)),
        "smooth_softmax": (-1, 0),
    },
    default_outputs=lambda: ["output", "present_key", "present_value"],
    domain=_CACHES,
)
def group_query_attention(
    query: Tensor,
    key: Tensor | None,
    value: Tensor | None,
    past_key: Tensor | None,
    past_value: Tensor | None,
    seqlens_k: Tensor,
    total_sequence_length: Tensor,
    cos_cache: Tensor | None = None,
    sin_cache: Tensor | None = None,
    *,
    num_heads: int,
    kv_num_heads: int,
    scale: float = 0.0,
    softcap: float = 0.0,
    local_window_size: int = -1,
    do_rotary: int = 0,
    rotary_interleaved: int = 0,
    smooth_softmax: int = -1,
    causal: int = 1,
    qk_output: int = 0,
    sliding_window_cache: int = 0,
    k_quant_type: str = "NONE",
    v_quant_type: str = "NONE",
    qk_norm_epsilon: float = 9.999999974752427e-07,
) -> list[Tensor]:
    """A prompt may be padded at its end; later tokens follow each sample's own past."""
    counts = [num_heads, kv_num_heads, kv_num_heads]
    require(
        query.ndim == 3 and (key is None) == (value is None),
        "query must have three axes; key and value go together",
    )
    require((past_key is None) == (past_value is None), "past_key and past_value go together")
    if key is None or value is None:
        q, k, v = op.Split(split_heads("query", query, sum(counts)), counts, axis=1, outputs=3)
    else:
        q, k, v = map(split_heads, ("query", "key", "value"), (query, key, value), counts)
    batch, _, length, _ = q.shape
    require(batch and k.shape[2] == v.shape[2] == length, "there must be a sample, with a key for each query")
    require(
        all(x is None or x.shape[:1] == (batch,) for x in (k, v, past_key, past_value)), "the batches differ"
    )
    require(seqlens_k.size == batch and total_sequence_length.size == 1, "the lengths have the wrong shapes")
    require(local_window_size == -1 or local_window_size > 0, "local_window_size must be -1, or positive")
    require(causal or local_window_size == -1, "a window needs causal to be 1")
    longest, stored = total_sequence_length.array.item(), 0 if past_key is None else past_key.shape[2]
    require(longest <= stored or longest == stored + length, f"total_sequence_length cannot be {longest}")
    window = max(local_window_size - 1, -1)  # it counts the query's own position
    samples = []
    for sample, last in enumerate(seqlens_k.array.ravel().tolist()):
        new = min(length, last + 1)
        past = 0 if longest == length else last + 1 - length
        require(0 <= last < longest and 0 <= past <= stored, f"seqlens_k cannot be {last}")
        own = [_part(x, sample, new) for x in (q, k, v)]
        if do_rotary:
            require(
                cos_cache is not None and sin_cache is not None, "do_rotary needs cos_cache and sin_cache"
            )
            positions = q.constant(past + np.arange(new)[None], "int64")
            caches: Any = cos_cache, sin_cache
            own[:2] = (
                _rotated(x, caches[0], caches[1], positions, interleaved=rotary_interleaved) for x in own[:2]
            )
        earlier = [None if x is None else _part(x, sample, past) for x in (past_key, past_value)]
        attrs = {"is_causal": causal, "scale": scale or None, "softcap": softcap, "left_window_size": window}
        y, *present = op.Attention(*own, None, *earlier, outputs=3, **attrs)
        samples.append([_padded(y, length), *(_padded(x, max(longest, stored)) for x in present)])
    y, *present = (op.Concat(*parts, axis=0) for parts in zip(*samples))
    return [join_heads(y, 3), *present]

"""Linear attention: a matrix of state for each head, which every token decays, writes to and reads."""

import math

import numpy as np

from opconform import dtypes
from opconform.ops.core import Tensor, composite, op, require
from opconform.ops.recurrent.unrolling import handed_on

_RULES = ("linear", "gated", "delta", "gated_delta")


def _heads(name: str, x: Tensor, count: int) -> Tensor:
    """As [batch, token, head, width]."""
    fits = x.shape[2] > 0 and x.shape[2] % count == 0
    require(fits, f"the last axis of {name}, {x.shape[2]}, does not make {count} heads")
    return x.reshape((*x.shape[:2], count, x.shape[2] // count))


def _repeated(x: Tensor, count: int, axis: int) -> Tensor:
    """With each head side by side as often as it takes to have `count`."""
    own = x.shape[axis]
    return x if own == count else op.Gather(x, np.arange(count) // (count // own), axis=axis)


def _by_token(x: Tensor) -> tuple[Tensor, ...]:
    parts = op.Split(x, [1] * x.shape[1], axis=1, outputs=x.shape[1])
    return tuple(part.reshape((x.shape[0], *x.shape[2:])) for part in parts)


def _stacked(parts: list[Tensor], like: Tensor, shape: tuple[int, ...]) -> Tensor:
    if not parts:
        return like.constant(np.zeros((shape[0], 0, *shape[1:])))
    return op.Concat(*(part.reshape((shape[0], 1, *shape[1:])) for part in parts), axis=1)


@composite(
    "LinearAttention",
    chunked=True,
    choices={"update_rule": _RULES},
    result_dtypes=lambda query, key, value, state, decay, beta: [query, state or query, state or query],
    domain={"key": {"normal": [0, 0.3]}, "decay": {"uniform": [-1, 0]}, "beta": {"uniform": [0, 1]}},
)
def linear_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    past_state: Tensor | None,
    decay: Tensor | None,
    beta: Tensor | None,
    *,
    q_num_heads: int,
    kv_num_heads: int,
    v_num_heads: int,
    update_rule: str,
    scale: float,
    chunk_size: int,
    outputs: int,
) -> tuple[Tensor, ...]:
    """S ← exp(decay)·S; S ← S + k ⊗ beta·(v - kᵀS); output = scale·qᵀS. `chunk_size` changes no result."""
    require((decay is not None) == ("gated" in update_rule), f"decay does not go with the rule {update_rule}")
    require((beta is not None) == ("delta" in update_rule), f"beta does not go with the rule {update_rule}")
    sequences = [x for x in (query, key, value, decay, beta) if x is not None]
    require(
        all(x.ndim == 3 and x.shape[:2] == query.shape[:2] for x in sequences), "inputs must be [B, T, *]"
    )
    require(min(q_num_heads, kv_num_heads, v_num_heads + 1) > 0, "the counts of heads must be positive")
    heads, readers = v_num_heads or kv_num_heads, v_num_heads or q_num_heads
    fits = readers % kv_num_heads == 0 and (not v_num_heads or q_num_heads == kv_num_heads)
    require(fits, "the counts of heads do not fit together")
    inside = dtypes.promoted("float32", query.dtype, (query if past_state is None else past_state).dtype)
    q = _repeated(_heads("query", query.to(inside), q_num_heads), readers, 2)
    k = _repeated(_heads("key", key.to(inside), kv_num_heads), heads, 2)
    v = _heads("value", value.to(inside), heads)
    (batch, length, _, depth), width = k.shape, v.shape[3]
    require(q.shape[3] == depth, f"a query has {q.shape[3]} elements, and a key {depth}")
    shape = (batch, heads, depth, width)
    require(past_state is None or past_state.shape == shape, f"past_state must have shape {list(shape)}")
    require(
        decay is None or decay.shape[2] in (heads, heads * depth),
        "decay needs one for each head or key element",
    )
    require(beta is None or beta.shape[2] in (1, heads), "beta needs one for all heads, or one for each")

    def tokens(x: Tensor, *sizes: int) -> tuple[Tensor, ...]:
        return _by_token(x.reshape((batch, length, *sizes))) if length else ()

    queries, keys = tokens(q, heads, readers // heads, depth), tokens(k, heads, 1, depth)
    values = tokens(v, heads, 1, width)
    gates = () if decay is None else tokens(op.Exp(decay.to(inside)), heads, decay.shape[2] // heads, 1)
    rates = () if beta is None else tokens(beta.to(inside), beta.shape[2], 1, 1)
    state = v.constant(np.zeros(shape)) if past_state is None else past_state.to(inside)
    reads, states = [], []
    for t in range(length):
        state = state * gates[t] if gates else state
        written = rates[t] * (values[t] - keys[t] @ state) if rates else values[t]
        state = handed_on(state + keys[t].mT * written)
        reads.append(queries[t] @ state)
        states.append(state)
    output = _stacked(reads, v, (batch, readers * width)) * (scale or 1 / math.sqrt(depth))
    return (output, state, _stacked(states, v, shape)) if outputs > 2 else (output, state)

"""flash-linear-attention's Triton kernels, against attention and the recurrence as one would write them."""

from itertools import pairwise

import pytest
import torch
import torch.nn.functional as F
from einops import einsum, rearrange
from fla.ops.attn import parallel_attn
from fla.ops.gla import chunk_gla

from opconform import assert_conforms


def packed_attention(q, k, v, cu_seqlens):
    q, k, v = (rearrange(x, "b t h d -> b h t d") for x in (q, k, v))
    parts = [
        F.scaled_dot_product_attention(*(x[:, :, start:end] for x in (q, k, v)), is_causal=True)
        for start, end in pairwise(cu_seqlens.tolist())
    ]
    return rearrange(torch.cat(parts, 2), "b h t d -> b t h d")


def gated_recurrence(q, k, v, g):
    state, out = q.new_zeros(q.shape[0], *k.shape[2:], v.shape[-1]), torch.empty_like(v)
    for t in range(q.shape[1]):
        state = state * g[:, t, :, :, None].exp() + einsum(k[:, t], v[:, t], "b h k, b h v -> b h k v")
        out[:, t] = einsum(q[:, t] * q.shape[-1] ** -0.5, state, "b h k, b h k v -> b h v")
    return out


def attention_arguments(randn):
    return [randn(1, 100, 2, 32) for _ in "qkv"], {"cu_seqlens": torch.tensor([0, 7, 40, 100])}


def recurrence_arguments(randn):
    return *(randn(1, 70, 1, 32) for _ in "qkv"), F.logsigmoid(randn(1, 70, 1, 32)) / 4


def test_attention_over_packed_sequences(randn):
    assert_conforms(parallel_attn, packed_attention, *attention_arguments(randn))


def test_chunked_gated_linear_attention(randn):
    assert_conforms(chunk_gla, gated_recurrence, recurrence_arguments(randn))


def test_attention_that_sees_one_key_of_the_future(randn, with_bug):
    module = with_bug("fla.ops.attn.parallel", "m_s = (o_q[:, None] >=", "m_s = (o_q[:, None] + 1 >=")
    with pytest.raises(AssertionError, match="forward\n  output: "):
        assert_conforms(module.parallel_attn, packed_attention, *attention_arguments(randn))


def test_gated_linear_attention_that_leaves_the_carried_state_unscaled(randn, with_bug):
    module = with_bug("fla.ops.gla.chunk", "b_o *= scale", "pass")
    with pytest.raises(AssertionError, match=r"(?s)forward\n  output: .* at 64 to 69 along axis 1"):
        assert_conforms(module.chunk_gla, gated_recurrence, recurrence_arguments(randn))

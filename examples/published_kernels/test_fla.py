"""flash-linear-attention's Triton kernels, against its authors' own naive references."""

from itertools import pairwise

import pytest
import torch
import torch.nn.functional as F
from fla.ops.attn import parallel_attn
from fla.ops.attn.naive import naive_parallel_attn
from fla.ops.gla import chunk_gla
from fla.ops.gla.naive import naive_recurrent_gla

from opconform import Precision, assert_conforms


def packed_attention(q, k, v, cu_seqlens):
    spans = pairwise(cu_seqlens.tolist())
    return torch.cat([naive_parallel_attn(*(x[:, a:b] for x in (q, k, v)))[0] for a, b in spans], 1)


def on_tensor_cores(x):
    """The kernels multiply in the tensors' dtype, or on a GPU in TF32, whatever the reference does."""
    return Precision(products="bfloat16" if x.dtype == torch.bfloat16 else "tf32" if x.is_cuda else None)


def check_recurrence(kernel, randn):
    args = *(randn(1, 70, 1, 32) for _ in "qkv"), F.logsigmoid(randn(1, 70, 1, 32)) / 4
    assert_conforms(kernel, naive_recurrent_gla, args, precision=on_tensor_cores(args[0]))


def check_attention(kernel, randn):
    args, kwargs = [randn(1, 100, 2, 32) for _ in "qkv"], {"cu_seqlens": torch.tensor([0, 7, 40, 100])}
    assert_conforms(kernel, packed_attention, args, kwargs, precision=on_tensor_cores(args[0]))


def test_attention_over_packed_sequences(randn):
    check_attention(parallel_attn, randn)


def test_chunked_gated_linear_attention(randn):
    check_recurrence(chunk_gla, randn)


def test_attention_that_sees_one_key_of_the_future(randn, with_bug):
    module = with_bug("fla.ops.attn.parallel", "m_s = (o_q[:, None] >=", "m_s = (o_q[:, None] + 1 >=")
    with pytest.raises(AssertionError, match="forward\n  output: "):
        check_attention(module.parallel_attn, randn)


def test_gated_linear_attention_that_leaves_the_carried_state_unscaled(randn, with_bug):
    module = with_bug("fla.ops.gla.chunk", "b_o *= scale", "pass")
    with pytest.raises(AssertionError, match=r"(?s)forward\n  output\[0\]: .* at 64 to 69 along axis 1"):
        check_recurrence(module.chunk_gla, randn)

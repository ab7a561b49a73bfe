"""Fused kernels that draw their own dropout masks, and a GPT-2 in training mode that draws torch's."""

import copy
from functools import partial

import pytest
import torch
import torch.nn.functional as F
from transformers import GPT2Config, GPT2LMHeadModel

from opconform import assert_conforms

RATE = 0.1


def mask(shape, rate=RATE):
    """From random integers, as kernels that run Philox get theirs."""
    return torch.randint(1 << 16, shape) >= round(rate * (1 << 16))


def dropout_add_norm(x, residual, weight, bias):
    return F.layer_norm(F.dropout(x, RATE) + residual, weight.shape, weight, bias)


class FusedDropout(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, fault):
        rows = 1 if fault == "all rows share a mask" else len(x)
        ctx.keeps = mask((rows, x.shape[1]), 0.12 if fault == "the rate is 12%" else RATE)
        ctx.fault = fault
        return x * ctx.keeps / (1 if fault == "no scale" else 1 - RATE)

    @staticmethod
    def backward(ctx, g):
        return g * (mask(g.shape) if ctx.fault == "backward draws anew" else ctx.keeps) / (1 - RATE), None


def fused(x, residual, weight, bias, fault=None):
    total = FusedDropout.apply(x.float(), fault) + residual
    return F.layer_norm(total, weight.shape, weight.float(), bias.float()).to(x.dtype)


def attention(q, k, v):
    odds = (q @ k.mT / 8).softmax(-1)
    keeps = torch.rand_like(odds, dtype=torch.float32) >= RATE
    return odds * keeps / (1 - RATE) @ v, keeps


def attention_kernel(q, k, v, fault=None):
    """It divides by the sum of the weights only at the end, as flash attention does."""
    scores = q.float() @ k.float().mT / 8
    shape = (len(q), 1, *scores.shape[2:]) if fault == "all heads share a mask" else scores.shape
    weights, keeps = (scores - scores.amax(-1, keepdim=True)).exp(), mask(shape).expand(scores.shape)
    total = (weights * keeps if fault == "the sum leaves out what is dropped" else weights).sum(
        -1, keepdim=True
    )
    used = keeps.mT if fault == "it returns another mask than it uses" else keeps
    return (weights * used @ v.float() / total / (1 - RATE)).to(q.dtype), keeps


def randn(*shapes, dtype=torch.bfloat16):
    return [torch.randn(shape, dtype=dtype, requires_grad=True) for shape in shapes]


NORM, HEADS = [(128, 256), (128, 256), (256,), (256,)], [(2, 4, 64, 64)] * 3


def test_right_norm(seed):
    assert_conforms(
        fused, dropout_add_norm, randn(*NORM, dtype=torch.float32 if seed % 2 else torch.bfloat16)
    )


def test_right_attention(seed):
    assert_conforms(attention_kernel, attention, randn(*HEADS))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("all rows share a mask", "along axis 1, the mask is set 0 of"),
        ("the rate is 12%", "expected 90%"),
        ("no scale", "forward\n  output"),
        ("backward draws anew", r"(?s)^FAIL [^\n]* backward\n.*another mask"),
    ],
)
def test_faulty_norm(fault, message):
    with pytest.raises(AssertionError, match=message):
        assert_conforms(partial(fused, fault=fault), dropout_add_norm, randn(*NORM))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("all heads share a mask", "4,096 apart"),
        ("the sum leaves out what is dropped", r"output\[0\]"),
        ("it returns another mask than it uses", r"output\[0\]"),
    ],
)
def test_faulty_attention(fault, message):
    with pytest.raises(AssertionError, match=message):
        assert_conforms(partial(attention_kernel, fault=fault), attention, randn(*HEADS))


def gpt2():
    sizes = {"vocab_size": 96, "n_positions": 16, "n_embd": 32, "n_layer": 2, "n_head": 2}
    model = GPT2LMHeadModel(GPT2Config(**sizes, bos_token_id=0, eos_token_id=0, use_cache=False)).train()
    return model, (torch.randint(96, (2, 16)),)


def test_right_gpt2(seed):
    model, args = gpt2()
    assert_conforms(copy.deepcopy(model), model, args)


@pytest.mark.parametrize("fault", ["rate", "scale"])
def test_faulty_gpt2(fault):
    model, args = gpt2()
    layer = (faulty := copy.deepcopy(model)).transformer.h[1]
    if fault == "rate":
        layer.mlp.dropout.p = 0.15
    else:
        layer.attn.scaling *= 2
    with pytest.raises(AssertionError, match="the same random numbers"):
        assert_conforms(faulty, model, args)

"""Mixtral's block of experts, as transformers loops over them, against one that groups the tokens."""

from functools import partial

import pytest
import torch
import torch.nn.functional as F
from transformers import MixtralConfig
from transformers.models.mixtral.modeling_mixtral import MixtralSparseMoeBlock

from opconform import assert_conforms


def block_and_tokens(implementation="eager"):
    config = MixtralConfig(hidden_size=64, intermediate_size=64, experts_implementation=implementation)
    block = MixtralSparseMoeBlock(config)
    for weight in block.parameters():
        torch.nn.init.normal_(weight, std=weight.shape[-1] ** -0.5)
    return block.bfloat16(), (torch.randn(2, 128, 64, dtype=torch.bfloat16, requires_grad=True),)


def grouped(block, hidden_states, fault=None):
    """Its router stays in float32, so it decides some close calls otherwise."""
    x, experts = hidden_states.flatten(0, 1), block.experts
    scores = F.linear(x.float(), block.gate.weight.float()).softmax(-1)
    weights, chosen = scores.topk(2)
    if fault == "one token takes its third expert":
        ranked = scores.topk(3)
        token = (ranked.values[:, 1] - ranked.values[:, 2]).argmax()
        chosen = chosen.clone()
        chosen[token, 1] = ranked.indices[token, 2]
        weights = scores.gather(1, chosen)
    total = weights.sum(-1, keepdim=True)
    if fault != "weights are not normalised":
        weights = weights / (total.detach() if fault == "no gradient through the total" else total)
    order = chosen.flatten().argsort(stable=True)
    sizes = chosen.flatten().bincount(minlength=experts.num_experts)
    ends, tokens = sizes.cumsum(0).int(), order // 2
    gate, up = torch._grouped_mm(x[tokens], experts.gate_up_proj.mT, ends).chunk(2, -1)
    y = torch._grouped_mm(F.silu(gate) * up, experts.down_proj.mT, ends)
    if fault == "a full expert drops its last token":
        y = y.index_fill(0, ends[sizes.argmax()].long() - 1, 0)
    y = (y * weights.flatten()[order, None])[order.argsort()]
    return y.view(-1, 2, x.shape[1]).sum(1).to(x.dtype).view_as(hidden_states)


def test_right(seed):
    block, args = block_and_tokens()
    assert_conforms(partial(grouped, block), block, args)


def test_a_reference_that_is_grouped_too():
    block, args = block_and_tokens("grouped_mm")
    assert_conforms(partial(grouped, block), block, args)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("weights are not normalised", "forward\n  output"),
        ("one token takes its third expert", r"forward\n.*\n.*\n  all \d+ are at"),
        ("a full expert drops its last token", "forward\n  output"),
        ("no gradient through the total", r"^FAIL .* backward\n"),
    ],
)
def test_faulty(fault, message):
    block, args = block_and_tokens()
    with pytest.raises(AssertionError, match=message) as raised:
        assert_conforms(partial(grouped, block, fault=fault), block, args)
    assert raised.type is AssertionError

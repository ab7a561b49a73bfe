"""torch's fused AdamW against its formula, and a small Llama's layers as their own references."""

import copy

import pytest
import torch
from torch.optim.adamw import adamw
from transformers import LlamaConfig, LlamaForCausalLM

from opconform import assert_conforms

SETTINGS = {"lr": 0.1, "beta1": 0.9, "beta2": 0.95, "eps": 1e-8, "weight_decay": 0.1}


def fused_adamw(p, g, m, v, step, **settings):
    adamw([p], [g], [m], [v], [], [step], fused=True, amsgrad=False, maximize=False, **settings)


def plain_adamw(p, g, m, v, step, *, lr, beta1, beta2, eps, weight_decay):
    step += 1
    m.copy_(beta1 * m + (1 - beta1) * g)
    v.copy_(beta2 * v + (1 - beta2) * g * g)
    p *= 1 - lr * weight_decay
    p -= lr * (m / (1 - beta1 ** int(step))) / ((v / (1 - beta2 ** int(step))).sqrt() + eps)


def adamw_arguments(randn):
    p, g, m, v = (randn(1003).detach() for _ in range(4))
    return p, g, m, v * v, torch.tensor(3.0)


def test_fused_adamw(randn):
    assert_conforms(fused_adamw, plain_adamw, adamw_arguments(randn), SETTINGS)


def test_adamw_whose_step_count_lags(randn):
    def lagging(p, g, m, v, step, **settings):
        fused_adamw(p, g, m, v, step - 1, **settings)
        step += 1

    with pytest.raises(AssertionError, match="forward\n  updated p: ") as failure:
        assert_conforms(lagging, plain_adamw, adamw_arguments(randn), SETTINGS)
    assert "updated m" not in str(failure.value)


@pytest.fixture(params=["sdpa", "eager"])
def llama(request, randn):
    sizes = {"hidden_size": 64, "intermediate_size": 172, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = LlamaConfig(
        vocab_size=128, num_hidden_layers=2, initializer_range=0.1, attn_implementation=request.param, **sizes
    )
    return LlamaForCausalLM(config).to(randn(1).dtype)


@pytest.mark.parametrize("part", ["input_layernorm", "mlp", "self_attn", ""])
def test_a_layer_of_llama(llama, part, randn):
    layer, x = llama.model.layers[0].get_submodule(part), randn(2, 24, 64)
    rotations = llama.model.rotary_emb(x, torch.arange(24)[None])
    extras = {"position_embeddings": rotations, "attention_mask": None} if part in ("self_attn", "") else {}
    assert_conforms(copy.deepcopy(layer), layer, (x,), extras)


def test_all_of_llama(llama):
    tokens = torch.randint(128, (2, 24))
    assert_conforms(llama, llama, (tokens,), {"labels": tokens, "use_cache": False})

"""How often ordinary models get no verdict from `assert_conforms`, each against a copy of itself.

python benchmarks/blind_passes.py [--seeds N] [NAME…]

It needs transformers, as in `tox -e published-kernels`.
"""

import argparse
import copy
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import torch
import transformers
from torch import nn

from opconform import CannotFollow, assert_conforms

Made = tuple[nn.Module, dict[str, Any]]
SIZES = {"hidden_size": 64, "intermediate_size": 128, "num_attention_heads": 4, "num_hidden_layers": 2}
DECODER = {**SIZES, "vocab_size": 128, "num_key_value_heads": 2, "head_dim": 16, "pad_token_id": 0}


def language_model(kind: str, task: Any, **sizes: Any) -> Callable[[], Made]:
    def make() -> Made:
        tokens = torch.randint(1, 128, (2, 16))
        model = task.from_config(transformers.AutoConfig.for_model(kind, **sizes))
        return model.eval(), {"input_ids": tokens, "labels": tokens}

    return make


def image_model(kind: str, **sizes: Any) -> Callable[[], Made]:
    def make() -> Made:
        config = transformers.AutoConfig.for_model(kind, num_labels=10, **sizes)
        model = transformers.AutoModelForImageClassification.from_config(config)
        return model.eval(), {"pixel_values": torch.randn(4, 3, 32, 32), "labels": torch.randint(10, (4,))}

    return make


def layers(make: Callable[[], nn.Module], name: str, *shape: int) -> Callable[[], Made]:
    return lambda: (make(), {name: torch.randn(shape)})


def convolutions() -> nn.Module:
    first = nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(2)
    return nn.Sequential(*first, nn.Conv2d(8, 8, 3), nn.GroupNorm(2, 8), nn.SiLU())


CAUSAL, MASKED = transformers.AutoModelForCausalLM, transformers.AutoModelForMaskedLM
MODELS = {
    **{kind: language_model(kind, CAUSAL, **DECODER) for kind in ("llama", "qwen3", "gemma2", "phi3")},
    "gpt2": language_model("gpt2", CAUSAL, vocab_size=128, n_embd=64, n_head=4, n_layer=2),
    "mixtral": language_model("mixtral", CAUSAL, **DECODER, num_local_experts=4),
    "mamba": language_model(
        "mamba", CAUSAL, vocab_size=128, hidden_size=32, state_size=8, num_hidden_layers=2
    ),
    "bert": language_model("bert", MASKED, **SIZES, vocab_size=128),
    "t5": language_model(
        "t5",
        transformers.AutoModelForSeq2SeqLM,
        vocab_size=128,
        d_model=32,
        d_kv=8,
        d_ff=64,
        num_layers=1,
        num_heads=4,
        decoder_start_token_id=0,
    ),
    "vit": image_model("vit", **SIZES, image_size=32, patch_size=8),
    "resnet": image_model(
        "resnet", embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1], layer_type="basic"
    ),
    "convnext": image_model("convnext", hidden_sizes=[8, 16], depths=[1, 1], num_stages=2),
    "encoder": layers(
        lambda: nn.TransformerEncoderLayer(64, 4, 128, 0.0, batch_first=True), "src", 2, 16, 64
    ),
    "convolutions": layers(convolutions, "input", 4, 3, 16, 16),
    "lstm": layers(lambda: nn.LSTM(16, 32, 2), "input", 12, 4, 16),
    "mlp": layers(lambda: nn.Sequential(nn.Linear(32, 64), nn.ReLU(), nn.Linear(64, 1)), "input", 16, 32),
}


def outcome(make: Callable[[], Made], dtype: torch.dtype, seed: int) -> tuple[str, str]:
    torch.manual_seed(seed)
    model, given = make()
    model = model.to(dtype)
    given = {name: x.to(dtype) if x.is_floating_point() else x for name, x in given.items()}
    try:
        results = assert_conforms(copy.deepcopy(model), model, (), given, seed=seed, allow_weak=True)
    except (AssertionError, CannotFollow) as error:
        return "rejected" if isinstance(error, AssertionError) else "refused", str(error)
    worst = max(results, key=lambda result: (result.blind, result.weak))
    return "blind" if worst.blind else "coarse" if worst.weak else "sharp", worst.weak_reason


def rows(names: list[str], seeds: int) -> Iterator[str]:
    for dtype in (torch.float32, torch.float16, torch.bfloat16):
        counts = Counter[str]()
        for name, seed in ((name, seed) for name in names for seed in range(seeds)):
            found, reason = outcome(MODELS[name], dtype, seed)
            counts[found] += 1
            if found not in ("sharp", "coarse"):
                yield f"  {name}, seed {seed}, is {found}: {reason[:400]}"
        yield f"{dtype}: {', '.join(f'{count} {found}' for found, count in counts.most_common())}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(MODELS))
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()
    for row in rows(options.names, options.seeds):
        print(row, flush=True)

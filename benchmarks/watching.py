"""`opconform.watch` on a training step of published architectures: how much it judges, and what that costs.

python benchmarks/watching.py

It needs transformers, as in `tox -e published-kernels`.
"""

import statistics
import time
from collections.abc import Callable
from typing import Any

import torch
import transformers
from blind_passes import CAUSAL, MODELS

import opconform

STEPS = 12


def stepper(model: torch.nn.Module, given: dict[str, Any], autocast: bool) -> Callable[[], float]:
    """Each call takes a step, and returns its seconds."""
    optimiser = torch.optim.AdamW(model.train().parameters())

    def step() -> float:
        start = time.perf_counter()
        optimiser.zero_grad()
        with torch.autocast("cpu", enabled=autocast):
            loss = model(**given).loss
        loss.backward()
        optimiser.step()
        return time.perf_counter() - start

    return step


def coverage() -> None:
    for name in ("llama", "resnet", "vit", "gpt2", "bert", "mixtral", "convnext", "t5"):
        for autocast in (False, True):
            torch.manual_seed(0)
            step = stepper(*MODELS[name](), autocast)
            try:
                with opconform.watch() as watched:
                    step()
                print(f"{name}{' under autocast' if autocast else ''}: {watched}", flush=True)
            except AssertionError as error:
                print(f"{name}{' under autocast' if autocast else ''}: {error}", flush=True)


def cost(vocabulary: int) -> None:
    sizes = {"hidden_size": 256, "intermediate_size": 688, "num_hidden_layers": 12, "num_attention_heads": 4}
    model = CAUSAL.from_config(transformers.AutoConfig.for_model("llama", vocab_size=vocabulary, **sizes))
    tokens = torch.randint(vocabulary, (1, 128))
    step = stepper(model, {"input_ids": tokens, "labels": tokens, "use_cache": False}, autocast=False)
    with opconform.watch():
        first, second, *later = [step() for _ in range(STEPS)]
    own = statistics.median(step() for _ in range(STEPS))
    print(f"12 layers of width 256, 128 tokens, a vocabulary of {vocabulary:,}: a step takes {own:.2f} s.")
    print(f"  Watched, the first takes {first:.0f} s and the second {second:.1f} s.")
    print(f"  Later ones take {statistics.median(later) / own:.2f} times their own time.")


if __name__ == "__main__":
    transformers.logging.set_verbosity_error()
    coverage()
    for vocabulary in (1000, 32000):
        cost(vocabulary)

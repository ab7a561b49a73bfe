"""What one layer of a real small model is given. The seed chooses the layer and the sentences."""

import os
import zlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from algorithms import Tensors

MODEL = "sentence-transformers/all-MiniLM-L6-v2"  # from huggingface.co
HEADS, HEAD_WIDTH, WIDTH = 12, 32, 384
PASSAGE = 128  # tokens, none of them padding
SAMPLES, TOKENS = 4, 64  # of a batch that is padded
_SENTENCES = (
    "The ferry left twenty minutes late because a lorry had stalled on the ramp.",
    "Whisk three eggs with the sugar, then fold in the flour a spoonful at a time.",
    "Why does the build fail only on Tuesdays, and only after the cache is cleared?",
    "Her grandmother kept bees behind the school until the winter of 1987.",
    "Revenue rose by 4.2% in the third quarter, while costs stayed flat.",
    "No, no, no! Put the ladder down before you open the gate.",
    "A glacier moves faster in summer, when meltwater reaches its bed.",
    "The tenant shall return all keys within seven days of the lease's end.",
    "He played the slow movement twice, and nobody in the hall coughed.",
    "Take the second exit, pass the bakery, and look for a green door.",
    "Every prime above three lies next to a multiple of six.",
    "The patient reported mild dizziness, but her blood pressure was normal.",
    "I ordered a blue kettle and received two left boots (size 44).",
    "Swifts sleep in flight and may not land for ten months.",
    "After extra time the score was still 0-0, so it went to penalties.",
    "Please restart the router, wait thirty seconds, and try again.",
    "The council voted to close the old bridge to cars from next spring.",
    "Rain drummed on the tent all night, and the map turned to pulp.",
    "Copper conducts heat well, which is why good pans are so heavy.",
    "Thanks for the photos; the baby looks exactly like your brother!",
)


class NoModel(Exception):
    pass


def _file(seed: int) -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "opconform")
    # Other sentences or sizes must not find an old file.
    recipe = zlib.crc32(repr((MODEL, PASSAGE, SAMPLES, TOKENS, _SENTENCES)).encode())
    return folder / f"activations-{recipe:08x}-{seed}.npz"


@cache
def _tokeniser_and_model() -> tuple[Any, Any]:
    try:
        from transformers import AutoModel, AutoTokenizer
    except ImportError as error:
        raise NoModel(f"transformers cannot be imported: {error}") from None
    try:
        return AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).eval()
    except OSError as error:
        raise NoModel(f"{MODEL} cannot be loaded: {error}") from None


def _input_of(module: torch.nn.Module, texts: list[str], tokens: int) -> torch.Tensor:
    tokenise, model = _tokeniser_and_model()
    seen = []
    with module.register_forward_pre_hook(lambda _, args: seen.append(args[0])):
        model(
            **tokenise(texts, padding="max_length", truncation=True, max_length=tokens, return_tensors="pt")
        )
    return seen[0]


@torch.no_grad()
def _recorded(seed: int) -> Tensors:
    random = np.random.default_rng(seed)
    layers = _tokeniser_and_model()[1].encoder.layer
    layer, sentences = layers[random.integers(len(layers))], random.permutation(_SENTENCES)
    attention, norm = layer.attention.self, layer.attention.output.LayerNorm
    up, down = layer.intermediate.dense, layer.output.dense

    attended = _input_of(attention.query, [" ".join(sentences)], PASSAGE)
    q, k, v = (
        project(attended).unflatten(-1, (HEADS, HEAD_WIDTH)).transpose(1, 2)
        for project in (attention.query, attention.key, attention.value)
    )
    batch = [" ".join(random.choice(sentences, count + 1, replace=False)) for count in range(SAMPLES)]
    norm_input = _input_of(norm, batch, TOKENS)
    mlp_input = norm(norm_input)
    # A third of the scores and a quarter of the hidden units are enough, and cheaper.
    recorded = {
        "q": q,
        "k": k,
        "v": v,
        "scores": (q @ k.mT * HEAD_WIDTH**-0.5)[0, : HEADS // 3],
        "norm_input": norm_input,
        "scale": norm.weight,
        "bias": norm.bias,
        "mlp_input": mlp_input,
        "hidden": up(mlp_input)[..., :WIDTH],
        "up": up.weight.T[:, :WIDTH],
        "down": down.weight.T[:WIDTH],
    }
    return {name: tensor.detach().contiguous().numpy() for name, tensor in recorded.items()}


def activations(seed: int) -> Tensors:
    """Only a seed that is not cached yet needs transformers and the model."""
    file = _file(seed)
    if not file.exists():
        recorded = _recorded(seed)
        file.parent.mkdir(parents=True, exist_ok=True)
        unfinished = file.with_suffix(f".{os.getpid()}.npz")
        np.savez(unfinished, **recorded)
        unfinished.replace(file)
    with np.load(file) as stored:
        return dict(stored)

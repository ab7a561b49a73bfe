"""Workloads whose heads, samples, rows or channels differ in size, as real activations do."""

import zlib
from collections.abc import Iterator, Mapping

import activations
import numpy as np
from algorithms import Tensors
from numpy.random import Generator
from workloads import DTYPES, Inputs, Nodes, Workload, blocks

from opconform.dtypes import Array

REAL = "real model"
_OF_ATTENTION = ("quiet heads", "outlier channels", "mean 1", "mean 2", "peaked")
_OF_ROWS = ("uneven samples", "uneven rows", "uneven channels", "outlier channels", "padded rows")
_SHAPE = (4, 64, 256)
_QUIETEST, _OUTLIERS = 1 / 64, 3

# For each workload, which of the recorded activations each input is.
_RECORDED_AS = {
    "attention": {"q": "q", "k": "k", "v": "v"},
    "MatMul": {"a": "mlp_input", "b": "up"},
    "Softmax": {"x": "scores"},
    "LayerNormalization": {"x": "norm_input", "scale": "scale", "bias": "bias"},
    "RMSNormalization": {"x": "norm_input", "scale": "scale"},
    "Gelu": {"x": "hidden"},
    "blocks": {"x": "norm_input", "s0": "scale", "a0": "up", "b0": "down"},
}


def _sizes(random: Generator, count: int) -> Array:
    return random.permutation(np.geomspace(_QUIETEST, 1, count))


def _outliers(random: Generator, channels: int, times: float) -> Array:
    return np.where(random.permutation(channels) < _OUTLIERS, times, 1)


def _attention_inputs(random: Generator, variant: str, shape: list[int]) -> Tensors:
    q, k, v = random.standard_normal((3, *shape))
    if variant == "quiet heads":
        v *= _sizes(random, shape[1])[:, None, None]
    elif variant == "outlier channels":
        k *= _outliers(random, shape[-1], 8)
        v *= _outliers(random, shape[-1], 30)
    elif variant == "peaked":
        q, k = 3 * q, 3 * k
    else:
        mean = {"mean 1": 1, "mean 2": 2}[variant]
        q, k, v = q + mean, k + mean, v + mean
    return {"q": q, "k": k, "v": v}


def _rows(random: Generator, variant: str) -> Array:
    samples, rows, channels = _SHAPE
    x = random.standard_normal(_SHAPE)
    if variant == "uneven samples":
        return 4 * x * _sizes(random, samples)[:, None, None]
    if variant == "uneven rows":
        return 4 * x * _sizes(random, samples * rows).reshape(samples, rows, 1)
    if variant == "uneven channels":
        return 4 * x * _sizes(random, channels)
    if variant == "outlier channels":
        return x * _outliers(random, channels, 30)
    padding = random.standard_normal(channels)
    for sample, filler in zip(x[1:], (padding, padding, 0)):
        sample[random.integers(rows // 8, rows * 3 // 4) :] = filler
    return x


def uneven_inputs(workload: Workload, seed: int) -> Tensors:
    """What takes the place of the inputs that the case would draw. The others stay as drawn."""
    if workload.variant == REAL:
        recorded = activations.activations(seed)
        return {name: recorded[source] for name, source in _RECORDED_AS[workload.name].items()}
    random = np.random.default_rng([seed, zlib.crc32(str(workload).encode())])
    name, first = next(iter(workload.inputs.items()))
    if workload.name == "attention":
        return _attention_inputs(random, workload.variant.removeprefix("causal, "), first["shape"])
    return {name: _rows(random, workload.variant).reshape(first["shape"])}


def _attention(shape: list[int], causal: bool) -> tuple[Inputs, Nodes]:
    inputs = {name: {"shape": shape} for name in "qkv"}
    return inputs, [("Attention", "q k v", "y", {"is_causal": int(causal)})]


def _of_rows(samples: int, rows: int, width: int) -> Mapping[str, tuple[Inputs, Nodes]]:
    x = {"shape": [samples, rows, width]}
    scale, bias = ({"shape": [width], "normal": [mean, 0.3]} for mean in (1, 0))
    labels = {"shape": [samples * rows], "dtype": "int64", "randint": [0, width]}
    block_inputs, block_nodes = blocks(1, width)
    return {
        "blocks": ({**block_inputs, "x": x}, block_nodes),
        "MatMul": ({"a": x, "b": block_inputs["a0"]}, [("MatMul", "a b", "y")]),
        "Softmax": ({"x": x}, [("Softmax", "x", "y")]),
        "LayerNormalization": (
            {"x": x, "scale": scale, "bias": bias},
            [("LayerNormalization", "x scale bias", "y")],
        ),
        "RMSNormalization": ({"x": x, "scale": scale}, [("RMSNormalization", "x scale", "y")]),
        "cross entropy": (
            {"x": {"shape": [samples * rows, width]}, "labels": labels},
            [("SoftmaxCrossEntropyLoss", "x labels", "y", {"reduction": "none"})],
        ),
    }


def _of_the_model() -> Iterator[tuple[str, int, tuple[Inputs, Nodes]]]:
    heads, keys = activations.HEADS, activations.PASSAGE
    batch = [activations.SAMPLES, activations.TOKENS, activations.WIDTH]
    yield "attention", keys, _attention([1, heads, keys, activations.HEAD_WIDTH], causal=False)
    yield "Softmax", keys, _of_rows(heads // 3, keys, keys)["Softmax"]
    yield "Gelu", activations.WIDTH, ({"x": {"shape": batch}}, [("Gelu", "x", "y")])
    for name in ("blocks", "MatMul", "LayerNormalization", "RMSNormalization"):
        yield name, activations.WIDTH, _of_rows(*batch)[name]


def _graphs() -> Iterator[tuple[str, str, int, tuple[Inputs, Nodes]]]:
    for variant in _OF_ATTENTION:
        yield "attention", f"causal, {variant}", 256, _attention([1, 8, 256, 64], causal=True)
        yield "attention", variant, 72, _attention([1, 4, 72, 64], causal=False)
    for name, length, graph in _of_the_model():
        yield name, REAL, length, graph
    for variant in _OF_ROWS:
        for name, graph in _of_rows(*_SHAPE).items():
            yield name, variant, _SHAPE[-1], graph


def uneven_workloads() -> list[Workload]:
    return [Workload(*about, dtype, *graph, uneven=True) for *about, graph in _graphs() for dtype in DTYPES]

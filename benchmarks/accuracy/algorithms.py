"""Right kernels in plain NumPy that use other algorithms than the reference's. Each takes a case's inputs
and its upstream gradient, and returns the tensors that it can compute.
"""

import math
from collections.abc import Callable, Iterator, Mapping

import numpy as np
from scipy import special

from opconform import dtypes
from opconform.dtypes import Array

Sum = Callable[[Array], Array]  # over the last axis, in float32
Store = Callable[[Array], Array]  # what happens to a value between two steps
Tensors = dict[str, Array]


def sequential(terms: Array) -> Array:
    return np.add.accumulate(terms, -1)[..., -1:]


def pairwise(terms: Array) -> Array:
    return np.ascontiguousarray(terms).sum(-1, keepdims=True)


def split(terms: Array) -> Array:
    """Four blocks, as four threads would take them."""
    blocks = [sequential(block) for block in np.array_split(terms, 4, -1) if block.size]
    return sequential(np.concatenate(blocks, -1))


def lanes(terms: Array) -> Array:
    """Every eighth term together, as a vector unit would."""
    return sequential(
        np.concatenate([sequential(terms[..., i::8]) for i in range(min(8, terms.shape[-1]))], -1)
    )


def reduce_sum(total: Sum, store: Store, x: Array, g: Array) -> Tensors:
    return {"y": total(x)}


def matmul(total: Sum, store: Store, a: Array, b: Array, g: Array) -> Tensors:
    def product(left: Array, right: Array) -> Array:
        return total(left[:, None, :] * right.T)[..., 0]

    return {"y": product(a, b), "grad(a)": product(g, b.T), "grad(b)": product(a.T, g)}


def softmax(total: Sum, store: Store, x: Array, g: Array) -> Tensors:
    weights = store(np.exp(x - x.max(-1, keepdims=True)))
    y = weights * (1 / total(weights))
    return {"y": y, "grad(x)": store(y) * (g - total(g * store(y)))}


def online_softmax(total: Sum, store: Store, x: Array, g: Array) -> Tensors:
    """One pass in blocks of 64, rescaling the sum whenever the maximum grows."""
    peak, mass = x[:, :1], np.zeros_like(x[:, :1])
    for start in range(0, x.shape[-1], 64):
        block = x[:, start : start + 64]
        higher = np.maximum(peak, block.max(-1, keepdims=True))
        peak, mass = higher, mass * np.exp(peak - higher) + total(np.exp(block - higher))
    return {"y": np.exp(x - peak) / mass}


def _normalised(
    total: Sum, x: Array, scale: Array, bias: Array, g: Array, mean: Array, var: Array
) -> Tensors:
    n, inverse = np.float32(x.shape[-1]), 1 / np.sqrt(var + np.float32(1e-5))
    unit, weighted = (x - mean) * inverse, g * scale
    dx = inverse * (weighted - total(weighted) / n - unit * (total(weighted * unit) / n))
    return {"y": unit * scale + bias, "grad(x)": dx, "grad(scale)": (g * unit).sum(0), "grad(bias)": g.sum(0)}


def layer_norm(total: Sum, store: Store, x: Array, scale: Array, bias: Array, g: Array) -> Tensors:
    mean = total(x) / np.float32(x.shape[-1])
    return _normalised(total, x, scale, bias, g, mean, total((x - mean) ** 2) / np.float32(x.shape[-1]))


def welford_layer_norm(total: Sum, store: Store, x: Array, scale: Array, bias: Array, g: Array) -> Tensors:
    mean, squares = np.zeros((2, len(x)), np.float32)
    for count, column in enumerate(x.T, 1):
        delta = column - mean
        mean = mean + delta / count
        squares = squares + delta * (column - mean)
    return _normalised(total, x, scale, bias, g, mean[:, None], squares[:, None] / x.shape[-1])


def rms_norm(total: Sum, store: Store, x: Array, scale: Array, g: Array) -> Tensors:
    n = np.float32(x.shape[-1])
    inverse = 1 / np.sqrt(total(x * x) / n + np.float32(1e-5))
    unit, weighted = store(x * inverse), g * scale
    dx = inverse * (weighted - x * inverse * (total(weighted * x) * inverse / n))
    return {"y": unit * scale, "grad(x)": dx, "grad(scale)": (g * unit).sum(0)}


def cross_entropy(total: Sum, store: Store, x: Array, labels: Array, g: Array) -> Tensors:
    shifted = x - x.max(-1, keepdims=True)
    logarithms = store(shifted - np.log(total(np.exp(shifted))))
    chosen = np.arange(x.shape[-1]) == labels[:, None]
    return {"y": -logarithms[chosen], "grad(x)": g[:, None] * (np.exp(logarithms) - chosen)}


def gelu(total: Sum, store: Store, x: Array, g: Array) -> Tensors:
    below = (1 + special.erf(x * math.sqrt(0.5))) / 2
    return {"y": x * below, "grad(x)": g * (below + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi))}


def less_product(total: Sum, store: Store, x: Array, a: Array, b: Array, g: Array) -> Tensors:
    spread = store(total(np.broadcast_to(-g, x.shape)))
    return {"y": total(store(x - store(a * b))), "grad(a)": spread * b, "grad(b)": spread * a}


def less_mean(total: Sum, store: Store, x: Array, g: Array) -> Tensors:
    return {"y": total(store(x - store(total(x) / np.float32(x.shape[-1]))))}


_BY_WORKLOAD: dict[str, Callable[..., Tensors]] = {
    "ReduceSum": reduce_sum,
    "MatMul": matmul,
    "Softmax": softmax,
    "LayerNormalization": layer_norm,
    "RMSNormalization": rms_norm,
    "cross entropy": cross_entropy,
    "Gelu": gelu,
    "sum(x - a*b)": less_product,
    "sum(x - mean(x))": less_mean,
}
_ONE_PASS: dict[str, Callable[..., Tensors]] = {
    "Softmax": online_softmax,
    "LayerNormalization": welford_layer_norm,
}
_HAS_STEPS = ("Softmax", "RMSNormalization", "cross entropy", "sum(x - a*b)", "sum(x - mean(x))")


def _as_rows(array: Array) -> Array:
    return array.reshape(-1, array.shape[-1]) if array.ndim > 2 else array


def right_results(workload: str, dtype: str, inputs: Mapping[str, Array]) -> Iterator[tuple[str, Tensors]]:
    def rounded(array: Array) -> Array:
        return dtypes.convert(array, dtype).astype(np.float32)

    if not (kernel := _BY_WORKLOAD.get(workload)):
        return
    sums = (pairwise,) if workload == "Gelu" else (sequential, pairwise, split, lanes)
    variants: list[tuple[str, Callable[..., Tensors], Sum, Store]]
    variants = [(total.__name__, kernel, total, np.asarray) for total in sums]
    if workload in _ONE_PASS:
        variants.append((_ONE_PASS[workload].__name__, _ONE_PASS[workload], pairwise, np.asarray))
    if workload in _HAS_STEPS and dtype in dtypes.HALVES:
        variants.append(("16-bit steps", kernel, pairwise, rounded))
    arrays = {
        "g" if name == "upstream(y)" else name: _as_rows(array.astype(np.float32))
        for name, array in inputs.items()
    }
    shapes = {"y": inputs["upstream(y)"].shape} | {f"grad({name})": x.shape for name, x in inputs.items()}
    for name, function, total, store in variants:
        found = function(total, store, **arrays)
        yield name, {key: dtypes.convert(value, dtype).reshape(shapes[key]) for key, value in found.items()}

"""No number of trials can show a rate of one in a billion. So the limits are set for rates that trials can
show, from the same distributions, and right kernels must pass them no more often than that.
"""

import functools

import numpy as np
import pytest

from opconform import Check, dtypes
from opconform.answer import chance
from opconform.answer.assembly import in_one_piece
from opconform.verdict import residuals
from opconform.verdict.tally import Tally
from support.judging import cases

torch = pytest.importorskip("torch")
F = torch.nn.functional


def eager_attention(q, k, v):
    return (q @ k.mT / 8).softmax(-1) @ v


def eager_block(x, w):
    """torch's 16-bit norm stores a row's factor. That is what `_ANY_SCALE` allows, and here it is off."""
    return x + F.gelu(F.layer_norm(x.float(), [128]).bfloat16() @ w) @ w.T


ATTENTION = "{op: Attention, inputs: {Q: %s, K: %s, V: [1, 4, 128, 64]}}"
PEAKED = "{shape: [1, 4, 128, 64], normal: [0, 2]}"
BLOCK = """{inputs: {x: [256, 128], w: {shape: [128, 128], normal: [0, 0.1]},
    s: {shape: [128], values: [1], const: true}}, graph: [{op: LayerNormalization, in: [x, s], out: n},
    {op: MatMul, in: [n, w], out: h}, {op: Gelu, in: h, out: a}, {op: Transpose, in: w, out: t},
    {op: MatMul, in: [a, t], out: b}, {op: Add, in: [x, b], out: y}]}"""
WORKLOADS = {
    "attention": (ATTENTION % (("[1, 4, 128, 64]",) * 2), [eager_attention, F.scaled_dot_product_attention]),
    "peaked": (ATTENTION % (PEAKED, PEAKED), [eager_attention, F.scaled_dot_product_attention]),
    "block": (BLOCK, [eager_block]),
}


@functools.cache
def right_gradients(workload):
    text, kernels, found = *WORKLOADS[workload], []
    for seed in range(3):
        (case,) = cases(text.replace("{", "{dtypes: [bfloat16], ", 1))
        check = Check(case, "backward", seed=seed)
        *args, upstream = (
            torch.tensor(x.astype(np.float32)).bfloat16().requires_grad_()
            for name, x in check.inputs.items()
            if name != "s"
        )
        for kernel in kernels:
            gradients = torch.autograd.grad(kernel(*args), args, upstream)
            expected = (each for each in check._expected if each.name.startswith("grad"))
            found += [(dtypes.convert(g.float().numpy(), "bfloat16"), e) for g, e in zip(gradients, expected)]
    return found


def shares(got, expected, rate, monkeypatch):
    """Of their limits, for each element and for the two statistics of each part."""
    monkeypatch.setattr(chance, "FALSE_ALARMS", rate * got.size)
    of_elements = np.abs(dtypes.widest(got) - expected.value) / expected.limits()
    monkeypatch.setattr(chance, "FALSE_ALARMS", rate)
    with np.errstate(all="ignore"):
        (tally,) = in_one_piece({"": expected}, lambda name: Tally(got), [""]).values()
        sizes, scales = tally.statistics.shares()
    return of_elements.ravel(), sizes, scales[scales > 0]


@pytest.mark.parametrize("rate", [0.1, 0.01, 0.001])
@pytest.mark.parametrize("workload", WORKLOADS)
def test_right_kernels_pass_a_limit_no_more_often_than_its_distribution_says(workload, rate, monkeypatch):
    tables = chance._tables.__wrapped__
    monkeypatch.setattr(chance, "_tables", functools.cache(lambda parts: tables(1)))
    monkeypatch.setattr(residuals, "_ANY_SCALE", 0)
    found = [shares(got, expected, rate, monkeypatch) for got, expected in right_gradients(workload)]
    for statistic in map(np.concatenate, zip(*found)):
        expected = rate * statistic.size
        assert np.count_nonzero(statistic > 1) <= expected + 3 * np.sqrt(expected) + 1
        assert statistic.max() > 0.4, "the limits are not far too wide either"

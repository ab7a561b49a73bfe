"""`batch_invariant` and `keeps_nan`, through `assert_conforms` and through `Kernels`."""

import numpy as np
import pytest

from opconform import Inconclusive, Kernels, assert_conforms
from support.judging import results
from support.verdicts import fails, passes

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def in_lanes(x, lanes):
    """A float32 sum of the last axis in a fixed order."""
    parts = x.float().unflatten(-1, (x.shape[-1] // lanes, lanes)).unbind(-2)
    return sum(sum(parts).unbind(-1)).to(x.dtype)


def total(x):
    return x.sum(-1)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize(
    "kernel",
    [
        lambda x: in_lanes(x, 16 if len(x) > 1 else 8),
        lambda x: in_lanes(x, 16 if len(x) <= 1024 else 8),
        lambda x: torch.cat([in_lanes(x[: len(x) // 4 * 4], 16), in_lanes(x, 8)[len(x) // 4 * 4 :]]),
        lambda x: in_lanes(x, 16 if x.max() < 8 else 8),
    ],
    ids=["one row", "many rows", "its place", "its neighbours"],
)
def test_a_row_whose_bits_depend_on_the_batch(kernel, dtype):
    args = [torch.ones(8, 64, dtype=dtype)]  # whose sum is the same in any order
    passes(kernel, total, args)
    passes(lambda x: in_lanes(x, 16), total, args, promises="batch_invariant")
    fails(kernel, total, args, "differ from another batch's", promises="batch_invariant")


def test_a_weight_that_is_as_long_as_the_batch_is_no_part_of_it():
    def product(x, w, residual, lanes=4):
        return in_lanes(x[:, None] * w.T, lanes) + residual

    def reference(x, w, residual):
        return x @ w + residual

    args = [torch.randn(16, 16) for _ in range(3)]
    passes(product, reference, args, promises="batch_invariant")
    fails(
        lambda x, *rest: product(x, *rest, 4 if len(x) < 64 else 8),
        reference,
        args,
        promises="batch_invariant",
    )


@pytest.mark.parametrize(
    ("promise", "reference"), [("batch_invariant", lambda x: x.softmax(0)), ("keeps_nan", lambda x: x > 0)]
)
def test_a_promise_that_cannot_be_tested_is_no_pass(promise, reference):
    with pytest.raises(Inconclusive, match=f"{promise} is not judged"):
        assert_conforms(reference, reference, [torch.randn(8, 9)], promises=promise)


@pytest.mark.parametrize(
    ("reference", "kernel", "words"),
    [
        (torch.relu, lambda x: torch.where(x > 0, x, 0), "is NaN"),
        (lambda x: x.amax(), lambda x: x.nan_to_num(-9, torch.inf).amax() + 0 * x[0, 0], r"x\[4, 5\] is NaN"),
        (lambda x: x * 2, lambda x: (x * 2).clamp(-3e38, 3e38), "is inf"),
    ],
)
def test_a_kernel_that_swallows_nan_or_infinity(reference, kernel, words):
    args = [torch.randn(8, 9)]
    passes(kernel, reference, args)
    passes(reference, reference, args, promises="keeps_nan")
    fails(kernel, reference, args, words, promises="keeps_nan")


def test_an_overflow_upstream_must_reach_the_gradient():
    class Cleans(torch.autograd.Function):
        forward = staticmethod(lambda ctx, x: x * 2)
        backward = staticmethod(lambda ctx, g: (g * 2).nan_to_num(0))

    args = [torch.randn(8, 9, requires_grad=True)]
    fails(
        Cleans.apply,
        lambda x: x * 2,
        args,
        r"(?s)backward.*upstream\(output\)\[0, 0\] is NaN",
        promises="keeps_nan",
    )


def test_a_product_with_zero_that_is_skipped_loses_nothing():
    def reference(v):
        return torch.ones(8, 8).tril() @ v

    passes(lambda v: v.cumsum(0), reference, [torch.randn(8, 9)], promises="keeps_nan")


def test_kernels_are_held_to_the_same():
    def variants(op, kernel, inputs="[[8, 64]]", **declared):
        backend = Kernels("mine", **declared)
        backend.forward(op)(kernel)
        return [
            r.variant or r.status
            for r in results(f"{{op: {op}, inputs: {inputs}, backward: false}}", backend)
        ]

    def softmax(x, *, axis, out, backwards_from=10**6):
        e = np.exp(x - x.max(axis, keepdims=True))
        out[...] = e / (e[:, ::-1] if len(x) >= backwards_from else e).cumsum(axis)[:, -1:]

    def splitting(x, *, axis, out):
        softmax(x, axis=axis, out=out, backwards_from=128)

    assert variants("Softmax", softmax, promises=["batch_invariant", "keeps_nan"]) == ["pass"]
    assert variants("Softmax", splitting) == ["pass"]
    assert variants("Softmax", splitting, promises="batch_invariant") == ["batch_invariant"]
    assert variants("Relu", lambda x: np.fmax(x, 0)) == ["pass"]
    assert variants("Relu", lambda x: np.fmax(x, 0), promises="keeps_nan") == ["keeps_nan"]

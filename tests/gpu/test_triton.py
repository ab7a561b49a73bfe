"""Triton's own product and exponential."""

import pytest

torch = pytest.importorskip("torch")
triton = pytest.importorskip("triton")
tl = triton.language


@triton.jit
def product_kernel(a, b, out, TERMS: tl.constexpr, TAKEN: tl.constexpr):
    side, total = tl.arange(0, 64), tl.zeros((64, 64), tl.float32)
    for start in range(0, TAKEN, 64):
        left = tl.load(a + side[:, None] * TERMS + start + side[None, :])
        right = tl.load(b + (start + side[:, None]) * 64 + side[None, :])
        total = tl.dot(left, right, total)
    tl.store(out + side[:, None] * 64 + side[None, :], total)


@triton.jit
def exp_kernel(x, out):
    places = tl.program_id(0) * 1024 + tl.arange(0, 1024)
    tl.store(out + places, tl.exp(tl.load(x + places)))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_dot(passes_and_fails, dtype):
    def kernel(a, b, taken=8192):
        product_kernel[(1,)](a, b, out := torch.empty(64, 64), 8192, taken)
        return out

    def reference(a, b):
        return a.float() @ b.float()

    args = [torch.randn(shape).to(getattr(torch, dtype)) for shape in ((64, 8192), (8192, 64))]
    products = "tf32" if dtype == "float32" else None
    passes_and_fails(kernel, lambda a, b: kernel(a, b, 8192 - 64), reference, args, products=products)


def test_exp(passes_and_fails):
    def kernel(x):
        exp_kernel[(len(x),)](x, out := torch.empty_like(x))
        return out

    passes_and_fails(kernel, lambda x: kernel(x * 1.000003), torch.exp, [torch.rand(16, 1024) * -20])

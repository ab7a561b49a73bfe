"""What a further candidate costs under `expect`, beside `torch.testing.assert_close` on the same result.

Each result has a million elements. The kernel's own time is left out on both sides.
"""

import statistics
import time
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

import opconform

Kernel = Callable[..., Tensor]
ROUNDS = 15


def rms_norm(x: Tensor, weight: Tensor) -> Tensor:
    wide = x.float()
    return (wide * torch.rsqrt(wide.square().mean(-1, keepdim=True) + 1e-6) * weight).to(x.dtype)


def attention(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return F.scaled_dot_product_attention(q, k, v, is_causal=True)


# The reference, a right kernel, and the arguments' shapes.
PROBLEMS = {
    "gelu": (F.gelu, F.gelu, [(1024, 1024)]),
    "softmax": (lambda x: x.softmax(-1), lambda x: x.float().softmax(-1).to(x.dtype), [(1024, 1024)]),
    "rms_norm": (rms_norm, lambda x, w: F.rms_norm(x, w.shape, w, 1e-6), [(1024, 1024), (1024,)]),
    "matmul": (torch.matmul, lambda a, b: (a.float() @ b.float()).to(a.dtype), [(1024, 256), (256, 1024)]),
    "attention": (attention, attention, [(8, 16, 128, 64)] * 3),
}


def seconds(function: Callable[[], object]) -> float:
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def measure(reference: Kernel, kernel: Kernel, args: list[Tensor]) -> tuple[float, ...]:
    inside = []

    def timed(*given: Tensor) -> Tensor:
        start = time.perf_counter()
        y = kernel(*given)
        inside.append(time.perf_counter() - start)
        return y

    def judged(candidate: Kernel, is_right: bool) -> None:
        assert any(result.unexpected for result in expectation.judge(candidate)) != is_right

    expectation = opconform.expect(reference, args)
    first = seconds(lambda: judged(timed, True))
    got, wanted = kernel(*args), kernel(*args)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(seconds(lambda: judged(timed, True)) - inside[-1])
        theirs.append(seconds(lambda: torch.testing.assert_close(got, wanted)))
    wrong = seconds(lambda: judged(lambda *given: timed(*given).flip(0), False)) - inside[-1]
    return first, statistics.median(ours), wrong, statistics.median(theirs)


def main() -> None:
    print("| Reference | dtype | `assert_close`, ms | The first | A further right one | A wrong one |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, (reference, kernel, shapes) in PROBLEMS.items():
        for dtype in ("float32", "bfloat16"):
            torch.manual_seed(0)
            args = [torch.randn(shape).to(getattr(torch, dtype)) for shape in shapes]
            first, further, wrong, theirs = measure(reference, kernel, args)
            ratios = f"{first / theirs:.0f}× | {further / theirs:.1f}× | {wrong / theirs:.0f}×"
            print(f"| {name} | {dtype} | {1000 * theirs:.1f} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()

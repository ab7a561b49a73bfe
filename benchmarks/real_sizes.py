"""Large checks, with every element judged, against a bare torch process that makes the same calls.

python benchmarks/real_sizes.py [Softmax|RMSNormalization|Attention|growth|weight]…
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import psutil

GIB = 1 << 30
CASES = {
    "Softmax": ([[384, 128256]], "lambda x: x.softmax(-1)"),
    "RMSNormalization": ([[8192, 4096], [4096]], "lambda x, w: F.rms_norm(x, w.shape, w, 1e-5)"),
    "Attention": ([[1, 8, 2048, 64]] * 3, "F.scaled_dot_product_attention"),
}
SET_UP = """
import torch, torch.nn.functional as F
torch.set_num_threads(1)
torch.manual_seed(0)
function = {function}
args = [torch.randn(shape, dtype=torch.{dtype}, requires_grad=True) for shape in {shapes}]
"""
BARE = "y = function(*args); y.backward(torch.randn_like(y))"
ASSERTION = "import opconform; opconform.assert_conforms(function, function, args)"


class Cost(NamedTuple):
    seconds: float
    gib: float  # at the peak, over all its processes, with shared pages counted once


def cost_of(*arguments: str) -> Cost:
    began, peak = time.monotonic(), 0
    process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    while True:
        with contextlib.suppress(psutil.TimeoutExpired):
            if status := process.wait(0.5):
                sys.exit(f"{arguments[:3]} ended with {status}")
            return Cost(time.monotonic() - began, peak / GIB)
        with contextlib.suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))


def run(op: str, shapes: Sequence[Sequence[int]], dtype: str, more: str = "") -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        (case := Path(folder, "case.yaml")).write_text(
            f"{{op: {op}, dtypes: [{dtype}], inputs: {shapes}{more}}}"
        )
        return cost_of(
            "-m",
            "opconform",
            "run",
            str(case),
            "-b",
            "torch",
            "--strict",
            "--timeout",
            "600",
            "--out",
            folder,
        )


def against_bare(op: str) -> None:
    shapes, function = CASES[op]
    for dtype in ("float32", "bfloat16"):
        set_up = SET_UP.format(function=function, dtype=dtype, shapes=shapes)
        bare = min(cost_of("-c", set_up + BARE) for _ in range(2))
        costs = run(op, shapes, dtype), cost_of("-c", set_up + ASSERTION)
        cells = (f"{each.seconds / bare.seconds:.1f} times, {each.gib:.1f} GiB" for each in costs)
        print(
            f"| {op} {shapes[0]}, {dtype} | {bare.seconds:.1f} s, {bare.gib:.1f} GiB | {' | '.join(cells)} |",
            flush=True,
        )


def growth() -> None:
    few, many = (run("RMSNormalization", [[rows, 4096], [4096]], "float32") for rows in (1024, 10240))
    tensor = 9216 * 4096 * 4 / GIB
    print(f"Ten times the rows: {many.seconds / few.seconds:.1f} times as long", end=", ")
    print(f"and {(many.gib - few.gib) / tensor:.1f} times one tensor's added bytes")


def weight() -> None:
    cost = run("Gemm", [[8, 4096], [128256, 4096]], "bfloat16", ", attrs: {transB: 1}")
    print(f"A [128256, 4096] bfloat16 weight, both directions: {cost.seconds:.0f} s, {cost.gib:.1f} GiB")


if __name__ == "__main__":
    for part in sys.argv[1:] or [*CASES, "growth", "weight"]:
        against_bare(part) if part in CASES else {"growth": growth, "weight": weight}[part]()

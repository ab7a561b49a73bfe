"""Large checks, with every element judged, against the usual test in the same process.

The usual test is the kernel forward and backward, the same function in float64, and allclose.
"""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import click
import psutil
import torch
from torch import Tensor
from torch.nn import functional

import opconform

GIB = 1 << 30
THREADS, WARM_UP_ROWS, CLASSES = 2, 16, 128256


def normal(*shape: int) -> Tensor:
    return torch.randn(shape, dtype=torch.bfloat16, requires_grad=True)


class Check(NamedTuple):
    title: str
    function: Callable[..., Tensor]
    rows: int
    arguments: Callable[[int], list[Tensor]]  # with so many rows


CHECKS = {
    "attention": Check(
        "Causal attention",
        lambda q, k, v: functional.scaled_dot_product_attention(q, k, v, is_causal=True),
        2048,
        lambda rows: [normal(1, 8, rows, 64) for _ in "qkv"],
    ),
    "cross-entropy": Check(
        "Cross entropy",
        functional.cross_entropy,
        1024,
        lambda rows: [normal(rows, CLASSES), torch.randint(CLASSES, (rows,))],
    ),
    "rms-norm": Check(
        "RMSNorm",
        lambda x, scale: functional.rms_norm(x, scale.shape, scale, 1e-5),
        16384,
        lambda rows: [normal(rows, 4096), normal(4096)],
    ),
}
FOR_A_GPU = {
    "long-attention": CHECKS["attention"]._replace(
        rows=4096, arguments=lambda rows: [normal(1, 32, rows, 128) for _ in "qkv"]
    )
}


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


def both_directions(y: Tensor, args: Sequence[Tensor], upstream: Tensor) -> list[Tensor]:
    return [y.detach(), *torch.autograd.grad(y, [x for x in args if x.requires_grad], upstream.to(y.dtype))]


def usual_test(function: Callable[..., Tensor], args: Sequence[Tensor]) -> list[bool]:
    """On whole tensors, as people write it. The cross entropy then takes about 6 GiB."""
    y = function(*args)
    upstream = torch.randn_like(y)
    got = both_directions(y, args, upstream)
    wide = [x.detach().double().requires_grad_() if x.requires_grad else x for x in args]
    wanted = both_directions(function(*wide), wide, upstream)
    return [torch.allclose(ours.double(), exact, 1e-2, 1e-2) for ours, exact in zip(got, wanted)]


def seconds_of(call: Callable[[], object]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def cost_of_call(call: Callable[[], object]) -> Cost:
    """The memory is the whole process's, with torch and the arguments."""
    process, peak = psutil.Process(), 0
    with ThreadPoolExecutor(1) as pool:
        seconds = pool.submit(seconds_of, call)
        while not seconds.done():
            peak = max(peak, process.memory_info().rss)
            wait([seconds], 0.02)
    return Cost(seconds.result(), peak / GIB)


def against_the_usual_test(name: str, shrink: int, device: str, engine: str | None) -> str:
    title, function, rows, arguments = (CHECKS | FOR_A_GPU)[name]
    torch.set_default_device(device)
    torch.set_num_threads(THREADS)
    torch.manual_seed(0)
    assertion = partial(opconform.assert_conforms, function, function, engine=engine)
    assertion(arguments(WARM_UP_ROWS))
    args = arguments(max(1, rows // shrink))
    cost = cost_of_call(partial(assertion, args))  # first, so that the usual test leaves no memory behind
    usual = min(seconds_of(partial(usual_test, function, args)) for _ in range(3))  # the first warms up
    cells = f"{usual:.2f} s", f"{cost.seconds:.1f} s", f"{cost.seconds / usual:.1f}", f"{cost.gib:.1f} GiB"
    return f"| {title} {list(args[0].shape)} | {' | '.join(cells)} |"


def growth(shrink: int) -> None:
    rows = max(1, 1024 // shrink)
    few, many = (run("RMSNormalization", [[n, 4096], [4096]], "float32") for n in (rows, 10 * rows))
    tensor = 9 * rows * 4096 * 4 / GIB
    print(f"Ten times the rows: {many.seconds / few.seconds:.1f} times as long", end=", ")
    print(f"and {(many.gib - few.gib) / tensor:.1f} times one tensor's added bytes")


def weight(shrink: int) -> None:
    shape = [max(1, CLASSES // shrink), 4096]
    cost = run("Gemm", [[8, 4096], shape], "bfloat16", ", attrs: {transB: 1}")
    print(f"A {shape} bfloat16 weight, both directions: {cost.seconds:.0f} s, {cost.gib:.1f} GiB")


RUNS = {"growth": growth, "weight": weight}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice([*CHECKS, *FOR_A_GPU, *RUNS]))
@click.option("--shrink", type=click.IntRange(1), default=1, help="Divide the rows by this.")
@click.option("--device", default="cpu", help="Of the checks' tensors.")
@click.option("--engine", help="What computes their verdict.")
def main(parts: tuple[str, ...], shrink: int, device: str, engine: str | None) -> None:
    parts = parts or (*CHECKS, *RUNS)
    if checks := [part for part in parts if part not in RUNS]:
        print("| Check | The usual test | `assert_conforms` | Multiple | Its peak memory |")
        print("| --- " * 5 + "|")
    for name in checks:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # so that each peak is its own
            print(fresh.submit(against_the_usual_test, name, shrink, device, engine).result(), flush=True)
    for part in parts:
        if part in RUNS:
            RUNS[part](shrink)


if __name__ == "__main__":
    main()

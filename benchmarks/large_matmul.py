"""What the reference and its bounds cost for a large MatMul: python benchmarks/large_matmul.py

Both directions, against the three plain float64 products, with as many threads as NumPy takes.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np

from opconform.casefile.case import Case
from opconform.casefile.load import load_mapping
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.dtypes import Array


def products(a: Array, b: Array, upstream: Array) -> None:
    for left, right in ((a, b), (upstream, b.T), (a.T, upstream)):
        np.matmul(left, right)


def prepared(case: Case) -> Callable[[], None]:
    """With its inputs drawn. Drawing the upstream gradient is left in the time."""
    solution = Answers(Drawn(case))

    def solve() -> None:
        for direction in case.directions:
            solution.to(direction)

    return solve


def cost(work: Callable[[], None]) -> tuple[float, float]:
    elapsed, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - elapsed, time.process_time() - processor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2048)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--dtype", action="append", help="default: float32 and float16")
    given = parser.parse_args()
    shape = [given.size, given.size]
    arrays = np.random.default_rng(0).normal(size=(3, *shape))
    print("| Figure | Elapsed | By processor time |\n| --- | --- | --- |")
    for dtype in given.dtype or ("float32", "float16"):
        (case,) = load_mapping({"op": "MatMul", "dtypes": [dtype], "inputs": [shape, shape]}, "MatMul.yaml")
        rounds = [(cost(lambda: products(*arrays)), cost(prepared(case))) for _ in range(given.rounds)]
        plain, bounded = np.min(rounds, axis=0)
        elapsed, processor = bounded / plain
        name = f"Reference and bounds for a {given.size}³ {dtype} MatMul / the float64 products"
        print(f"| {name} | {elapsed:.2f} | {processor:.2f} |")


if __name__ == "__main__":
    main()

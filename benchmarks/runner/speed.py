"""Measure the runner against its targets: python benchmarks/runner/speed.py [PART…]

Every time is that of a whole process, start-up and reports included, and the least of several rounds.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from opconform.runner.discovery import NO_TELEMETRY
from opconform.runner.process import THREAD_VARIABLES
from opconform.runner.settings import cores

RUN = ["-m", "opconform", "run"]
PYTEST = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_bytes: int  # of the largest process


class Figure(NamedTuple):
    name: str
    value: float
    target: float | None = None


def measure(commands: dict[str, list[str]], rounds: int) -> dict[str, Cost]:
    """In turn, so that a busy spell on the machine does not fall on one command alone."""
    costs = [{name: _cost(command) for name, command in commands.items()} for _ in range(rounds)]
    best = {name: min(each[name] for each in costs) for name in commands}
    for name, (seconds, processor, peak) in best.items():
        print(f"  {name:40}{seconds:7.2f} s{processor:7.2f} s CPU{peak >> 20:6} MiB")
    return best


def _cost(arguments: list[str]) -> Cost:
    began = time.perf_counter()
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen([sys.executable, *arguments], stdout=output, stderr=output)
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            output.seek(0)
            sys.exit(f"{' '.join(arguments)} failed:\n{output.read().decode()[-3000:]}")
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - began, used.ru_utime + used.ru_stime, peak)


def matmul_cases(name: str, m: int, k: int, n: int) -> str:
    sizes = {variable: list(range(1, most + 1)) for variable, most in zip("mkn", (m, k, n))}
    Path(name).write_text(f"op: MatMul\nmatrix: {sizes}\ninputs: {{A: [$m, $k], B: [$k, $n]}}\n")
    return name


def throughput(rounds: int) -> Iterator[Figure]:
    shutil.copy(Path(__file__).with_name("handwritten.py"), "handwritten.py")
    cases = matmul_cases("matmul.yaml", 15, 20, 10)
    settings = ["-o", f"opconform_cases={cases}", "-o", "opconform_backends=torch onnxruntime"]
    commands = {
        "bare backend calls": ["handwritten.py"],
        "hand-written": [*PYTEST, "handwritten.py"],
        "hand-written, with xdist": [*PYTEST, "handwritten.py", "-n", str(cores())],
        "opconform run": [*RUN, cases, "-b", "torch", "-b", "onnxruntime"],
        "pytest plugin": [*PYTEST, cases, *settings],
    }
    bare, serial, parallel, run, plugin = (cost.seconds for cost in measure(commands, rounds).values())
    yield Figure("hand-written / bare calls", serial / bare)
    yield Figure("hand-written with xdist / bare calls", parallel / bare)
    yield Figure("opconform run / hand-written at its fastest", run / min(serial, parallel), 0.5)
    yield Figure("pytest plugin / hand-written at its fastest", plugin / min(serial, parallel), 1)


def scaling(rounds: int) -> Iterator[Figure]:
    Path("rows.yaml").write_text("op: Softmax\nmatrix: {rows: [1], n: [1000, 1001]}\ninputs: [[$rows, $n]]\n")
    commands = {
        "1,000 cases": [*RUN, "-b", "numpy", matmul_cases("few.yaml", 10, 10, 10), "--out", "few"],
        "10,000 cases": [*RUN, "-b", "numpy", matmul_cases("many.yaml", 25, 20, 20), "--out", "many"],
        "1,000 cases' records, reported again": ["-m", "opconform", "report", "few"],
        "10,000 cases' records, reported again": ["-m", "opconform", "report", "many"],
        "500,000 elements": [*RUN, "-b", "numpy", "rows.yaml", "--set", "rows=500"],
        "5,000,000 elements": [*RUN, "-b", "numpy", "rows.yaml", "--set", "rows=5000"],
    }
    few, many, few_records, many_records, small, large = measure(commands, rounds).values()
    yield Figure("time for ten times the cases", many.seconds / few.seconds, 11)
    yield Figure("time for ten times the elements", large.seconds / small.seconds, 11)
    growth = (many.peak_bytes - few.peak_bytes) / (many_records.peak_bytes - few_records.peak_bytes)
    yield Figure("growth in memory / that for the records alone", growth, 1)


def latency(rounds: int) -> Iterator[Figure]:
    for backend in ("numpy", "torch", "onnxruntime"):
        commands = {
            f"import {backend}": ["-c", f"import {backend}"],
            f"Neg of the built-in suite on {backend}": [*RUN, "--op", "Neg", "-b", backend],
        }
        imported, ran = measure(commands, rounds).values()
        yield Figure(
            f"seconds for one operator beyond importing {backend}", ran.seconds - imported.seconds, 1
        )


def main() -> None:
    parts = {part.__name__: part for part in (throughput, scaling, latency)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    os.environ.update(NO_TELEMETRY | dict.fromkeys(THREAD_VARIABLES, "1"))
    packages = ("numpy", "ml_dtypes", "torch", "onnxruntime", "pytest")
    print(f"{cores()} cores;", ", ".join(f"{package} {version(package)}" for package in packages))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        figures = [figure for name in given.parts or parts for figure in parts[name](given.rounds)]
    for name, value, target in figures:
        verdict = "" if target is None else f"  target {target:g}: {'met' if value <= target else 'MISSED'}"
        print(f"{name:56}{value:6.2f}{verdict}")


if __name__ == "__main__":
    main()

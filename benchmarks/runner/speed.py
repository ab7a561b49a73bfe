"""Measure the runner: python benchmarks/runner/speed.py [PART…]

Every time is that of a whole process, start-up and reports included, and the least of several rounds.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from importlib.metadata import version
from operator import sub, truediv
from pathlib import Path
from typing import NamedTuple

from opconform.runner.discovery import NO_TELEMETRY
from opconform.runner.process import THREAD_VARIABLES
from opconform.runner.settings import cores

RUN = ["-m", "opconform", "run"]
PYTEST = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]
_SHARE = """
import os, pathlib
from opconform.cli import main
try:
    main(["run"])
finally:
    used = os.times()
    pathlib.Path("share").write_text(str(sum(used[:2]) / sum(used[:4])))
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    peak_bytes: int  # of the largest process


class Figure(NamedTuple):
    name: str
    value: float
    by_processor_time: float | None = None

    def row(self) -> str:
        beside = "" if self.by_processor_time is None else f"{self.by_processor_time:.2f}"
        return f"| {self.name} | {self.value:.2f} | {beside} |"


def timed(name: str, against: Callable[[float, float], float], ours: Cost, other: Cost) -> Figure:
    elapsed = against(ours.seconds, other.seconds)
    return Figure(name, elapsed, against(ours.processor_seconds, other.processor_seconds))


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
    bare, serial, parallel, run, plugin = measure(commands, rounds).values()
    yield timed("`opconform run` / the bare calls", truediv, run, bare)
    yield timed("The pytest file / the bare calls", truediv, serial, bare)
    yield timed("The pytest file under xdist / the bare calls", truediv, parallel, bare)
    fastest = min(serial, parallel)
    yield timed("`opconform run` / the pytest file at its fastest", truediv, run, fastest)
    yield timed("The pytest plugin / the pytest file at its fastest", truediv, plugin, fastest)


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
    yield timed("Time for ten times the cases", truediv, many, few)
    yield timed("Time for ten times the elements", truediv, large, small)
    growth = (many.peak_bytes - few.peak_bytes) / (many_records.peak_bytes - few_records.peak_bytes)
    yield Figure("Growth in peak memory / that for the records alone", growth)


def latency(rounds: int) -> Iterator[Figure]:
    for backend in ("numpy", "torch", "onnxruntime"):
        commands = {
            f"import {backend}": ["-c", f"import {backend}"],
            f"Neg of the built-in suite on {backend}": [*RUN, "--op", "Neg", "-b", backend],
        }
        imported, ran = measure(commands, rounds).values()
        yield timed(f"Seconds for one operator, beyond importing {backend}", sub, ran, imported)


def keyword(rounds: int) -> Iterator[Figure]:
    suite = [*PYTEST, "-o", "opconform_cases=builtin"]
    commands = {
        f"pytest {' '.join(how)}": [*suite, *how]
        for how in (["-k", "Softmax"], ["--opconform-op", "Softmax"])
    }
    by_word, by_operator = measure(commands, rounds).values()
    yield timed("`pytest -k Softmax` / `--opconform-op Softmax`", truediv, by_word, by_operator)


def main_process(rounds: int) -> Iterator[Figure]:
    """Once, since it takes minutes."""
    subprocess.run([sys.executable, "-c", _SHARE], stdout=subprocess.DEVNULL, check=True)
    yield Figure(
        "The main process's share of the built-in suite's processor time", float(Path("share").read_text())
    )


def warm_up() -> None:
    """Python and pytest compile each module on its first use, which an installed package does only once."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    cases = matmul_cases("one.yaml", 1, 1, 1)
    _cost([*RUN, cases])
    _cost([*PYTEST, cases, "-o", f"opconform_cases={cases}"])


def main() -> None:
    parts = {part.__name__: part for part in (throughput, scaling, latency, keyword, main_process)}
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
        warm_up()
        figures = [figure for name in given.parts or parts for figure in parts[name](given.rounds)]
    print("| Figure | Elapsed | By processor time |\n| --- | --- | --- |")
    print(*(figure.row() for figure in figures), sep="\n")


if __name__ == "__main__":
    main()

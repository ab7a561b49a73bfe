"""`opconform verify` beside `allclose`, on right candidates and on faulty ones.

    python benchmarks/generated_kernels [--half tuning|held-out] [--seed N] [PROBLEM…]

The problems alternate between the halves. Only the tuning half may guide a change of opconform.
"""

import argparse
import functools
import json
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import torch
from mutation import WRAPPERS, mutants, wrapped
from oracle import Oracle
from sources import RIGHT, Problem, loaded, problems

TOLERANCES = (1e-2, 1e-4)
MOST_MUTANTS = 40  # of a problem, among those that run
RIGHT_ONE, FAULT, UNCHANGED = "right", "fault", "unchanged"


class Row(NamedTuple):
    problem: str
    words: str
    kind: str
    is_close: list[bool]  # at each tolerance
    close_seconds: float
    failure: str = ""  # the first that `verify` has found


def candidates(problem: Problem, oracle: Oracle, seed: int) -> Iterator[tuple[str, str, str]]:
    """Words, kind and source. A mutant that gives no tensor of the right shape is too easy to count."""
    chance = random.Random(f"{seed} {problem.name}")
    for name in RIGHT:
        source = problem.candidate(problem.methods[name])
        assert not oracle.changes_a_result(loaded(source)["ModelNew"]), f"{problem.name}.{name} is not right"
        yield name, RIGHT_ONE, source
    words, body = chance.choice(sorted(WRAPPERS.items()))
    yield words, FAULT, problem.candidate(wrapped(problem.methods[RIGHT[0]], body))
    sources = {
        problem.candidate(each): f"{name}: {words}"
        for name in RIGHT
        for words, each in mutants(problem.methods[name])
    }
    running = [(source, kind) for source in sources if oracle.runs(kind := loaded(source)["ModelNew"])]
    for source, kind in chance.sample(running, min(len(running), MOST_MUTANTS)):
        yield sources[source], FAULT if oracle.changes_a_result(kind) else UNCHANGED, source


@torch.no_grad()
def measured(problem: Problem, seed: int) -> tuple[list[Row], float, float]:
    """With the seconds that `verify` takes for them all, and for one right candidate by itself."""
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")  # of mutants
    oracle, rows = Oracle(loaded(problem.source), seed), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "problem.py").write_text(problem.source)
        for words, kind, source in candidates(problem, oracle, seed):
            (folder / f"c{len(rows)}.py").write_text(source)
            start = time.perf_counter()
            is_close = [oracle.is_allclose(loaded(source)["ModelNew"], each) for each in TOLERANCES]
            rows.append(
                Row(problem.name, words, kind, is_close, (time.perf_counter() - start) / len(TOLERANCES))
            )
        alone, seconds = verified(folder, 1, seed), verified(folder, len(rows), seed)
        results = json.loads((folder / "reports" / "results.json").read_text())["results"]
    assert len({each["backend"] for each in results}) == len(rows)
    for each in reversed(results):
        if each["status"] != "pass" or each.get("blind"):
            index, why = int(each["backend"][1:]), each.get("reason") or each["weak_reason"]
            rows[index] = rows[index]._replace(failure=f"{each['id']}: {why.splitlines()[0]}")
    return rows, seconds, alone


def verified(folder: Path, count: int, seed: int) -> float:
    files, start = [f"c{index}.py" for index in range(count)], time.perf_counter()
    command = [sys.executable, "-m", "opconform", "verify", "problem.py", *files, "--seed", str(seed)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return time.perf_counter() - start


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,} ({part / max(whole, 1):.1%})"


def report(rows: list[Row], seconds: float, alone: float) -> None:
    kinds = defaultdict(list)
    for row in rows:
        kinds[row.kind].append(row)
        if bool(row.failure) != (row.kind == FAULT):
            print(f"{row.kind}: {row.problem}: {row.words}: {row.failure or 'passes'}")
    groups = {
        "Right candidates rejected": kinds[RIGHT_ONE],
        "Faults caught": kinds[FAULT],
        "Of them, those that pass `allclose` at 1e-4": [row for row in kinds[FAULT] if row.is_close[1]],
        "Mutants rejected in which the oracle saw no change": kinds[UNCHANGED],
    }
    print("\n| | `verify` | `allclose` at 1e-2 | `allclose` at 1e-4 |\n| --- | --- | --- | --- |")
    for title, group in groups.items():
        counts = [
            sum(bool(row.failure) for row in group),
            *(sum(not row.is_close[i] for row in group) for i in (0, 1)),
        ]
        print(f"| {title} | {' | '.join(share(count, len(group)) for count in counts)} |")
    close = sum(row.close_seconds for row in rows) / len(rows)
    print(f"| Seconds for each candidate | {seconds / len(rows):.2f} | {close:.3f} | {close:.3f} |")
    print(f"\nA command with one right candidate takes {alone:.1f} s on average.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PROBLEM")
    parser.add_argument("--half", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--seed", type=int, default=0)
    options, every = parser.parse_args(), list(problems())
    chosen = [each for each in every if each.name in options.names] or every[options.half == "held-out" :: 2]
    with ProcessPoolExecutor() as pool:
        rows, seconds, alone = zip(*pool.map(functools.partial(measured, seed=options.seed), chosen))
    report([row for each in rows for row in each], sum(seconds), sum(alone) / len(alone))


if __name__ == "__main__":
    main()

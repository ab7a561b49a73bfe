"""How large and how quick the report is for a very large run.

The run is synthetic, and harder on the page than a real one: every failure has its own message and
YAML, and its errors are scattered at random, which compresses worst.

    python benchmarks/report_size.py [--checks 100000] [--failing 0.04] [--out DIR]
"""

import argparse
import itertools
import random
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from screenshot import chromium

from opconform.common.result import Result
from opconform.common.run import Run
from opconform.report.files import write_reports

BACKENDS = ("numpy", "torch", "onnxruntime", "mine")
DTYPES = ("float16", "bfloat16", "float32", "float64")
OPERATORS = 200
UNSUPPORTED_SHARE = 0.2


def synthetic_run(checks: int, failing: float) -> Run:
    rng = random.Random(0)
    settings = itertools.product(range(checks), DTYPES, BACKENDS, ("forward", "backward"))
    results = [_outcome(_passing(*setting), rng, failing) for setting in itertools.islice(settings, checks)]
    return Run(results, {label: {"version": "1.2.3", "device": "cpu"} for label in BACKENDS})


def _passing(case: int, dtype: str, backend: str, direction: str) -> Result:
    op, name, params = f"Operator{case % OPERATORS}", f"long_rows_{case % 7}", {"n": case, "axis": -1}
    check = f"{op}/{name}[n={case},axis=-1] {dtype} {backend} {direction}"
    via = "gradient-graph" if (backend, direction) == ("onnxruntime", "backward") else "native"
    family = f"family {case % OPERATORS // 15}"
    case_fields: dict[str, Any] = {
        "id": check,
        "file": f"{op}.yaml",
        "case": name,
        "params": params,
        "op": op,
    }
    return Result(
        **case_fields,
        dtype=dtype,
        backend=backend,
        direction=direction,
        status="pass",
        via=via,
        family=family,
    )


def _outcome(result: Result, rng: random.Random, failing: float) -> Result:
    draw = rng.random()
    if draw >= failing + UNSUPPORTED_SHARE:
        return replace(result, used=rng.random() ** 2, weak=rng.random() < 0.01)
    if draw >= failing:
        reason = f"NOT_IMPLEMENTED: could not find a {result.dtype} kernel for {result.op}(22)"
        return replace(result, status="unsupported", reason=f"{reason}, at node n{rng.randrange(20)}")
    tensor = _wrong_tensor(rng, result.dtype)
    worst = tensor["worst"][0]
    return replace(
        result,
        status="fail",
        used=10 ** rng.uniform(0.1, 4),
        reason=f"y: {tensor['wrong']:,} of 32,768 elements outside their bound\n"
        f"worst at {worst['index']}: got {worst['got']}, expected {worst['expected']} ± {worst['bound']}",
        rerun=f"opconform run -b {result.backend} --id '{result.id}'",
        source=f"op: {result.op}\nname: {result.case}\nseed: {rng.getrandbits(32)}\n"
        f"dtypes: [{', '.join(DTYPES)}]\ninputs:\n  x: {{shape: [64, $n], normal: [0, 3]}}\n",
        tensors=(tensor,),
    )


def _wrong_tensor(rng: random.Random, dtype: str) -> dict[str, Any]:
    histogram = [rng.randrange(3000) for _ in range(9)]
    worst = [
        {"index": [rng.randrange(64), rng.randrange(512)], "bound": f"{rng.random() / 1e4:.2g}"}
        | {key: f"{rng.gauss():.6g}" for key in ("got", "expected")}
        for _ in range(5)
    ]
    return {
        "name": "y",
        "shape": [64, 512],
        "dtype": dtype,
        "wrong": sum(histogram[5:]),
        "size": 32768,
        "worst": worst,
        "map": [rng.choices([0, 0.25, 0.5, 0.75, 1], k=32) for _ in range(32)],
        "histogram": [32768 - sum(histogram), *histogram],
    }


def _timed(what: str, step: Callable[[], object], processor: Callable[[], float] = time.process_time) -> None:
    """Processor time too, since it changes little with whatever else the machine is doing."""
    start, used = time.perf_counter(), processor()
    step()
    print(f"{what:<44}{time.perf_counter() - start:6.2f} s, {processor() - used:.2f} s on the processor")


def _browse(report: Path) -> None:
    with chromium() as browser:
        page = browser.new_page()
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def main_thread() -> float:
            metrics = devtools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        def painted(step: Callable[[], object], selector: str) -> None:
            step()
            page.wait_for_selector(selector)
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

        for what, step, selector in [
            ("load, until the matrix is drawn", lambda: page.goto(report.as_uri()), ".operator"),
            ("open an operator", lambda: page.click(".operator button"), ".setting"),
            ("search", lambda: page.fill("[name=q]", "rows_3 float16"), ".operator"),
            ("accuracy view", lambda: page.click("#tabs >> text=Accuracy"), ".gauge"),
            ("open the first failure", lambda: page.click(".check"), "dialog .map"),
        ]:
            _timed(what, lambda step=step, selector=selector: painted(step, selector), main_thread)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the report of a very large run.")
    parser.add_argument("--checks", type=int, default=100_000)
    parser.add_argument("--failing", type=float, default=0.04, help="the share of checks that fail")
    parser.add_argument("--out", type=Path, help="keep the report here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out = (options.out or Path(scratch)).resolve()
        quiet = synthetic_run(12_000, failing=0)
        _timed("write all files, 12,000 checks, no failure", lambda: write_reports(quiet, out))
        run = synthetic_run(options.checks, options.failing)
        _timed(f"write all files, {options.checks:,} checks", lambda: write_reports(run, out))
        print(f"{sum(result.unexpected for result in run.results):,} failures")
        for path in sorted(out.iterdir()):
            print(f"{path.name:<44}{path.stat().st_size / 1e6:6.2f} MB")
        _browse(out / "index.html")


if __name__ == "__main__":
    main()

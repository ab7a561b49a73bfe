"""Rewrites the two generated pages.

python docs/generate.py             findings.md, from the adapters' known failures
python docs/generate.py RESULTS…    also coverage.md, from runs of the built-in suite
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from opconform import ops
from opconform.report.merge import merge
from opconform.report.results_file import read_run
from opconform.verdict.known import Entry
from opconform.verdict.known_file import read_known
from opconform.verdict.result import UNSUPPORTED, Result

DOCS = Path(__file__).parent
BACKENDS = DOCS.parent / "backends"

FINDINGS = """# Findings

Faults that the built-in suite finds in frameworks, by cause, each with its smallest case and the right value.
All are departures from what the ONNX specification decides; a few are deliberate choices of a framework that
never promised ONNX's meaning. What it leaves open is [listed apart](open.md). The causes are model-labelled,
and have not been confirmed by the frameworks' makers.

`opconform run -b BACKEND --op OPERATOR --no-known` shows one, and [`opconform repro`](models.md) turns \
it into
a script. `docs/generate.py` writes this page from the known failures under `backends/`.
"""
COVERAGE = """# Coverage

How many dtypes of each operator ran on each backend, as forward / backward. Whether they passed is another
matter: see [Findings](findings.md). `d` marks an operator that ran only decomposed into others, and `g` a
backward pass by opconform's gradient graph. Backends other than numpy, torch and onnxruntime ran the part of
the suite that their tox environment does, so their counts are lower limits.
`docs/generate.py` writes this page.
"""


def known_folders() -> dict[str, Path]:
    folders = {path.parent.name.removeprefix("opconform_"): path for path in BACKENDS.glob("*/known")}
    folders |= {path.name: path for path in folders.pop("onnx").iterdir()}
    folders["torch-compile"] = BACKENDS / "opconform_torch" / "known-inductor"
    first = ("onnxruntime", "torch")
    order = (*first, *sorted(folders.keys() - first))
    return {name: folders[name] for name in order if folders[name].exists()}


def cell(text: str) -> str:
    return " ".join(text.split()).translate({ord(mark): f"\\{mark}" for mark in "|*<"})


def operators_of(entry: Entry) -> str:
    spelling = {name.lower(): name for name in ops.names()}
    named = dict.fromkeys(op for selector in (entry.shared, *entry.checks) for op in selector.op)
    names = [" + ".join(spelling[part] for part in op.split("+")) for op in named]
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "") or "any"


def findings() -> Iterator[str]:
    yield FINDINGS
    for backend, folder in known_folders().items():
        entries = read_known([folder])
        versions = ", ".join(sorted({version for entry in entries for version in entry.versions}))
        yield f"## {backend} {versions}\n\n| Operators | Cause | Smallest case |\n| --- | --- | --- |"
        yield from sorted(f"| {operators_of(e)} | {cell(e.reason)} | {cell(e.example)} |" for e in entries)
        yield ""


def dtype_counts(results: Sequence[Result]) -> str:
    def count(direction: str) -> str:
        own = [result for result in results if result.direction == direction]
        via = {result.via for result in own}
        mark = "" if "native" in via or not via else "g" if "gradient-graph" in via else "d"
        return f"{len({result.dtype for result in own}) or '-'}{mark}"

    return f"{count('forward')} / {count('backward')}" if results else ""


def coverage(paths: Sequence[str]) -> Iterator[str]:
    run = merge([read_run(Path(path)) for path in paths])
    ran: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in run.results:
        if result.status != UNSUPPORTED:
            ran[result.op, result.backend].append(result)

    def operators(backend: str, direction: str) -> int:
        return sum(any(each.direction == direction for each in ran[op, backend]) for op in ops.names())

    totals = (f"**{operators(name, 'forward')} / {operators(name, 'backward')}**" for name in run.backends)
    yield COVERAGE
    yield f"| Operator | {' | '.join(run.backends)} |\n|{' --- |' * (len(run.backends) + 1)}"
    yield f"| **Operators** | {' | '.join(totals)} |"
    for op in ops.names():
        yield f"| {op} | {' | '.join(dtype_counts(ran[op, backend]) for backend in run.backends)} |"
    yield ""


if __name__ == "__main__":
    (DOCS / "findings.md").write_text("\n".join(findings()), "utf-8")
    if sys.argv[1:]:
        (DOCS / "coverage.md").write_text("\n".join(coverage(sys.argv[1:])), "utf-8")

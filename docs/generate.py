"""Rewrites the generated pages in docs/reference/.

python docs/generate.py             findings.md and differences.md, from known failures; operators.md
python docs/generate.py RESULTS…    also coverage.md, from runs of the built-in suite
"""

import functools
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from opconform import ops
from opconform.common.result import UNSUPPORTED, Result
from opconform.known.entries import DELIBERATE, FAULT, UNDECIDED, Entry
from opconform.known.reading import read_known
from opconform.report.merge import merge
from opconform.report.results_file import read_run

REFERENCE = Path(__file__).parent / "reference"
BACKENDS = Path(__file__).parents[1] / "backends"

FINDINGS = """# Findings

These are the faults that the built-in suite finds in frameworks, one for each cause. A fault is a departure
from what the ONNX specification decides, and one that the framework does not document. Failures that are
deliberate or undecided are no findings, and are [listed apart](differences.md).

The causes and their kinds are model-labelled, and no framework's makers have confirmed them. "Ordinary"
input is what a real model can meet, as against empty tensors, NaN, the ends of a dtype's range and rare
attributes. Only onnxruntime and torch run the whole suite in CI, so the other counts are lower limits.

`opconform run -b BACKEND --op OPERATOR --no-known` shows a fault, and
[`opconform repro`](../how-to/fuzzing.md) turns it into a script. `docs/generate.py` writes this page from the
known failures under `backends/`.
"""
DIFFERENCES = """# Failures that are not faults

These checks fail, and yet are not counted among the [findings](findings.md). A **deliberate** difference is
documented or by design, as where a framework defines an operator in its own way. An **undecided** one
concerns something that ONNX does not settle, such as the precision of a 16-bit sum, where opconform asks
for what most kernels give. The kinds are model-labelled.

`docs/generate.py` writes this page from the known failures under `backends/`.
"""
FAULTS = {"Faults on ordinary input": (FAULT, True), "Other faults": (FAULT, False)}
OTHERS = {"Deliberate": (DELIBERATE, False), "Undecided": (UNDECIDED, False)}
COVERAGE = """# Coverage

This table shows what ran on each backend. Whether it passed is another matter, for which see
[Findings](findings.md).

Each cell counts dtypes: first those that ran forward, and then those that ran backward. So `4 / 2` says
that the operator ran forward in four dtypes and backward in two. A dash says that it ran in none. A count
may have a letter:

- `d` says that the backend has no such operator, and ran it decomposed into others.
- `g` says that the backend has no autodiff, and ran opconform's gradient graph.

The first row counts operators in the same way. Only numpy, torch and onnxruntime ran the whole suite. The
others ran the part that their tox environment does, so their counts are lower limits. `docs/generate.py`
writes this page.
"""
OPERATORS = """# Operators

Each operator is defined in one file under `harness/opconform/ops/`, with its bound and its gradient. Its
cases are in `cases/`, in the file of its name. A star marks an operator that ONNX does not have.
`docs/generate.py` writes this page.

| Operator | File |
| --- | --- |"""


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
    named = named or {entry.witness().op.lower(): None} if entry.witness else named
    names = [" + ".join(spelling[part] for part in op.split("+")) for op in named]
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


@functools.cache
def entries_of(backend: str, kind: str, ordinary: bool) -> list[Entry]:
    return [e for e in read_known([known_folders()[backend]]) if (e.kind, e.ordinary) == (kind, ordinary)]


def sections(kinds: dict[str, tuple[str, bool]]) -> Iterator[str]:
    for backend in known_folders():
        tables = {title: entries for title, kind in kinds.items() if (entries := entries_of(backend, *kind))}
        versions = {version for entries in tables.values() for entry in entries for version in entry.versions}
        if tables:
            yield f"## {backend} {', '.join(sorted(versions))}\n"
        for title, entries in tables.items():
            yield f"### {title}\n\n| Operators | Cause | Smallest case |\n| --- | --- | --- |"
            yield from sorted(
                f"| {operators_of(e)} | {cell(e.reason)} | {cell(e.example)} |" for e in entries
            )
            yield ""


def findings() -> Iterator[str]:
    yield FINDINGS
    yield "| Backend | Faults | Of them on ordinary input | Deliberate | Undecided |"
    yield "| --- | --: | --: | --: | --: |"
    for backend in known_folders():
        ordinary, other, *rest = (len(entries_of(backend, *kind)) for kind in (FAULTS | OTHERS).values())
        yield f"| {' | '.join(map(str, [backend, ordinary + other, ordinary, *rest]))} |"
    yield ""
    yield from sections(FAULTS)


def differences() -> Iterator[str]:
    yield DIFFERENCES
    yield from sections(OTHERS)


def operators() -> Iterator[str]:
    yield OPERATORS
    for operator in map(ops.lookup, ops.names()):
        if operator.family != "custom":
            path = operator.function.__module__.removeprefix("opconform.ops.").replace(".", "/") + ".py"
            star = "" if operator.is_onnx else " \\*"
            yield f"| {operator.name}{star} | [{path}](../../harness/opconform/ops/{path}) |"
    yield ""


PAGES = {"findings.md": findings, "differences.md": differences, "operators.md": operators}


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

    def ran_in(backend: str, direction: str) -> int:
        return sum(any(each.direction == direction for each in ran[op, backend]) for op in ops.names())

    totals = (f"**{ran_in(name, 'forward')} / {ran_in(name, 'backward')}**" for name in run.backends)
    yield COVERAGE
    yield f"| Operator | {' | '.join(run.backends)} |\n|{' --- |' * (len(run.backends) + 1)}"
    yield f"| **Operators** | {' | '.join(totals)} |"
    for op in ops.names():
        yield f"| {op} | {' | '.join(dtype_counts(ran[op, backend]) for backend in run.backends)} |"
    yield ""


if __name__ == "__main__":
    for name, page in PAGES.items():
        (REFERENCE / name).write_text("\n".join(page()), "utf-8")
    if sys.argv[1:]:
        (REFERENCE / "coverage.md").write_text("\n".join(coverage(sys.argv[1:])), "utf-8")

"""Drafting known-failure entries from a run. A draft has no reason, and is refused until it gets one."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import yaml

from opconform.casefile.model import BadFile, Problem
from opconform.casefile.suggest import spelled
from opconform.casefile.yaml_reader import parse, read_text, scalar
from opconform.verdict.known import ANY_VERSION
from opconform.verdict.known_file import FORMAT
from opconform.verdict.result import ERROR, FAILURES, Result
from opconform.verdict.run import Run

T = TypeVar("T")
Selector = dict[str, Any]


def drafts(run: Run, whole_cases: bool) -> list[str]:
    """One entry for each backend, operator and status, naming just the checks that failed unexpectedly.

    Without `whole_cases` some rows of a case's matrix may not have run, so only ids are safe.
    """
    entries = []
    for (label, op), results in _grouped(run.results, lambda result: (result.backend, result.op)).items():
        # An error is not the backend's, and is to be mended.
        failed = [r for r in results if r.status in FAILURES and r.status != ERROR and not r.known]
        for status, alike in _grouped(failed, lambda result: result.status).items():
            selectors = _selectors(alike, results) if whole_cases else [{"id": [r.id for r in alike]}]
            version = run.backends[label].get("version", "").partition("+")[0] or ANY_VERSION
            entries.append(_entry_text({"backend": label, "op": op}, selectors, status, version, alike))
    return entries


def with_drafts(path: Path, entries: Sequence[str]) -> str:
    """The file's text, comments and all, with `entries` at the end of its list."""
    text = read_text(path) if path.exists() else ""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    document: Any = parse(text, path) or {}
    key = spelled("known", document)
    before = document.get(key) or []
    end, indent = len(lines), "  "
    if key is None:
        lines += ["known:"] if document else [f"format: {FORMAT}", "known:"]
        end = len(lines)
    else:
        start = document.lines[key]
        end = min((line - 1 for line in document.lines.values() if line > start), default=end)
        indent = next(
            (found[1] for line in lines[start:end] if (found := re.match(r"( *)-(\s|$)", line))), indent
        )
        if not before:
            lines[start - 1] = re.sub(r":\s*(\[\s*\]|null|~)", ":", lines[start - 1], count=1)
    lines[end:end] = textwrap.indent("".join(entries), indent).splitlines()
    updated = newline.join([*lines, ""])
    try:
        if len(parse(updated, path)[key or "known"]) == len(before) + len(entries):
            return updated
    except BadFile:
        pass
    raise BadFile(
        [Problem(path, 1, "entries can only be added to a `known:` list with each item after a dash")]
    )


def _selectors(failed: Sequence[Result], results: Sequence[Result]) -> list[Selector]:
    def place(result: Result) -> tuple[str, ...]:
        return result.file, result.case, result.dtype, result.direction

    everyone, selectors, ids = _grouped(results, place), [], []
    for (file, case, dtype, direction), rows in _grouped(failed, place).items():
        params = _telling_params(rows, everyone[file, case, dtype, direction])
        if params is None:
            ids += [row.id for row in rows]
        else:
            named = {
                "file": [file],
                "case": [case],
                "params": params,
                "dtype": [dtype],
                "direction": [direction],
            }
            selectors.append({key: value for key, value in named.items() if value})
    for key in ("direction", "dtype", "case"):
        selectors = _joined(selectors, key)
    return [*selectors, {"id": ids}] if ids else selectors


def _telling_params(failed: Sequence[Result], rows: Sequence[Result]) -> dict[str, list[Any]] | None:
    """The values of one variable that tell the failed rows from the rest; empty if all failed."""
    if len(failed) == len(rows):
        return {}
    for name in failed[0].params:
        values = [row.params.get(name) for row in failed]
        if all(map(_reads_back, values)):
            distinct = dict.fromkeys(values)
            if sum(
                row.params.get(name) in distinct for row in rows if _reads_back(row.params.get(name))
            ) == len(failed):
                return {name: list(distinct)}
    return None


def _reads_back(value: Any) -> bool:
    return isinstance(value, str | int | float) and scalar(str(value)) == value


def _joined(selectors: Iterable[Selector], key: str) -> list[Selector]:
    """Those that differ only in `key` become one."""
    groups = _grouped(selectors, lambda selector: repr({**selector, key: None}))
    return [{**group[0], key: [value for each in group for value in each[key]]} for group in groups.values()]


def _entry_text(
    head: Selector, selectors: list[Selector], status: str, version: str, failed: list[Result]
) -> str:
    short = [
        {
            key: value[0] if isinstance(value, list) and len(value) == 1 else value
            for key, value in each.items()
        }
        for each in selectors
    ]
    entry = {**head, **(short[0] if len(short) == 1 else {"checks": short})}
    entry |= {"status": status, "versions": [version], "reason": ""}
    seen = f"{len(failed):,} seen, such as {failed[0].id}: {failed[0].reason}".splitlines()[0][:200]
    comment = "".join(character if character.isprintable() else " " for character in seen)
    text = yaml.dump([entry], Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100)
    return f"# {comment}\n{text}"


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Any, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups

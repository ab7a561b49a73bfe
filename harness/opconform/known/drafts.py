"""Drafting known-failure entries from a run. A draft has no reason, and is refused until it gets one."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from decimal import ROUND_UP, Context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml

from opconform.casefile.case import BadFile, Problem
from opconform.casefile.text.yaml_reader import parse, read_text, scalar
from opconform.casefile.text.yaml_writer import flow
from opconform.check.target import Target
from opconform.common.result import IMPRECISE, SYMPTOMS, WRONG, Result
from opconform.common.suggest import spelled
from opconform.known.entries import ANY_VERSION, FAULT
from opconform.known.reading import FORMAT

T = TypeVar("T")
Written = dict[str, Any]


class Witness(NamedTuple):
    text: str  # a case file's
    gives: list[float]


def draft(
    target: Target,
    failed: Sequence[Result],
    on_other_seeds: Sequence[Result],
    whole_cases: Sequence[Result],
    witness: Witness | None,
) -> str:
    """`whole_cases` are all its operators' results; none if some rows of its cases may not have run."""
    every = [*failed, *on_other_seeds]
    ids = list(dict.fromkeys(result.id for result in every))
    if not whole_cases:
        selectors: list[Written] = [{"id": ids}]
    elif len(ids) > len(failed):  # the values decide where it shows, so any case of those dtypes may be next
        selectors = [{key: sorted({getattr(r, key) for r in every}) for key in ("dtype", "direction")}]
    else:
        selectors = _selectors(failed, whole_cases)
    short = [{key: _one_or_all(value) for key, value in each.items()} for each in selectors]
    entry: Written = {"backend": target.label, "op": _one_or_all(sorted({result.op for result in every}))}
    if target.device.lower() != "cpu":
        entry["device"] = target.device
    entry |= {**(short[0] if len(short) == 1 else {"checks": short}), **signs_of(every)}
    entry |= {"versions": [target.version.partition("+")[0] or ANY_VERSION], "kind": FAULT, "reason": ""}
    seen = f"{len(failed):,} seen, such as {failed[0].id}: {failed[0].reason}".splitlines()[0][:200]
    comment = "".join(character if character.isprintable() else " " for character in seen)
    text = yaml.dump([entry], Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100)
    if witness:
        text += f"  witness:\n{textwrap.indent(witness.text, '    ')}"
        text += f"  gives: {flow(_one_or_all(witness.gives))}\n" if witness.gives else ""
    return f"# {comment}\n{text}"


def signs_of(failed: Sequence[Result]) -> dict[str, Any]:
    """The symptoms seen, with ceilings that leave room for other values.

    The largest of many small errors varies more from seed to seed than a gross one does.
    """
    seen = {symptom for result in failed for symptom in (result.symptom, *result.other_symptoms)}
    signs: dict[str, Any] = {"symptom": _one_or_all([symptom for symptom in SYMPTOMS if symptom in seen])}
    if seen & {WRONG, IMPRECISE}:
        error = max(result.relative_error or 0 for result in failed)
        signs["max_error"] = _rounded_up(max(min(4 * error, 0.25), 1.5 * error, 0.1 * (WRONG in seen)))
    share = max(result.ruined_share or 0 for result in failed)
    if share and (room := _rounded_up(1.5 * share + 0.05)) < 1:
        signs["max_share"] = room
    return signs


def _rounded_up(number: float) -> float:
    return float(Context(prec=2, rounding=ROUND_UP).create_decimal(f"{number:.6g}"))


def _one_or_all(value: Any) -> Any:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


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


def _selectors(failed: Sequence[Result], results: Sequence[Result]) -> list[Written]:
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


def _joined(selectors: Iterable[Written], key: str) -> list[Written]:
    """Those that differ only in `key` become one."""
    groups = _grouped(selectors, lambda selector: repr({**selector, key: None}))
    return [{**group[0], key: [value for each in group for value in each[key]]} for group in groups.values()]


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> dict[Any, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups

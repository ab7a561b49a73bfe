"""results.json: the one file that later releases must still open."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, Field, fields
from itertools import chain, repeat
from operator import attrgetter
from pathlib import Path
from typing import Any

from opconform.casefile.case import BadFile, Problem
from opconform.common.result import STATUSES, Result
from opconform.common.run import Run

FORMAT = 1

_ALWAYS_WRITTEN = ("via", "reason", "known", "weak")  # besides the fields that have no default
_UNHASHABLE = ("params", "tensors", "shapes", "attrs")
_DEFAULTS: dict[str, Any] = {
    field.name: field.default if field.default_factory is MISSING else {} for field in fields(Result)
}
_REQUIRED = tuple(name for name, default in _DEFAULTS.items() if default is MISSING)
_all_fields = attrgetter(*_DEFAULTS)
_SPACED, _COMPACT = (
    json.JSONEncoder(allow_nan=False, default=str, check_circular=False, separators=separators)
    for separators in [(", ", ": "), (",", ":")]
)


def _json_types(record: type, **special: type | tuple[type, ...]) -> dict[str, Any]:
    """Field -> what JSON must hold there: text, unless its default says otherwise."""
    like = {bool: bool, int: int, tuple: list}
    return {field.name: like.get(type(field.default), str) for field in fields(record)} | special


_LISTS_OF_TEXT = (
    "remarks",
    "selection",
    "warnings",
    "objections",
    "other_symptoms",
    "after",
    "parts",
    "nodes",
)
_NUMBERS = ("used", "resolution", "local_resolution", "relative_error", "ruined_share", "judged_share")
_RESULT_TYPES = _json_types(
    Result,
    params=dict,
    shapes=dict,
    attrs=dict,
    seconds=(float, int),
    **dict.fromkeys(_NUMBERS, (float, int, str)),
)
_RUN_TYPES = _json_types(Run, results=list, backends=dict, versions=dict, sources=dict)


def results_text(run: Run) -> str:
    """Strict JSON with one result a line, so that `grep` and `diff` work on it."""
    about = {field.name: getattr(run, field.name) for field in fields(Run) if field.name != "results"}
    # Times stand apart, so that the lines of two runs that agree are the same.
    if any(seconds := [round(result.seconds, 4) for result in run.results]):
        about["seconds"] = seconds
    members = [
        column for field in fields(Result) if field.compare and (column := _members(field, run.results))
    ]
    lines = ",\n".join(f"{{{line[2:]}}}" for line in map("".join, zip(*members)))
    return f'{strict_json({"format": FORMAT, **about})[:-1]}, "results": [\n{lines}\n]}}\n'


def result_line(result: Result) -> str:
    """One result on its own, with the time that it took."""
    values = zip(_DEFAULTS.items(), _all_fields(result))
    return strict_json({name: value for (name, default), value in values if value != default})


def result_of_line(line: bytes) -> Result:
    """Raises ValueError."""
    entry = json.loads(line)
    return _result(entry, _known_fields(entry, _RESULT_TYPES, (), "a result").get("seconds", 0), "a result")


def _members(field: Field[Any], results: Sequence[Result]) -> list[str]:
    """`, "name": value` for each result, or "" at the default; no list at all if every one is at it.

    A field at a time is the quick way, since values repeat and each is then encoded once.
    """
    values = list(map(attrgetter(field.name), results))
    left_out = MISSING if field.name in _ALWAYS_WRITTEN else _DEFAULTS[field.name]
    if left_out is not MISSING and values.count(left_out) == len(values):
        return []
    keys = list(map(id, values)) if field.name in _UNHASHABLE else values
    start = f', "{field.name}": '
    texts = {
        key: "" if value == left_out else start + strict_json(value)
        for key, value in dict(zip(keys, values)).items()
    }
    return list(map(texts.__getitem__, keys))


def strict_json(value: Any, *, compact: bool = False) -> str:
    """JSON has no NaN or infinity, so those become the text that `float` reads."""
    if type(value) is float and math.isfinite(value):
        return repr(value)  # as the encoder would, which is slow to start
    encoder = _COMPACT if compact else _SPACED
    try:
        return encoder.encode(value)
    except (ValueError, TypeError):
        return encoder.encode(_plain(value))


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def read_run(path: Path | str) -> Run:
    """A results file, or the one in a folder; else BadFile. Fields unknown to this release are ignored."""
    path = Path(path, "results.json") if Path(path).is_dir() else Path(path)
    try:
        return run_of(json.loads(path.read_bytes()))
    except OSError as error:
        problem = Problem(path, 1, f"cannot be read: {error.strerror}")
    except json.JSONDecodeError as error:
        problem = Problem(path, error.lineno, f"not a results file: it is not JSON ({error.msg})")
    except (UnicodeDecodeError, RecursionError):
        problem = Problem(path, 1, "not a results file: it is not JSON")
    except ValueError as error:
        problem = Problem(path, 1, str(error))
    raise BadFile([problem])


def run_of(document: Any) -> Run:
    """Raises ValueError."""
    version = document.get("format") if isinstance(document, dict) else None
    if not isinstance(version, int) or version < 1:
        raise ValueError('not a results file: it has no "format" number')
    if version > FORMAT:
        raise ValueError(f"it has format {version}, but this release reads up to {FORMAT}: upgrade opconform")
    about = _known_fields(document, _RUN_TYPES, ("results", "backends"), "the run")
    for label, backend in about["backends"].items():
        _known_fields(backend, {"precision": dict, "shards": str}, (), f"backend {label}")
    timed = zip(
        about["results"],
        chain(_known_fields(document, {"seconds": list}, (), "the run").get("seconds", ()), repeat(0)),
    )
    about["results"] = tuple(_result(*entry, f"result {n}") for n, entry in enumerate(timed, 1))
    return Run(**about)


def _result(entry: Any, seconds: Any, what: str) -> Result:
    values = {**_known_fields(entry, _RESULT_TYPES, _REQUIRED, what), "seconds": seconds}
    if values["status"] not in STATUSES:
        raise ValueError(f'{what} has the status "{values["status"]}", not one of {", ".join(STATUSES)}')
    try:
        values |= {name: float(values[name]) for name in (*_NUMBERS, "seconds") if name in values}
        for tensor in values.get("tensors", ()):
            math.ceil(sum(map(sum, tensor["map"])))
        math.ceil(sum(map(sum, values.get("shapes", {}).values())))
    except (ValueError, TypeError, KeyError, OverflowError):
        raise ValueError(
            f'{what} has a figure, a shape or a tensor\'s "map" that is not made of numbers'
        ) from None
    return Result(**values)


def _known_fields(
    entry: Any, types: Mapping[str, Any], required: tuple[str, ...], what: str
) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise ValueError(f"{what} is not a JSON object")
    values = {}
    for name, value in entry.items():
        if name in types and value is not None:
            if not isinstance(value, types[name]) or (name in _LISTS_OF_TEXT and not _all_text(value)):
                raise ValueError(f'{what} has the wrong type of value for "{name}": {value!r:.60}')
            values[name] = tuple(value) if isinstance(value, list) else value
    if missing := [name for name in required if name not in values]:
        raise ValueError(f"{what} lacks {', '.join(map(json.dumps, missing))}")
    return values


def _all_text(values: list[Any]) -> bool:
    return all(isinstance(value, str) for value in values)

"""Reading known-failures files. docs/running.md gives the format."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from opconform import dtypes
from opconform.backend_name import BackendName
from opconform.casefile.model import BadFile, Problem
from opconform.casefile.suggest import did_you_mean, spelled
from opconform.casefile.yaml_reader import Map, Seq, parse, read_text, scalar
from opconform.graph import DIRECTIONS
from opconform.verdict.known import Entry, Selector
from opconform.verdict.result import FAIL, FAILURES

FORMAT = "1"
SELECTOR_KEYS = tuple(each.name for each in fields(Selector))
ENTRY_KEYS = (*SELECTOR_KEYS, "checks", "status", "reason", "versions", "depends_on_processor", "example")


def read_known(paths: Iterable[Path]) -> list[Entry]:
    """The entries of files, and of the YAML files in folders. Raises BadFile with every problem of each."""
    entries: list[Entry] = []
    problems: list[Problem] = []
    for path in paths:
        found = (each for each in path.rglob("*") if each.suffix.lower() in (".yaml", ".yml"))
        for file in sorted(found) if path.is_dir() else [path]:
            try:
                # As text, so that the version 2.10 is not the number 2.1.
                entries += _Reader(file, problems).entries(
                    parse(read_text(file), file, problems, as_text=True)
                )
            except BadFile as bad:
                problems += bad.problems
    if problems:
        raise BadFile(sorted(problems))
    return entries


class _Reader:
    """Notes each mistake and reads on; what it returns means nothing once there is one."""

    def __init__(self, path: Path, problems: list[Problem]) -> None:
        self._path, self._problems = path, problems

    def entries(self, document: Any) -> list[Entry]:
        if _is_empty(document):
            return []
        top = self._mapping(document, getattr(document, "line", 1), "the file", ("format", "known"))
        if top.get("format", FORMAT) != FORMAT:
            self._object(
                top.lines["format"], f"format {top['format']} is not known; this version reads {FORMAT}"
            )
            return []
        return [self._entry(given) for given in self._mappings(top, "known", ENTRY_KEYS)]

    def _entry(self, given: Map) -> Entry:
        shared = self._selector(given)
        checks = tuple(map(self._selector, self._mappings(given, "checks", SELECTOR_KEYS)))
        if not (_is_narrow(shared) or (checks and all(map(_is_narrow, checks)))):
            self._object(
                given.line, "the entry needs an op, a case or an id, itself or in each of its checks"
            )
        reason, versions = self._text(given, "reason"), self._texts(given, "versions")
        if not reason:
            self._object(given.lines.get("reason", given.line), "the entry has no reason; say why it fails")
        if not versions:
            self._object(given.line, 'the entry needs versions: those that it was seen on, or "*" for all')
        depends = self._choices(given, "depends_on_processor", ("true", "false")) == ("true",)
        statuses = self._choices(given, "status", FAILURES) or (FAIL,)
        return Entry(shared, checks, statuses, reason, versions, depends, self._text(given, "example"))

    def _selector(self, given: Map) -> Selector:
        for text in self._texts(given, "backend"):
            try:
                BackendName.parse(text)
            except ValueError as error:
                self._object(given.lines["backend"], str(error))
        return Selector(
            backend=self._texts(given, "backend"),
            op=tuple(op.lower().replace(" ", "") for op in self._texts(given, "op")),
            case=self._texts(given, "case"),
            file=self._texts(given, "file"),
            params=self._params(given),
            dtype=self._choices(given, "dtype", dtypes.ALL),
            direction=self._choices(given, "direction", DIRECTIONS),
            id=self._texts(given, "id"),
        )

    def _params(self, given: Map) -> dict[str, tuple[Any, ...]]:
        """A list is a choice of values, and may also be one value, such as a shape."""
        params = given.get("params", {})
        if not isinstance(params, dict):
            self._object(given.lines["params"], "params must map each matrix variable to a value or a list")
            return {}
        typed = {name: _typed(value) for name, value in params.items()}
        return {
            name: (value, *value) if isinstance(value, list) else (value,) for name, value in typed.items()
        }

    def _mappings(self, given: Map, key: str, keys: Sequence[str]) -> list[Map]:
        items = given.get(key)
        if _is_empty(items):
            return []
        if not isinstance(items, Seq):
            self._object(given.lines[key], f"{key} must be a list")
            return []
        filled = [(item, line) for item, line in zip(items, items.lines) if not _is_empty(item)]
        mappings = [self._mapping(item, line, f"each item of {key}", keys) for item, line in filled]
        return [mapping for mapping, (item, _) in zip(mappings, filled) if isinstance(item, Map)]

    def _mapping(self, given: Any, line: int, what: str, keys: Sequence[str]) -> Map:
        """`given` with its keys as `keys` spells them, and without those left empty."""
        mapping = Map()
        mapping.line, mapping.lines = line, {}
        if not isinstance(given, Map):
            self._object(line, f"{what} must be a mapping, with keys among {', '.join(keys)}")
            return mapping
        for written, value in given.items():
            key = spelled(written, keys)
            if key is None:
                self._object(given.lines[written], f"unknown key {written}{did_you_mean(written, keys)}")
            elif key in mapping:
                self._object(given.lines[written], f"duplicate key {key}, first on line {mapping.lines[key]}")
            elif value == [] and key != "known":  # read as absent, it would name every check
                self._object(given.lines[written], f"{key} is an empty list")
            elif not _is_empty(value):
                mapping[key], mapping.lines[key] = value, given.lines[written]
        return mapping

    def _text(self, given: Map, key: str) -> str:
        if isinstance(given.get(key, ""), str):
            return given.get(key, "").strip()
        self._object(given.lines[key], f"{key} must be text; put it in quotes")
        return "?"

    def _texts(self, given: Map, key: str) -> tuple[str, ...]:
        value = given.get(key, [])
        items = value if isinstance(value, list) else [value]
        if all(isinstance(item, str) for item in items):
            return tuple(item.strip() for item in items)
        self._object(given.lines[key], f"{key} must be one value or a list of values; put odd ones in quotes")
        return ("?",)

    def _choices(self, given: Map, key: str, allowed: Sequence[str]) -> tuple[str, ...]:
        chosen = [
            (key == "dtype" and dtypes.canonical(text)) or text.lower() for text in self._texts(given, key)
        ]
        for text in chosen:
            if text not in allowed:
                self._object(given.lines[key], f"{key} cannot be {text}{did_you_mean(text, allowed)}")
        return tuple(chosen)

    def _object(self, line: int, message: str) -> None:
        self._problems.append(Problem(self._path, line, message))


def _is_narrow(selector: Selector) -> bool:
    return bool(selector.op or selector.case or selector.id)


def _is_empty(value: Any) -> bool:
    return value is None or value in ("", "~", "null")


def _typed(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    return [_typed(item) for item in value] if isinstance(value, list) else scalar(value)

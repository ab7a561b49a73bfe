"""Reading known-failures files. docs/reference/known-failures.md gives the format."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from opconform import dtypes
from opconform.casefile.case import BadFile, Case, Problem
from opconform.casefile.load import load_parsed
from opconform.casefile.text.yaml_reader import Map, Seq, parse, read_text, scalar
from opconform.common.backend_name import BackendName
from opconform.common.graph import DIRECTIONS
from opconform.common.result import CRASH, FAIL, FAILURES, SYMPTOMS, TIMEOUT
from opconform.common.suggest import did_you_mean, spelled
from opconform.known.entries import KINDS, Entry, Selector, Signs

FORMAT = "1"
_SIGN_KEYS = ("symptom", "max_error", "max_share", "tensor")
SELECTOR_KEYS = (*(each.name for each in fields(Selector) if each.name != "signs"), *_SIGN_KEYS)
ENTRY_KEYS = (
    *SELECTOR_KEYS, "checks", "status", "reason", "versions", "depends_on_processor", "example",
    "kind", "ordinary", "device", "witness", "gives",
)  # fmt: skip


def read_adapters(path: Path | None) -> list[Entry]:
    """An adapter's own entries are about the CPU unless they say otherwise."""
    if not (path and path.exists()):
        return []
    return [replace(entry, devices=entry.devices or ("cpu",)) for entry in read_known([path])]


def check_witnesses(entries: Iterable[Entry]) -> None:
    """Call once the user's operators are defined. Raises BadFile with every problem of each."""
    problems: list[Problem] = []
    for load in filter(None, (entry.witness for entry in entries)):
        try:
            load()
        except BadFile as bad:
            problems += bad.problems
    if problems:
        raise BadFile(problems)


def read_known(paths: Iterable[Path]) -> list[Entry]:
    """The entries of files, and of the YAML files in folders. Raises BadFile with every problem of each."""
    entries: list[Entry] = []
    problems: list[Problem] = []
    for path in paths:
        found = (each for each in path.rglob("*") if each.suffix.lower() in (".yaml", ".yml"))
        for file in sorted(found) if path.is_dir() else [path]:
            try:
                entries += _Reader(file, problems).entries()
            except BadFile as bad:
                problems += bad.problems
    if problems:
        raise BadFile(sorted(problems))
    return entries


class _Reader:
    """Notes each mistake and reads on; what it returns means nothing once there is one."""

    def __init__(self, path: Path, problems: list[Problem]) -> None:
        self._path, self._problems, self._source = path, problems, read_text(path)

    def entries(self) -> list[Entry]:
        # As text, so that the version 2.10 is not the number 2.1.
        self._document = document = parse(self._source, self._path, self._problems, as_text=True)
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
        shared = self._selector(given, Signs())
        checks = tuple(
            self._selector(one, shared.signs) for one in self._mappings(given, "checks", SELECTOR_KEYS)
        )
        if not (_is_narrow(shared) or (checks and all(map(_is_narrow, checks)))):
            self._object(
                given.line, "the entry needs an op, a case or an id, itself or in each of its checks"
            )
        reason, versions = self._text(given, "reason"), self._texts(given, "versions")
        if not reason:
            self._object(given.lines.get("reason", given.line), "the entry has no reason; say why it fails")
        if not versions:
            self._object(given.line, 'the entry needs versions: those that it was seen on, or "*" for all')
        if "gives" in given and "witness" not in given:
            self._object(
                given.lines["gives"], "gives is what the backend gives for the witness, and there is none"
            )
        symptoms = [name for selector in checks or (shared,) for name in selector.signs.symptoms or ("",)]
        implied = tuple({name if name in (CRASH, TIMEOUT) else FAIL for name in symptoms})
        return Entry(
            shared,
            checks,
            self._choices(given, "status", FAILURES) or implied,
            reason,
            versions,
            self._choice(given, "depends_on_processor", ("true", "false")) == "true",
            self._text(given, "example"),
            self._choice(given, "kind", KINDS),
            self._choice(given, "ordinary", ("true", "false")) == "true",
            tuple(text.lower() for text in self._texts(given, "device")),
            self._witness(given),
            self._numbers(given, "gives"),
        )

    def _witness(self, given: Map) -> Callable[[], Case] | None:
        """It is loaded on first use, as its operator may be one that a backend has yet to define."""
        if "witness" not in given:
            return None
        if not isinstance(witness := given["witness"], Map) or not witness or spelled("cases", witness):
            self._object(given.lines["witness"], "witness must be one case, written as a case file would be")
            return None
        return cache(partial(self._load_witness, witness))

    def _load_witness(self, as_text: Map) -> Case:
        first, *others = load_parsed(self._with_numbers[id(as_text)], self._path, "witness.yaml")
        if others:
            message = f"a witness is one case in one dtype, and this is {1 + len(others)}"
            raise BadFile([Problem(self._path, as_text.line, message)])
        return first

    @cached_property
    def _with_numbers(self) -> dict[int, Map]:
        """For each mapping that was read as text, the same mapping as a case file is read."""
        found, pairs = {}, [(self._document, parse(self._source, self._path))]
        while pairs:
            text, typed = pairs.pop()
            if isinstance(text, Map):
                found[id(text)] = typed
            if isinstance(text, Map | Seq):
                pairs += zip(*((each.values() if isinstance(each, Map) else each) for each in (text, typed)))
        return found

    def _selector(self, given: Map, outer: Signs) -> Selector:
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
            dtype=self._choices(given, "dtype", dtypes.EVERY),
            direction=self._choices(given, "direction", DIRECTIONS),
            id=self._texts(given, "id"),
            signs=self._signs(given, outer),
        )

    def _signs(self, given: Map, outer: Signs) -> Signs:
        """Checks that state a symptom of their own do not inherit the ceilings of the entry's."""
        symptoms = self._choices(given, "symptom", SYMPTOMS)
        signs = Signs(symptoms) if symptoms else outer
        for key, most in (("max_error", math.inf), ("max_share", 1)):
            for ceiling in (ceilings := self._numbers(given, key)):
                if not 0 <= ceiling <= most or len(ceilings) > 1:
                    self._object(
                        given.lines[key], f"{key} must be one number from 0 to {most}, or a percentage"
                    )
                signs = replace(signs, **{key: ceiling})  # type: ignore[arg-type]
        return replace(signs, tensors=self._texts(given, "tensor") or outer.tensors)

    def _numbers(self, given: Map, key: str) -> tuple[float, ...]:
        texts = self._texts(given, key)
        try:
            return tuple(float(scalar(t.removesuffix("%").strip())) / (100 if "%" in t else 1) for t in texts)
        except (TypeError, ValueError, OverflowError):
            self._object(given.lines[key], f"{key} must be a number, not {', '.join(texts)}")
            return ()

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

    def _choice(self, given: Map, key: str, allowed: Sequence[str]) -> str:
        first, *others = self._choices(given, key, allowed) or ("",)
        if others:
            self._object(given.lines[key], f"{key} takes one value")
        return first

    def _choices(self, given: Map, key: str, allowed: Sequence[str]) -> tuple[str, ...]:
        chosen = [
            (key == "dtype" and dtypes.canonical(text)) or text.lower().replace("_", "-")
            for text in self._texts(given, key)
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

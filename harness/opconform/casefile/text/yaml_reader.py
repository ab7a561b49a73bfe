"""YAML 1.2 text to plain data that remembers its lines.

The data is built from the parser's events, in a loop. So no tag constructs an object, nothing recurses,
and a limit is noticed as it is passed.
"""

import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import yaml

from opconform.casefile.case import BadFile, Problem
from opconform.casefile.limits import MAX_BYTES, MAX_DEPTH, MAX_VALUES

_PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TOO_DEEP = f"nesting is past the limit of {MAX_DEPTH} levels"
_CORE_TAG = "tag:yaml.org,2002:"
_TAGS = {None, "!", *(_CORE_TAG + name for name in ("str", "int", "float", "bool", "null", "seq", "map"))}
_WORDS = {
    "": None, "~": None, "null": None, "true": True, "false": False,
    ".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf, ".nan": math.nan,
}  # fmt: skip
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?\d{1,400}(_\d{3}){0,100})|(?P<based>0x[0-9a-fA-F]{1,400}|0o[0-7]{1,400})"
    r"|[-+]?(\.\d+|\d+(\.\d*)?)([eE][-+]?\d+)?",
    re.ASCII,
)


class Map(dict[str, Any]):
    """A mapping. Its keys are always text."""

    __slots__ = ("last_lines", "line", "lines")
    line: int
    lines: dict[str, int]  # where each key stands
    last_lines: dict[str, int]  # where each entry ends whose lines can be read apart from the file


class Seq(list[Any]):
    __slots__ = ("line", "lines")
    line: int
    lines: list[int]


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise BadFile([Problem(path, 1, f"the file is past the limit of {MAX_BYTES // 2**20} MiB")])
        return data.decode("utf-8-sig")
    except OSError as error:
        raise BadFile([Problem(path, 0, f"cannot be read: {error.strerror}")]) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadFile([Problem(path, line, "this is not UTF-8 text; save the file as UTF-8")]) from None


def parse(text: str, path: Path, problems: list[Problem] | None = None, *, as_text: bool = False) -> Any:
    """The one document in `text`, of Maps, Seqs and scalars; None if it is empty.

    Raises BadFile. Given `problems`, it adds duplicate keys to them instead, and keeps the first of each.
    With `as_text` every scalar stays as it is written.
    """
    builder = _Builder(path, as_text)
    try:
        builder.read(text.removeprefix("\ufeff"))
    except yaml.MarkedYAMLError as error:
        builder.refuse(*_syntax_error(error, text))
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, max(text.find(chr(max(error.character, 0))), 0)) + 1
        builder.refuse(line, f"not valid YAML: {error.reason}")
    if problems is not None:
        problems += builder.problems
    elif builder.problems:
        raise BadFile(builder.problems)
    return builder.document


def scalar(text: str) -> Any:
    """What unquoted `text` stands for. `y`, `no` and `on` are text, `1e-5` is a number, `010` is ten."""
    if number := _NUMBER.fullmatch(text):
        if number["decimal"]:
            return -0.0 if text == "-0" else int(text)
        return int(text, 0) if number["based"] else float(text)
    return _WORDS.get(text.lower(), text)


def _syntax_error(error: yaml.MarkedYAMLError, text: str) -> tuple[int, str]:
    lines = text.split("\n")
    line = min(error.problem_mark.line + 1 if error.problem_mark else 1, len(lines))
    if "nesting depth" in str(error.problem):  # libyaml reads ahead, and may meet its own limit first
        return line, _TOO_DEEP
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark and error.context_mark.line + 1 != line:
        message += f" ({error.context} that starts on line {error.context_mark.line + 1})"
    if re.match(r" *\t", lines[line - 1]):
        message += "; indent with spaces, not tabs"
    elif lines[line - 1].startswith("```"):
        message += "; remove the Markdown fence"
    elif "\xa0" in text:
        number = text.count("\n", 0, text.index("\xa0")) + 1
        message += f"; line {number} has a no-break space, which YAML does not take for a space"
    return line, message


@dataclass(slots=True)
class _Open:
    """A collection whose end has not come yet."""

    value: Any
    anchor: str | None
    is_block: bool
    count_before: int
    height: int = 1
    key: str | None = None
    key_line: int = 0
    aliases_before_key: int = 0


class _Builder:
    def __init__(self, path: Path, as_text: bool) -> None:
        self.path, self.as_text = path, as_text
        self.problems: list[Problem] = []
        self.document: Any = None
        self.stack: list[_Open] = []
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # the value, its count and its height
        self.count = self.aliases = self.last_line = 0

    def refuse(self, line: int, message: str) -> NoReturn:
        raise BadFile([*self.problems, Problem(self.path, line, message)]) from None

    def read(self, text: str) -> None:
        for event in iter(_PARSER(text).get_event, None):
            kind, line = type(event), event.start_mark.line + 1
            if kind is yaml.ScalarEvent:
                self.scalar(event, line)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                self.start(event, line)
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self.end(line)
            elif kind is yaml.AliasEvent:
                self.alias(event.anchor, line)
            if self.count > MAX_VALUES:
                self.refuse(line, f"the file is past the limit of {MAX_VALUES:,} values, aliases expanded")

    def scalar(self, event: Any, line: int) -> None:
        text, tag = event.value, event.tag
        if tag:
            self.check_tag(tag, line)
        is_text = tag in ("!", _CORE_TAG + "str") if tag else event.style
        is_key = self.stack and self.stack[-1].key is None and type(self.stack[-1].value) is Map
        value = text if is_text or is_key or self.as_text else scalar(text)
        weight = 1 + len(text) // 64
        self.count += weight
        self.last_line = event.end_mark.line + (event.end_mark.column > 0)
        if event.anchor:
            self.anchors[event.anchor] = value, weight, 0
        self.add(value, line)

    def check_tag(self, tag: str | None, line: int) -> None:
        if tag not in _TAGS:
            self.refuse(
                line, f"the tag {str(tag).replace(_CORE_TAG, '!!')} is not allowed: only plain data is"
            )

    def start(self, event: Any, line: int) -> None:
        self.check_tag(event.tag, line)
        self.check_depth(1, line)
        value: Any
        if type(event) is yaml.MappingStartEvent:
            value = Map()
            value.lines, value.last_lines = {}, {}
        else:
            value = Seq()
            value.lines = []
        value.line = line
        self.stack.append(_Open(value, event.anchor, not event.flow_style, self.count))
        self.count += 1

    def check_depth(self, height: int, line: int) -> None:
        if len(self.stack) + height > MAX_DEPTH:
            self.refuse(line, _TOO_DEEP)

    def end(self, line: int) -> None:
        done = self.stack.pop()
        if not done.is_block:
            self.last_line = line
        if type(done.value) is Map and "<<" in done.value:
            self.merge(done.value)
        if done.anchor:
            self.anchors[done.anchor] = done.value, self.count - done.count_before, done.height
        self.add(done.value, done.value.line, done.height)

    def merge(self, mapping: Map) -> None:
        merged = mapping.pop("<<")
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, Map):
                self.refuse(mapping.lines["<<"], "<< takes a mapping, or a list of mappings")
            for key in other:
                if key not in mapping:
                    mapping[key], mapping.lines[key] = other[key], other.lines[key]

    def alias(self, name: str, line: int) -> None:
        if name not in self.anchors:
            inside = any(parent.anchor == name for parent in self.stack)
            self.refuse(line, f"*{name} " + ("contains itself" if inside else f"has no &{name} before it"))
        value, count, height = self.anchors[name]
        self.check_depth(height, line)
        self.count += count
        self.aliases += 1
        self.add(value, line, height)

    def add(self, value: Any, line: int, height: int = 0) -> None:
        if not self.stack:
            if value is not None and self.document is not None:
                self.refuse(line, "a second document starts here; a file holds one")
            self.document = self.document if value is None else value
            return
        parent = self.stack[-1]
        into = parent.value
        if height >= parent.height:
            parent.height = height + 1
        if type(into) is Seq:
            into.append(value)
            into.lines.append(line)
        elif parent.key is None:
            if height:
                self.refuse(line, "a key must be text, not a list or a mapping")
            parent.key, parent.key_line, parent.aliases_before_key = str(value), line, self.aliases
        else:
            key, parent.key = parent.key, None
            if key in into:
                message = f"duplicate key {key}, first on line {into.lines[key]}"
                self.problems.append(Problem(self.path, parent.key_line, message))
                return
            into[key], into.lines[key] = value, parent.key_line
            if parent.is_block and parent.aliases_before_key == self.aliases:
                into.last_lines[key] = self.last_line

"""Known failures: which checks an entry names, and what that does to their results."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from opconform.backend_name import BackendName
from opconform.verdict.result import FAILURES, PASS, Result

ANY_VERSION = "*"


@dataclass(frozen=True)
class Selector:
    """Names the checks for which every field that is set holds the check's value."""

    backend: tuple[str, ...] = ()
    op: tuple[str, ...] = ()  # in lower case
    case: tuple[str, ...] = ()
    file: tuple[str, ...] = ()
    params: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    dtype: tuple[str, ...] = ()
    direction: tuple[str, ...] = ()
    id: tuple[str, ...] = ()

    def names_backend(self, label: str, name: BackendName) -> bool:
        return not self.backend or any(
            each.lower() == label.lower() or name.matches(each) for each in self.backend
        )

    def names(self, result: Result) -> bool:
        """The backend apart."""
        return (
            (not self.dtype or result.dtype in self.dtype)
            and (not self.direction or result.direction in self.direction)
            and (not self.op or result.op.lower() in self.op)
            and _fits(result.case, self.case)
            and _fits(result.file, self.file)
            and _fits(result.id, self.id)
            and all(_plain(result.params.get(name, ...)) in values for name, values in self.params.items())
        )


@dataclass(frozen=True)
class Entry:
    """Names the checks that `shared` names and, if there are any `checks`, one of those too."""

    shared: Selector
    checks: tuple[Selector, ...]
    statuses: tuple[str, ...]
    reason: str
    versions: tuple[str, ...]
    depends_on_processor: bool = False
    example: str = ""

    def lists(self, version: str) -> bool:
        return not {ANY_VERSION, version, version.partition("+")[0]}.isdisjoint(self.versions)


class KnownFailures:
    """The entries that bear on one backend, indexed by operator."""

    def __init__(self, entries: Iterable[Entry], label: str, name: BackendName, version: str) -> None:
        self._version = version
        self._by_op: dict[str | None, list[tuple[Entry, Selector]]] = defaultdict(list)
        for entry in entries:
            for selector in entry.checks or (entry.shared,):
                if entry.shared.names_backend(label, name) and selector.names_backend(label, name):
                    for op in selector.op or entry.shared.op or (None,):
                        self._by_op[op].append((entry, selector))

    def mark(self, result: Result) -> Result:
        candidates = self._by_op.get(result.op.lower(), []) + self._by_op.get(None, [])
        entries = [
            entry for entry, selector in candidates if selector.names(result) and entry.shared.names(result)
        ]
        if not entries:
            return result
        # The entry that says most: of this status, then of this version, then strict.
        entry = max(
            entries,
            key=lambda each: (
                result.status in each.statuses,
                each.lists(self._version),
                not each.depends_on_processor,
            ),
        )
        listed = entry.lists(self._version)
        return replace(
            result,
            known=result.status in FAILURES and result.status in entry.statuses,
            known_reason=entry.reason,
            fixed=result.status == PASS and listed and not entry.depends_on_processor,
            unlisted_version=not listed,
        )


def _plain(value: Any) -> Any:
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _fits(text: str, patterns: tuple[str, ...]) -> bool:
    return not patterns or _compiled(patterns).fullmatch(text) is not None


@functools.cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Only `*` is special, since ids hold brackets."""
    return re.compile("|".join(".*".join(map(re.escape, pattern.split("*"))) for pattern in patterns))

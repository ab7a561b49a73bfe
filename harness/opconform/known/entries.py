"""An entry of a known-failures file: a cause, the checks that it can reach, and how it shows in them."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from opconform.casefile.case import Case
from opconform.check.target import Target
from opconform.common.result import Result

ANY_VERSION = "*"
FAULT, DELIBERATE, UNDECIDED = KINDS = ("fault", "deliberate", "undecided")


@dataclass(frozen=True)
class Signs:
    """How a cause shows. What is not set allows anything."""

    symptoms: tuple[str, ...] = ()
    max_error: float | None = None
    max_share: float | None = None
    tensors: tuple[str, ...] = ()

    def differences(self, result: Result) -> Iterator[str]:
        for symptom in (result.symptom, *result.other_symptoms):
            if self.symptoms and symptom not in self.symptoms:
                yield f"that is {' or '.join(self.symptoms)}, and this is {symptom or result.status}"
        for tensor in result.tensors:
            name = tensor["name"].rpartition(", ")[2]  # without its step or run
            if self.tensors and name not in self.tensors:
                yield f"that shows in {' or '.join(self.tensors)}, and this in {name}"
        if self.max_error is not None and (error := result.relative_error or 0) > self.max_error:
            yield f"that has a relative error of at most {self.max_error:g}, and this one of {error:g}"
        if self.max_share is not None and (share := result.ruined_share or 0) > self.max_share:
            yield f"that ruins at most {self.max_share:.0%} of a tensor, and this {share:.0%}"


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
    signs: Signs = Signs()  # in those checks

    def names_backend(self, target: Target) -> bool:
        return not self.backend or any(map(target.is_named, self.backend))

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


@dataclass(frozen=True, eq=False)
class Entry:
    """Names the checks that `shared` names and, if there are any `checks`, one of those too."""

    shared: Selector
    checks: tuple[Selector, ...]
    statuses: tuple[str, ...]
    reason: str
    versions: tuple[str, ...]
    depends_on_processor: bool = False
    example: str = ""
    kind: str = ""
    ordinary: bool = False  # real models meet it
    devices: tuple[str, ...] = ()  # in lower case
    witness: Callable[[], Case] | None = None  # loads it, or raises BadFile
    gives: tuple[float, ...] = ()  # the wrong elements that the backend gives for the witness

    @property
    def selectors(self) -> tuple[Selector, ...]:
        return self.checks or (self.shared,)

    @property
    def symptoms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for selector in self.selectors for name in selector.signs.symptoms))

    def lists(self, version: str) -> bool:
        return not {ANY_VERSION, version, version.partition("+")[0]}.isdisjoint(self.versions)

    def selectors_for(self, target: Target) -> list[Selector]:
        # A GPU reports its model's name, so the option that chose it counts too, without its number.
        devices = (target.device, target.name.options.get("device", target.device).partition(":")[0])
        applies = self.shared.names_backend(target) and any(_fits(d.lower(), self.devices) for d in devices)
        return [selector for selector in self.selectors if applies and selector.names_backend(target)]


def _plain(value: Any) -> Any:
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value


def _fits(text: str, patterns: tuple[str, ...]) -> bool:
    return not patterns or _compiled(patterns).fullmatch(text) is not None


@functools.cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    """Only `*` is special, since ids hold brackets."""
    return re.compile("|".join(".*".join(map(re.escape, pattern.split("*"))) for pattern in patterns))

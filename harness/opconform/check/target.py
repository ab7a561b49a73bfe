"""A backend as cases and known failures name it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from opconform.common.backend_name import BackendName
from opconform.ops.accuracy.precision import FULL, Declared

T = TypeVar("T")


@dataclass(frozen=True)
class Target:
    label: str
    name: BackendName
    precision: Declared = FULL
    version: str = ""
    device: str = "cpu"
    engine: str | None = None  # on its device

    def is_named(self, pattern: str) -> bool:
        return self.name.matches(pattern) or pattern.lower() == self.label.lower()

    def pick(self, by_backend: Mapping[str, T]) -> list[T]:
        return [value for pattern, value in by_backend.items() if self.is_named(pattern)]


ANY_BACKEND = Target("", BackendName(""))

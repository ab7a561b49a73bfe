"""Where `assert_conforms` finds the test that is running. It costs the pytest plugin nothing to import."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opconform.common.result import Result


@dataclass
class Listener:
    file: str = ""
    test: str = ""
    saves_to: Path | None = None  # None unless saving was asked for
    threads: int | None = None
    judge_rows: int | None = None
    engine: str | None = None
    allow_weak: bool = False
    calls: int = 0
    results: list["Result"] = field(default_factory=list)
    backend: dict[str, Any] = field(default_factory=dict)  # as in `Run.backends`


# Not a context variable, since a test may call from threads of its own.
LISTENERS: list[Listener] = []

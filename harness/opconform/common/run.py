"""A whole run: what results.json holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from opconform.common.result import Result

INTERRUPTED = "it was interrupted, and some checks did not run"
CANDIDATE = "candidate"


@dataclass(frozen=True)
class Run:
    results: Sequence[Result]
    # Label -> {"version", "device", "precision": {operator or "*": what it declared, as text}}.
    # After merging some of a backend's shards but not all, also "shards": those held.
    # "rerun" is the command that runs one of its checks, but for the id.
    # "role" is CANDIDATE for a file that `verify` judged.
    backends: Mapping[str, Mapping[str, Any]]
    time: str = ""  # when it began, in ISO 8601
    seed: int = 0
    platform: str = ""
    versions: Mapping[str, str] = field(default_factory=dict)  # of opconform, Python, numpy and onnx
    complete: bool = True  # false if it was interrupted, failed, or lacks a shard
    # What narrowed it on purpose, such as "--op Softmax" (one entry for each run merged into it), and its
    # "I/N". A baseline's checks that are missing for these reasons are not lost coverage.
    selection: tuple[str, ...] = ()
    shard: str = ""  # after merging some but not all: those held, with spaces between
    warnings: tuple[str, ...] = ()  # from merging, such as two versions under one label
    failure: str = ""  # why it stopped early, if it did
    partial: bool = False  # it is incomplete, and was asked for so
    sources: Mapping[str, str] = field(default_factory=dict)  # "file/case" -> its YAML
    objections: tuple[str, ...] = ()  # why it failed, where no result shows that: a gate, or another test

    @property
    def shortfall(self) -> str:
        """In what way it is incomplete."""
        if self.complete:
            return ""
        held = [
            f"{label} has only shard {about['shards'].replace(' ', ', ')}"
            for label, about in self.backends.items()
            if about.get("shards")
        ]
        return "; ".join(filter(None, [self.failure, *held])) or INTERRUPTED

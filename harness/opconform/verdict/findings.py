"""What judging one check has turned up, and the result that it makes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from opconform.dtypes import Array
from opconform.execution import REJECTED, Observation
from opconform.verdict import describe
from opconform.verdict.compare import compare
from opconform.verdict.expected import Expected
from opconform.verdict.result import FAILURES, PASS, Result


@dataclass
class Findings:
    lines: list[str] = field(default_factory=list)
    tensors: list[dict[str, Any]] = field(default_factory=list)
    used: float | None = None
    open_elements: int = 0
    weak: str = ""

    def judge_tensor(self, label: str, got: Array | None, expected: Expected) -> None:
        if got is None:
            self.lines.append(f"{label}: missing")
            return
        comparison = compare(got, expected)
        self.used = max(self.used or 0.0, comparison.used)
        if comparison.problem:
            self.lines.append(f"{label}: {comparison.problem}")
        if comparison.ratios is not None:
            self.lines += describe.lines(got, expected, comparison.ratios)
            self.tensors.append(describe.detail(label, got, expected, comparison.ratios))

    def judge_invalid_input(self, seen: Observation, patterns: Iterable[str]) -> None:
        if seen.stopped != REJECTED:
            returned = seen.samples[0].values if seen.samples else {}
            shapes = ", ".join(f"{name} of shape {list(value.shape)}" for name, value in returned.items())
            self.lines.append(f"invalid input accepted: it returned {shapes or 'nothing'}")
            return
        for pattern in patterns:
            if not re.search(pattern, seen.message):
                self.lines.append(f"rejected, but the message does not match {pattern!r}: {seen.message}")

    def judge_rejection(self, seen: Observation, undefined: bool) -> None:
        """Of input that is valid."""
        if undefined:
            self.weak = "the result is undefined, so an error passes too"
        else:
            self.lines += [f"valid input rejected: {seen.message}", *seen.notes]

    def result(self, about: Mapping[str, Any], status: str, seen: Observation) -> Result:
        """`about` holds the fields that do not depend on the outcome, whichever of them it will need."""
        weak = self.weak if status == PASS else ""
        needless = {"source": ""} if status not in FAILURES else {}
        return Result(
            **{**about, **needless, "weak_explained": about["weak_explained"] if weak else ""},
            status=status,
            via=seen.via,
            reason="\n".join(self.lines),
            weak=bool(weak),
            weak_reason=weak,
            used=None if self.used is None else float(f"{min(self.used, 1e300):.3g}"),
            open_elements=self.open_elements,
            remarks=seen.remarks,
            tensors=tuple(self.tensors),
        )

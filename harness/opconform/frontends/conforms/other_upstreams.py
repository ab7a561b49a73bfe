"""Further backward passes of a kernel whose first has passed, if the user has given no upstream."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from opconform.frontends.conforms.examination import Examination
from opconform.frontends.conforms.self_check import self_checked
from opconform.frontends.conforms.upstream import backward_program, ones_for_scalars
from opconform.model.graph import Program
from opconform.model.result import PASS, Result
from opconform.verdict.sharpness import sharpness

__tracebackhide__ = True

_REDRAWS = 3


class Outcome(NamedTuple):
    result: Result
    backward: Program | None  # that it is of


def under_other_upstreams(examination: Examination, result: Result, about: Mapping[str, Any]) -> Outcome:
    """They make one result together with the first."""
    first = examination.backward
    if not first or result.status != PASS or examination.settings.upstream is not None:
        return Outcome(result, first)
    followed, seed = examination.followed, examination.settings.seed

    def under(program: Program) -> Result | None:
        found = examination.backward_result(call := examination.call(backward=program), about)
        return next(self_checked(examination, [found], call)) if found and found.status != PASS else found

    # A fused loss takes another path for an upstream gradient of exactly 1.
    if ones := backward_program(followed, first.wrt, first.order, seed, ones_for_scalars(followed)):
        other = under(ones)
        if other and other.status != PASS:
            return Outcome(
                _when(other, f"the upstream gradient of {' and '.join(ones.sources)} is exactly 1"), ones
            )
    # A small gradient may cancel by chance, and then says nothing.
    at_first = blind = _blind_tensors(examination, first) if result.blind else set()
    for draw in range(1, _REDRAWS + 1):
        if not blind or not (again := backward_program(followed, first.wrt, first.order, seed, draw=draw)):
            break
        other = under(again)
        if other and other.status != PASS:
            return Outcome(_when(other, "the upstream gradient is drawn anew"), again)
        blind = blind & _blind_tensors(examination, again)
    if seen := sorted(at_first - blind):
        rest = examination.backward_result(examination.usual, about, waived=seen) or result
        late = f"{seen[0]}: zeros would pass under one upstream gradient, and not under another"
        result = replace(rest, weak=True, weak_reason=rest.weak_reason or late)
    return Outcome(result, first)


def _blind_tensors(examination: Examination, program: Program) -> set[str]:
    """None of a large program, which would take too long again."""
    answer = examination.answer(program)
    return set() if answer.sliced else {each.name for each in answer.expected() if sharpness(each).blind}


def _when(failure: Result, condition: str) -> Result:
    return replace(failure, reason=f"{failure.reason}\nit passes at first, and fails when {condition}")

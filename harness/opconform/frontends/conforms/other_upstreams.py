"""Further backward passes of a kernel whose first has passed, if the user has given no upstream."""

import functools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.common.graph import BACKWARD, Program
from opconform.common.result import PASS, Result
from opconform.frontends.conforms.caller import Attempt
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.self_check import self_checked
from opconform.frontends.conforms.upstream import backward_program, ones_for_scalars
from opconform.verdict.sharpness import sharpness

__tracebackhide__ = True

_REDRAWS = 3


class Outcome(NamedTuple):
    result: Result
    backward: Program | None  # that it is of


def under_other_upstreams(comparison: Comparison, result: Result) -> Outcome:
    """They make one result together with the first."""
    problem, first = comparison.problem, comparison.problem.backward
    if not first or result.status != PASS or problem.settings.upstream is not None:
        return Outcome(result, first)
    under = functools.partial(
        backward_program, problem.followed, first.wrt, first.order, problem.settings.seed
    )

    def judged(call: Attempt) -> Result | None:
        if call.refusal:
            return comparison.refused(call)
        found = comparison.backward_result(call)
        return next(self_checked(comparison, [found], call)) if found and found.status != PASS else found

    # A fused loss takes another path for an upstream gradient of exactly 1.
    if ones := problem.once("ones", lambda: under(ones_for_scalars(problem.followed))):
        call = comparison.call(backward=ones)
        other = None if _is_a_multiple(comparison.usual, call) else judged(call)
        if other and other.status != PASS:
            return Outcome(
                _when(other, f"the upstream gradient of {' and '.join(ones.sources)} is exactly 1"), ones
            )
    # A small gradient may cancel by chance, and then says nothing.
    at_first = blind = _blind_tensors(comparison, first) if result.blind else set()
    for draw in range(1, _REDRAWS + 1):
        if not blind or not (again := problem.once(("draw", draw), functools.partial(under, draw=draw))):
            break
        other = judged(comparison.call(backward=again))
        if other and other.status != PASS:
            return Outcome(_when(other, "the upstream gradient is drawn anew"), again)
        blind = blind & _blind_tensors(comparison, again)
    if seen := sorted(at_first - blind):
        rest = comparison.backward_result(comparison.usual, waived=seen) or result
        late = f"{seen[0]}: zeros would pass under one upstream gradient, and not under another"
        result = replace(rest, weak=True, weak_reason=rest.weak_reason or late)
    return Outcome(result, first)


def _is_a_multiple(first: Attempt, of: Attempt) -> bool:
    """Whether its gradients are those for an upstream gradient of 1, bit for bit, times its own."""
    assert first.backward
    factors = [first.backward.inputs[name] for name in first.backward.seeded]
    if of.refusal or len(factors) > 1 or abs(factor := dtypes.widest(factors[0]).item()) not in (2, 4):
        return False
    sample = of.samples[BACKWARD]
    with np.errstate(all="ignore"):
        values = {name: x * x.dtype.type(factor) for name, x in sample.values.items()}
    return replace(sample, values=values).is_like(first.samples[BACKWARD])


def _blind_tensors(comparison: Comparison, program: Program) -> set[str]:
    """None of a large program, which would take too long again."""
    answer = comparison.problem.answer(program)
    return set() if answer.sliced else {each.name for each in answer.expected() if sharpness(each).blind}


def _when(failure: Result, condition: str) -> Result:
    return replace(failure, reason=f"{failure.reason}\nit passes at first, and fails when {condition}")

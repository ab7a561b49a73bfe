"""A kernel beside its reference: the result of each call."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from opconform.adapter.kernels.contract import UPSTREAM
from opconform.answer.answer import Answer, Demands
from opconform.check.diagnosis import diagnosed
from opconform.common.graph import BACKWARD, FORWARD, Program, gradient_name
from opconform.common.observation import Observation, Sample
from opconform.common.result import CRASH, FAIL, MEMORY, PASS, REJECTED, Result
from opconform.common.variants import BATCH_INVARIANT, NO_GRAD, STACKED, USUAL, Variant
from opconform.dtypes import Array
from opconform.frontends.conforms import hints
from opconform.frontends.conforms.arguments import is_within, updated_name
from opconform.frontends.conforms.caller import Attempt, Calls
from opconform.frontends.conforms.problem import Problem
from opconform.ops import Operator
from opconform.ops.accuracy.precision import FULL
from opconform.ops.core.validation import CannotFollow
from opconform.verdict.choices import UNREAD
from opconform.verdict.judge import judge

__tracebackhide__ = True


@dataclass(frozen=True)
class Comparison:
    problem: Problem
    kernel: Calls
    about: Mapping[str, Any]  # as `named` takes it

    @functools.cached_property
    def usual(self) -> Attempt:
        call, problem = self.call(), self.problem
        if (repeats := problem.followed.program.repeats) == 1 or call.refusal:
            return call
        if not isinstance(problem.reference, Operator) and problem.caller().seeds_a_generator():
            return call
        sample = replace(call.samples[FORWARD], more=tuple(self.kernel.picks(repeats)[1:]))
        return replace(call, samples={**call.samples, FORWARD: sample})

    @property
    def may_modify(self) -> tuple[str, ...]:
        expendable, backward = {*self.kernel.expendable}, self.problem.backward
        upstream = backward.seeded if backward and UPSTREAM in expendable else {}
        return (*sorted(expendable - {UPSTREAM}), *upstream)

    def of_the_reference(self) -> "Comparison":
        """As if it were the kernel."""
        return replace(self, kernel=self.problem.caller())

    def call(
        self, variant: Variant = USUAL, backward: Program | None = None, values: Mapping[str, Array] = {}
    ) -> Attempt:
        """`backward` stands in for the usual program. A call with `values` cannot be judged."""
        problem = self.problem
        backward = None if variant.name in (NO_GRAD, BATCH_INVARIANT) else backward or problem.backward
        followed = problem.followed if problem.values else None
        return self.kernel.call(variant, {**problem.values, **values}, backward, followed)

    def results(self, call: Attempt) -> Iterator[Result]:
        if FORWARD in call.samples:
            yield self._forward_result(call)
        if BACKWARD in call.samples and (result := self.backward_result(call)):
            yield result
        if call.refusal:
            yield self.refused(call)

    def refused(self, call: Attempt) -> Result:
        about = self.named(call.variant, BACKWARD if call.samples else FORWARD)
        status, symptom = (CRASH, CRASH) if call.has_crashed else (FAIL, REJECTED)
        result = Result(**about, status=status, symptom=symptom, reason=f"the kernel raises {call.refusal}")
        return _hinted(result, Sample(), call.variant, [])

    def diagnosed(self, result: Result, backward: Program | None) -> Result:
        """A failure of the usual call, which was under that `backward` program."""
        usual, problem = self.usual, self.problem
        program = problem.followed.program if result.direction == FORWARD else backward
        if not program or (program.wrt and program is not usual.backward):
            return result
        values, declared = (
            usual.samples[result.direction].values,
            problem.precision(problem.settings.precision),
        )
        return diagnosed(result, problem.answer(program), values, declared, problem.settings.effort)

    def named(self, variant: Variant, direction: str) -> dict[str, Any]:
        return named(self.about, self.problem.dtype, variant, direction)

    @property
    def _remarks(self) -> tuple[str, ...]:
        remarks, declared = self.problem.followed.remarks, self.problem.settings.precision
        return remarks if declared == FULL else (*remarks, f"declared: {declared}")

    def _judged(
        self, answer: Answer, sample: Sample, remarks: tuple[str, ...], about: Mapping[str, Any]
    ) -> Result:
        """Raises CannotFollow if nothing tells what the kernel has drawn."""
        answer, problem = replace(answer, demands=Demands(may_modify=self.may_modify)), self.problem
        result = judge(answer, Observation((sample,), remarks=remarks), about)
        if UNREAD in result.weak_reason and self._draws_alike:
            result = judge(
                answer, Observation((replace(sample, has_same_draws=True),), remarks=remarks), about
            )
        if UNREAD in result.weak_reason and not about["params"]:
            place = problem.framework.defined_at(problem.reference)
            raise CannotFollow(f"{place}: {hints.unread(result.weak_reason)}")
        return result

    @functools.cached_property
    def _draws_alike(self) -> bool:
        """Whether the kernel asks torch's generators for the same as the reference, in the same order."""
        problem = self.problem
        return not isinstance(problem.reference, Operator) and self.kernel.draws() == problem.caller().draws()

    def _forward_result(self, call: Attempt) -> Result:
        followed, expendable = self.problem.followed, self.kernel.expendable
        memos = {updated_name(name) for name in followed.memos}
        passed_over = [
            y for y in memos if y in call.placeless or is_within(followed.updates.get(y, ""), expendable)
        ]
        lacking = [y for y in call.placeless if y not in memos]
        needless = [y for y in lacking if is_within(followed.updates[y], expendable)]
        sample = call.samples[FORWARD]
        sample = replace(
            sample,
            waived=(*sample.waived, *passed_over),
            modified=tuple(name for name in sample.modified if not is_within(name, expendable)),
        )
        spare = [name for name in call.outputs if name not in followed.program.outputs]
        remarks = (
            *self._remarks,
            *(f"{name} is not judged: the reference has none" for name in spare),
            *(f"{name} is not judged: it owes nothing to the arguments" for name in sorted(passed_over)),
            *(f"{name} is not judged: it is in may_modify, and the kernel has none" for name in needless),
        )
        about = self.named(call.variant, FORWARD)
        result = self._judged(self.problem.answer(followed.program), sample, remarks, about)
        if result.status == PASS:
            reasons = hints.lacking_state([followed.updates[y] for y in lacking if y not in needless])
            if self.problem.settings.order != 0:
                reasons += map(hints.only_wraps, followed.wrapped)
            return _blinded(result, reasons)
        lines = [f"the kernel's own {name} differs from the reference's" for name in call.differing]
        if not sample.values.keys() >= set(followed.returned):
            lines.append(f"the kernel returns {', '.join(call.returned) or 'nothing'}")
        if call.carried:
            lines.append(hints.carried(call.carried))
        return _hinted(result, sample, call.variant, lines)

    def backward_result(self, call: Attempt, waived: Sequence[str] = ()) -> Result | None:
        """None if neither side has a gradient at all."""
        program, sample = call.backward, call.samples[BACKWARD]
        assert program
        answer = self.problem.answer(program)
        absent = [x for x in program.wrt if gradient_name(x) not in sample.values]
        needless = [x for x in absent if answer.is_zero(gradient_name(x))]
        lost = [x for x in absent if x in call.lost and x not in needless]
        if len(needless) == len(program.wrt):
            return None
        unseen = tuple(map(gradient_name, needless + lost))
        if program.order > 1:
            unseen += tuple(map(gradient_name, unseen))
        # The outputs tell which choices the gradients must follow.
        seen = replace(sample, values=call.values, waived=(*unseen, *waived))
        result = self._judged(answer, seen, self._remarks, self.named(call.variant, BACKWARD))
        if result.status == PASS:
            return _blinded(result, list(map(hints.lost, lost)))
        cut = [y for y in program.sources if not call.outputs.get(y)]
        lines = [hints.cut_off(cut, program.sources, self.problem.followed.returned)] if cut else []
        if not cut and set(absent) - {*needless, *lost}:
            lines.append("a tensor that gets no gradient on purpose must not have requires_grad")
        lines += (
            f"grad({name}) is that of the kernel's {own}"
            for name, own in call.counterparts.items()
            if f"grad({name}):" in result.reason and name not in absent and own != name
        )
        return _hinted(result, sample, call.variant, lines)


def named(about: Mapping[str, Any], dtype: str, variant: Variant, direction: str) -> dict[str, Any]:
    """`about` has the fields that all of a kernel's results share, and as `id` how each of theirs begins."""
    row = ": ".join(filter(None, (variant.name, variant.detail.rpartition(STACKED)[2])))
    words = (f"{about['id']}[{row}]" if row else about["id"], dtype, about["backend"], direction)
    return {
        **about,
        "id": " ".join(filter(None, words)),
        "params": {"variant": variant.name} if row else {},
        "dtype": dtype,
        "direction": direction,
    }


def _blinded(result: Result, reasons: Sequence[str]) -> Result:
    return replace(result, weak=True, blind=True, weak_reason=reasons[0]) if reasons else result


def _hinted(result: Result, sample: Sample, variant: Variant, lines: list[str]) -> Result:
    if MEMORY in (result.symptom, *result.other_symptoms) and "was modified" in result.reason:
        names = dict.fromkeys(
            UPSTREAM if name.startswith(f"{UPSTREAM}(") else name for name in sample.modified
        )
        lines.append(f"if that is on purpose, pass may_modify={list(names)}")
    if variant != USUAL:
        lines.append(variant.dependence)
    return replace(result, reason="\n".join([result.reason, *lines]), variant=variant.name)

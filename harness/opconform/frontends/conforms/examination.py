"""A kernel beside its reference: the calls, and the result of each."""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from opconform import dtypes
from opconform.adapter.execution import has_lost_the_device
from opconform.adapter.kernels.contract import UPSTREAM
from opconform.answer.answer import Answer, Demands
from opconform.answer.sliced import Effort
from opconform.answer.solve import Solver
from opconform.dtypes import Array
from opconform.frontends.conforms import hints
from opconform.frontends.conforms.arguments import Arguments, is_within, updated_name
from opconform.frontends.conforms.calling import USUAL, KernelCall, further_picks
from opconform.frontends.conforms.reference import Followed, follow_function, follow_operator
from opconform.frontends.conforms.upstream import backward_program, given_upstream
from opconform.frontends.listening import LABEL
from opconform.model.graph import BACKWARD, FORWARD, Program, gradient_name
from opconform.model.observation import Observation, Sample, modified
from opconform.model.result import MEMORY, PASS, UNSUPPORTED, Result
from opconform.model.variants import GUARDED, GUARDED_HUGE, NO_GRAD, Variant
from opconform.ops import Operator
from opconform.ops.accuracy.precision import FULL, Declared, Precision, filled
from opconform.ops.core import InvalidInput
from opconform.ops.core.validation import CannotFollow
from opconform.verdict.choices import UNREAD
from opconform.verdict.judge import judge, unjudged

__tracebackhide__ = True


@dataclass(frozen=True, kw_only=True)
class Settings:
    precision: Precision
    may_modify: tuple[str | int, ...]
    order: int | None  # of the derivatives that must be checked; None for the first, if there are any
    records: bool  # whether autograd is on where the user calls
    upstream: Any
    seed: int
    effort: Effort


class Attempt(NamedTuple):
    variant: Variant
    made: KernelCall
    samples: Mapping[str, Sample]  # by direction
    refusal: str
    backward: Program | None

    def is_like(self, other: "Attempt") -> bool:
        return not self.refusal and all(y.is_like(other.samples[way]) for way, y in self.samples.items())


class Examination:
    def __init__(self, kernel: Any, reference: Any, arguments: Arguments, settings: Settings) -> None:
        self.kernel, self.reference, self.arguments, self.settings = kernel, reference, arguments, settings
        self._framework = arguments.framework
        self.followed = self._followed(settings.records or settings.order != 0)
        self.backward = self._backward()
        if self.followed.with_gradients and not (settings.records or self.backward):
            self.followed = self._followed(with_gradients=False)
        self._expendable = arguments.chosen(settings.may_modify, self.followed.own)
        self._remarks = self.followed.remarks
        if settings.precision != FULL:
            self._remarks += (f"declared: {settings.precision}",)
        self._solver = Solver(self.precision(settings.precision), effort=settings.effort)
        self._answers: list[tuple[Program, Answer]] = []
        self._calls: list[KernelCall] = []  # kept, so that no later call finds right values in freed memory
        self.raised_in = ""  # the direction in which the kernel has raised an exception, if it has

    def precision(self, declared: Precision, by_step: bool = True) -> Declared:
        """With the tensors' hardware, and with what torch's settings allow the reference."""
        found = map(
            self._framework.hardware_of, {**self.arguments.tensors, **self.followed.captured}.values()
        )
        own = filled(declared, Precision(hardware=next(filter(None, found), None)))
        steps = {step: filled(own, more) for step, more in self.followed.allowed.items()}
        # The backward pass of a backward pass no longer knows the steps.
        if steps and by_step and self.settings.order != 2:
            return {"*": own, **steps}
        return functools.reduce(filled, steps.values(), own)

    @functools.cached_property
    def usual(self) -> Attempt:
        call = self.call()
        if (repeats := self.followed.program.repeats) == 1 or self._has_a_fixed_seed():
            return call
        self.raised_in = FORWARD
        more = tuple(further_picks(self.kernel, self.arguments, self.followed, repeats))
        self.raised_in = ""
        return call._replace(samples={**call.samples, FORWARD: replace(call.samples[FORWARD], more=more[1:])})

    def _has_a_fixed_seed(self) -> bool:
        """Whether the reference seeds a generator in each call, so that all its calls are one."""
        if isinstance(self.reference, Operator):
            return False
        calls = further_picks(self.reference, self.arguments, self.followed, 2)
        first, second = (self.arguments.generators.as_bytes() for _ in calls)
        return bool(first == second)

    @property
    def dtype(self) -> str:
        """The first float among the arguments."""
        found = list(map(dtypes.name_of, self.followed.program.inputs.values()))
        return next(filter(dtypes.is_float, found), found[0])

    @property
    def may_modify(self) -> tuple[str, ...]:
        upstream = self.backward.seeded if self.backward and UPSTREAM in self._expendable else {}
        return (*sorted(self._expendable - {UPSTREAM}), *upstream)

    def on(self, arrays: Mapping[str, Array], kernel: Any = None, backward: bool = True) -> "Examination":
        """With these in place of some arguments or upstream gradients. Raises what the reference does."""
        given, order = self.arguments, self.settings.order
        tensors = {
            n: self._framework.with_values(x, arrays[n]) if n in arrays else x
            for n, x in given.tensors.items()
        }
        arguments = Arguments(*given.with_tensors(tensors), self.reference, self.kernel)
        settings = replace(
            self.settings, order=0 if not backward else None if order == 1 else order, upstream=None
        )
        other = Examination(kernel or self.kernel, self.reference, arguments, settings)
        if other.backward and self.backward:
            sources = self.backward.sources if self.settings.upstream is not None else other.backward.sources
            other.backward = replace(
                other.backward, sources=sources, inputs={**other.backward.inputs, **arrays}
            )
        return other

    def _followed(self, with_gradients: bool) -> Followed:
        if not isinstance(self.reference, Operator):
            return follow_function(self.reference, self.arguments, self.kernel, with_gradients)
        count = 1
        if self.reference.has_several_outputs:
            nothing = Followed(
                Program((), {n: self._framework.array(x) for n, x in self.arguments.tensors.items()}, {}, ()),
                (),
                (),
                with_gradients=with_gradients,
            )
            with contextlib.closing(KernelCall(self.kernel, self.arguments, nothing, USUAL)) as call:
                call.run()
            count = max(len(self.arguments.outputs_in(call.returned)), 1)
        return replace(follow_operator(self.reference, self.arguments, count), with_gradients=with_gradients)

    def _backward(self) -> Program | None:
        followed, settings = self.followed, self.settings
        if settings.order == 0:
            return None
        inputs = {**self.arguments.tensors, **followed.captured}
        wrt = [name for name, x in inputs.items() if self._framework.wants_gradient(x)]
        given = (
            None
            if settings.upstream is None
            else given_upstream(settings.upstream, followed, self._framework)
        )
        program = backward_program(followed, wrt, settings.order or 1, settings.seed, given)
        if settings.order and not program:
            lacking = "the reference returns no float tensor" if wrt else "no tensor has requires_grad"
            raise ValueError(f"{'backward=True' if given is None else 'upstream is given'}, but {lacking}")
        if program and followed.obstacle_to_gradients:
            raise CannotFollow(followed.obstacle_to_gradients)
        return program

    def call(
        self, variant: Variant = USUAL, backward: Program | None = None, function: Any = None
    ) -> Attempt:
        """An exception refuses the variant, unless a kernel cannot tell that from the usual call.

        `backward` and `function` stand in for the usual program and for the kernel.
        """
        samples, refusal, backward = {}, "", backward or self.backward
        kernel = self.kernel if function is None else function
        call = KernelCall(kernel, self.arguments, self.followed, variant)
        with contextlib.closing(call), self.arguments.generators.rewound():
            self._calls.append(call)
            try:
                call.run(self._expendable)
                samples[FORWARD] = call.forward_sample()
                if backward and variant.name != NO_GRAD:
                    samples[BACKWARD] = call.backward_sample(backward)
            except Exception as error:
                is_like_usual = variant.name in (USUAL.name, GUARDED, GUARDED_HUGE, NO_GRAD)
                if (function is None and is_like_usual) or has_lost_the_device(error):
                    if not isinstance(error, CannotFollow):
                        self.raised_in = BACKWARD if samples else FORWARD
                    raise
                refusal = f"{type(error).__name__}: {error}"
        return Attempt(variant, call, samples, refusal, backward)

    def results(self, call: Attempt, about: Mapping[str, Any]) -> Iterator[Result]:
        if FORWARD in call.samples:
            yield self._forward_result(call, self.named(about, call.variant, FORWARD))
        if BACKWARD in call.samples and (result := self.backward_result(call, about)):
            yield result
        if call.refusal:
            stopped = Observation(stopped=UNSUPPORTED, message=call.refusal)
            yield unjudged(stopped, self.named(about, call.variant, BACKWARD if call.samples else FORWARD))

    def named(self, about: Mapping[str, Any], variant: Variant, direction: str) -> dict[str, Any]:
        return named(about, self.dtype, variant, direction)

    def answer(self, program: Program) -> Answer:
        for solved, answer in self._answers:
            if solved is program:
                return answer
        answer = self._solver.solve(program, judged=program.results[len(program.outputs) :])
        if answer.invalid:
            raise InvalidInput(answer.invalid)
        if not isinstance(self.reference, Operator):
            answer = replace(answer, readings={})  # torch has one meaning, where ONNX may have two
            if not program.wrt and self.backward and (both := self._solver.together(answer, self.backward)):
                answer = both[0]
                self._keep(self.backward, replace(both[1], readings={}))
        return self._keep(program, answer)

    def _keep(self, program: Program, answer: Answer) -> Answer:
        answer = replace(answer, demands=Demands(may_modify=self.may_modify))
        self._answers.append((program, answer))
        return answer

    def _judged(
        self, answer: Answer, sample: Sample, remarks: tuple[str, ...], about: Mapping[str, Any]
    ) -> Result:
        """Raises CannotFollow if nothing tells what the kernel has drawn."""
        result = judge(answer, Observation((sample,), remarks=remarks), about)
        if UNREAD in result.weak_reason and self._draws_alike:
            result = judge(
                answer, Observation((replace(sample, has_same_draws=True),), remarks=remarks), about
            )
        if UNREAD in result.weak_reason and not about["params"]:
            raise CannotFollow(
                f"{self._framework.defined_at(self.reference)}: {hints.unread(result.weak_reason)}"
            )
        return result

    @functools.cached_property
    def _draws_alike(self) -> bool:
        """Whether the kernel asks torch's generators for the same as the reference, in the same order."""

        def draws_of(function: Any) -> Any:
            call, generators = (
                KernelCall(function, self.arguments, self.followed, USUAL),
                self.arguments.generators,
            )
            with contextlib.closing(call), generators.rewound():
                return generators.draws_of(call.run)

        return not isinstance(self.reference, Operator) and draws_of(self.kernel) == draws_of(self.reference)

    def _forward_result(self, call: Attempt, about: Mapping[str, Any]) -> Result:
        followed, answer, made = self.followed, self.answer(self.followed.program), call.made
        memos = {updated_name(name) for name in followed.memos}
        passed_over = [
            y
            for y in memos
            if y in made.placeless or is_within(followed.updates.get(y, ""), self._expendable)
        ]
        lacking = [y for y in made.placeless if y not in memos]
        needless = [y for y in lacking if is_within(followed.updates[y], self._expendable)]
        sample = call.samples[FORWARD]
        sample = replace(
            sample,
            waived=(*sample.waived, *passed_over),
            modified=tuple(name for name in sample.modified if not is_within(name, self._expendable)),
        )
        spare = [name for name in made.outputs if name not in followed.program.outputs]
        remarks = (
            *self._remarks,
            *(f"{name} is not judged: the reference has none" for name in spare),
            *(f"{name} is not judged: it owes nothing to the arguments" for name in sorted(passed_over)),
            *(f"{name} is not judged: it is in may_modify, and the kernel has none" for name in needless),
        )
        result = self._judged(answer, sample, remarks, about)
        if result.status == PASS:
            reasons = hints.lacking_state([followed.updates[y] for y in lacking if y not in needless])
            if self.settings.order != 0:
                reasons += map(hints.only_wraps, followed.wrapped)
            return _blinded(result, reasons)
        differing = modified(answer.program.inputs, made.state.before)
        lines = [f"the kernel's own {name} differs from the reference's" for name in differing]
        if not sample.values.keys() >= set(followed.returned):
            lines.append(
                f"the kernel returns {', '.join(self.arguments.outputs_in(made.returned)) or 'nothing'}"
            )
        if made.carried:
            lines.append(hints.carried(made.carried))
        return _hinted(result, sample, call.variant, lines)

    def backward_result(
        self, call: Attempt, about: Mapping[str, Any], waived: Sequence[str] = ()
    ) -> Result | None:
        """None if neither side has a gradient at all."""
        program, made, sample = call.backward, call.made, call.samples[BACKWARD]
        assert program
        answer = self.answer(program)
        absent = [x for x in program.wrt if gradient_name(x) not in sample.values]
        needless = [x for x in absent if answer.is_zero(gradient_name(x))]
        lost = [x for x in absent if x in made.lost and x not in needless]
        if len(needless) == len(program.wrt):
            return None
        unseen = tuple(map(gradient_name, needless + lost))
        unseen += tuple(map(gradient_name, unseen)) if program.order > 1 else ()
        # The outputs tell which choices the gradients must follow.
        both = {**call.samples[FORWARD].values, **sample.values}
        seen = replace(sample, values=both, waived=(*unseen, *waived))
        result = self._judged(answer, seen, self._remarks, self.named(about, call.variant, BACKWARD))
        if result.status == PASS:
            return _blinded(result, list(map(hints.lost, lost)))
        cut = [y for y in program.sources if not self._framework.wants_gradient(made.outputs.get(y))]
        lines = [hints.cut_off(cut, program.sources, self.followed.returned)] if cut else []
        if not cut and set(absent) - {*needless, *lost}:
            lines.append("a tensor that gets no gradient on purpose must not have requires_grad")
        lines += (
            f"grad({name}) is that of the kernel's {place.name}"
            for name, place in made.state.counterparts.items()
            if f"grad({name}):" in result.reason and name not in absent and place.name != name
        )
        return _hinted(result, sample, call.variant, lines)


def named(about: Mapping[str, Any], dtype: str, variant: Variant, direction: str) -> dict[str, Any]:
    row = ": ".join(filter(None, variant))
    words = (f"{about['id']}[{row}]" if row else about["id"], dtype, LABEL, direction)
    return {
        **about,
        "id": " ".join(filter(None, words)),
        "params": {"variant": variant.name} if row else {},
        "dtype": dtype,
        "backend": LABEL,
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
    if variant is not USUAL:
        lines.append(variant.dependence)
    return replace(result, reason="\n".join([result.reason, *lines]), variant=variant.name)

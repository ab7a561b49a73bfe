"""A kernel beside its reference: the calls, and the result of each."""

import contextlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter.kernels.contract import UPSTREAM
from opconform.answer.answer import Answer, Demands
from opconform.answer.sliced import Effort
from opconform.answer.solve import Solver
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import Arguments, outputs_in
from opconform.frontends.conforms.calling import USUAL, KernelCall
from opconform.frontends.conforms.reference import Followed, follow_function, follow_operator
from opconform.frontends.listening import LABEL
from opconform.model.graph import BACKWARD, FORWARD, Program, gradient_name
from opconform.model.observation import Observation, Sample, modified
from opconform.model.result import FAIL, MEMORY, NUMERIC, PASS, UNSUPPORTED, Result
from opconform.model.variants import GUARDED, GUARDED_HUGE, NO_GRAD, Variant
from opconform.ops import Operator
from opconform.ops.accuracy.precision import FULL, Precision
from opconform.ops.core import InvalidInput
from opconform.verdict.judge import judge, unjudged

__tracebackhide__ = True


class Attempt(NamedTuple):
    variant: Variant
    made: KernelCall
    samples: Mapping[str, Sample]  # by direction
    refusal: str

    def is_like(self, other: "Attempt") -> bool:
        return not self.refusal and all(y.is_like(other.samples[way]) for way, y in self.samples.items())


class Examination:
    def __init__(
        self,
        kernel: Any,
        reference: Any,
        arguments: Arguments,
        precision: Precision,
        may_modify: Iterable[str | int],
        order: int | None,
        seed: int,
        effort: Effort,
    ) -> None:
        self.kernel, self.reference, self.arguments = kernel, reference, arguments
        self.precision, self.seed, self._effort, self._order = precision, seed, effort, order
        self._framework, self._solver = arguments.framework, Solver(precision, effort=effort)
        self._expendable = arguments.chosen(may_modify, arguments.parameters(reference))
        self.followed = self._followed()
        inputs = {**arguments.tensors, **self.followed.captured}
        wrt = [name for name, x in inputs.items() if order != 0 and self._framework.wants_gradient(x)]
        self.backward = self.followed.backward(wrt, seed, order or 1)
        if order and not self.backward:
            lacking = "the reference returns no float" if wrt else "no tensor has requires_grad"
            raise ValueError(f"backward=True, but {lacking}")
        self._remarks = (*self.followed.remarks, *[f"declared: {precision}"] * (precision != FULL))
        self._answers: dict[str, Answer] = {}
        self._calls: list[KernelCall] = []  # kept, so that no later call finds right values in freed memory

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
        given, kernel = self.arguments, kernel or self.kernel
        tensors = {
            n: self._framework.with_values(x, arrays[n]) if n in arrays else x
            for n, x in given.tensors.items()
        }
        arguments = Arguments(*given.with_tensors(tensors), self.reference, self.kernel)
        wanted = 0 if not backward else None if self._order == 1 else self._order
        other = Examination(
            kernel,
            self.reference,
            arguments,
            self.precision,
            self._expendable,
            wanted,
            self.seed,
            self._effort,
        )
        if other.backward:
            other.backward = replace(other.backward, inputs={**other.backward.inputs, **arrays})
        return other

    def _followed(self) -> Followed:
        if not isinstance(self.reference, Operator):
            return follow_function(self.reference, self.arguments)
        count = 1
        if self.reference.has_several_outputs:
            (call := KernelCall(self.kernel, self.arguments, {}, USUAL)).run()
            count = max(len(outputs_in(call.returned)), 1)
        return follow_operator(self.reference, self.arguments, count)

    def call(self, variant: Variant = USUAL) -> Attempt:
        """An exception refuses the variant, unless a kernel cannot tell that from the usual call."""
        samples, refusal = {}, ""
        with contextlib.closing(
            KernelCall(self.kernel, self.arguments, self.followed.captured, variant)
        ) as call:
            self._calls.append(call)
            try:
                call.run()
                samples[FORWARD] = call.forward_sample(self.followed)
                if self.backward and variant.name != NO_GRAD:
                    samples[BACKWARD] = call.backward_sample(self.backward)
            except Exception as error:
                if variant.name in (USUAL.name, GUARDED, GUARDED_HUGE, NO_GRAD):
                    raise
                refusal = f"{type(error).__name__}: {error}"
        return Attempt(variant, call, samples, refusal)

    def results(self, call: Attempt, about: Mapping[str, Any]) -> Iterator[Result]:
        variant, made, samples, refusal = call
        if FORWARD in samples:
            yield self._forward_result(made, samples[FORWARD], self.named(about, variant, FORWARD), variant)
        if BACKWARD in samples:
            yield from self._backward_result(
                made, samples[BACKWARD], self.named(about, variant, BACKWARD), variant
            )
        if refusal:
            stopped = Observation(stopped=UNSUPPORTED, message=refusal)
            yield unjudged(stopped, self.named(about, variant, BACKWARD if samples else FORWARD))

    def named(self, about: Mapping[str, Any], variant: Variant, direction: str) -> dict[str, Any]:
        row = ": ".join(filter(None, variant))
        return {
            **about,
            "id": f"{about['id']}{f'[{row}]' * bool(row)} {self.dtype} {LABEL} {direction}",
            "params": {"variant": variant.name} if row else {},
            "dtype": self.dtype,
            "backend": LABEL,
            "direction": direction,
        }

    def _answer(self, program: Program) -> Answer:
        if program.direction not in self._answers:
            answer = self._solver.solve(program, judged=program.results[len(program.outputs) :])
            if answer.invalid:
                raise InvalidInput(answer.invalid)
            # torch has one meaning, where ONNX may have two.
            readings = answer.readings if isinstance(self.reference, Operator) else {}
            self._answers[program.direction] = replace(
                answer, readings=readings, demands=Demands(may_modify=self.may_modify)
            )
        return self._answers[program.direction]

    def _forward_result(
        self, call: KernelCall, sample: Sample, about: Mapping[str, Any], variant: Variant
    ) -> Result:
        followed, answer = self.followed, self._answer(self.followed.program)
        spare = [name for name in call.outputs if name not in (*followed.returned, *followed.unjudged)]
        remarks = (*self._remarks, *(f"{name} is not judged: the reference has none" for name in spare))
        result = judge(answer, Observation((sample,), remarks=remarks), about)
        if result.status == PASS:
            return _weakened(
                result, [f"{name} is a Python float, and is not judged" for name in followed.unjudged]
            )
        differing = modified(answer.program.inputs, call.before)
        hints = [f"the kernel's own {name} differs from the reference's" for name in differing]
        if not sample.values.keys() >= set(followed.returned):
            hints.append(f"the kernel returns {', '.join(outputs_in(call.returned)) or 'nothing'}")
        if (
            result.symptom in NUMERIC
            and variant is USUAL
            and followed.eager
            and self._is_wrong_itself(answer)
        ):
            hints.append("the reference fails too, as torch computes it: it may overflow, or lose its digits")
        return _hinted(result, sample, variant, hints)

    def _is_wrong_itself(self, answer: Answer) -> bool:
        framework = self._framework
        values = {
            n: framework.array(y) if framework.is_tensor(y) else np.array(y)
            for n, y in self.followed.eager.items()
        }
        return (
            self.precision == FULL
            and judge(answer, Observation((Sample(0, 0, 0, values, {}),))).status == FAIL
        )

    def _backward_result(
        self, call: KernelCall, sample: Sample, about: Mapping[str, Any], variant: Variant
    ) -> Iterator[Result]:
        assert self.backward
        framework, answer = self._framework, self._answer(self.backward)
        outputs = [y for y in call.outputs.values() if framework.is_tensor(y)]
        absent = [x for x in self.backward.wrt if gradient_name(x) not in sample.values]
        needless = [x for x in absent if answer.is_zero(gradient_name(x))]
        # The kernel may have a copy of its own, which cannot be found.
        foreign = [
            x
            for x in absent
            if x in self.followed.captured
            and x not in (*call.own, *needless)
            and not framework.reaches(outputs, call.leaves[x])
        ]
        if len(needless) == len(self.backward.wrt):
            return
        waived = tuple(map(gradient_name, needless + foreign))
        waived += tuple(map(gradient_name, waived)) if self.backward.order > 1 else ()
        result = judge(answer, Observation((replace(sample, waived=waived),), remarks=self._remarks), about)
        if result.status == PASS:
            yield _weakened(
                result, [f"grad({x}) is not judged: the kernel does not use that tensor" for x in foreign]
            )
            return
        cut = [y for y in self.backward.sources if not framework.wants_gradient(call.outputs.get(y))]
        hints = [
            f"no gradient passes through the kernel's {y}; if none should, detach the reference's"
            for y in cut
        ]
        if not cut and set(absent) - {*needless, *foreign}:
            hints.append("a tensor that gets no gradient on purpose must not have requires_grad")
        yield _hinted(result, sample, variant, hints)


def _weakened(result: Result, reasons: list[str]) -> Result:
    return replace(result, weak=True, weak_reason=reasons[0]) if reasons and not result.weak else result


def _hinted(result: Result, sample: Sample, variant: Variant, hints: list[str]) -> Result:
    if MEMORY in (result.symptom, *result.other_symptoms) and "was modified" in result.reason:
        names = dict.fromkeys(
            UPSTREAM if name.startswith(f"{UPSTREAM}(") else name for name in sample.modified
        )
        hints.append(f"if that is on purpose, pass may_modify={list(names)}")
    if variant is not USUAL:
        hints.append(variant.dependence)
    return replace(result, reason="\n".join([result.reason, *hints]), variant=variant.name)

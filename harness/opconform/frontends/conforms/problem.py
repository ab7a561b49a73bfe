"""A reference on its arguments: what is followed and solved once, however many kernels are held to it."""

import contextlib
import functools
import hashlib
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.answer.sliced import Effort
from opconform.answer.solve import Solver
from opconform.common.graph import Program
from opconform.common.variants import USUAL
from opconform.dtypes import Array
from opconform.frontends.conforms.arguments import Arguments
from opconform.frontends.conforms.caller import Caller
from opconform.frontends.conforms.reference import Followed, follow_function, follow_operator
from opconform.frontends.conforms.upstream import backward_program, given_upstream
from opconform.ops import Operator
from opconform.ops.accuracy.precision import Declared, Precision, filled
from opconform.ops.core import InvalidInput
from opconform.ops.core.validation import CannotFollow
from opconform.reference.evaluator import evaluate

__tracebackhide__ = True

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Settings:
    precision: Precision
    order: int | None  # of the derivatives that must be checked; None for the first, if there are any
    records: bool  # whether autograd is on where the user calls
    upstream: Any
    seed: int
    effort: Effort
    is_reused: bool  # for further kernels, so that all that is solved is kept


class Problem:
    """`values` are the inputs in which it differs from the one that the user has `given`."""

    def __init__(self, reference: Any, arguments: Arguments, settings: Settings) -> None:
        self.reference, self.arguments, self.settings = reference, arguments, settings
        self.given, self.values, self.framework = self, dict[str, Array](), arguments.framework
        self.followed = self._followed(settings.records or settings.order != 0)
        self.backward = self._backward()
        if self.followed.with_gradients and not (settings.records or self.backward):
            self.followed = self._followed(with_gradients=False)
        self._solver = self._new_solver()
        self._answers: list[tuple[Program, Answer]] = []
        self._kept: dict[Hashable, Any] = {}
        self._others: dict[bytes, Problem | None] = {}
        self.confirmed: set[str] = set()  # the directions in which torch's own result has borne it out

    @property
    def dtype(self) -> str:
        """The first float among the arguments."""
        found = list(map(dtypes.name_of, self.followed.program.inputs.values()))
        return next(filter(dtypes.is_float, found), found[0])

    @functools.cached_property
    def movable(self) -> dict[str, Array]:
        """The arguments that a variant may store in another way, or change."""
        framework, pinned = self.framework, self.followed.pinned
        tensors = self.arguments.tensors.items()
        return {n: framework.array(x) for n, x in tensors if not framework.is_complex(x) and n not in pinned}

    def precision(self, declared: Precision, by_step: bool = True) -> Declared:
        """With the tensors' hardware, and with what torch's settings allow the reference."""
        found = map(self.framework.hardware_of, {**self.arguments.tensors, **self.followed.captured}.values())
        own = filled(declared, Precision(hardware=next(filter(None, found), None)))
        steps = {step: filled(own, more) for step, more in self.followed.allowed.items()}
        # The backward pass of a backward pass no longer knows the steps.
        if steps and by_step and self.settings.order != 2:
            return {"*": own, **steps}
        return functools.reduce(filled, steps.values(), own)

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """For whatever else owes nothing to a kernel."""
        if key not in self._kept:
            self._kept[key] = compute()
        found: T = self._kept[key]
        return found

    def caller(self) -> Caller:
        """Of the reference itself, which must be a function."""
        return Caller(self.reference, self.given.arguments, self.given.followed)

    def _followed(self, with_gradients: bool) -> Followed:
        if not isinstance(self.reference, Operator):
            return follow_function(self.reference, self.arguments, with_gradients)
        count = outputs_of_kernel(self.arguments, with_gradients) if self.reference.has_several_outputs else 1
        return replace(follow_operator(self.reference, self.arguments, count), with_gradients=with_gradients)

    def _backward(self) -> Program | None:
        followed, settings = self.followed, self.settings
        if settings.order == 0:
            return None
        inputs = {**self.arguments.tensors, **followed.captured}
        wrt = [name for name, x in inputs.items() if self.framework.wants_gradient(x)]
        given = (
            None if settings.upstream is None else given_upstream(settings.upstream, followed, self.framework)
        )
        program = backward_program(followed, wrt, settings.order or 1, settings.seed, given)
        if settings.order and not program:
            lacking = "the reference returns no float tensor" if wrt else "no tensor has requires_grad"
            raise ValueError(f"{'backward=True' if given is None else 'upstream is given'}, but {lacking}")
        if program and followed.obstacle_to_gradients:
            raise CannotFollow(followed.obstacle_to_gradients)
        return program

    def answer(self, program: Program) -> Answer:
        for solved, answer in self._answers:
            if solved is program:
                return answer
        answer = self._solver.solve(program, judged=program.results[len(program.outputs) :])
        if answer.invalid:
            raise InvalidInput(answer.invalid)
        is_function = not isinstance(self.reference, Operator)
        backward = self.backward if is_function and not program.wrt else None
        if backward and (both := self._solver.together(answer, backward)):
            answer = both[0]
            self._keep(backward, both[1])
        if not self.backward or (self.values and program.wrt):
            self._solver = self._new_solver()  # no backward pass will need the forward pass that it keeps
        return self._keep(program, answer)

    def _new_solver(self) -> Solver:
        return Solver(self.precision(self.settings.precision), effort=self.settings.effort)

    def _keep(self, program: Program, answer: Answer) -> Answer:
        if not isinstance(self.reference, Operator):
            answer = replace(answer, readings={})  # torch has one meaning, where ONNX may have two
        if self.settings.is_reused and not self.values:
            answer = replace(answer, gauges={})
        self._answers.append((program, answer))
        return answer

    def plain_results(self, values: Mapping[str, Array]) -> Mapping[str, Array]:
        """With those in place of some inputs, and no bound. Empty if the reference refuses them."""
        inputs = self.followed.program.inputs
        is_resized = any(x.shape != inputs[name].shape for name, x in values.items() if name in inputs)
        backward = None if is_resized else self.backward
        if not isinstance(self.reference, Operator):
            followed = self.followed if self.values else None
            return self.caller().call(USUAL, {**self.values, **values}, backward, followed).values
        program = backward or self.followed.program
        try:
            return evaluate(program, {**program.inputs, **values})
        except InvalidInput:
            return {}

    def on(self, values: Mapping[str, Array]) -> "Problem | None":
        """With those in place of some inputs. None if the reference refuses them, or makes NaN of them."""
        if (key := _digest(values)) not in self._others:
            if not self.settings.is_reused:
                self._others.clear()
            self._others[key] = None
            with contextlib.suppress(Exception):
                other = self._on(values, self.settings.order)
                if not any(np.isnan(dtypes.plain(y)).any() for y in other._outputs()):
                    # An infinite result has no gradient, and a gradient that is NaN is no standard.
                    results = other.plain_results({}).values() if other.backward else ()
                    is_finite = all(np.isfinite(dtypes.plain(y)).all() for y in results)
                    self._others[key] = other if is_finite else self._on(values, order=0)
        return self._others[key]

    def _on(self, values: Mapping[str, Array], order: int | None) -> "Problem":
        settings = replace(self.settings, order=None if order == 1 else order, upstream=None)
        is_function = not isinstance(self.reference, Operator)
        with self.caller().holding(values) if is_function else contextlib.nullcontext():
            other = Problem(self.reference, self.arguments.with_values(values), settings)
        other.given, other.values = self, dict(values)
        if other.backward and self.backward:
            sources = other.backward.sources if self.settings.upstream is None else self.backward.sources
            upstream = {name: x for name, x in values.items() if name in self.backward.seeded}
            other.backward = replace(
                other.backward, sources=sources, inputs={**other.backward.inputs, **upstream}
            )
        return other

    def _outputs(self) -> list[Array]:
        if self.followed.eager:
            return [
                self.framework.array(y) for y in self.followed.eager.values() if self.framework.is_tensor(y)
            ]
        return list(evaluate(self.followed.program, self.followed.program.inputs).values())


def outputs_of_kernel(arguments: Arguments, with_gradients: bool) -> int:
    """An operator that has several gives as many as the kernel does."""
    if arguments.kernel is None:
        return 1
    inputs = {name: arguments.framework.array(x) for name, x in arguments.tensors.items()}
    program = Program(nodes=(), inputs=inputs, constants={}, outputs=())
    nothing = Followed(program, returned=(), differentiable=(), with_gradients=with_gradients)
    return max(len(Caller(arguments.kernel, arguments, nothing).call(USUAL, {}, None).returned), 1)


def _digest(values: Mapping[str, Array]) -> bytes:
    digest = hashlib.sha256(repr([(name, x.shape) for name, x in values.items()]).encode())
    for x in values.values():
        digest.update(x.tobytes())
    return digest.digest()

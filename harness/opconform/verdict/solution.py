"""The reference's answers for one case, computed once and only as far as they are asked for."""

import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from opconform import dtypes
from opconform.casefile.model import Case
from opconform.dtypes import Array
from opconform.graph import BACKWARD, FORWARD, Program, TensorType, differentiated
from opconform.ops.accuracy.precision import FULL, Declared
from opconform.ops.core import InvalidInput, Tensor
from opconform.ops.core.validation import TooLarge
from opconform.reference.bounded import Reference
from opconform.verdict import programs
from opconform.verdict.compare import compare, error_ratios
from opconform.verdict.describe import lines
from opconform.verdict.expected import Expected, derived, stated
from opconform.verdict.weak import weakness


@dataclass(frozen=True, eq=False)
class Answer:
    """One program, and what a right run of it gives."""

    program: Program
    tensors: Mapping[str, Expected]  # under derived bounds; those that the check judges
    undefined: bool = False  # the specification leaves part of it undefined, so an error is right too
    _weaknesses: dict[Expected, str] = field(default_factory=dict)

    def weakness(self, expected: Expected) -> str:
        if expected not in self._weaknesses:
            self._weaknesses[expected] = weakness(expected)
        return self._weaknesses[expected]


class Solution:
    """Raises BadFile wherever the case turns out to be invalid without saying so."""

    def __init__(self, case: Case, seed: int, inputs: Mapping[str, Array], declared: Declared) -> None:
        self.case, self.seed, self.inputs, self.declared = case, seed, inputs, declared
        self._answers: dict[str, tuple[Answer, ...]] = {}
        self._objections: dict[str, str] = {}

    def answers(self, direction: str) -> tuple[Answer, ...]:
        """For the case's graph, then for its equivalent."""
        if direction not in self._answers:
            first = self._first(direction)
            second = self.case.equivalent and programs.equivalent_program(
                self.case, self.inputs, first.program
            )
            self._answers[direction] = (first, self.solve(second, direction)) if second else (first,)
        return self._answers[direction]

    def solve(self, program: Program, direction: str) -> Answer:
        reference = Reference(self.declared)
        answer = self._answer(program, direction, reference, self._evaluate(reference, program))
        reference.forget()
        return answer

    def objection(self, direction: str) -> str:
        """How the case contradicts the reference, in which event no backend can be judged by it."""
        if direction not in self._objections:
            self._objections[direction] = self._find_objection(direction)
        return self._objections[direction]

    @cached_property
    def _forward(self) -> tuple[Program, Reference, dict[str, Tensor]]:
        program, reference = programs.forward_program(self.case, self.inputs), Reference(self.declared)
        weakref.finalize(self, reference.forget)
        return program, reference, self._evaluate(reference, program)

    def _first(self, direction: str) -> Answer:
        if self.case.raises is not None:
            return Answer(programs.forward_program(self.case, self.inputs), {})
        program, reference, values = self._forward
        if direction == BACKWARD:
            upstream = programs.upstream_gradients(self.case, self.seed, self.inputs, _types(values))
            program = programs.backward_program(self.case, program, upstream)
            values = {**values, **{name: reference.given(name, array) for name, array in upstream.items()}}
        return self._answer(program, direction, reference, values)

    def _evaluate(self, reference: Reference, program: Program) -> dict[str, Tensor]:
        try:
            return reference.forward(program)
        except (InvalidInput, TooLarge) as error:
            raise self.case.problem(str(error)) from None

    def _answer(
        self, program: Program, direction: str, reference: Reference, values: dict[str, Tensor]
    ) -> Answer:
        if program.wrt:
            try:
                values = {**values, **reference.backward(program, values)}
            except TooLarge as error:
                raise self.case.problem(str(error)) from None
        # A backward check leaves outputs to the forward check, except on weights that training has changed.
        judged = [n for n in program.results if direction == FORWARD or self.case.train or differentiated(n)]
        full = self.declared == FULL
        with np.errstate(all="ignore"):
            tensors = {
                name: derived(name, values[name], is_gradient=bool(differentiated(name)), full_precision=full)
                for name in judged
            }
        # A step inside a composite may be undefined where its result is never used.
        undefined = reference.met_undefined and any(values[n].error.open is not None for n in program.results)
        return Answer(replace(program, types=_types(values)), tensors, undefined)

    def _find_objection(self, direction: str) -> str:
        if self.case.raises is not None:
            try:
                Reference().forward(programs.forward_program(self.case, self.inputs))
            except InvalidInput:
                return ""
            except TooLarge as error:
                raise self.case.problem(str(error)) from None
            return "the case says `raises`, but the reference finds its input valid"
        first, *others = self.answers(direction)
        general = [rule for rule in self.case.tolerances if not rule.backends]
        for name, literal in self.case.expect.items():
            if name in first.tensors and (how := _contradicts(literal, stated(first.tensors[name], general))):
                return f"`expect` and the reference disagree on {name}: {how}"
        for name, second in others[0].tensors.items() if others else ():
            if name in first.tensors and (how := _differs(first.tensors[name], second)):
                return f"the two graphs are not equivalent in {name}: {how}"
        return ""


def _types(values: Mapping[str, Tensor]) -> dict[str, TensorType]:
    return {name: TensorType(tensor.dtype, tensor.shape) for name, tensor in values.items()}


def _contradicts(literal: Array, expected: Expected) -> str:
    literal = dtypes.convert(literal, expected.dtype)
    expected = replace(expected, typical=None, rounds_to_nearest=False, signed_zero=False)
    found = compare(literal, expected)
    return found.problem if found.ratios is None else next(lines(literal, expected, found.ratios))


def _differs(first: Expected, second: Expected) -> str:
    if (first.dtype, first.value.shape) != (second.dtype, second.value.shape):
        return compare(second.rounded, first).problem
    bounds = [one.bound for one in (first, second) if one.bound is not None]
    opens = [one.open for one in (first, second) if one.open is not None]
    both = Expected(
        first.name,
        first.dtype,
        first.value,
        np.asarray(sum(bounds)) if bounds else None,
        np.logical_or.reduce(opens) if opens else None,
    )
    with np.errstate(all="ignore"):
        ratios = error_ratios(second.value, both) if second.value.size else np.zeros(0)
    return next(lines(second.value, both, ratios)) if (ratios > 1).any() else ""

"""A case's answers: computed only once they are asked for, and once for all backends that declare alike."""

from collections.abc import Sequence
from dataclasses import replace

from opconform.answer.answer import Answer, Demands
from opconform.answer.sliced import Effort
from opconform.answer.solve import ONE_THREAD, Solver
from opconform.check.objections import objection
from opconform.check.programs import Drawn
from opconform.check.target import ANY_BACKEND, Target
from opconform.common.graph import FORWARD, Program, differentiated
from opconform.ops.accuracy.precision import Precision, precision_for
from opconform.ops.core.validation import TooLarge


class Answers:
    def __init__(self, drawn: Drawn, effort: Effort = ONE_THREAD) -> None:
        self.drawn, self.case, self.effort = drawn, drawn.case, effort
        self._solvers: dict[Sequence[Precision], Solver] = {}
        self._solved: dict[tuple[Sequence[Precision], str], tuple[Answer, str]] = {}

    def to(self, direction: str, target: Target = ANY_BACKEND) -> Answer:
        """Raises BadFile if no backend could be judged by this case."""
        answer, objected = self.with_objection(direction, target)
        if objected:
            raise self.case.problem(objected)
        return answer

    def with_objection(self, direction: str, target: Target) -> tuple[Answer, str]:
        """The answer, and how the case contradicts it, if it does."""
        case = self.case
        declared = {
            node.op: precision_for(target.precision, node.op) for node in case.nodes + case.equivalent
        }
        key = tuple(declared.values())
        if key not in self._solvers:
            self._solvers[key] = Solver(key[0] if len(set(key)) == 1 else declared, effort=self.effort)
        if (key, direction) not in self._solved:
            first, *second = (
                self._solve(self._solvers[key], p, direction) for p in self.drawn.programs(direction)
            )
            answer = replace(first, equivalent=second[0]) if second else first
            self._solved[key, direction] = answer, objection(case, answer)
        answer, objected = self._solved[key, direction]
        return replace(answer, demands=self._demands(direction, target)), objected

    def validate(self) -> None:
        for direction in self.case.directions:
            self.to(direction)

    def _solve(self, solver: Solver, program: Program, direction: str) -> Answer:
        # A backward check leaves outputs to the forward check, except on weights that training has changed.
        judged = [n for n in program.results if direction == FORWARD or self.case.train or differentiated(n)]
        try:
            return solver.solve(program, judged=judged)
        except TooLarge as error:
            raise self.case.problem(str(error)) from None

    def _demands(self, direction: str, target: Target) -> Demands:
        case = self.case
        return Demands(
            tuple(
                rule
                for rule in case.tolerances
                if not rule.backends or any(map(target.is_named, rule.backends))
            ),
            (*case.may_modify, *case.aliases.values()),
            tuple(target.pick(case.raises or {})),
            tuple(target.pick(case.lowered)) if direction == FORWARD else (),
        )

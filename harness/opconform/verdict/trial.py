"""One case on trial: the job to give each backend, and the result of what it did."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from opconform.backend_name import BackendName
from opconform.casefile.draw import draw_inputs
from opconform.casefile.model import Case
from opconform.dtypes import Array
from opconform.execution import REJECTED, Job, Observation, Sample, Training
from opconform.graph import BACKWARD, FORWARD
from opconform.ops import lookup
from opconform.ops.accuracy.precision import FULL, Declared, precision_for
from opconform.verdict.expected import Expected, stated
from opconform.verdict.findings import Findings
from opconform.verdict.programs import upstream_gradients
from opconform.verdict.result import ERROR, FAIL, PASS, UNSUPPORTED, Result
from opconform.verdict.solution import Answer, Solution

T = TypeVar("T")


@dataclass(frozen=True)
class Target:
    """What the verdict needs to know of a backend."""

    label: str
    name: BackendName
    precision: Declared = FULL

    def is_named(self, pattern: str) -> bool:
        return self.name.matches(pattern) or pattern.lower() == self.label.lower()

    def pick(self, by_backend: Mapping[str, T]) -> list[T]:
        return [value for pattern, value in by_backend.items() if self.is_named(pattern)]


class Trial:
    """Inputs are drawn once, and the reference is computed once for all backends that declare alike."""

    def __init__(self, case: Case, seed: int = 0) -> None:
        self.case, self.seed = case, seed
        self._solutions: dict[object, Solution] = {}

    @cached_property
    def inputs(self) -> dict[str, Array]:
        return draw_inputs(self.case, self.seed)

    def solution(self, declared: Declared = FULL) -> Solution:
        own = {node.op: precision_for(declared, node.op) for node in self.case.nodes + self.case.equivalent}
        key = tuple(own.values())
        if key not in self._solutions:
            declared = FULL if all(precision == FULL for precision in key) else own
            self._solutions[key] = Solution(self.case, self.seed, self.inputs, declared)
        return self._solutions[key]

    def validate(self) -> None:
        """Raises BadFile if no backend could be judged by this case."""
        for direction in self.case.directions:
            if objection := self.solution().objection(direction):
                raise self.case.problem(objection)

    def job(self, target: Target, direction: str, *, repeat: int = 1, keep_graphs: bool = False) -> Job:
        case = self.case
        first, *others = (answer.program for answer in self.solution(target.precision).answers(direction))
        if keep_graphs or (direction == FORWARD and target.pick(case.lowered)):
            first = replace(first, inspected=True)
        training = None
        if case.train and direction == BACKWARD:
            steps = range(1, case.train.steps)
            upstreams = tuple(upstream_gradients(case, self.seed, self.inputs, first.types, n) for n in steps)
            training = Training(case.train.lr, case.train.update, upstreams)
        layouts = {name: spec.layout for name, spec in case.inputs.items() if spec.layout}
        options = {key: value for given in target.pick(case.options) for key, value in given.items()}
        return Job((first, *others), layouts, options, training, repeat, keep_graphs)

    def expected(self, target: Target, answer: Answer) -> Iterator[Expected]:
        """The answer's tensors under the tolerances that the case gives this backend."""
        rules = [t for t in self.case.tolerances if not t.backends or any(map(target.is_named, t.backends))]
        return (stated(expected, rules) for expected in answer.tensors.values())

    def about(self, backend: str, direction: str) -> dict[str, Any]:
        """The fields of a check's result that the case alone decides."""
        case = self.case
        return {
            "id": case.check_id(backend, direction),
            "file": case.file,
            "case": case.name,
            "params": case.params,
            "op": case.op,
            "dtype": case.dtype,
            "backend": backend,
            "direction": direction,
            "family": lookup(case.nodes[0].op).family if len(case.nodes) == 1 else "graphs",
            "note": case.note,
            "weak_explained": case.weak,
            "source": case.source,
        }

    def judge(self, target: Target, direction: str, seen: Observation) -> Result:
        found = Findings()
        status = self._status(target, direction, seen, found)
        return found.result(self.about(target.label, direction), status, seen)

    def not_run(self, target: Target, direction: str, why: Observation) -> Result:
        """Draws no input and computes no reference."""
        found = Findings()
        found.lines.append(why.message)
        return found.result(self.about(target.label, direction), why.stopped, why)

    def _status(self, target: Target, direction: str, seen: Observation, found: Findings) -> str:
        if seen.stopped == ERROR:
            found.lines.append(seen.message)
            return ERROR
        solution = self.solution(target.precision)
        if objection := solution.objection(direction):
            found.lines.append(objection)
            return ERROR
        if seen.stopped not in ("", REJECTED):
            # A graph that ran wrong stays wrong, though its equivalent is unsupported.
            if seen.stopped == UNSUPPORTED and seen.samples and self.case.raises is None:
                self._judge_samples(target, direction, seen.samples, found)
                if found.lines:
                    return FAIL
            found.lines.append(seen.message)
            return seen.stopped
        if self.case.raises is not None:
            found.judge_invalid_input(seen, target.pick(self.case.raises))
        elif seen.stopped:
            found.judge_rejection(seen, solution.answers(direction)[0].undefined)
        else:
            self._judge_samples(target, direction, seen.samples, found)
            for counts in target.pick(self.case.lowered) if direction == FORWARD else ():
                if seen.node_counts is not None:
                    found.lines += _lowering_problems(counts, seen.node_counts)
                elif not found.lines:
                    found.lines.append("it does not show its optimised graph, which `lowered` needs")
                    return UNSUPPORTED
        return FAIL if found.lines else PASS

    def _judge_samples(
        self, target: Target, direction: str, samples: Sequence[Sample], found: Findings
    ) -> None:
        """Stops at the first run that is wrong, since what follows may only repeat it."""
        solution = self.solution(target.precision)
        if not samples:
            found.lines.append("the backend returned nothing")
        for sample in samples:
            answer = solution.answers(direction)[sample.program]
            if sample.changed_inputs:
                inputs = {**answer.program.inputs, **sample.changed_inputs}
                answer = solution.solve(replace(answer.program, inputs=inputs), direction)
            where = _where(sample, self.case)
            for expected in self.expected(target, answer):
                found.judge_tensor(where + expected.name, sample.values.get(expected.name), expected)
                if not (sample.program or sample.step or sample.repetition):
                    found.open_elements += expected.open_count
                    found.weak = found.weak or answer.weakness(expected)
            found.lines += (where + problem for problem in self._memory_problems(answer, sample))
            if found.lines:
                return

    def _memory_problems(self, answer: Answer, sample: Sample) -> Iterator[str]:
        aliases = answer.program.aliases
        yield from sample.faults
        for output, source in aliases.items():
            if output not in sample.shared:
                yield f"{output} does not share memory with {source}"
        for name in sample.modified:
            if name not in self.case.aliases.values() and name not in self.case.may_modify:
                yield f"input {name} was modified"


def _where(sample: Sample, case: Case) -> str:
    parts = (
        "equivalent graph, " * bool(sample.program),
        f"step {sample.step + 1}, " * bool(case.train and sample.step),
        f"run {sample.repetition + 1}, " * bool(sample.repetition),
    )
    return "".join(parts)


def _lowering_problems(wanted: Mapping[str, int], found: Mapping[str, int]) -> Iterator[str]:
    wrong = [f"{found.get(op, 0)} {op}, expected {n}" for op, n in wanted.items() if found.get(op, 0) != n]
    if wrong:
        yield f"the optimised graph has {'; '.join(wrong)}"
        yield f"it holds {', '.join(f'{n} {op}' for op, n in sorted(found.items()))}"

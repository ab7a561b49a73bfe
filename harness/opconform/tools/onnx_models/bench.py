"""One backend, as the judging of a model uses it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from opconform.adapter.engines import engines
from opconform.adapter.execution import Job
from opconform.answer.sliced import Effort
from opconform.answer.solve import Solver
from opconform.common.graph import Program
from opconform.common.observation import Observation, Sample
from opconform.common.result import UNSUPPORTED, Result
from opconform.ops.core.validation import TooLarge
from opconform.runner.runner import Runner
from opconform.tools.onnx_models.parts import Values, changing
from opconform.verdict.judge import UNNAMED, judge, needs_answer, unjudged


@dataclass(frozen=True)
class Candidate:
    runner: Runner
    backend: str  # as it was given

    @property
    def label(self) -> str:
        return self.runner.info(self.backend).label

    def last_of(self, programs: Sequence[Program], repeat: int = 1) -> Observation:
        """What the last gives, after the others have gone through the same compiled graph."""
        job = replace(_in_turn(programs), unobserved=len(programs) - 1, repeat=repeat)
        seen = self.runner.observe(self.backend, job)
        if seen.stopped != UNSUPPORTED or len(programs) == 1:
            return seen
        apart = self.last_of(programs[-1:], repeat)
        return replace(
            apart, remarks=(*apart.remarks, f"compiled for these inputs alone, since {seen.message}")
        )

    def each_of(self, programs: Sequence[Program], repeat: int = 1) -> list[Observation]:
        """What each gives, one after another through one compiled graph."""
        seen = self.runner.observe(self.backend, replace(_in_turn(programs), repeat=repeat))
        if seen.stopped and len(programs) > 1:  # which of them it stopped at is not known
            return [self.last_of(programs[: count + 1], repeat) for count in range(len(programs))]
        starts = range(0, repeat * len(programs), repeat)
        return [replace(seen, samples=seen.samples[start : start + repeat]) for start in starts]

    def verdict(self, program: Program, seen: Observation) -> Result:
        """`unsupported` if the reference cannot answer, as after a node whose result has a wrong shape."""
        if not needs_answer(seen):
            return unjudged(seen, UNNAMED)
        settings, info = self.runner.settings, self.runner.info(self.backend)
        effort = Effort(settings.jobs, settings.judge_rows, engines(settings.engine, [info.engine]))
        solver = Solver(info.precision, effort=effort)
        try:
            answer = solver.solve(program)
            return not_judged(answer.invalid) if answer.invalid else judge(answer, seen)
        except TooLarge as error:
            return not_judged(str(error))


def not_judged(why: str) -> Result:
    return unjudged(Observation(stopped=UNSUPPORTED, message=f"not judged: {why}"), UNNAMED)


def showing(seen: Observation, values: Values, names: Sequence[str]) -> Observation:
    """As if it had returned just these."""
    sample = Sample({name: values[name] for name in names if name in values})
    return replace(seen, samples=(sample,), seconds=0.0, parts=())


def _in_turn(programs: Sequence[Program]) -> Job:
    calls = [program.inputs for program in programs]
    return Job((replace(programs[0], dynamic=changing(calls)),), calls=tuple(calls[1:]))

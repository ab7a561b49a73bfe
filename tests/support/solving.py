"""A program's answer, and the verdict on some values, with no runner."""

from opconform.answer.sliced import Effort
from opconform.answer.solve import Solver
from opconform.common.graph import differentiated
from opconform.common.observation import Observation, Sample
from opconform.verdict.judge import judge


def solved(program, **effort):
    judged = [name for name in program.results if differentiated(name) or not program.wrt]
    return Solver(effort=Effort(**effort)).solve(program, judged=judged)


def result_of(answer, values):
    return judge(answer, Observation((Sample(values),)))

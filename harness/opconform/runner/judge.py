"""The harness's own share of a check: making its job, and judging what came of it.

A judge works in the main process or in a process of its own, and gives the same replies in either.
"""

import math
import time
import traceback
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from opconform.adapter.engines import engines
from opconform.adapter.execution import Job
from opconform.answer.sliced import Effort
from opconform.answer.solve import has_large_inputs
from opconform.casefile.case import BadFile, Case, Problem
from opconform.check.answers import Answers
from opconform.check.jobs import job_for
from opconform.check.programs import Drawn
from opconform.check.results import result_of
from opconform.check.target import Target
from opconform.common.graph import Program
from opconform.common.observation import Observation
from opconform.common.result import ERROR, UNSUPPORTED, Result
from opconform.ops import UnknownOperator
from opconform.report.file_names import file_name, unique_file_name
from opconform.runner.payload import Payload, packed
from opconform.runner.settings import Settings


class SeededCase(NamedTuple):
    """A case as a judge needs it. Its checks share its inputs and its answers."""

    case: Case
    seed: int
    targets: Mapping[str, Target]  # by label


class Task(NamedTuple):
    case_number: int
    backend: str
    direction: str
    seen: Observation | Payload | None = None  # None asks for the job


class Reply(NamedTuple):
    """A result ends the check, even in reply to a request for its job."""

    job: Job | Payload | None = None
    size: int = 0  # bytes that the check holds until it is judged
    result: Result | None = None
    problems: tuple[Problem, ...] = ()  # faults in the case that showed only now
    seconds: float = 0.0  # that the judge took


class Judge:
    def __init__(self, settings: Settings, folder: str | None) -> None:
        """Jobs are packed for other processes if there is a `folder` for their arrays."""
        self._settings, self._folder = settings, folder
        self._cases: dict[int, tuple[Answers, Mapping[str, Target]]] = {}

    def open(self, number: int, seeded: SeededCase) -> None:
        settings, offered = self._settings, (target.engine for target in seeded.targets.values())
        effort = Effort(settings.jobs, settings.judge_rows, engines(settings.engine, offered))
        self._cases[number] = Answers(Drawn(seeded.case, seeded.seed), effort), seeded.targets

    def close(self, number: int) -> None:
        del self._cases[number]

    def do(self, task: Task) -> Reply:
        began = time.monotonic()
        answers, targets = self._cases[task.case_number]
        target, direction = targets[task.backend], task.direction
        try:
            if task.seen is None:
                reply = self._prepared(answers, target, direction)
            else:
                reply = self._judged(answers, target, direction, task.seen)
        except UnknownOperator as error:
            unjudged = Observation(stopped=UNSUPPORTED, message=str(error))
            reply = Reply(result=result_of(answers, target, direction, unjudged))
        except Exception as error:
            result = result_of(answers, target, direction, Observation(stopped=ERROR, message=_words(error)))
            reply = Reply(result=result, problems=error.problems if isinstance(error, BadFile) else ())
        return reply._replace(seconds=time.monotonic() - began)

    def _prepared(self, answers: Answers, target: Target, direction: str) -> Reply:
        settings = self._settings
        job = job_for(
            answers.drawn, target, direction, repeat=settings.repeat, keep_graphs=bool(settings.graphs)
        )
        if job.programs[0].valid and has_large_inputs(job.programs[0]):
            answers.with_objection(direction, target)  # only a plan, which refuses what cannot fit
        if self._folder is None:
            return Reply(job, _output_bytes(job.programs[0]))
        payload = packed(job, self._folder)
        return Reply(payload, payload.size + _output_bytes(job.programs[0]))

    def _judged(
        self, answers: Answers, target: Target, direction: str, given: Observation | Payload
    ) -> Reply:
        seen = _opened(given) if isinstance(given, Payload) else given
        result = result_of(answers, target, direction, seen)
        if seen.graphs and self._settings.graphs:
            _save(seen.graphs, self._settings.graphs, result.id)
        return Reply(result=result)


def _opened(payload: Payload) -> Observation:
    try:
        seen: Observation = payload.opened()
    except Exception as error:
        return Observation(stopped=ERROR, message=f"the worker's answer cannot be read: {error!r}")
    return seen


def _words(error: Exception) -> str:
    if isinstance(error, BadFile):
        return str(error)
    trace = "".join(traceback.format_tb(error.__traceback__, -3)).rstrip()
    return f"{type(error).__name__} in opconform: {error}\n{trace}"


def _output_bytes(program: Program) -> int:
    """In float64, as the reference holds them. Small inputs can give large outputs, as in Expand."""
    return sum(8 * math.prod(program.types[name].shape) for name in program.outputs if name in program.types)


def _save(graphs: Mapping[str, bytes], root: Path, check: str) -> None:
    folder = root / unique_file_name(check)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in graphs.items():
        (folder / file_name(name)).write_bytes(content)

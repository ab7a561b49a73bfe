"""The main process's loop: prepare checks and judge answers while the workers run those in between."""

import math
import time
import traceback
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass

from opconform.casefile.model import BadFile, Problem
from opconform.execution import Observation
from opconform.graph import Program
from opconform.runner.lane import Lane
from opconform.runner.pool import exchange
from opconform.runner.selection import Check
from opconform.runner.settings import Settings
from opconform.verdict.result import ERROR, UNSUPPORTED, Result
from opconform.verdict.trial import Trial

# The most that may be prepared and not yet judged. A check's reference takes several times its job's bytes.
WINDOW_CHECKS, WINDOW_BYTES = 1024, 32 << 20
SLICE = 0.02  # seconds of preparing between two looks at the workers


@dataclass(slots=True)
class Ticket:
    index: int
    trial: Trial
    direction: str
    sources: tuple[str, ...]
    size: int = 0
    put: bool = True  # false if it was answered without the backend


class Schedule:
    def __init__(self, settings: Settings, problems: list[Problem]) -> None:
        self._settings, self._problems = settings, problems
        self._lanes: Mapping[str, Lane] = {}
        self._trial: Trial | None = None  # the last, since the next check is often of the same case
        self._open = self._bytes = 0

    def results(
        self, checks: Iterable[Check], lanes: Mapping[str, Lane]
    ) -> Generator[tuple[int, Result], None, None]:
        self._lanes, self._open, self._bytes = lanes, 0, 0
        pools = [lane.pool for lane in lanes.values() if lane.pool]
        waiting = enumerate(checks)
        more = True
        try:
            while more or self._open:
                more = more and self._prepare_some(waiting)
                if self._open:
                    answered = any(lane.answers for lane in lanes.values())
                    exchange(pools, wait=not (answered or (more and self._has_room)))
                for lane in lanes.values():
                    while lane.answers:
                        yield self._judge(lane, *lane.answers.popleft())
        finally:
            for lane in lanes.values():
                lane.answers.clear()
            for pool in pools:
                pool.abandon()

    @property
    def _has_room(self) -> bool:
        # However large the checks, each backend may have two under way.
        few = self._open < 2 * len(self._lanes)
        return few or (self._open < WINDOW_CHECKS and self._bytes < WINDOW_BYTES)

    def _prepare_some(self, waiting: Iterator[tuple[int, Check]]) -> bool:
        """False once there are no more."""
        until = time.monotonic() + SLICE
        while self._has_room and time.monotonic() < until:
            if (entry := next(waiting, None)) is None:
                return False
            lane = self._prepare(*entry)
            if not lane.pool:  # in this process a crash or a debugger must find nothing else under way
                break
        return True

    def _prepare(self, index: int, check: Check) -> Lane:
        case, lane, settings = check.case, self._lanes[check.backend], self._settings
        if self._trial is None or self._trial.case is not case:
            self._trial = Trial(case, settings.seed)
        sources = tuple(
            other.info.source
            for other in self._lanes.values()
            if other.info.operators
            and other is not lane
            and any(node.op in other.info.operators for node in case.nodes + case.equivalent)
        )
        ticket = Ticket(index, self._trial, check.direction, sources)
        self._open += 1
        if lacking := lane.lacks(case):  # so that a few kernels do not pay for the whole suite's references
            ticket.put = False
            lane.answers.append(
                (ticket, Observation(stopped=UNSUPPORTED, message=f"no kernel for {lacking}"))
            )
            return lane
        try:
            job = self._trial.job(
                lane.target, check.direction, repeat=settings.repeat, keep_graphs=bool(settings.graphs)
            )
            ticket.size = lane.submit(ticket, job, sources) + _output_bytes(job.programs[0])
            self._bytes += ticket.size
        except Exception as error:
            lane.answers.append((ticket, self._our_fault(error)))
        return lane

    def _judge(self, lane: Lane, ticket: Ticket, observation: Observation) -> tuple[int, Result]:
        self._open -= 1
        self._bytes -= ticket.size
        judge = ticket.trial.judge if ticket.put else ticket.trial.not_run
        try:
            result = judge(lane.target, ticket.direction, observation)
        except Exception as error:
            result = ticket.trial.judge(lane.target, ticket.direction, self._our_fault(error))
        return ticket.index, lane.complete(result, ticket.trial.case, observation, ticket.sources)

    def _our_fault(self, error: Exception) -> Observation:
        if isinstance(error, BadFile):
            self._problems += error.problems
            return Observation(stopped=ERROR, message=str(error))
        trace = "".join(traceback.format_tb(error.__traceback__, -3)).rstrip()
        return Observation(stopped=ERROR, message=f"{type(error).__name__} in opconform: {error}\n{trace}")


def _output_bytes(program: Program) -> int:
    """In float64, as the reference holds them. Small inputs can give large outputs, as in Expand."""
    return sum(8 * math.prod(program.types[name].shape) for name in program.outputs if name in program.types)

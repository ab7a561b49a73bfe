"""The main process's loop: prepare checks and judge answers while the workers run those in between."""

import math
import time
import traceback
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from opconform.casefile.model import BadFile, Problem
from opconform.check.answers import Answers
from opconform.check.jobs import job_for
from opconform.check.programs import Drawn
from opconform.check.results import about, result_of
from opconform.known.entries import Entry
from opconform.known.marking import WITNESS_SEED, witness_directions
from opconform.model.graph import Program
from opconform.model.observation import Observation
from opconform.model.result import CRASH, ERROR, TIMEOUT, UNSUPPORTED, Result
from opconform.runner.lane import Lane
from opconform.runner.pool import Answered, Trail, exchange
from opconform.runner.selection import PlannedCheck
from opconform.runner.settings import Settings

# The most that may be prepared and not yet judged. A check's reference takes several times its job's bytes.
WINDOW_CHECKS, WINDOW_BYTES = 1024, 32 << 20
SLICE = 0.02  # seconds of preparing between two looks at the workers


@dataclass(slots=True)
class Ticket:
    place: int | Entry  # its position among the checks, or the entry whose witness it is
    answers: Answers
    check: PlannedCheck
    sources: tuple[str, ...]
    witnesses: list[Entry]  # that must be heard before its result is complete
    size: int = 0


class Judged(NamedTuple):
    place: int
    check: PlannedCheck
    result: Result
    trail: Trail | None  # what its worker had run before


class Schedule:
    def __init__(self, settings: Settings, problems: list[Problem], calls_witnesses: bool = True) -> None:
        self._settings, self._problems, self._calls_witnesses = settings, problems, calls_witnesses
        self._lanes: Mapping[str, Lane] = {}
        self._answers: Answers | None = None  # the last, since the next check is often of the same case
        self._open = self._bytes = 0
        self._hearings: dict[tuple[Lane, Entry], list[Result]] = {}  # the results so far of each witness
        self._held: list[tuple[Lane, Answered, Result]] = []

    def results(
        self, checks: Iterable[PlannedCheck], lanes: Mapping[str, Lane]
    ) -> Generator[Judged, None, None]:
        self._lanes, self._open, self._bytes = lanes, 0, 0
        self._hearings, self._held = {}, []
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
                        self._judge(lane, lane.answers.popleft())
                        yield from self._completed()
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

    def _prepare_some(self, waiting: Iterator[tuple[int, PlannedCheck]]) -> bool:
        """False once there are no more."""
        until = time.monotonic() + SLICE
        while self._has_room and time.monotonic() < until:
            if (entry := next(waiting, None)) is None:
                return False
            index, check = entry
            lane = self._lanes[check.backend]
            witnesses = self._call_witnesses(lane, check) if self._calls_witnesses else []
            self._prepare(lane, index, check, witnesses)
            if not lane.pool:  # in this process a crash or a debugger must find nothing else under way
                break
        return True

    def _call_witnesses(self, lane: Lane, check: PlannedCheck) -> list[Entry]:
        """Of the known failures that name this check. One that kills its process needs a worker."""
        unheard = lane.known.unheard(Result(**about(check.case, check.backend, check.direction), status=""))
        entries = [entry for entry in unheard if lane.pool or {CRASH, TIMEOUT}.isdisjoint(entry.statuses)]
        for entry in entries:
            if entry.witness and (lane, entry) not in self._hearings:
                self._hearings[lane, entry] = []
                for direction in witness_directions(entry):
                    self._prepare(
                        lane, entry, PlannedCheck(entry.witness(), check.backend, direction, WITNESS_SEED), []
                    )
        return entries

    def _prepare(self, lane: Lane, place: int | Entry, check: PlannedCheck, witnesses: list[Entry]) -> None:
        case, settings = check.case, self._settings
        seed = settings.seed if check.seed is None else check.seed
        if self._answers is None or (self._answers.case, self._answers.drawn.seed) != (case, seed):
            self._answers = Answers(Drawn(case, seed))
        sources = tuple(
            other.info.source
            for other in self._lanes.values()
            if other.info.operators
            and other is not lane
            and any(node.op in other.info.operators for node in case.nodes + case.equivalent)
        )
        ticket = Ticket(place, self._answers, check, sources, witnesses)
        self._open += 1
        if lacking := lane.lacks(case):  # so that a few kernels do not pay for the whole suite's inputs
            lane.answers.append(
                Answered(ticket, Observation(stopped=UNSUPPORTED, message=f"no kernel for {lacking}"))
            )
            return
        try:
            job = job_for(
                self._answers.drawn,
                lane.target,
                check.direction,
                repeat=settings.repeat,
                keep_graphs=bool(settings.graphs),
            )
            ticket.size = lane.submit(ticket, check, job, sources) + _output_bytes(job.programs[0])
            self._bytes += ticket.size
        except Exception as error:
            lane.answers.append(Answered(ticket, self._our_fault(error)))

    def _judge(self, lane: Lane, answered: Answered) -> None:
        ticket, observation, _ = answered
        self._open -= 1
        self._bytes -= ticket.size
        try:
            result = result_of(ticket.answers, lane.target, ticket.check.direction, observation)
        except Exception as error:
            result = result_of(ticket.answers, lane.target, ticket.check.direction, self._our_fault(error))
        if isinstance(entry := ticket.place, int):
            self._held.append((lane, answered, result))
            return
        self._hearings[lane, entry].append(result)
        if len(self._hearings[lane, entry]) == len(witness_directions(entry)):
            lane.known.hear(entry, self._hearings.pop((lane, entry)))

    def _completed(self) -> Iterator[Judged]:
        """The results that wait for no witness."""
        held, self._held = self._held, []
        for lane, answered, result in held:
            ticket, observation, trail = answered
            if any((lane, entry) in self._hearings for entry in ticket.witnesses):
                self._held.append((lane, answered, result))
            elif isinstance(ticket.place, int):
                result = lane.complete(result, ticket.answers.case, observation, ticket.sources)
                yield Judged(ticket.place, ticket.check, result, trail)

    def _our_fault(self, error: Exception) -> Observation:
        if isinstance(error, BadFile):
            self._problems += error.problems
            return Observation(stopped=ERROR, message=str(error))
        trace = "".join(traceback.format_tb(error.__traceback__, -3)).rstrip()
        return Observation(stopped=ERROR, message=f"{type(error).__name__} in opconform: {error}\n{trace}")


def _output_bytes(program: Program) -> int:
    """In float64, as the reference holds them. Small inputs can give large outputs, as in Expand."""
    return sum(8 * math.prod(program.types[name].shape) for name in program.outputs if name in program.types)

"""The main process's loop: pass each check from an examiner to a worker and back."""

import time
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from opconform.casefile.model import Problem
from opconform.check.results import about
from opconform.known.entries import Entry
from opconform.known.marking import WITNESS_SEED, witness_directions
from opconform.model.observation import Observation
from opconform.model.result import CRASH, FAILURES, TIMEOUT, UNSUPPORTED, Result
from opconform.runner.board import Board, Sitting
from opconform.runner.control import controlled
from opconform.runner.examiner import Paper, Reply
from opconform.runner.lane import Lane
from opconform.runner.parcel import Parcel
from opconform.runner.pool import Trail, exchange
from opconform.runner.selection import PlannedCheck
from opconform.runner.settings import Settings

# The most that may be prepared and not yet judged, for each examiner. A check's reference takes several times
# its job's bytes, and those are not known until the job is made.
WINDOW_CHECKS, WINDOW_BYTES, UNPREPARED = 512, 32 << 20, 96
SLICE = 0.02  # seconds of preparing between two looks at the workers
NAP = 0.004  # seconds in which news gathers, since waking for each piece would cost more than handling it


@dataclass(slots=True)
class Ticket:
    place: "Place"
    lane: Lane
    sitting: Sitting
    check: PlannedCheck
    sources: tuple[str, ...]
    witnesses: list[Entry]  # that must be heard before its result is complete
    size: int | None = None  # once its job is made
    parcel: Parcel | None = None  # that is on its way
    trail: Trail | None = None


class Doubted(NamedTuple):
    """A failure that waits for its control."""

    ticket: Ticket
    result: Result


# What a check is run for: its position among the checks, the entry whose witness it is, or as a control.
Place = int | Entry | Doubted


class Judged(NamedTuple):
    place: int
    check: PlannedCheck
    result: Result
    trail: Trail | None  # what its worker had run before


class Schedule:
    def __init__(
        self, settings: Settings, board: Board, problems: list[Problem], calls_witnesses: bool = True
    ) -> None:
        self._settings, self._board = settings, board
        self._problems, self._calls_witnesses = problems, calls_witnesses
        self._begin({})

    def _begin(self, lanes: Mapping[str, Lane]) -> None:
        self._lanes = lanes
        self._targets = {label: lane.target for label, lane in lanes.items()}
        self._latest: Sitting | None = None  # kept, since the next check is often of the same case
        self._holders = Counter[Sitting]()
        self._open = self._unprepared = self._bytes = 0
        self._hearings: dict[tuple[Lane, Entry], list[Result]] = {}  # the results so far of each witness
        self._held: list[tuple[Ticket, Result]] = []

    def results(
        self, checks: Iterable[PlannedCheck], lanes: Mapping[str, Lane]
    ) -> Generator[Judged, None, None]:
        self._begin(lanes)
        board, pools = self._board, [lane.pool for lane in lanes.values() if lane.pool]
        waiting = enumerate(checks)
        more = True
        try:
            while more or self._open:
                more = more and self._prepare_some(waiting)
                if more:
                    board.grow_if_busy()
                if self._open:
                    has_news = board.replies or any(lane.answers for lane in lanes.values())
                    is_idle = not (has_news or (more and self._has_room))
                    board.flush()
                    if is_idle and board.processes and self._open > UNPREPARED:
                        time.sleep(NAP)
                    exchange(pools, wait=is_idle, others=board.processes)
                    board.attend()
                yield from self._take_replies()
                for lane in lanes.values():
                    while lane.answers:
                        ticket, seen, trail = lane.answers.popleft()
                        ticket.trail = trail
                        self._ask(ticket, seen)
                        yield from self._take_replies()
        finally:
            for lane in lanes.values():
                lane.answers.clear()
            for pool in pools:
                pool.abandon()
            board.abandon()

    @property
    def _has_room(self) -> bool:
        if self._open < 2 * len(self._lanes):  # however large the checks, each backend may have two under way
            return True
        examiners = len(self._board.processes) + 1
        return (
            self._open < WINDOW_CHECKS * examiners
            and self._bytes < WINDOW_BYTES * examiners
            and self._unprepared < UNPREPARED * examiners
        )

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
            while self._board.replies and not self._board.replies[0][1].result:
                self._submit(*self._board.replies.popleft())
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

    def _prepare(self, lane: Lane, place: Place, check: PlannedCheck, witnesses: list[Entry]) -> None:
        case = check.case
        sources = tuple(
            other.info.source
            for other in self._lanes.values()
            if other.info.operators
            and other is not lane
            and any(node.op in other.info.operators for node in case.nodes + case.equivalent)
        )
        ticket = Ticket(place, lane, self._sitting_for(check), check, sources, witnesses)
        self._open += 1
        self._unprepared += 1
        lacking = lane.lacks(case)  # so that a few kernels do not pay for the whole suite's inputs
        self._ask(
            ticket, Observation(stopped=UNSUPPORTED, message=f"no kernel for {lacking}") if lacking else None
        )

    def _sitting_for(self, check: PlannedCheck) -> Sitting:
        case, seed = check.case, self._settings.seed if check.seed is None else check.seed
        if self._latest is None or self._latest.paper[:2] != (case, seed):
            if self._latest:
                self._let_go(self._latest)
            is_trivial = all(lane.lacks(case) for lane in self._lanes.values())
            self._latest = self._board.open(Paper(case, seed, self._targets), is_trivial)
            self._holders[self._latest] += 1
        self._holders[self._latest] += 1
        return self._latest

    def _let_go(self, sitting: Sitting) -> None:
        self._holders[sitting] -= 1
        if not self._holders[sitting]:
            del self._holders[sitting]
            self._board.close(sitting)

    def _ask(self, ticket: Ticket, seen: Observation | Parcel | None) -> None:
        _hand_over(ticket, seen)
        self._board.ask(ticket, ticket.sitting, ticket.check.backend, ticket.check.direction, seen)

    def _take_replies(self) -> Iterator[Judged]:
        while self._board.replies:
            ticket, reply = self._board.replies.popleft()
            if reply.result:
                self._problems += reply.problems
                self._conclude(ticket, reply.result)
                yield from self._completed()
            else:
                self._submit(ticket, reply)

    def _submit(self, ticket: Ticket, reply: Reply) -> None:
        assert reply.job
        ticket.size = reply.size
        self._bytes += reply.size
        self._unprepared -= 1
        _hand_over(ticket, reply.job)
        ticket.lane.submit(ticket, ticket.check, reply.job, ticket.sources)

    def _conclude(self, ticket: Ticket, result: Result) -> None:
        self._open -= 1
        self._unprepared -= ticket.size is None
        self._bytes -= ticket.size or 0
        _hand_over(ticket, None)
        self._let_go(ticket.sitting)
        if isinstance(entry := ticket.place, Doubted):
            self._held.append((entry.ticket, controlled(entry.result, result)))
            return
        if isinstance(entry, int):
            if (control := ticket.lane.control) and result.status in FAILURES:
                check = ticket.check._replace(backend=control.info.label)
                self._prepare(control, Doubted(ticket, result), check, [])
            else:
                self._held.append((ticket, result))
            return
        self._hearings[ticket.lane, entry].append(result)
        if len(self._hearings[ticket.lane, entry]) == len(witness_directions(entry)):
            ticket.lane.known.hear(entry, self._hearings.pop((ticket.lane, entry)))

    def _completed(self) -> Iterator[Judged]:
        """The results that wait for no witness."""
        held, self._held = self._held, []
        for ticket, result in held:
            if any((ticket.lane, entry) in self._hearings for entry in ticket.witnesses):
                self._held.append((ticket, result))
            elif isinstance(ticket.place, int):
                result = ticket.lane.complete(result, ticket.check.case, ticket.sources)
                yield Judged(ticket.place, ticket.check, result, ticket.trail)


def _hand_over(ticket: Ticket, following: object) -> None:
    """A check's parcel has served once the next is there."""
    if ticket.parcel:
        ticket.parcel.discard()
    ticket.parcel = following if isinstance(following, Parcel) else None

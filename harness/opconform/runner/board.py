"""Who examines which case. The main process does, until that has become enough work to share out."""

import itertools
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from opconform.model.observation import Observation
from opconform.model.result import ERROR
from opconform.ops import lookup
from opconform.runner import wire
from opconform.runner.discovery import CannotStart
from opconform.runner.examiner import Errand, Examiner, Paper, Reply
from opconform.runner.parcel import Parcel
from opconform.runner.process import Process
from opconform.runner.saturation import Meter
from opconform.runner.settings import Settings

# Examiners are doubled when they have been busy for this share of a spell, which is about what a start takes.
SPELL, BUSY = 0.5, 0.5


@dataclass(eq=False)
class Seat:
    process: Process
    ready: bool = False
    pending: deque["Pending"] = field(default_factory=deque)  # it is working on the first
    papers: int = 0


@dataclass(eq=False, slots=True)
class Sitting:
    """A paper while some of its checks are under way."""

    number: int
    paper: Paper
    seat: Seat | None = None  # None in the main process


class Pending(NamedTuple):
    ticket: Any
    sitting: Sitting
    errand: Errand


class Board:
    """Every errand that is asked for ends in `replies` exactly once."""

    def __init__(self, settings: Settings, folder: str | None, most: int) -> None:
        self.replies: deque[tuple[Any, Reply]] = deque()
        self._settings, self._folder, self._most = settings, folder, most
        self._own = Examiner(settings, folder)
        self._seats: list[Seat] = []
        self._sittings: set[Sitting] = set()
        self._numbers, self._meter = itertools.count(), Meter()
        self._since, self._busy = time.monotonic(), 0.0

    @property
    def processes(self) -> list[Process]:
        return [seat.process for seat in self._seats]

    def open(self, paper: Paper, is_trivial: bool = False) -> Sitting:
        sitting = Sitting(next(self._numbers), paper)
        self._sittings.add(sitting)
        ready = [seat for seat in self._seats if seat.ready]
        if ready and not is_trivial and _is_in_every_catalogue(paper):
            sitting.seat = seat = min(ready, key=lambda each: (len(each.pending), each.papers))
            seat.papers += 1
            seat.process.send(wire.frame((sitting.number, paper)))
        else:
            self._own.open(sitting.number, paper)
        return sitting

    def close(self, sitting: Sitting) -> None:
        self._sittings.remove(sitting)
        if seat := sitting.seat:
            seat.papers -= 1
            seat.process.send(wire.frame((sitting.number, None)))
        else:
            self._own.close(sitting.number)

    def ask(
        self, ticket: Any, sitting: Sitting, backend: str, direction: str, seen: Observation | Parcel | None
    ) -> None:
        self._send(Pending(ticket, sitting, Errand(sitting.number, backend, direction, seen)))

    def _send(self, pending: Pending) -> None:
        if seat := pending.sitting.seat:
            seat.pending.append(pending)
            seat.process.send(wire.frame(pending.errand))
        else:
            self._deliver(pending, self._own.do(pending.errand))

    def _deliver(self, pending: Pending, reply: Reply) -> None:
        self.replies.append((pending.ticket, reply))
        if pending.sitting.seat or (not self._seats and _is_in_every_catalogue(pending.sitting.paper)):
            self._busy += reply.seconds

    def flush(self) -> None:
        for seat in self._seats:
            seat.process.flush()

    def attend(self) -> None:
        """Take in what has come."""
        for seat in list(self._seats):
            ended = seat.process.has_ended
            for message in seat.process.receive():
                if seat.ready:
                    self._deliver(seat.pending.popleft(), message)
                seat.ready = True
            if ended or seat.process.hung_up:
                self._bury(seat)

    def grow_if_busy(self) -> None:
        if (spell := time.monotonic() - self._since) < SPELL:
            return
        count = len(self._seats)
        has_room = count < self._most and not self._meter.is_full()
        if has_room and self._busy > BUSY * spell * max(count, 1) and all(seat.ready for seat in self._seats):
            for _ in range(min(max(count, 2), self._most - count)):
                self._hire()
        self._since, self._busy = time.monotonic(), 0.0

    def _hire(self) -> None:
        try:
            process = Process(
                "opconform.runner.examining", (self._settings, self._folder), self._settings.start_limit
            )
        except (CannotStart, OSError):
            self._most = len(self._seats)
        else:
            self._seats.append(Seat(process))

    def _bury(self, seat: Seat) -> None:
        """What it was working on is an error. Its other work falls to the main process."""
        self._seats.remove(seat)
        cause, output = seat.process.end()
        if not seat.ready:  # the machine bears no more
            self._most = len(self._seats)
        for sitting in (each for each in self._sittings if each.seat is seat):
            sitting.seat = None
            self._own.open(sitting.number, sitting.paper)
        if seat.pending:
            first = seat.pending.popleft()
            seen = Observation(stopped=ERROR, message=f"the process for the reference {cause}{output}")
            self._send(first._replace(errand=first.errand._replace(seen=seen)))
        for pending in seat.pending:
            self._send(pending)

    def abandon(self) -> None:
        """Forget every errand, and the examiners that hold any."""
        for sitting in list(self._sittings):
            self.close(sitting)
        self.replies.clear()
        for seat in [seat for seat in self._seats if seat.pending]:
            self._seats.remove(seat)
            seat.process.end(grace=0)

    def dismiss(self) -> None:
        while self._seats:
            self._seats.pop().process.end(grace=0)


def _is_in_every_catalogue(paper: Paper) -> bool:
    """Users' operators come with their kernels' imports and devices, which no further process should load."""
    return not any(lookup(node.op).is_users for node in paper.case.nodes + paper.case.equivalent)

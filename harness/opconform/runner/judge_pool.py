"""Who judges which case. The main process does, until that has become enough work to share out."""

import itertools
import time
from collections import deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from opconform.common.observation import Observation
from opconform.common.result import ERROR
from opconform.ops import lookup
from opconform.runner import wire
from opconform.runner.discovery import CannotStart
from opconform.runner.judge import Judge, Reply, SeededCase, Task
from opconform.runner.payload import Payload
from opconform.runner.process import Process
from opconform.runner.saturation import Meter
from opconform.runner.settings import Settings

# Judges are doubled when they have been busy for this share of an interval, which is about a start's time.
INTERVAL, BUSY = 0.5, 0.5


@dataclass(eq=False)
class JudgeProcess:
    process: Process
    ready: bool = False
    pending: deque["Pending"] = field(default_factory=deque)  # it is working on the first
    open_cases: int = 0


@dataclass(eq=False, slots=True)
class OpenCase:
    """A case while some of its checks are under way."""

    number: int
    seeded: SeededCase
    judge: JudgeProcess | None = None  # None in the main process


class Pending(NamedTuple):
    ticket: Any
    opened: OpenCase
    task: Task


class JudgePool:
    """Every task that is asked for ends in `replies` exactly once."""

    def __init__(self, settings: Settings, folder: str | None, most: int) -> None:
        self.replies: deque[tuple[Any, Reply]] = deque()
        self._settings, self._folder, self._most = settings, folder, most
        self._own = Judge(settings, folder)
        self._judges: list[JudgeProcess] = []
        self._open_cases: set[OpenCase] = set()
        self._numbers, self._meter = itertools.count(), Meter()
        self._since, self._busy = time.monotonic(), 0.0

    @property
    def processes(self) -> list[Process]:
        return [judge.process for judge in self._judges]

    def open(self, seeded: SeededCase, is_trivial: bool = False) -> OpenCase:
        opened = OpenCase(next(self._numbers), seeded)
        self._open_cases.add(opened)
        ready = [judge for judge in self._judges if judge.ready]
        if ready and not is_trivial and _is_in_every_catalogue(seeded):
            opened.judge = judge = min(ready, key=lambda each: (len(each.pending), each.open_cases))
            judge.open_cases += 1
            judge.process.send(wire.frame((opened.number, seeded)))
        else:
            self._own.open(opened.number, seeded)
        return opened

    def close(self, opened: OpenCase) -> None:
        self._open_cases.remove(opened)
        if judge := opened.judge:
            judge.open_cases -= 1
            judge.process.send(wire.frame((opened.number, None)))
        else:
            self._own.close(opened.number)

    def ask(
        self, ticket: Any, opened: OpenCase, backend: str, direction: str, seen: Observation | Payload | None
    ) -> None:
        self._send(Pending(ticket, opened, Task(opened.number, backend, direction, seen)))

    def _send(self, pending: Pending) -> None:
        if judge := pending.opened.judge:
            judge.pending.append(pending)
            judge.process.send(wire.frame(pending.task))
        else:
            self._deliver(pending, self._own.do(pending.task))

    def _deliver(self, pending: Pending, reply: Reply) -> None:
        self.replies.append((pending.ticket, reply))
        if pending.opened.judge or (not self._judges and _is_in_every_catalogue(pending.opened.seeded)):
            self._busy += reply.seconds

    def flush(self) -> None:
        for judge in self._judges:
            judge.process.flush()

    def poll(self) -> None:
        """Take in what has come."""
        for judge in list(self._judges):
            ended = judge.process.has_ended
            for message in judge.process.receive():
                if judge.ready:
                    self._deliver(judge.pending.popleft(), message)
                judge.ready = True
            if ended or judge.process.hung_up:
                self._on_exit(judge)

    def grow_if_busy(self) -> None:
        if (interval := time.monotonic() - self._since) < INTERVAL:
            return
        count = len(self._judges)
        has_room = count < self._most and not self._meter.is_full()
        if (
            has_room
            and self._busy > BUSY * interval * max(count, 1)
            and all(judge.ready for judge in self._judges)
        ):
            for _ in range(min(max(count, 2), self._most - count)):
                self._start_one()
        self._since, self._busy = time.monotonic(), 0.0

    def _start_one(self) -> None:
        try:
            process = Process(
                "opconform.runner.judge_process", (self._settings, self._folder), self._settings.start_limit
            )
        except (CannotStart, OSError):
            self._most = len(self._judges)
        else:
            self._judges.append(JudgeProcess(process))

    def _on_exit(self, judge: JudgeProcess) -> None:
        """What it was working on is an error. Its other work falls to the main process."""
        self._judges.remove(judge)
        cause, output = judge.process.end()
        if not judge.ready:  # the machine bears no more
            self._most = len(self._judges)
        for opened in (each for each in self._open_cases if each.judge is judge):
            opened.judge = None
            self._own.open(opened.number, opened.seeded)
        if judge.pending:
            first = judge.pending.popleft()
            seen = Observation(stopped=ERROR, message=f"the process for the reference {cause}{output}")
            self._send(first._replace(task=first.task._replace(seen=seen)))
        for pending in judge.pending:
            self._send(pending)

    def abandon(self) -> None:
        """Forget every task, and the judges that hold any."""
        for opened in list(self._open_cases):
            self.close(opened)
        self.replies.clear()
        for judge in [judge for judge in self._judges if judge.pending]:
            self._judges.remove(judge)
            judge.process.end(grace=0)

    def shut_down(self) -> None:
        while self._judges:
            self._judges.pop().process.end(grace=0)


def _is_in_every_catalogue(seeded: SeededCase) -> bool:
    """Users' operators come with their kernels' imports and devices, which no further process should load."""
    return not any(lookup(node.op).is_users for node in seeded.case.nodes + seeded.case.equivalent)

"""The workers of one backend: which job goes to which, and what a death or a hang costs."""

import contextlib
import selectors
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from opconform.common.result import CRASH, ERROR, TIMEOUT
from opconform.runner import discovery, wire
from opconform.runner.discovery import CannotStart
from opconform.runner.process import GRACE, Process
from opconform.runner.saturation import Meter
from opconform.runner.selection import PlannedCheck
from opconform.runner.settings import Settings

if TYPE_CHECKING:
    from opconform.common.observation import Observation
    from opconform.runner.host import BackendInfo
    from opconform.runner.loaded import Loaded
    from opconform.runner.payload import Payload

TICK = 0.1  # seconds between looks at the workers' clocks
# A worker holds about this many seconds of jobs: enough to stay busy, too little to strand any.
QUEUED_SECONDS, DEEPEST = 0.1, 128
LONGEST_PATIENCE = 3.0  # seconds of waiting on a backend after which it gets more workers at the latest


class Request(NamedTuple):
    ticket: Any  # comes back with the observation
    data: bytes
    check: PlannedCheck | None  # None for a job that no case describes


class History(NamedTuple):
    """What one worker has run, the latest first."""

    check: PlannedCheck
    before: "History | None"


class Answered(NamedTuple):
    ticket: Any
    seen: "Observation | Payload"
    history: History | None = None  # what its worker had run before


@dataclass(eq=False)
class Worker:
    process: Process
    ready: bool = False
    requests: deque[Request] = field(default_factory=deque)  # it is working on the first
    history: History | None = None


class WorkerPool:
    """Every request that is submitted ends in `answers` exactly once, unless CannotStart is raised."""

    def __init__(self, text: str, settings: Settings, loaded: "set[Loaded] | None" = None) -> None:
        """What its workers load is added to `loaded`, before any answer that may depend on it."""
        self._loaded = set() if loaded is None else loaded
        self.text, self.name = text, discovery.parse_name(text)
        self.info: BackendInfo | None = None
        self.advice = ""  # how to install it, if that is why it cannot start
        self.workers: list[Worker] = []
        self.backlog: deque[Request] = deque()
        self.answers: deque[Answered] = deque()
        self._settings = settings
        self._most, self._is_limited = settings.jobs, False
        self.waiting_spare: WorkerPool | None = None
        self._job_seconds, self._meter = QUEUED_SECONDS, Meter()
        self.start_seconds, self._waited = LONGEST_PATIENCE, 0.0

    def grow(self) -> None:
        name, settings = self.name, self._settings
        first_message = name, discovery.bundled().get(name.base), settings
        try:
            process = Process(
                "opconform.runner.worker",
                first_message,
                settings.start_limit,
                settings.memory,
                name.options.get("python"),
            )
            self.workers.append(Worker(process))
        except CannotStart as error:
            self._failed_to_start(str(error))

    def dispatch(self) -> None:
        if self.backlog and not self.workers:
            self.grow()
        ready = [worker for worker in self.workers if worker.ready]
        depth = min(DEEPEST, 1 + int(QUEUED_SECONDS / self._job_seconds))
        while self.backlog and ready:
            worker = min(ready, key=lambda each: len(each.requests))
            if len(worker.requests) >= depth:
                break
            worker.requests.append(self.backlog.popleft())
            worker.process.send(worker.requests[-1].data)
        for worker in self.workers:
            worker.process.flush()

    def note_wait(self, seconds: float) -> None:
        """Double the workers once waiting for them has cost what starting more would."""
        if not self.backlog or not all(worker.ready for worker in self.workers):
            return
        self._waited += seconds
        if self._waited > self.start_seconds:
            self._waited = 0.0
            room = self._most - len(self.workers) - bool(self.waiting_spare and self._is_limited)
            room = 0 if room <= 0 or self._meter.is_full() else room
            for _ in range(min(len(self.workers), room, len(self.backlog))):
                self.grow()

    def poll(self, worker: Worker) -> None:
        """Take in what it has sent, and replace it if it has died or hung."""
        process = worker.process
        # Looked at before reading, so that every answer from before the death or the hang is counted.
        ended, deadline = process.has_ended, process.clock.deadline
        for message in process.receive():
            if worker.ready:
                self._answered(worker, message)
            elif not self._on_start(worker, message):
                return
        if ended or process.hung_up:
            self._on_exit(worker, hung=False)
        elif time.monotonic() > deadline == process.clock.deadline or self._is_stuck(worker):
            process.interrupt()
            self._on_exit(worker, hung=True)

    def _is_stuck(self, worker: Worker) -> bool:
        """Between two jobs no limit of its own is running."""
        return bool(worker.requests) and worker.process.silence > self._settings.silence_limit

    @property
    def _is_full(self) -> bool:
        """By the backend's own limit, or the device's."""
        return self._is_limited and len(self.workers) >= self._most

    def start_a_spare(self) -> None:
        """So that `spare` need not wait for it, if there is room."""
        if not self.waiting_spare and not self._is_full:
            self.waiting_spare = self._of_one()
            with contextlib.suppress(CannotStart):  # `spare` then tries again, and raises
                self.waiting_spare.grow()

    def spare(self) -> "WorkerPool":
        """A pool of one worker, for the caller to close. Ours end first if there is no room for it."""
        if self._is_full and not self.waiting_spare:
            self.replace_workers()
        pool, self.waiting_spare = self.waiting_spare or self._of_one(), None
        if not pool.workers:
            pool.grow()
        return pool

    def _of_one(self) -> "WorkerPool":
        return WorkerPool(self.text, replace(self._settings, jobs=1), self._loaded)

    def replace_workers(self) -> None:
        """End them all. What they have not answered goes to new ones."""
        while self.workers:
            worker = self.workers.pop()
            worker.process.end(grace=0)
            self.backlog.extendleft(reversed(worker.requests))

    def abandon(self) -> None:
        """Forget every request, and the workers that hold any."""
        self.backlog.clear()
        self.answers.clear()
        for worker in [worker for worker in self.workers if worker.requests]:
            self.workers.remove(worker)
            worker.process.end(grace=0)

    def _on_start(self, worker: Worker, message: Any) -> bool:
        if isinstance(message, tuple | Exception):
            self.workers.remove(worker)
            worker.process.end(grace=0)
            reason, missing = message if isinstance(message, tuple) else (repr(message), None)
            if command := missing and discovery.install_command(self.name.base, missing):
                self.advice = f"not installed; in a clone of opconform, run {command}"
            self._failed_to_start(f"{reason}; {self.advice}" if self.advice else reason)
            return False
        worker.ready, self.info = True, message
        self._loaded.update(message.loaded)
        self._is_limited |= bool(message.max_workers)
        self._most = min(self._most, message.max_workers or self._most)
        self.start_seconds = min(self.start_seconds, time.monotonic() - worker.process.born)
        return True

    def _answered(self, worker: Worker, message: Any) -> None:
        if isinstance(message, Exception):
            self._stopped(worker, ERROR, f"the worker's answer cannot be read: {message!r}")
            return
        seconds, payload, loaded = message
        self._loaded.update(loaded)
        self._job_seconds += (max(seconds, 1e-6) - self._job_seconds) / 4
        self._deliver(worker, payload)

    def _stopped(self, worker: Worker, status: str, message: str) -> None:
        from opconform.common.observation import Observation

        self._deliver(worker, Observation(stopped=status, message=message))

    def _deliver(self, worker: Worker, seen: "Observation | Payload") -> None:
        request = worker.requests.popleft()
        self.answers.append(Answered(request.ticket, seen, worker.history))
        worker.history = History(request.check, worker.history) if request.check else worker.history

    def _on_exit(self, worker: Worker, hung: bool) -> None:
        self.workers.remove(worker)
        phase, settings = worker.process.clock.phase, self._settings
        cause, output = worker.process.end()
        if hung:
            limits = {"starting": settings.start_limit, "compiling": settings.compile_limit}
            limits["waiting"] = settings.silence_limit
            message = wire.overdue(phase, limits.get(phase, settings.timeout)) + output
        else:
            message = f"the worker {cause}{'' if phase == 'waiting' else f' while {phase}'}{output}"
        if not worker.ready:
            self._failed_to_start(message)
        elif worker.requests:
            self._stopped(worker, TIMEOUT if hung else CRASH, message)
            self.backlog.extendleft(reversed(worker.requests))

    def _failed_to_start(self, reason: str) -> None:
        if self.workers:  # the machine or the device bears no more; go on with those that there are
            self._most, self._is_limited = len(self.workers), True
            return
        raise CannotStart(
            f"backend {self.text} cannot start{' again' if self.info else ''}: {reason}", self.text
        )


def exchange(pools: Sequence[WorkerPool], wait: bool, others: Sequence[Process] = ()) -> None:
    """Send what can be sent and take in what has come; with `wait`, sleep until there is news.

    News from one of `others` ends the sleep too.
    """
    for pool in pools:
        pool.dispatch()
    if wait:
        began = time.monotonic()
        with selectors.PollSelector() as selector:
            for process in (*others, *(worker.process for pool in pools for worker in pool.workers)):
                writing = selectors.EVENT_WRITE if process.has_unsent else 0
                selector.register(process.socket, selectors.EVENT_READ | writing)
            selector.select(TICK)
        for pool in pools:
            pool.note_wait(time.monotonic() - began)
    for pool in pools:
        for worker in list(pool.workers):
            pool.poll(worker)
        pool.dispatch()


def close(pools: Sequence[WorkerPool]) -> None:
    pools = [*pools, *(pool.waiting_spare for pool in pools if pool.waiting_spare)]
    for pool in pools:
        pool.abandon()
        for worker in pool.workers:
            worker.process.shut_down()
    for pool in pools:
        while pool.workers:
            worker = pool.workers.pop()
            worker.process.end(grace=GRACE if worker.ready else 0)

"""The inside of a worker process: start one backend, then answer jobs one by one, in order."""

import atexit
import faulthandler
import fcntl
import gc
import os
import pickle
import signal
import socket
import threading
import time
from collections.abc import Iterator
from typing import Any

from opconform.adapter.execution import COMPILING, RUNNING
from opconform.model.observation import Observation
from opconform.model.result import TIMEOUT
from opconform.runner import discovery, wire
from opconform.runner.host import Host, only_this_process


def serve(connection: int, clock: int, lifeline: int) -> None:
    for descriptor in (connection, clock, lifeline):
        os.set_inheritable(descriptor, False)
    _die_with_parent(lifeline)
    output = os.dup(2)  # which stays ours, wherever a kernel points its stderr
    faulthandler.enable(output, all_threads=False)
    faulthandler.register(signal.SIGTERM, output, all_threads=False, chain=True)  # shows where it hung
    channel = socket.socket(fileno=connection)
    messages = _messages(channel)
    name, entry, settings = next(messages)
    try:
        with only_this_process():
            for path in settings.ops:
                discovery.import_file(path)
            host = Host(name, entry=entry)
    except discovery.CannotStart as error:
        missing = error.__cause__.name if isinstance(error.__cause__, ModuleNotFoundError) else None
        channel.sendall(wire.frame((str(error), missing)))
        return
    timer = _Timer(wire.Clock(clock), {COMPILING: settings.compile_limit, RUNNING: settings.timeout})
    gc.freeze()  # a framework's objects are many, and are never garbage
    gc.enable()
    channel.sendall(wire.frame(host.info))
    for job, sources in messages:
        _forget_output(output)
        observation = host.execute(job, sources, timer.enter)
        if late := timer.stop():
            observation = Observation(stopped=TIMEOUT, message=late, seconds=observation.seconds)
        channel.sendall(wire.frame(observation))
    # A framework can take longer to tear down than all the checks took; only its exit hooks matter.
    atexit._run_exitfuncs()
    os._exit(0)


class _Timer:
    """Keeps the clock. A job that overran is a timeout even if the main process was too busy to see it."""

    def __init__(self, clock: wire.Clock, limits: dict[str, float]) -> None:
        self._clock, self._limits, self._late = clock, limits, ""
        clock.set("waiting")

    def enter(self, phase: str) -> None:
        now = time.monotonic()
        if now > self._clock.deadline:
            self._late = wire.overdue(self._clock.phase, self._limits[self._clock.phase])
        self._clock.set(phase, now + self._limits.get(phase, float("inf")))

    def stop(self) -> str:
        self.enter("waiting")
        late, self._late = self._late, ""
        return late


def _messages(channel: socket.socket) -> Iterator[Any]:
    stream = channel.makefile("rb", buffering=1 << 16)
    while header := stream.read(wire.HEADER.size):
        yield pickle.loads(stream.read(*wire.HEADER.unpack(header)))


def _forget_output(output: int) -> None:
    """So that a crash quotes its own check's output, and a talkative backend cannot fill the disk."""
    if os.lseek(output, 0, os.SEEK_CUR):
        os.ftruncate(output, 0)
        os.lseek(output, 0, os.SEEK_SET)


def _die_with_parent(lifeline: int) -> None:
    """The lifeline is a pipe that only the parent holds open.

    On Linux its closing sends the whole group a fatal SIGIO, which works even while a hung kernel holds the
    GIL. The thread serves where SIGIO is ignored.
    """

    def watch() -> None:
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=watch, daemon=True).start()

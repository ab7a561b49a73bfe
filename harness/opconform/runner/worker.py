"""The inside of a worker process: start one backend, then answer jobs one by one, in order."""

import atexit
import gc
import os
import time
from dataclasses import replace

from opconform.adapter.execution import COMPILING, RUNNING
from opconform.common.observation import Observation
from opconform.common.result import CRASH, ERROR, TIMEOUT
from opconform.runner import discovery, wire
from opconform.runner.child import forget_output, messages_on, set_up
from opconform.runner.host import Host, only_this_process
from opconform.runner.loaded import Tracker
from opconform.runner.payload import Payload, packed


def serve(connection: int, clock: int, lifeline: int) -> None:
    channel, output = set_up(connection, clock, lifeline)
    messages = messages_on(channel)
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
    tracker = Tracker()
    channel.sendall(wire.frame(replace(host.info, loaded=tuple(tracker.news()))))
    for payload, sources in messages:
        forget_output(output)
        observation = host.execute(payload.opened(), sources, timer.enter)
        if observation.stopped == CRASH:  # only a new process can use the device again
            os.write(output, f"{observation.message}\n".encode())
            os._exit(1)
        if late := timer.stop():
            observation = Observation(stopped=TIMEOUT, message=late, seconds=observation.seconds)
        channel.sendall(
            wire.frame((observation.seconds, _packed(observation, payload.folder), tracker.news()))
        )
        del observation  # a large one would otherwise stay while the next job runs
    # A framework can take longer to tear down than all the checks took; only its exit hooks matter.
    atexit._run_exitfuncs()
    os._exit(0)


def _packed(observation: Observation, folder: str) -> Payload:
    try:
        return packed(observation, folder)
    except OSError as error:
        return packed(
            Observation(stopped=ERROR, message=f"cannot write to {folder}: {error.strerror}"), folder
        )


class _Timer:
    """Keeps the clock. A job that overran is a timeout even if the main process was too busy to see it."""

    def __init__(self, clock: wire.Clock, limits: dict[str, float]) -> None:
        self._clock, self._limits, self._late = clock, limits, ""
        clock.set("waiting")

    def enter(self, phase: str) -> None:
        now = time.monotonic()
        if now > self._clock.deadline:
            self._late = wire.overdue(self._clock.phase, self._limit(self._clock.phase))
        self._clock.set(phase, now + self._limit(phase))

    def _limit(self, phase: str) -> float:
        return self._limits.get(phase.partition(" ")[0], float("inf"))

    def stop(self) -> str:
        self.enter("waiting")
        late, self._late = self._late, ""
        return late

"""A candidate's worker, as the main process sees it."""

import contextlib
import os
import pickle
import selectors
import signal
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.adapter.variants.subject import Arrays
from opconform.common.graph import Program
from opconform.common.result import CRASH, FAIL, TIMEOUT
from opconform.common.variants import USUAL, Variant
from opconform.dtypes import Array
from opconform.frontends.conforms.caller import Attempt
from opconform.frontends.conforms.problem import Problem
from opconform.frontends.conforms.reference import Followed
from opconform.frontends.verify import worker
from opconform.frontends.verify.worker import Raised, Start
from opconform.runner import wire
from opconform.runner.discovery import CannotStart
from opconform.runner.memory import Watch
from opconform.runner.process import Process
from opconform.runner.settings import Settings

_GLANCE = 0.5  # seconds between two looks at whether it is alive


class Stopped(Exception):
    """The candidate can be called no further."""

    def __init__(self, status: str, reason: str, variant: Variant = USUAL) -> None:
        self.status, self.reason, self.variant = status, reason, variant


class Workers:
    """One at a time. A fork cannot use a GPU, so there each candidate starts Python anew."""

    def __init__(self, settings: Settings, forks: bool) -> None:
        self._settings, self._forks = settings, forks
        self._process: Process | None = None
        self._watch: Watch | None = None
        self._pid = 0

    def start(self) -> None:
        """It then imports torch while this process does something else."""
        self._process = self._process or Process(worker.__name__, self._forks, self._settings.start_limit)

    def close(self) -> None:
        if self._process:
            self._process.end(grace=0)
        self._process = None

    @contextlib.contextmanager
    def calling(self, start: Start) -> Iterator["Remote"]:
        """Raises Stopped."""
        self.start()
        try:
            self._pid = self._answer("starting", self._settings.start_limit)
        except Stopped as stopped:
            raise CannotStart(f"no worker starts: {stopped.reason}") from None
        self._watch = Watch(self._pid, self._settings.memory)
        try:
            yield Remote(self, self.ask(start, "importing", self._settings.compile_limit))
        finally:
            self._watch.stop()
            self._watch, self._pid = None, 0
            if self._process and self._forks:
                self._process.send(wire.frame(None))
                self._process.flush()
            else:
                self.close()

    def ask(self, request: object, phase: str = "running", limit: float | None = None) -> Any:
        assert self._process
        self._process.send(wire.frame(request))
        answer = self._answer(phase, limit or self._settings.timeout)
        if isinstance(answer, Raised):
            raise Stopped(FAIL, answer.text)
        return answer

    def _answer(self, phase: str, limit: float) -> Any:
        process, deadline = self._process, time.monotonic() + limit
        assert process
        with selectors.DefaultSelector() as selector:
            selector.register(process.socket, selectors.EVENT_READ)
            while True:
                has_ended, is_late = process.has_ended, time.monotonic() > deadline
                process.flush()
                if messages := process.receive():
                    if len(messages) > 1 or isinstance(messages[0], Exception):
                        self.close()
                        raise Stopped(CRASH, "the worker's answer cannot be read")
                    return messages[0]
                if has_ended or is_late:
                    raise self._buried(None if has_ended else wire.overdue(phase, limit), phase)
                events = selectors.EVENT_READ | (selectors.EVENT_WRITE if process.has_unsent else 0)
                selector.modify(process.socket, events)
                selector.select(_GLANCE)

    def _buried(self, overdue: str | None, phase: str) -> Stopped:
        process, self._process = self._process, None
        assert process
        if overdue and self._pid:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGTERM)  # at which it prints where it is
        cause, output = process.end()
        if overdue:
            return Stopped(TIMEOUT, overdue + output)
        return Stopped(
            CRASH, f"the worker {(self._watch and self._watch.complaint) or cause} while {phase}{output}"
        )


class Remote:
    """As a `Caller`. Each method raises Stopped."""

    def __init__(self, workers: Workers, expendable: set[str]) -> None:
        self._workers, self.expendable = workers, expendable

    def call(
        self, variant: Variant, values: Arrays, backward: Program | None, followed: Followed | None = None
    ) -> Attempt:
        seeds = backward and replace(
            backward, nodes=(), inputs={x: backward.inputs[x] for x in backward.seeded}
        )
        try:
            attempt: Attempt = self._workers.ask(
                ("call", variant, values, seeds, followed and _portable(followed))
            )
        except Stopped as stopped:
            raise Stopped(stopped.status, stopped.reason, variant) from None
        return replace(attempt, backward=backward)

    def picks(self, count: int) -> list[dict[str, Array]]:
        return list(self._workers.ask(("picks", count)))

    def draws(self) -> Any:
        return self._workers.ask(("draws",))

    def shapes_of_its_own(self) -> list[tuple[int, ...]]:
        return list(self._workers.ask(("shapes_of_its_own",)))


def portable_inputs(problem: Problem) -> bytes:
    arguments = problem.arguments
    return pickle.dumps((arguments.args, arguments.positions, _portable(problem.followed)), wire.PROTOCOL)


def _portable(followed: Followed) -> Followed:
    """Without its steps, and with only the kinds of its results."""
    kinds = {
        name: np.zeros((0,) * y.ndim, y.dtype)
        for name, y in followed.eager.items()
        if isinstance(y, np.ndarray)
    }
    return replace(followed, program=replace(followed.program, nodes=()), eager=kinds)

"""A worker's or a judge's process, as the main process sees it. Nothing here blocks on a live one."""

import contextlib
import functools
import importlib.util
import itertools
import json
import os
import pickle
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path
from typing import Any

from opconform.runner import discovery, wire
from opconform.runner.crash_output import crash_output
from opconform.runner.memory import Watch

# One thread each, whatever the number of workers: a sum's rounding depends on how it is split.
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
READ_SIZE = 1 << 18
GRACE = 2.0  # seconds for a worker to end by itself

_MOST_PARTS = 512  # of one write; the system takes 1,024
_HARNESS = Path(__file__).parents[1]


class Process:
    def __init__(
        self,
        role: str,
        first_message: object,
        start_limit: float,
        memory: int | None = 0,
        python: str | None = None,
    ) -> None:
        """`role` is the module whose `serve` it runs."""
        self.born = self._moved = time.monotonic()
        self._outbox: deque[memoryview] = deque()
        self._inbox = bytearray()
        self.hung_up = False
        with contextlib.ExitStack() as kept, contextlib.ExitStack() as handed_over:
            self._output = kept.enter_context(tempfile.TemporaryFile())
            self.socket, theirs = socket.socketpair()
            kept.enter_context(self.socket)
            handed_over.enter_context(theirs)
            lifeline, held = os.pipe()
            kept.callback(os.close, held)
            handed_over.callback(os.close, lifeline)
            page = handed_over.enter_context(tempfile.TemporaryFile())
            page.truncate(wire.Clock.SIZE)
            self.clock = wire.Clock(page.fileno())
            self.clock.set("starting", self.born + start_limit)
            self._child = self._spawn(role, python, [theirs.fileno(), page.fileno(), lifeline])
            self._watch = Watch(self._child.pid, memory)
            kept.callback(self._watch.stop)
            self._resources = kept.pop_all()
        self.socket.setblocking(False)
        self.send(wire.frame(first_message))
        self.flush()

    def _spawn(self, role: str, python: str | None, descriptors: list[int]) -> subprocess.Popen[bytes]:
        plan = {
            "role": role,
            "descriptors": descriptors,
            "packages": _packages(),
            "path": None if python else sys.path,
        }
        executable = os.path.expanduser(python) if python else sys.executable  # noqa: PTH111 (keeps "./")
        try:
            return subprocess.Popen(
                # -u unbuffers C's streams too, so that a kernel's last words are not lost with it.
                [executable, "-u", "-P", Path(__file__).with_name("boot.py"), json.dumps(plan, default=str)],
                stdin=subprocess.DEVNULL,
                stdout=self._output,
                stderr=self._output,
                pass_fds=descriptors,
                start_new_session=True,
                env={**dict.fromkeys(THREAD_VARIABLES, "1"), **discovery.NO_TELEMETRY, **os.environ},
            )
        except OSError as error:
            raise discovery.CannotStart(f"cannot run {executable}: {error.strerror}") from None

    def send(self, data: bytes) -> None:
        self._outbox.append(memoryview(data))

    @property
    def has_unsent(self) -> bool:
        return bool(self._outbox)

    def flush(self) -> None:
        """Write as much as the socket takes."""
        while self._outbox:
            try:
                sent = self.socket.sendmsg(list(itertools.islice(self._outbox, _MOST_PARTS)))
            except (BlockingIOError, ConnectionError):  # a dead worker shows on reading
                return
            self._moved = time.monotonic()
            while self._outbox and sent >= len(self._outbox[0]):
                sent -= len(self._outbox.popleft())
            if sent:
                self._outbox[0] = self._outbox[0][sent:]

    def receive(self) -> list[Any]:
        """Every whole message that has arrived; in place of one that cannot be read, the exception."""
        try:
            while data := self.socket.recv(READ_SIZE):
                self._inbox += data
                self._moved = time.monotonic()
            self.hung_up = True
        except BlockingIOError:
            pass
        except ConnectionError:
            self.hung_up = True
        messages, start = [], 0
        with memoryview(self._inbox) as inbox:
            while (body := start + wire.HEADER.size) <= len(inbox):
                end = body + wire.HEADER.unpack_from(inbox, start)[0]
                if end > len(inbox):
                    break
                try:
                    messages.append(pickle.loads(inbox[body:end]))
                except Exception as error:
                    messages.append(error.with_traceback(None))
                start = end
        del self._inbox[:start]
        return messages

    @property
    def has_ended(self) -> bool:
        return self.hung_up or self._child.poll() is not None

    @property
    def silence(self) -> float:
        """For how long it has been between two jobs, with no byte going either way."""
        now = time.monotonic()
        return now - max(self._moved, self.clock.since) if self.clock.phase == "waiting" else 0.0

    def shut_down(self) -> None:
        """Tell an idle worker that no more jobs will come."""
        with contextlib.suppress(OSError):
            self.socket.shutdown(socket.SHUT_WR)

    def interrupt(self) -> None:
        """Make a hung worker print where it is, and die."""
        self._child.terminate()

    def end(self, grace: float = GRACE) -> tuple[str, str]:
        """Leave nothing of it or of what it started. Returns how it ended, and the end of its output."""
        with self._resources:
            try:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._child.wait(grace)
            finally:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._child.pid, signal.SIGKILL)
            code = self._child.wait()
            return self._watch.complaint or _cause(code), crash_output(self._output)


def _cause(code: int) -> str:
    if code >= 0:
        return f"exited with status {code}"
    names = {each.value: each.name for each in signal.Signals}
    return f"was killed by {names.get(-code, f'signal {-code}')}"


@functools.cache
def _packages() -> dict[str, str]:
    """Package -> the folder that holds it, for the harness and the adapters that come with it."""
    folders = {"opconform": str(_HARNESS.parent)}
    for entry in discovery.bundled().values():
        package = re.split("[.:]", entry)[0]
        if (spec := importlib.util.find_spec(package)) and spec.origin:
            folders[package] = str(Path(spec.origin).parents[1])
    return folders

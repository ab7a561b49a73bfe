"""What a worker and the main process share: framed pickles on a socket, and a clock in mapped memory."""

import functools
import math
import mmap
import pickle
import struct
import time
from typing import Any

HEADER = struct.Struct("!Q")  # the length of the pickle that follows
# Fixed, because a worker may run under another version of Python.
PROTOCOL = 5
_USUAL_PHASES = ("starting", "compiling", "running", "waiting")


def frame(message: Any) -> bytes:
    body = pickle.dumps(message, PROTOCOL)
    return HEADER.pack(len(body)) + body


@functools.cache
def _phases() -> tuple[str, ...]:
    """The variants bring NumPy, which must not delay the workers' start."""
    from opconform.common.variants import WORDS, words_of

    return (*_USUAL_PHASES, *(f"running {words_of(name)}" for name in WORDS))


class Clock:
    """What the worker is doing, and until when it may. The worker writes; the main process reads.

    Only time that the backend spends is on it, so a busy main process cannot cause a timeout. It outlives
    the worker, and so tells in which phase that died.
    """

    SIZE = 24

    def __init__(self, descriptor: int) -> None:
        # Each number is written in one aligned store, so a reader never sees half of one.
        self._numbers = memoryview(mmap.mmap(descriptor, self.SIZE)).cast("d")

    def set(self, phase: str, deadline: float = math.inf) -> None:
        """`deadline` is by `time.monotonic`, which all processes on a machine share."""
        self._numbers[2] = time.monotonic()
        self._numbers[0] = (_USUAL_PHASES if phase in _USUAL_PHASES else _phases()).index(phase)
        self._numbers[1] = deadline

    @property
    def phase(self) -> str:
        return _phases()[int(self._numbers[0])]

    @property
    def deadline(self) -> float:
        return self._numbers[1]

    @property
    def since(self) -> float:
        return self._numbers[2]


def overdue(phase: str, limit: float) -> str:
    if phase == "waiting":
        return f"the worker did not take this check up within {limit:g} s; a thread may be holding the GIL"
    option = "--timeout" if phase.startswith("running") else "--compile-timeout"
    return f"still {phase} after {limit:g} s ({option} sets the limit)"

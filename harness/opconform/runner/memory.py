"""The limit on a worker's memory.

It is on what is resident, and is watched from outside. A limit on the address space would break CUDA, which
reserves far more than it uses.
"""

import contextlib
import re
import threading

from opconform.common import machine

_GIB = 1 << 30
_UNITS = {"k": 1 << 10, "m": 1 << 20, "g": _GIB, "t": 1 << 40}
_INTERVAL = 0.05  # seconds, in which a process can touch some hundred MB


def size_of(text: str) -> int:
    """`4G`, `512 MiB` or `1.5GB` as bytes, and `none` or `0` as 0. Raises ValueError."""
    if text.strip().lower() in ("none", "0"):
        return 0
    if not (found := re.fullmatch(r"(\d+\.?\d*|\.\d+) *([kmgt])(i?b)?", text.strip().lower())):
        raise ValueError(f"{text!r} is not a size such as 4G or 512M, nor none")
    return int(float(found[1]) * _UNITS[found[2]])


class Watch:
    """Kills a process that outgrows `limit`. None means a third of the machine's memory, and 0 no limit."""

    def __init__(self, pid: int, limit: int | None) -> None:
        self.complaint = ""
        self._over = threading.Event()
        if limit != 0:
            threading.Thread(target=self._watch, args=(pid, limit), daemon=True).start()

    def stop(self) -> None:
        self._over.set()

    def _watch(self, pid: int, limit: int | None) -> None:
        import psutil

        limit = limit or max(machine.memory() // 3, 2 * _GIB)
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(pid)
            while not self._over.wait(_INTERVAL):
                if process.memory_info().rss > limit:
                    self.complaint = (
                        f"took more than {limit / _GIB:.2g} GiB of memory (--memory sets the limit)"
                    )
                    process.kill()
                    return

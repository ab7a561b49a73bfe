"""Whether the run's own processes fill the machine already. More of them would then only crowd the caches."""

import contextlib
import time

from opconform.common.machine import cores

_IDLE_CORES = 0.35  # fewer than this are no use to another process
_SHORTEST_INTERVAL = 0.25  # seconds


class Meter:
    def __init__(self) -> None:
        self._since, self._used, self._is_full = time.monotonic(), {0: time.process_time()}, False

    def is_full(self) -> bool:
        """Since it was last asked."""
        if (interval := time.monotonic() - self._since) >= _SHORTEST_INTERVAL:
            before, self._used, self._since = self._used, _processor_seconds(), time.monotonic()
            spent = sum(seconds - before.get(pid, 0) for pid, seconds in self._used.items())
            self._is_full = spent / interval > cores() - _IDLE_CORES
        return self._is_full


def _processor_seconds() -> dict[int, float]:
    import psutil

    used = {0: time.process_time()}
    for child in psutil.Process().children():
        with contextlib.suppress(psutil.Error):
            used[child.pid] = sum(child.cpu_times()[:2])
    return used

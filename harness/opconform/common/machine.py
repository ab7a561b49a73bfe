"""The cores and the memory that this process may use. A container has less of them than its host."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path

_GROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quotas = (*_limits("", "cpu.max"), *_limits("cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"))
    return min([allowed, *(math.ceil(time / period) for time, period in quotas)])


def memory() -> int:
    """In bytes."""
    import psutil

    limits = (*_limits("", "memory.max"), *_limits("memory", "memory.limit_in_bytes"))
    return min([int(psutil.virtual_memory().total), *(limit for (limit,) in limits)])


def _limits(controller: str, *files: str) -> Iterator[list[int]]:
    """The numbers in those files, for each control group that we are in and that has a limit.

    Version 1 of control groups has a folder for each controller. In version 2 the controller has no name.
    """
    if not _OWN_GROUPS.exists():
        return
    for line in _OWN_GROUPS.read_text().splitlines():
        _, controllers, path = line.split(":", 2)
        if controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            for group in (own, *own.parents):
                # No limit is written as "max" or -1.
                with contextlib.suppress(OSError, ValueError):
                    texts = ((_GROUPS / controller / group / name).read_text() for name in files)
                    if min(numbers := [int(word) for text in texts for word in text.split()]) > 0:
                        yield numbers

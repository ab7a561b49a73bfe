"""The modules and shared libraries that a process has loaded, so that a change in any can be seen later."""

import contextlib
import hashlib
import inspect
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_INSTALLED = tuple(f"{prefix}{os.sep}lib" for prefix in (sys.prefix, sys.base_prefix, "/usr"))
_LARGEST_READ = 32 << 20  # bytes


class Loaded(NamedTuple):
    name: str  # a module's, or a library's path
    path: str
    stamp: str


class Tracker:
    """Of this process. It costs next to nothing to ask while nothing has been loaded."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, str]] = set()
        self._modules, self._libraries = 0, b""

    def news(self) -> list[Loaded]:
        """What has been loaded since the last call."""
        found: set[tuple[str, str]] = set()
        if (modules := len(sys.modules)) != self._modules:
            found.update(_modules())
        if (libraries := _size_of_libraries()) != self._libraries:
            found.update(_libraries())
        self._modules, self._libraries = modules, libraries
        found -= self._seen
        self._seen |= found
        return [Loaded(name, path, stamp) for name, path in sorted(found) if (stamp := _stamp(path))]


def first_change(earlier: Iterable[Loaded], now: Iterable[Loaded]) -> str:
    """The file that differs from what it was, or that has taken a module's place. Empty if there is none."""
    paths: dict[str, set[str]] = {}
    for name, path, stamp in dict.fromkeys(earlier):
        paths.setdefault(name, set()).add(path)
        if _stamp(path, by_content=stamp.startswith("sha256 ")) != stamp:
            return path
    return next((path for name, path, _ in now if name in paths and path not in paths[name]), "")


def _stamp(path: str, by_content: bool | None = None) -> str:
    """Empty if there is no such file. A framework's files are too many to read, so they go by their times."""
    try:
        status = Path(path).stat()
        if by_content is None:
            by_content = status.st_size <= _LARGEST_READ and not path.startswith(_INSTALLED)
        if by_content:
            return f"sha256 {hashlib.sha256(Path(path).read_bytes()).hexdigest()[:16]}"
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _modules() -> Iterator[tuple[str, str]]:
    for name, module in sys.modules.copy().items():
        # Statically, since a lazy module imports its contents when it is asked for anything.
        path = inspect.getattr_static(module, "__file__", None)
        if isinstance(path, str) and name not in ("__main__", "__mp_main__"):
            yield name, str(Path(path).absolute())


def _size_of_libraries() -> bytes:
    """Only Linux tells."""
    try:
        return Path("/proc/self/status").read_bytes().partition(b"VmLib:")[2].partition(b"\n")[0]
    except OSError:
        return b""


def _libraries() -> Iterator[tuple[str, str]]:
    with contextlib.suppress(OSError):
        for line in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines():
            _, permissions, _, _, _, *path = line.split(maxsplit=5)
            if "x" in permissions and path and path[0].startswith("/") and not path[0].startswith("/dev/"):
                yield path[0], path[0]

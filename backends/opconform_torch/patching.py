"""Replacing one of torch's attributes for a while, from any number of threads at once."""

import contextlib
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

_LOCK = threading.Lock()
_USERS = Counter[tuple[Any, str]]()
_PATCHES: dict[tuple[Any, str], Any] = {}


@contextlib.contextmanager
def patched(owner: Any, name: str, replace: Callable[[Any], Any]) -> Iterator[None]:
    """The first to come sets `replace(original)`, and the last to leave takes it away.

    All threads see it, so it must find out by itself whether it is meant for the one that calls it.
    """
    key = owner, name
    with _LOCK:
        if not _USERS[key]:
            _PATCHES[key] = mock.patch.object(owner, name, replace(getattr(owner, name, None)), create=True)
            _PATCHES[key].start()
        _USERS[key] += 1
    try:
        yield
    finally:
        with _LOCK:
            _USERS[key] -= 1
            if not _USERS[key]:
                _PATCHES.pop(key).stop()


class _Stance:
    """In place of the compiler's, which is one for the whole process."""

    threads = threading.local()

    def __init__(self, original: Any) -> None:
        self._original = original

    def __getattr__(self, name: str) -> Any:
        is_eager = name == "stance" and getattr(self.threads, "is_eager", False)
        return "force_eager" if is_eager else getattr(self._original, name)


@contextlib.contextmanager
def without_compiler() -> Iterator[None]:
    """In this thread. It would compile a mode's own code, and remember the user's as not to be compiled."""
    with contextlib.ExitStack() as stack:
        if frames := sys.modules.get("torch._dynamo.eval_frame"):
            stack.enter_context(patched(frames, "_stance", _Stance))
        stack.callback(setattr, _Stance.threads, "is_eager", getattr(_Stance.threads, "is_eager", False))
        _Stance.threads.is_eager = True
        yield

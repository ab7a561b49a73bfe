"""Replacing one of torch's attributes for a while, from any number of threads at once."""

import contextlib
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

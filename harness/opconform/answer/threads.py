"""Work that is shared among threads, which NumPy lets run side by side."""

import contextlib
import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import threadpoolctl

T = TypeVar("T")
R = TypeVar("R")


@contextlib.contextmanager
def sharing(threads: int) -> Iterator[Callable[[Callable[[T], R], Iterable[T]], Iterator[R]]]:
    """Gives a `map` that keeps the order, and runs only a little ahead of its reader."""
    _keep_freed_memory()
    # One thread for each product, so that no sum depends on how many there are.
    with threadpoolctl.threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:

        def in_order(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
            ahead: deque[Future[R]] = deque()
            for item in items:
                ahead.append(pool.submit(function, item))
                if len(ahead) > threads:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()

        yield in_order


@functools.cache
def _keep_freed_memory() -> None:
    """glibc gives freed memory back, and faults it in again, until it has once freed a block this large."""
    np.empty(31 << 20, np.uint8)

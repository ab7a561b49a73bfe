"""Handing a kernel other memory than it asks torch for."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch

from opconform import dtypes
from opconform_torch.patching import patched

Allocate = Callable[[torch.Tensor, bool], torch.Tensor]
_ALLOCATORS: dict[int, Allocate | None] = {}  # by thread; None while it is at work


@contextlib.contextmanager
def allocating_by(allocate: Allocate) -> Iterator[None]:
    """`allocate(like, is_zero)` replaces the plain tensors that Python code asks for in this thread."""
    with contextlib.ExitStack() as patches:
        for word in ("empty", "zeros"):
            for owner, name in ((torch, word), (torch, f"{word}_like"), (torch.Tensor, f"new_{word}")):
                patches.enter_context(patched(owner, name, functools.partial(_replacing, word == "zeros")))
        _ALLOCATORS[thread := threading.get_ident()] = allocate
        patches.callback(_ALLOCATORS.pop, thread, None)
        yield


def spoil_free_memory(sizes: Iterable[int], like: torch.Tensor | None) -> None:
    """The next blocks of those many bytes that the allocator hands out then hold NaN, in any float dtype."""
    device = "cpu" if like is None else like.device
    blocks = [torch.full((size,), 0xFF, dtype=torch.uint8, device=device) for size in sizes]
    blocks.clear()


def _asking_thread() -> int:
    """autograd runs a GPU's backward pass in a thread of its own, for whichever one waits."""
    threads, own = list(_ALLOCATORS), threading.get_ident()
    is_autograds = isinstance(threading.current_thread(), threading._DummyThread)
    return threads[0] if is_autograds and own not in threads and len(threads) == 1 else own


def _replacing(is_zero: bool, function: Any) -> Any:
    @functools.wraps(function)
    def replaced(*args: Any, **kwargs: Any) -> torch.Tensor:
        x = function(*args, **kwargs)
        if torch.compiler.is_compiling() or "out" in kwargs or not _is_plain(x):
            return x
        if not (allocate := _ALLOCATORS.get(thread := _asking_thread())):
            return x
        _ALLOCATORS[thread] = None
        try:
            return allocate(x, is_zero)
        finally:
            _ALLOCATORS[thread] = allocate

    return replaced


def _is_plain(x: torch.Tensor) -> bool:
    if type(x) is not torch.Tensor or x.layout != torch.strided or x.is_meta or x.requires_grad:
        return False
    return x.is_contiguous() and str(x.dtype).removeprefix("torch.") in dtypes.NUMPY

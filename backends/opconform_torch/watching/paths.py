"""Which module is at work, forward and backward."""

import bisect
import contextlib
import threading
import weakref
from collections import deque
from collections.abc import Iterator
from typing import Any

import torch
from torch.nn.modules.module import register_module_forward_hook, register_module_forward_pre_hook

_REMEMBERED = 1 << 16  # entries into modules and exits from them, which is many forward passes' worth


class Paths:
    """A module's path is its name in the outermost module that has been seen to hold it."""

    def __init__(self) -> None:
        self._names = weakref.WeakKeyDictionary[torch.nn.Module, str]()
        self._stacks: dict[int, list[str]] = {}  # by thread
        # autograd numbers its nodes as it makes them. From each of these numbers on, they are that module's.
        self._history = deque[tuple[int, str]](maxlen=_REMEMBERED)
        self._thread = threading.get_ident()

    @contextlib.contextmanager
    def followed(self) -> Iterator[None]:
        with (
            register_module_forward_pre_hook(self._enter),
            register_module_forward_hook(self._leave, always_call=True),
        ):
            yield

    def _enter(self, module: torch.nn.Module, args: Any) -> None:
        if module not in self._names:
            self._names.update((each, name or type(each).__name__) for name, each in module.named_modules())
        (stack := self._stacks.setdefault(threading.get_ident(), [])).append(self._names[module])
        self._note(stack)

    def _leave(self, module: torch.nn.Module, args: Any, output: Any) -> None:
        if stack := self._stacks.get(threading.get_ident()):
            stack.pop()
            self._note(stack)

    def _note(self, stack: list[str]) -> None:
        if threading.get_ident() == self._thread:
            self._history.append((torch.autograd._get_sequence_nr(), stack[-1] if stack else ""))

    def now(self) -> tuple[str, str]:
        """The direction and the path. What a checkpoint computes again is a forward pass."""
        node, stack = torch._C._current_autograd_node(), self._stacks.get(threading.get_ident())
        if stack or node is None:
            return "forward", stack[-1] if stack else ""
        place = bisect.bisect_right(self._history, node._sequence_nr(), key=lambda entry: entry[0])
        is_known = place and not hasattr(node, "variable")  # a leaf's node has the last number of all
        return "backward", self._history[place - 1][1] if is_known else ""

"""torch's random generators: each call starts from the same state, and the user's go on as after one call."""

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import torch
from torch.utils._pytree import tree_leaves

from opconform_torch.following.widening import Mode

States = dict[int, tuple[torch.Generator, torch.Tensor]]


class Generators:
    """The default ones, and each that it has met. A generator is known by its place in memory."""

    def __init__(self, given: Iterable[Any] = ()) -> None:
        self._start: States = {}
        self._end: States = {}
        on_gpus = torch.cuda.default_generators if torch.cuda.is_initialized() else ()
        for each in (torch.default_generator, *on_gpus, *given):
            self.meet(each)

    def meet(self, value: Any) -> None:
        if isinstance(value, torch.Generator) and value._cdata not in self._start:
            with torch.utils._python_dispatch._disable_current_modes():
                self._start[value._cdata] = value, value.get_state()

    @contextlib.contextmanager
    def rewound(self, as_reference: bool = False) -> Iterator[None]:
        """With `as_reference`, the block is a call of the reference."""
        _restore(self._start)
        try:
            yield
            if as_reference and not self._end:
                self._end = self._now()
        finally:
            _restore(self._start)

    def advance(self) -> None:
        """To where one call of the reference leaves them."""
        _restore(self._end)

    def draws_of(self, call: Callable[[], Any]) -> list[tuple[str, tuple[int, ...]]]:
        """The name and the shape of each draw that it makes."""
        with (log := _Log(self)).applied():
            call()
        return log.draws

    def marked(self) -> Callable[[], None]:
        """What takes them back to here."""
        return functools.partial(_restore, self._now())

    def as_bytes(self) -> list[bytes]:
        return [state.numpy().tobytes() for _, state in self._now().values()]

    def _now(self) -> States:
        return {key: (each, each.get_state()) for key, (each, _) in self._start.items()}


class _Log(Mode):
    def __init__(self, generators: Generators) -> None:
        super().__init__()
        self._generators = generators
        self.draws: list[tuple[str, tuple[int, ...]]] = []

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if torch.Tag.nondeterministic_seeded not in func.tags:
            return func(*args, **kwargs or {})
        before = self._generators.as_bytes()
        returned = func(*args, **kwargs or {})
        if self._generators.as_bytes() != before:  # as attention without dropout leaves them
            name = func.overloadpacket.__name__.removesuffix("_").removesuffix("_like")
            self.draws.append((name, tuple(tree_leaves(returned)[0].shape)))
        return returned


def _restore(states: States) -> None:
    for generator, state in states.values():
        generator.set_state(state)

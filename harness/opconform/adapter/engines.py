"""Engines by their names."""

import contextlib
import functools
import importlib.util
import re
from collections.abc import Callable, Iterable

from opconform.adapter.following.framework import torch_functions
from opconform.reference.engines import NUMPY, Engine

_OF_TORCH = re.compile(r"torch(?:\s*:\s*device\s*=\s*(\S+))?")


@functools.cache
def engine_named(name: str) -> Engine:
    """Raises ValueError."""
    if (words := name.strip().lower()) == "numpy":
        return NUMPY
    if not (match := _OF_TORCH.fullmatch(words)):
        raise ValueError(f"the engine must be numpy, torch or like torch:device=cuda, not {name!r}")
    if not importlib.util.find_spec("torch"):
        raise ValueError(f"the engine {name} needs torch, which is not installed")
    engine: Engine = torch_functions().TorchEngine(match[1] or "cpu")
    return engine


def engine_name(text: str) -> str:
    """For an option, which must name one that works."""
    engine_named(text)
    return text


def engines(chosen: str | None, offered: Iterable[str | None]) -> Callable[[bool], Engine]:
    """For a check, given whether it is large. Unless one is chosen, only that gets the one of a device."""
    of_the_device = next(filter(None, offered), None)

    def engine_for(is_large: bool) -> Engine:
        if chosen:
            return engine_named(chosen)
        if is_large and of_the_device:
            with contextlib.suppress(ValueError):  # it has no float64
                return engine_named(of_the_device)
        return NUMPY

    return engine_for

"""A problem's file and a candidate's, in KernelBench's form."""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from opconform.adapter.following.framework import torch_functions
from opconform.adapter.following.nesting import mapped
from opconform.frontends.conforms.caller import described
from opconform.runner.discovery import CannotStart, import_file

# Each has a stream of its own, or the inputs would repeat the weights.
MODELS, INPUTS, CALLS, ANOTHER_MODEL = range(4)


@dataclass(frozen=True)
class ProblemFile:
    """All its methods raise CannotStart."""

    path: Path
    seed: int
    device: str

    def module(self) -> ModuleType:
        return _defining(self.path, "Model", "get_inputs", "get_init_inputs")

    def reference(self, stream: int = MODELS) -> Any:
        return self._built(self.path, self.module().Model, stream)

    def candidate(self, path: Path) -> Any:
        self.module()
        return self._built(path, _defining(path, "ModelNew").ModelNew, MODELS)

    def inputs(self) -> list[Any]:
        self.seed_for(INPUTS)
        return self._arguments(self.module().get_inputs)

    def seed_for(self, stream: int) -> None:
        seed = int(np.random.SeedSequence([self.seed, stream]).generate_state(1)[0])
        for seeding in (torch_functions().manual_seed, random.seed, np.random.seed):
            seeding(seed)

    def _built(self, path: Path, kind: Any, stream: int) -> Any:
        self.seed_for(stream)
        arguments = self._arguments(self.module().get_init_inputs)
        self.seed_for(stream)
        return _called(path, f"{getattr(kind, '__name__', kind)}()", lambda: kind(*arguments).to(self.device))

    def _arguments(self, function: Any) -> list[Any]:
        torch, name = torch_functions(), getattr(function, "__name__", function)
        found = _called(self.path, f"{name}()", function)
        if not isinstance(found, list | tuple):
            raise CannotStart(f"{self.path}: {name}() must return a list, not a {type(found).__name__}")
        return list(
            mapped(lambda x: torch.moved_to(x, self.device) if torch.is_tensor(x) else x, found, torch)
        )


def _defining(path: Path, *names: str) -> ModuleType:
    # Python would take its bytecode for that of a file of the same size that replaces it within a second.
    sys.dont_write_bytecode = True
    module = import_file(path)
    if lacking := [name for name in names if not hasattr(module, name)]:
        raise CannotStart(f"{path} does not define {' or '.join(lacking)}")
    return module


def _called(path: Path, what: str, function: Callable[[], Any]) -> Any:
    try:
        return function()
    except Exception as error:
        raise CannotStart(f"{path}: {what} raises {described(error)}") from error

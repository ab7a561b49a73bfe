"""A hint is called long after its definition has moved on, and must find its variables as they were."""

import contextlib
import dataclasses
import functools
import types
from typing import Any

import numpy as np

from opconform.ops.core import Tensor


class Snapshot:
    """A copy of a function whose variables cannot change, and the tensors and arrays that it reaches."""

    def __init__(self, function: Any) -> None:
        self.reached: list[Any] = []
        self.terms: list[Any] = []  # all else that decides what it does, in a form that can be compared
        self._copies: dict[int, tuple[Any, Any]] = {}  # with the original, which keeps its id taken
        self.function = self._copy(function)

    def _copy(self, thing: Any) -> Any:
        if thing is None or isinstance(thing, int | float | str):
            self.terms.append(repr(thing))
            return thing
        if id(thing) in self._copies:
            self.terms.append(list(self._copies).index(id(thing)))
            return self._copies[id(thing)][1]
        has_parts = isinstance(thing, Tensor | functools.partial | tuple | list) or dataclasses.is_dataclass(
            thing
        )
        self.terms.append(getattr(thing, "__code__", type(thing) if has_parts else id(thing)))
        self._copies[id(thing)] = thing, thing
        if isinstance(thing, Tensor | np.ndarray):
            self.reached.append(thing)
        elif isinstance(thing, types.FunctionType):
            return self._of_function(thing)
        elif isinstance(thing, functools.partial):
            named = {name: self._copy(value) for name, value in thing.keywords.items()}
            self._copies[id(thing)] = (
                thing,
                functools.partial(self._copy(thing.func), *map(self._copy, thing.args), **named),
            )
        else:
            for part in _parts(thing):
                self._copy(part)
        return self._copies[id(thing)][1]

    def _of_function(self, function: types.FunctionType) -> types.FunctionType:
        cells = tuple(types.CellType() for _ in function.__closure__ or ())
        copy = types.FunctionType(function.__code__, function.__globals__, None, function.__defaults__, cells)
        copy.__kwdefaults__, self._copies[id(function)] = function.__kwdefaults__, (function, copy)
        self._copy(function.__defaults__)
        for own, cell in zip(cells, function.__closure__ or ()):
            with contextlib.suppress(ValueError):  # a name that has no value yet
                own.cell_contents = self._copy(cell.cell_contents)
        return copy


def _parts(thing: Any) -> list[Any]:
    if isinstance(thing, types.MethodType):
        return [thing.__self__]
    if isinstance(thing, tuple | list | dict):
        return list(thing.values() if isinstance(thing, dict) else thing)
    return [] if isinstance(thing, type | types.ModuleType) else list(getattr(thing, "__dict__", {}).values())

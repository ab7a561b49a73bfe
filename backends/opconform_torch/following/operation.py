"""One call of an ATen operation, or of a custom autograd function."""

import contextlib
import functools
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import FrameType
from typing import Any

import numpy as np
import torch
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

import opconform
from opconform import CannotFollow, dtypes
from opconform.dtypes import Array
from opconform_torch.arrays import array_of, as_complex, as_real, host_tensor
from opconform_torch.following.widening import RoundedOnce, Widened, widened

_FOLLOWED = (*dtypes.ALL, *dtypes.FLOAT8S, dtypes.EXPONENT)
_OURS = tuple(f"{Path(file).parent}{os.sep}" for file in (opconform.__file__, Path(__file__).parent))
_NOT_THE_USERS = (
    *_OURS,
    *(f"{Path(str(each.__file__)).parent}{os.sep}" for each in (torch, np)),
    contextlib.__file__,
)


def users_line() -> str:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename.startswith(_NOT_THE_USERS):
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else ""


def tensors_in(nested: Any) -> list[torch.Tensor]:
    return [leaf for leaf in tree_leaves(nested) if isinstance(leaf, torch.Tensor)]


def real_dtype(tensor: torch.Tensor) -> str:
    """Its own, or that of a complex number's parts."""
    name = str(tensor.dtype.to_real() if tensor.is_complex() else tensor.dtype).removeprefix("torch.")
    if name not in _FOLLOWED or tensor.layout != torch.strided:
        what = name if name not in _FOLLOWED else tensor.layout
        raise CannotFollow(f"{users_line()}: opconform follows no {what} tensors")
    return name


@dataclass(frozen=True)
class Operation:
    name: str
    function: Any
    args: Sequence[Any]
    kwargs: Mapping[str, Any]
    written: Sequence[torch.Tensor] = ()  # the operands that it changes

    @property
    def operands(self) -> list[torch.Tensor]:
        return tensors_in((self.args, self.kwargs))

    def run(self) -> Any:
        return self.function(*self.args, **self.kwargs)

    def results(self, returned: Any) -> list[torch.Tensor]:
        others = [y for y in tensors_in(returned) if not any(y is x for x in self.written)]
        return [*self.written, *others]


class OnArrays:
    """An operation as torch computes it on the CPU. It keeps none of the operation's tensors.

    If the floats that it is given are float64, so are all inside it. Otherwise each is rounded once.
    """

    def __init__(self, operation: Operation) -> None:
        operands = operation.operands
        self._name, self._function, self._line = operation.name, operation.function, users_line()
        self._complex = [x.is_complex() for x in operands]
        self._written = [next(i for i, x in enumerate(operands) if x is y) for y in operation.written]
        device = operands[0].device.type if operands else "cpu"
        is_autocast = torch.amp.is_autocast_available(device) and torch.is_autocast_enabled(device)
        self._autocast = torch.get_autocast_dtype(device) if is_autocast else None
        self._is_atens = operation.name.startswith("aten.")
        places = iter(range(len(operands)))
        self._arguments = tree_map_only(
            torch.Tensor, lambda x: _Place(next(places)), (operation.args, operation.kwargs)
        )

    def output(self, index: int) -> "Differentiable":
        return Differentiable(
            functools.partial(self._result, index),
            f"{self._line}: torch has no gradient of {self._name}",
            self._is_atens,
        )

    def _result(self, output: int, tensors: Sequence[torch.Tensor]) -> torch.Tensor:
        """Raises ValueError."""
        is_wide = _are_wide(tensors)
        given = [as_complex(x) if pair else x for x, pair in zip(tensors, self._complex)]
        given = [x.clone() if index in self._written else x for index, x in enumerate(given)]
        args, kwargs = tree_map(
            lambda x: given[x.index] if isinstance(x, _Place) else _on_the_cpu(x, is_wide), self._arguments
        )
        operation = Operation(self._name, self._function, args, kwargs, [given[i] for i in self._written])
        try:
            with torch.autocast("cpu", self._autocast, enabled=bool(self._autocast) and not is_wide):
                return as_real(operation.results(operation.run())[output])
        except (RuntimeError, IndexError) as error:
            raise ValueError(str(error).partition("\n")[0]) from None


@dataclass(frozen=True)
class Differentiable:
    """A function from arrays to an array, which torch computes and differentiates."""

    function: Callable[[Sequence[torch.Tensor]], torch.Tensor]
    complaint: str
    is_atens: bool  # then it casts nothing of its own accord

    def __call__(self, arrays: Sequence[Array]) -> Array:
        with torch.inference_mode(False), torch.no_grad(), torch.autocast("cpu", enabled=False):
            tensors = [host_tensor(np.array(array)) for array in arrays]
            with self._arithmetic(tensors):
                result = self.function(tensors)
            return array_of(result.to_dense())

    def _arithmetic(self, tensors: Sequence[torch.Tensor]) -> contextlib.AbstractContextManager[Any]:
        if not _are_wide(tensors):
            return RoundedOnce().applied()
        return contextlib.nullcontext() if self.is_atens else Widened().applied()

    def derived(self, index: int) -> "Differentiable":
        def gradient(given: Sequence[torch.Tensor]) -> torch.Tensor:
            (upstream, *tensors), is_nested = given, torch.is_grad_enabled()
            with torch.enable_grad():
                leaf = tensors[index].requires_grad_()
                if not (y := self.function(tensors)).requires_grad:
                    return torch.zeros_like(leaf)
                try:
                    return torch.autograd.grad(
                        y, leaf, upstream, create_graph=is_nested, materialize_grads=True
                    )[0]
                except RuntimeError as error:
                    raise CannotFollow(f"{self.complaint}: {error}") from None

        return Differentiable(gradient, self.complaint, self.is_atens)


@dataclass(frozen=True)
class _Place:
    index: int


def _are_wide(tensors: Sequence[torch.Tensor]) -> bool:
    return all(x.dtype == torch.float64 for x in tensors if x.is_floating_point())


def _on_the_cpu(argument: Any, is_wide: bool) -> Any:
    if is_wide and isinstance(argument, torch.dtype):
        return widened(argument)
    return torch.device("cpu") if isinstance(argument, torch.device) else argument

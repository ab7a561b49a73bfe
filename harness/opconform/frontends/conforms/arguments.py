"""The tensors that go into a user's function and come out of it, each under a name."""

import inspect
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from opconform.adapter.following import numpy_functions
from opconform.adapter.following.framework import torch_functions
from opconform.adapter.following.nesting import leaves, mapped
from opconform.adapter.kernels.contract import UPSTREAM
from opconform.model.suggest import did_you_mean
from opconform.ops import Operator

OUTPUT = "output"


class Arguments:
    """A tensor that is passed twice has one name, and so one gradient."""

    def __init__(self, args: Sequence[Any], kwargs: Mapping[str, Any], reference: Any, kernel: Any) -> None:
        self.args, self.kwargs = tuple(args), dict(kwargs)
        given = [leaf for _, leaf in leaves((self.args, self.kwargs), "")]
        in_numpy = isinstance(reference, Operator) and any(map(numpy_functions.is_tensor, given))
        self.framework: Any = numpy_functions if in_numpy else torch_functions()
        self._names = self._positional_names(reference, kernel)
        self._aliases = dict(zip(self._parameter_names(kernel), self._names))
        first = {id(x): (name, x) for name, x in reversed(list(self.tensors_in(self.args, self.kwargs)))}
        self.tensors = {n: x for n, x in self.tensors_in(self.args, self.kwargs) if first[id(x)][0] == n}

    def leaves_in(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        for name, value in (*zip(self._names, args), *kwargs.items()):
            yield from leaves(value, name)

    def tensors_in(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
        return ((name, x) for name, x in self.leaves_in(args, kwargs) if self.framework.is_tensor(x))

    def with_tensors(self, tensors: Mapping[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """Fresh containers, with these in place of the caller's."""
        others = {id(x): tensors[name] for name, x in self.tensors.items()}
        args, kwargs = mapped(lambda leaf: others.get(id(leaf), leaf), (self.args, self.kwargs))
        return args, kwargs

    def parameters(self, function: Any) -> dict[str, Any]:
        """Those of `function` if it is a module, and of any module among the arguments."""
        found = dict(self.framework.parameters(function))
        for prefix, leaf in self.leaves_in(self.args, self.kwargs):
            found |= {f"{prefix}.{name}": x for name, x in self.framework.parameters(leaf).items()}
        return {f"self.{name}" if name in self.tensors else name: x for name, x in found.items()}

    def chosen(self, may_modify: Iterable[str | int] | str | int, others: Iterable[str]) -> set[str]:
        """The tensors that those positions and names hold. `others` are names of no argument."""
        by_identity = {id(x): name for name, x in self.tensors.items()}
        held = {name: {by_identity[id(x)]} for name, x in self.tensors_in(self.args, self.kwargs)}
        for name, value in (*zip(self._names, self.args), *self.kwargs.items()):
            held[name] = {by_identity[id(x)] for _, x in leaves(value, name) if id(x) in by_identity}
        held = {alias: held[name] for alias, name in self._aliases.items()} | held
        held |= {name: {name} for name in (*others, UPSTREAM)}
        found = set()
        for each in [may_modify] if isinstance(may_modify, str | int) else may_modify:
            is_position = isinstance(each, int) and -len(self.args) <= each < len(self.args)
            name = self._names[int(each)] if is_position else str(each)
            if name not in held:
                raise ValueError(f"may_modify: there is no argument {name}{did_you_mean(name, held)}")
            found |= held[name]
        return found

    def _positional_names(self, reference: Any, kernel: Any) -> list[str]:
        if isinstance(reference, Operator):
            ports = map(reference.signature().input_at, range(len(self.args)))
            return [f"{port.name}[{i}]" if port.variadic else port.name for i, port in enumerate(ports)]
        names = self._parameter_names(reference) or self._parameter_names(kernel)
        return names + [f"args[{index}]" for index in range(len(names), len(self.args))]

    def _parameter_names(self, function: Any) -> list[str]:
        try:
            parameters = inspect.signature(self.framework.signature_source(function)).parameters.values()
        except (TypeError, ValueError):  # built into a framework
            return []
        return [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD][: len(self.args)]


def outputs_in(returned: Any) -> dict[str, Any]:
    return {name: leaf for name, leaf in leaves(returned, OUTPUT) if leaf is not None}


def matched(returned: Any, names: Sequence[str]) -> dict[str, Any]:
    """A kernel's outputs under the reference's `names`: by their order, if they are packed in another way."""
    own = outputs_in(returned)
    if not own.keys() >= set(names) and len(own) >= len(names) and own.keys().isdisjoint(names):
        own = dict(zip([*names, *list(own)[len(names) :]], own.values()))
    return own


def updated_name(argument: str) -> str:
    return f"updated {argument}"

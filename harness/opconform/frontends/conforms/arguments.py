"""The tensors that go into a user's function and come out of it, each under a name."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from opconform.adapter.following import numpy_functions
from opconform.adapter.following.framework import torch_functions
from opconform.adapter.following.nesting import leaves, mapped
from opconform.adapter.kernels.contract import UPSTREAM
from opconform.common.suggest import did_you_mean
from opconform.dtypes import Array
from opconform.frontends.conforms.state import State, is_value, parent_of
from opconform.ops import Operator

OUTPUT = "output"


class Arguments:
    """`tensors` are those that each call gets a copy of. One that is passed twice has one name and gradient.

    A tensor that a module holds is never copied, wherever else it appears: its hooks and its optimiser know
    it by its identity.
    """

    def __init__(
        self,
        args: Sequence[Any],
        kwargs: Mapping[str, Any],
        reference: Any,
        kernel: Any,
        positions: Sequence[str] | None = None,
    ) -> None:
        """Either function may be None. `positions` are the names of `args`, if those are settled."""
        self.args, self.kwargs, self._reference, self.kernel = tuple(args), dict(kwargs), reference, kernel
        given = [leaf for _, leaf in leaves((self.args, self.kwargs), "", numpy_functions)]
        in_numpy = isinstance(reference, Operator) and any(map(numpy_functions.is_tensor, given))
        self.framework: Any = numpy_functions if in_numpy else torch_functions()
        self.generators = self.framework.Generators(given)
        self.positions = positions or self._positional_names(reference, kernel)
        self.state = self.state_of(self.args, self.kwargs)
        owners = [
            self.state,
            *(State.of_function(f, self.framework, self.state) for f in (reference, kernel)),
        ]
        kept = {
            id(x)
            for state in owners
            for name, x in state.tensors.items()
            if state.places[name].in_module and self.framework.is_parameter(x)
        }
        first = {id(x): name for name, x in reversed(self.state.tensors.items()) if self._is_copied(name)}
        self.tensors = {
            n: x for n, x in self.state.tensors.items() if first.get(id(x)) == n and id(x) not in kept
        }

    def _is_copied(self, name: str) -> bool:
        return self.state.places[name].is_copied

    def state_of(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> State:
        return State({**dict(zip(self.positions, args)), **kwargs}, self.framework)

    def with_tensors(self, tensors: Mapping[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """A copy, with these in place of the caller's."""
        others = {id(x): tensors[name] for name, x in self.tensors.items()}

        def replaced(leaf: Any) -> Any:
            if id(leaf) in others:
                return others[id(leaf)]
            return leaf.copy() if isinstance(leaf, np.ndarray) else leaf

        args, kwargs = mapped(replaced, (self.args, self.kwargs), self.framework)
        return args, kwargs

    def with_values(self, values: Mapping[str, Array]) -> "Arguments":
        """With those of `values` that are arguments in the place of its own. They may have any shape."""
        if values.keys().isdisjoint(self.tensors):
            return self
        framework = self.framework
        tensors = {
            n: framework.with_values(x, values[n]) if n in values else x for n, x in self.tensors.items()
        }
        return self._like(*self.with_tensors(tensors), self.kernel)

    def copied(self) -> "Arguments":
        copies = self.framework.copies(self.tensors)
        tensors = {name: self.framework.as_argument(copies[name], x)[0] for name, x in self.tensors.items()}
        return self._like(*self.with_tensors(tensors), self.kernel)

    def beside(self, kernel: Any) -> "Arguments":
        return self._like(self.args, self.kwargs, kernel)

    def _like(self, args: Sequence[Any], kwargs: Mapping[str, Any], kernel: Any) -> "Arguments":
        other = Arguments(args, kwargs, self._reference, kernel, self.positions)
        other.generators = self.generators
        return other

    def chosen(self, may_modify: Iterable[str | int], others: Iterable[str], kernel: Any) -> set[str]:
        """The names for those positions and names, with those of the tensors inside them.

        `others` are names of no argument.
        """
        places = State.of_function(kernel, self.framework, self.state).places.values()
        others = (*others, *(place.variable for place in places), UPSTREAM)
        known = {name: name for each in others for name in _with_holders(each)}
        known |= zip(self._parameter_names(kernel), self.positions)
        known |= {name: name for name in self.state.places}
        found = set()
        for each in may_modify:
            is_position = isinstance(each, int) and -len(self.args) <= each < len(self.args)
            name = self.positions[int(each)] if is_position else str(each)
            if name not in known:
                raise ValueError(f"may_modify: there is no argument {name}{did_you_mean(name, known)}")
            found.add(known[name])
        inside = {id(x) for name, x in self.state.tensors.items() if is_within(name, found)}
        return found | {name for name, x in self.state.tensors.items() if id(x) in inside}

    def outputs_in(self, returned: Any) -> dict[str, Any]:
        found = leaves(returned, OUTPUT, self.framework)
        return {name: leaf for name, leaf in found if is_value(leaf, self.framework)}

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


def _with_holders(name: str) -> list[str]:
    return [name, *_with_holders(parent_of(name))] if name else []


def is_within(name: str, holders: Iterable[str]) -> bool:
    return any(name == each or name.startswith((f"{each}.", f"{each}[")) for each in holders)


def matched(own: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """A kernel's outputs under the reference's `names`: by their order, if they are packed in another way."""
    if len(own) >= len(names) and own.keys().isdisjoint(names):
        return dict(zip([*names, *list(own)[len(names) :]], own.values()))
    return dict(own)


def updated_name(argument: str) -> str:
    return f"updated {argument}"

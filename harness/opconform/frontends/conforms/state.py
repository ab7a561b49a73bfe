"""All that a call could change: what its arguments hold, and what the function itself does."""

import operator
from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, MutableMapping
from functools import partial
from types import FunctionType, MethodType
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.adapter.following.nesting import (
    SEQUENCES,
    attributes_of,
    can_be_copied,
    named_parts,
    parts_of,
    set_attribute,
    variables_of,
)
from opconform.dtypes import Array

Undo = Callable[[], None]
_ABSENT = object()


class Place(NamedTuple):
    name: str
    value: Any
    variable: str = ""  # the function's own, through which it is reached
    depth: int = 0  # steps from its variable or outermost module; only those are alike in another function
    in_module: bool = False
    is_copied: bool = True  # it comes anew with each copy of the arguments


def is_number(value: Any) -> bool:
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    return isinstance(value, float | np.integer | np.floating | np.bool_)


def is_value(value: Any, framework: Any) -> bool:
    """Whether it is of a kind that is judged."""
    if is_number(value) or framework.is_tensor(value):
        return True
    is_array = hasattr(type(value), "__dlpack__") and parts_of(value, framework) is None
    return is_array and str(value.dtype) in dtypes.NUMPY


class State:
    """As it is when this is made."""

    def __init__(self, roots: Mapping[str, Any], framework: Any, beside: "State | None" = None) -> None:
        """What `beside` holds is left out, and its names are avoided."""
        self._framework, self._roots, self._beside = framework, roots, beside
        self._taken = beside.places if beside else {}
        self._seen: dict[int, Any] = dict(beside._seen) if beside else {}
        self._holders: list[tuple[Place, Callable[[], Undo]]] = []
        self.places: dict[str, Place] = {place.name: place for place in self._walk()}
        self.values = {name: x.value for name, x in self.places.items() if is_value(x.value, framework)}
        self.tensors = {name: x for name, x in self.values.items() if framework.is_tensor(x)}

    @classmethod
    def of_function(cls, function: Any, framework: Any, beside: "State") -> "State":
        root = function.__self__ if isinstance(function, MethodType) else function
        return cls({"": root}, framework, beside)

    def now(self) -> "State":
        return State(self._roots, self._framework, self._beside)

    def variable_of(self, name: str) -> str:
        while name and name not in self.places:  # it is new
            name = parent_of(name)
        return self.places[name].variable if name in self.places else ""

    def _walk(self) -> Iterator[Place]:
        """Breadth first, so that an object with several names gets its shortest."""
        waiting = deque(Place(*root) for root in self._roots.items())
        while waiting:
            place = waiting.popleft()
            if self._framework.is_module(place.value) and not place.in_module:
                place = place._replace(in_module=True, depth=0)
            yield place
            if id(place.value) not in self._seen and not is_number(place.value):
                self._seen[id(place.value)] = place.value
                waiting += map(self._apart, self._inside(place))

    def _apart(self, place: Place) -> Place:
        return place._replace(name=f"self.{place.name}") if place.name in self._taken else place

    def _inside(self, place: Place) -> Iterator[Place]:
        framework, value = self._framework, place.value
        if (variables := variables_of(value)) is not None:
            for key, (name, part) in zip(variables, named_parts(place.name, variables, framework)):
                yield (inner := Place(name, part, place.variable or name, is_copied=False))
                if isinstance(value, FunctionType):
                    self._holders.append((inner, partial(_variable_undo, value, str(key), part)))
            return
        if framework.is_tensor(value):
            parts, is_copied = framework.tensor_parts(value), False
            self._holders.append((place, partial(framework.undoing, value)))
        elif (parts := parts_of(value, framework)) is not None:
            is_copied = place.is_copied and can_be_copied(value, parts, framework)
            self._holders += (
                (place, partial(_undo, each)) for each in framework.namespaces(value) or [value]
            )
        else:
            return
        for name, part in named_parts(place.name, parts, framework):
            yield Place(name, part, place.variable, place.depth + 1, place.in_module, is_copied)


class Snapshot:
    """Of a state. It knows of assignments and of NumPy's arrays, but of no write to a tensor's elements."""

    def __init__(self, state: State) -> None:
        self._state, self._undo = state, [(place, undoing()) for place, undoing in state._holders]
        others = {name: x for name, x in state.values.items() if name not in state.tensors}
        self._arrays = {
            n: x.copy() for n, x in others.items() if isinstance(x, np.ndarray) and x.flags.writeable
        }
        self._undo += ((state.places[n], partial(_refill, others[n], x)) for n, x in self._arrays.items())

    def differs(self, name: str, value: Any) -> bool:
        """Whether `value` is something else than was there."""
        old = self._state.values.get(name, _ABSENT)
        if name in self._arrays:
            return not isinstance(value, np.ndarray) or value.tobytes() != self._arrays[name].tobytes()
        return old is not value and not (is_number(old) and is_number(value) and old == value)

    def restore(self, variables: Collection[str] | None = None, modules: bool = True) -> None:
        """With `variables`, just what is reached through those, and the `modules`."""
        for place, undo in self._undo:
            if variables is None or (modules if place.in_module else place.variable in variables):
                undo()


def parent_of(name: str) -> str:
    return name[: max(name.rfind("."), name.rfind("["), 0)]


def _is_same(old: Collection[Any], new: Collection[Any]) -> bool:
    return len(old) == len(new) and all(map(operator.is_, old, new))


def _undo(holder: Any) -> Undo:
    def contents() -> dict[Any, Any]:
        if isinstance(holder, SEQUENCES):
            return dict(enumerate(holder))
        return dict(holder) if isinstance(holder, Mapping) else attributes_of(holder)

    before = contents()

    def undo() -> None:
        now = contents()
        if _is_same(before.values(), now.values()) and before.keys() == now.keys():
            return
        if isinstance(holder, list | deque):
            holder.clear()
            holder.extend(before.values())
        elif isinstance(holder, MutableMapping):
            holder.clear()
            for key, part in before.items():
                holder[key] = part
        elif not isinstance(holder, Mapping):
            for name in now.keys() - before.keys():
                object.__delattr__(holder, name)
            for name, part in before.items():
                set_attribute(holder, name, part)

    return undo


def _refill(array: Array, before: Array) -> None:
    if array.tobytes() != before.tobytes():
        array[...] = before


def _variable_undo(function: FunctionType, name: str, before: Any) -> Undo:
    def undo() -> None:
        if name in (free := function.__code__.co_freevars):
            (function.__closure__ or ())[free.index(name)].cell_contents = before
        elif name in function.__code__.co_names and name in function.__globals__:
            function.__globals__[name] = before

    return undo

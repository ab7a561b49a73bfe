"""The state of one call of a kernel, under the names that the reference has for it."""

import math
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform.common.observation import modified
from opconform.dtypes import Array
from opconform.frontends.conforms.counterparts import ends_alike, namesakes, paired
from opconform.frontends.conforms.reference import Followed
from opconform.frontends.conforms.state import Place, Snapshot, State, parent_of


class Changes(NamedTuple):
    updates: Mapping[str, Any]  # by output; None where the kernel has left no value
    placeless: Sequence[str]  # outputs that update state which the kernel does not have
    modified: Sequence[str]  # though the reference leaves it
    kept: Sequence[str]  # though the reference removes it


class KernelState:
    """`given` is what its arguments hold, and `inputs` has its tensor for each of the program's."""

    def __init__(self, kernel: Any, given: State, followed: Followed, framework: Any) -> None:
        self._given, self._followed, self._framework = given, followed, framework
        self._own = own = State.of_function(kernel, framework, given)
        self._snapshots = {given: Snapshot(given), own: Snapshot(own)}
        arrays, tensors = followed.program.inputs, [own.places[name] for name in own.tensors]
        wanted = [place for name, place in followed.own.items() if name in arrays]
        self.counterparts = paired(wanted, arrays, tensors, framework)
        self.inputs: dict[str, Any] = {
            name: self.counterparts[name].value
            if name in self.counterparts
            else given.tensors.get(name, followed.captured.get(name))
            for name in arrays
        }
        updated = [followed.own[name] for name in followed.updates.values() if name in followed.own]
        others = [
            *(x for place in updated for x in namesakes(place, tensors)),
            *(x for x in tensors if x.in_module and not framework.is_parameter(x.value)),
            *(given.places[name] for name, x in given.tensors.items() if not framework.is_parameter(x)),
        ]
        self._watched = {id(x): x for x in (*self.inputs.values(), *(place.value for place in others))}
        # A cache or a workspace that the kernel keeps outside any module.
        self._private = {
            id(x.value): x
            for x in tensors
            if not x.in_module and id(x.value) not in self._watched and framework.has_values(x.value)
        }
        self._watched |= {key: place.value for key, place in self._private.items()}
        self._before: dict[int, Array] = {}
        self._changed: set[str] = set()  # by the kernel's own names

    def strangers(self) -> list[Any]:
        """Its own tensors that stand for none of the reference's."""
        known = {id(x) for x in self.inputs.values()}
        return [x for x in self._own.tensors.values() if id(x) not in known and self._framework.has_values(x)]

    def note_values(self, known: Mapping[str, Array]) -> None:
        """Before the call. `known` are those of some inputs, which then need no copy."""
        self._before = {id(self.inputs[name]): array for name, array in known.items()}
        self._before |= {
            key: np.array(self._framework.array(x))
            for key, x in self._watched.items()
            if key not in self._before
        }

    @property
    def before(self) -> dict[str, Array]:
        return {name: self._before[id(x)] for name, x in self.inputs.items()}

    def put_back(self) -> None:
        """All that is not this call's own copy. A kernel that changes no tensor keeps its counts."""
        followed, is_stateful = self._followed, any(self._changed_tensors(self._own.now()))
        copies = {
            id(x)
            for n, x in self._given.tensors.items()
            if n in followed.program.inputs and n not in followed.captured
        }
        self._restore(None if is_stateful else set(map(self._own.variable_of, self._changed)), copies)

    def rewind(self, declared: Collection[str]) -> list[str]:
        """For a second call on the same tensors. Returns the variables in which the first has left something.

        A memo or a workspace stays, since that call is to show a stale one. A cache, which grows, does not,
        and nor do the counts that go with it.
        """
        after = self._own.now()
        changed = list(self._changed_tensors(after))
        caches = [name for name in changed if self._has_grown(name, after)]
        numbers = (name for name in after.values if name not in after.tensors)
        counts = [
            x for x in numbers if not after.places[x].in_module and self._has_changed(x, self._own, after)
        ]
        advancing = (*caches, *counts) if caches else ()
        variables = set(map(self._own.variable_of, (*self._changed, *declared, *advancing)))
        spared = {key for key, x in self._private.items() if x.variable not in variables}
        if declared or self._may_advance(after):
            self._restore(variables, spared)
        else:
            state = {id(self._own.tensors.get(name)) for name in self._changed} | set(
                map(id, self.inputs.values())
            )
            spared |= {
                id(x) for name, x in self._own.tensors.items() if self._own.places[name].in_module
            } - state
            self._restore(variables, spared, modules=False)
        left = set(map(self._own.variable_of, changed)) - variables
        return sorted(left | set(map(self._own.variable_of, counts)) - variables) if left else []

    def _may_advance(self, after: State) -> bool:
        """Whether what its modules are assigned may stand for state of the reference's."""
        is_assigned = any(after.values.get(name) is not self._own.values.get(name) for name in self._changed)
        followed = self._followed
        own = [name for name in (*followed.updates.values(), *followed.removed) if name in followed.own]
        return is_assigned or any(name not in self.counterparts for name in own)

    def _restore(
        self, variables: Collection[str] | None, spared: Collection[int], modules: bool = True
    ) -> None:
        self._snapshots[self._given].restore()
        self._snapshots[self._own].restore(variables, modules)
        for key, x in self._watched.items():
            if key not in spared and self._is_written(x):
                self._framework.overwrite(x, self._before[key])

    def _changed_tensors(self, after: State) -> Iterator[str]:
        """Of the kernel's own, outside its modules."""
        before = self._own
        for name in before.tensors | after.tensors:
            old, place = before.tensors.get(name), after.places.get(name) or before.places[name]
            is_written = id(old) in self._private and self._is_written(old)
            if not place.in_module and (old is not after.tensors.get(name) or is_written):
                yield name

    def _has_grown(self, name: str, after: State) -> bool:
        """Whether it is a longer tensor than was there, or lies in a new item of a list."""
        old, new = self._own.tensors.get(name), after.tensors.get(name)
        if old is not None:
            return new is not None and math.prod(new.shape) > math.prod(old.shape)
        holder = name
        while holder and holder not in self._own.places:
            holder = parent_of(holder)
        return holder != name and bool(holder) and isinstance(self._own.places[holder].value, list | deque)

    def changes(self) -> Changes:
        followed, given, own = self._followed, self._given.now(), self._own.now()
        updates, placeless = {}, []
        for output, name in followed.updates.items():
            if name not in followed.own:
                updates[output] = given.values.get(name)
            elif (found := self._place_of(name, own)) is not None:
                updates[output] = own.values.get(found)
            elif name in self.inputs and self._is_written(self.inputs[name]):
                updates[output] = self.inputs[name]
            else:
                placeless.append(output)
        kept = [
            name
            for name in followed.removed
            if (self._place_of(name, own) in own.values if name in followed.own else name in given.values)
        ]
        expected = {*followed.updates.values(), *followed.removed}
        others = (name for name in dict.fromkeys(self._modified(given, own)) if name not in expected)
        return Changes(updates, placeless, list(others), kept)

    def leaves(
        self, outputs: Sequence[Any], wrt: Sequence[str], ours: Sequence[Any]
    ) -> tuple[dict[str, Any], list[str]]:
        """Where each gradient of the reference's own tensors arrives, and those that may arrive anywhere.

        That is told from the tensors that `outputs` really depend on, but for `ours`.
        """
        framework, followed = self._framework, self._followed
        wanted = [followed.own[name] for name in wrt if name in followed.own]
        if not wanted:
            return {}, []
        inner = [self.inputs[place.name] for place in wanted if not self.inputs[place.name].is_leaf]
        places = {id(place.value): place for place in reversed(self._own.places.values())}
        reached = framework.leaves_reached(outputs, inner) + inner
        if framework.hides_leaves(outputs):
            reached += filter(framework.wants_gradient, self._own.tensors.values())
        taken = {id(x) for x in (*ours, *self._given.tensors.values())}
        used = [
            places.get(id(x), Place(f"own tensor of shape {list(x.shape)}", x))
            for x in reached
            if id(x) not in taken
        ]
        found = paired(wanted, followed.program.inputs, used, framework)
        self.counterparts |= found
        has_strangers = len(found) < len({id(place.value) for place in used})
        lost = [place.name for place in wanted if place.name not in found and has_strangers]
        return (
            {name: place.value for name, place in found.items()},
            [name for name in lost if framework.wants_gradient(self.inputs[name])],
        )

    def _place_of(self, name: str, after: State) -> str | None:
        """The kernel's name for that state of the reference's: of several, one that it has changed."""
        place, places = self._followed.own[name], (self._own.places | after.places).values()
        found = [x.name for x in namesakes(place, places)]
        found = [self.counterparts[name].name, *found] if name in self.counterparts else found
        if not found and name.endswith("]"):  # a list that has not grown
            holder = place._replace(name=parent_of(name), depth=place.depth - 1)
            found = [x.name + name.removeprefix(holder.name) for x in namesakes(holder, places)]
        changed = [each for each in found if self._has_changed(each, self._own, after)]
        self._changed.update(changed)
        return next(iter(changed or found), None)

    def _modified(self, given: State, own: State) -> Iterator[str]:
        """A module among the arguments may keep whatever it likes beside what the reference reads."""
        seen = set()
        for name in (*self.inputs, *self._given.values, *given.values):
            if name in self.counterparts:
                if self._has_changed((its := self.counterparts[name]).name, self._own, own):
                    self._changed.add(its.name)
                    if self._stands_for(its, name):
                        yield name
            elif name in self._followed.own:
                if self._is_written(self.inputs[name]):
                    yield name
            elif name in self.inputs or not (given.places.get(name) or self._given.places[name]).in_module:
                old = self._given.tensors.get(name)
                is_another_name = old is not None and id(old) in seen and given.values.get(name) is old
                seen.add(id(old))
                if not is_another_name and self._has_changed(name, self._given, given):
                    yield name

    def _stands_for(self, its: Place, name: str) -> bool:
        """Whether a change there is one of the reference's tensor. A cache may only begin with its values."""
        own, x = self._followed.own[name], its.value
        if ends_alike(own, its) or self._framework.is_parameter(x):
            return True
        return x is own.value and self._is_written(x)

    def _has_changed(self, name: str, before: State, after: State) -> bool:
        if name not in after.values:
            return name in before.values
        old, new = before.values.get(name), after.values[name]
        if id(old) in self._before and name in after.tensors:
            return bool(modified({name: self._before[id(old)]}, {name: self._framework.array(new)}))
        return self._snapshots[before].differs(name, new)

    def _is_written(self, tensor: Any) -> bool:
        return bool(modified({"": self._before[id(tensor)]}, {"": self._framework.array(tensor)}))

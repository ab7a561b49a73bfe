"""Inputs like the user's own, at the sizes and with the values at which a fault cannot hide."""

import itertools
from collections.abc import Iterator

import numpy as np

from opconform import dtypes
from opconform.adapter.variants.engine import other_values
from opconform.adapter.variants.subject import Arrays
from opconform.common.variants import GIVEN_SIZES, GIVEN_VALUES, OTHER_SIZES, OTHER_VALUES, USUAL, Variant
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.hints import UNSEEN, listed
from opconform.frontends.conforms.neighbours import moves
from opconform.frontends.conforms.neighbours.masks import masked_inputs
from opconform.frontends.conforms.neighbours.search import Found, derived_inputs
from opconform.frontends.conforms.neighbours.sizes import has_room_for, other_sizes
from opconform.frontends.conforms.neighbours.unseen import remarks

__tracebackhide__ = True

_HEEDED = 0.01  # of a result's largest element: a change that no rounding explains


class Neighbours:
    def __init__(self, comparison: Comparison, requires: frozenset[str]) -> None:
        self._comparison, self._problem, self._requires = comparison, comparison.problem, requires
        self._found, self._has_failed, kept = Found({}, frozenset()), False, frozenset[str]()
        if GIVEN_VALUES not in requires:
            kept = self._out_of_reach(self._derived(kept))
            self._found = self._derived(kept)
        windows = () if GIVEN_SIZES in requires else filter(has_room_for, self._problem.followed.idle_windows)
        self.unseen = remarks(self._problem, {*self._found.shown, *windows})
        if kept:
            why = "the kernel seems to hold them in another form"
            self.unseen += (f"{UNSEEN}other values of {listed(sorted(kept))}; {why}",)

    def __iter__(self) -> Iterator[tuple[Variant, Arrays]]:
        if GIVEN_VALUES not in self._requires:
            for words, values in itertools.chain(self._found.inputs.items(), masked_inputs(self._problem)):
                yield Variant(OTHER_VALUES, words, (GIVEN_VALUES,)), values
                if self._has_failed:
                    break
        if GIVEN_SIZES not in self._requires:
            for words, values in other_sizes(self._problem):
                yield Variant(OTHER_SIZES, words, (GIVEN_SIZES,)), values

    def note_failure(self, variant: Variant) -> None:
        """Other values build on each other, so after the first the rest would blame the wrong change."""
        self._has_failed |= variant.name == OTHER_VALUES

    def _derived(self, kept: frozenset[str]) -> Found:
        return self._problem.once((derived_inputs, kept), lambda: derived_inputs(self._problem, kept))

    def _out_of_reach(self, found: Found) -> frozenset[str]:
        """The parameters that cannot be changed for this kernel, since it has made other tensors of them.

        To ignore a weight of ones looks just the same. So there must be another sign: it reads a tensor of a
        fitting shape that the reference lacks, or it is right without reading a parameter that does matter.
        """
        followed = self._problem.followed
        changed = {name for values in found.inputs.values() for name in values if name in followed.captured}
        rearranged = frozenset(self._comparison.usual.differing)
        if not any(map(self._is_ignored, sorted(changed))):
            return rearranged
        floats = [
            name
            for name in followed.captured
            if dtypes.name_of(followed.program.inputs[name]) in dtypes.FLOATS
        ]
        ignored = list(filter(self._is_ignored, floats))
        if any(map(self._matters, ignored)):
            return rearranged.union(ignored)
        own = self._comparison.kernel.shapes_of_its_own()
        return rearranged.union(
            name for name in ignored if _could_hold(own, followed.program.inputs[name].shape)
        )

    def _changed(self, name: str) -> Arrays:
        inputs = self._problem.followed.program.inputs
        if moves.level_of(inputs[name]):
            return moves.varied([name], inputs, keeps_sign=True).applied(inputs, 0)
        return {name: other_values(inputs[name])}

    def _is_ignored(self, name: str) -> bool:
        return self._comparison.kernel.call(USUAL, self._changed(name), None).is_like(self._comparison.usual)

    def _matters(self, name: str) -> bool:
        """To the reference's outputs, at a value that no kernel could have guessed, as it can a mask's."""
        problem, x = self._problem, self._problem.followed.program.inputs[name]
        is_guessed = moves.level_of(x) and (x.size > 1 or float(x.flat[0]) in (0, 1))
        if is_guessed or not problem.framework.is_parameter(problem.followed.captured[name]):
            return False
        usual, other = (problem.plain_results(values) for values in ({}, self._changed(name)))
        pairs = [
            (dtypes.widest(usual[y]), dtypes.widest(other[y]))
            for y in problem.followed.returned
            if y in usual.keys() & other
        ]
        return any(
            a.dtype.kind == "f"
            and a.shape == b.shape
            and np.abs(a - b).max(initial=0) > _HEEDED * np.abs(a).max(initial=0)
            for a, b in pairs
        )


def _could_hold(shapes: list[tuple[int, ...]], parameter: tuple[int, ...]) -> bool:
    """Whether one of those has room for it along some axis, alone or joined with others."""
    lengths = [length for length in parameter if length > 1] or [1]
    return any(size % length == 0 for shape in shapes for size in shape or (1,) for length in lengths)

"""From the reference's tensors to what is expected of a kernel, for a whole result or for a piece of it.

Whether a result gets twins, and its room to regroup, follow from the fixed sample of its elements. For one
that comes in pieces they are guessed from the first. If the sample says otherwise, the pieces come again.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.answer import regrouping
from opconform.answer.expected import Expected, derived
from opconform.answer.regrouping import Room
from opconform.answer.sampling import SAMPLE, sample_of
from opconform.answer.sharpen import dullness, with_twins
from opconform.common.graph import Program, TensorType, differentiated
from opconform.common.regions import LARGE_PART, Region, whole
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.ops.accuracy.precision import Declared
from opconform.ops.core import Tensor

# A large 16-bit result with this many dull elements in its sample needs twins, whatever the rest are like.
_DULL_IN_SAMPLE = SAMPLE // 64

ForRoom = tuple[Array, tuple[float, float]]  # of a piece: its usual elements, and its quietest


class Finishing:
    def __init__(
        self, program: Program, kinds: Mapping[str, TensorType], precision: Declared, longest_sum: int
    ) -> None:
        first, *others = program.nodes
        # One rule then gives the whole bound, which twins could only repeat.
        self.is_one_step = not others and not program.wrt and lookup(first.op, first.opset).error is not None
        self._regroups, self._precision = regrouping.may_be_regrouped(program), precision
        self._kinds, self._longest_sum = kinds, longest_sum
        self._rooms: dict[str, Room] = {}
        self.twinned: dict[str, bool] = {}
        self.unbounded: set[str] = set()  # that twins judge alone, which halves their cost

    def bounded(self, name: str, tensor: Tensor) -> Expected:
        expected = derived(name, tensor, is_gradient=bool(differentiated(name)), declared=self._precision)
        return replace(expected, one_step=True) if self.is_one_step else expected

    def dullness(self, bounded: Expected, region: Region | None = None) -> Array:
        """Of the sample's elements in a piece, or with no region of all the piece's."""
        shape = self._kinds[bounded.name].shape
        if self.is_one_step:
            return np.zeros(2, int)
        counted = bounded if region is None else sample_of(bounded, shape, region)
        return dullness(counted, self._longest_sum, math.prod(shape))

    def decide_on_twins(self, name: str, counts: Array) -> bool:
        """Returns whether that has changed."""
        before = self.twinned.get(name, False)
        self.twinned[name] = name in self.unbounded or bool(counts[0] > counts[1])
        return self.twinned[name] != before

    def drops_bounds(self, name: str, dull: int) -> bool:
        """Given the dull elements of its sample so far. So do all results that are like it."""
        kind = self._kinds[name]
        is_large = kind.dtype in dtypes.HALVES and math.prod(kind.shape) > SAMPLE
        if name in self.unbounded or dull < _DULL_IN_SAMPLE or not is_large:
            return False
        for other, kind in self._kinds.items():
            is_alike = bool(differentiated(other)) == bool(differentiated(name))
            if is_alike and kind.dtype in dtypes.HALVES and math.prod(kind.shape) >= LARGE_PART:
                self.unbounded.add(other)
                self.twinned[other] = True
                self._rooms.pop(other, None)
        return True

    def final(
        self, name: str, region: Region, bounded: Expected | None, twin: Tensor | None
    ) -> tuple[Expected, ForRoom | None]:
        if twin is not None:
            alone = name in self.unbounded
            bounded = self.bounded(name, twin) if alone or not bounded else bounded
            bounded = with_twins(bounded, twin.error, alone, self._precision)
        assert bounded
        if not (self._regroups and differentiated(name)):
            return bounded, None
        kind, quietest = self._kinds[name], regrouping.quietest(bounded)
        usual = regrouping.usual_elements(sample_of(bounded, kind.shape, region))
        if name not in self._rooms:
            own = bounded.value.shape
            seen = (
                usual if own == kind.shape else regrouping.usual_elements(sample_of(bounded, own, whole(own)))
            )
            self._rooms[name] = self._room_for(name, seen)
        if self._rooms[name].of_any > quietest[0]:
            bounded = regrouping.with_room(bounded, self._rooms[name])
        return bounded, (usual, quietest)

    def decide_on_room(self, name: str, pieces: Sequence[ForRoom]) -> bool:
        """Returns whether that changes any element."""
        usual, quietest = zip(*pieces)
        before, least = self._rooms[name], np.min(quietest, 0)
        self._rooms[name] = self._room_for(name, np.hstack(usual))
        return regrouping.as_it_acts(before, least) != regrouping.as_it_acts(self._rooms[name], least)

    def _room_for(self, name: str, usual: Array) -> Room:
        return regrouping.room_for(usual, self._kinds[name].dtype, has_sums=self._longest_sum > 1)

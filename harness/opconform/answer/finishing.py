"""From the reference's tensors to what is expected of a kernel, for a whole result or for a piece of it."""

from dataclasses import replace

from opconform.answer.expected import Expected, derived
from opconform.answer.regrouping import may_be_regrouped, with_room_to_regroup
from opconform.answer.sharpen import dullness, with_twins
from opconform.model.graph import Program, differentiated
from opconform.ops import lookup
from opconform.ops.accuracy.error import Error
from opconform.ops.accuracy.precision import FULL, Declared
from opconform.ops.core import Tensor


class Finishing:
    def __init__(self, program: Program, precision: Declared, longest_sum: int) -> None:
        first, *others = program.nodes
        # One rule then gives the whole bound, which twins could only repeat.
        self.is_one_step = not others and not program.wrt and lookup(first.op, first.opset).error is not None
        self._regroups, self._is_full = may_be_regrouped(program), precision == FULL
        self._longest_sum = longest_sum

    def bounded(self, name: str, tensor: Tensor) -> Expected:
        expected = derived(name, tensor, is_gradient=bool(differentiated(name)), full_precision=self._is_full)
        return replace(expected, one_step=True) if self.is_one_step else expected

    def dullness(self, bounded: Expected, size: int | None = None) -> int:
        """Above 0 where twins are worth their cost."""
        return 0 if self.is_one_step else dullness(bounded, self._longest_sum, size)

    def final(self, bounded: Expected, among_twins: Error | None) -> Expected:
        expected = bounded if among_twins is None else with_twins(bounded, among_twins)
        return (
            with_room_to_regroup(expected) if self._regroups and differentiated(expected.name) else expected
        )

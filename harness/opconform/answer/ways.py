"""The answers of a program whose steps choose or draw: one for each way in which they may do that."""

import hashlib
import math
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.common.graph import Program
from opconform.dtypes import Array
from opconform.ops.core.choices import Choice, Cut, Draw, Key, Law, Pick, Ranking, Way
from opconform.ops.core.validation import MAX_AT_ONCE, size_limit
from opconform.reference.origins import Block, Origin, Origins
from opconform.reference.slicing.footprint import require_memory

_KEPT = 4  # answers
_BYTES = 256  # for each element of the inputs and the results


class Trace(NamedTuple):
    """A plain evaluation in one way. Floats are float64."""

    way: Way  # with every choice, in their order
    choices: Mapping[Key, Choice]
    values: Mapping[str, Array]
    origins: Mapping[str, Origin]
    blocks: list[Block]

    def of_law(self, *laws: Any) -> dict[Key, Choice]:
        return {key: each for key, each in self.choices.items() if isinstance(each.law, laws)}

    def shown(self, block: Block, values: Mapping[str, Array]) -> tuple[Array, Array, list[str]]:
        """A choice as a kernel's results have it, a mask of where they do, and the names of those."""
        holds_indices = block.key in self.of_law(Ranking, Pick)
        found = np.zeros(math.prod(block.shape), np.int64 if holds_indices else np.float64)
        is_shown, names = np.zeros(len(found), bool), list[str]()
        for name, got in reversed(list(values.items())):
            if (labels := self.origins[name].copy_of) is not None:
                own, places = block.places(labels)
                found[places], is_shown[places] = dtypes.widest(got)[own], True
                names[:0] = [name] if places.size else []
        return found.reshape(block.shape), is_shown.reshape(block.shape), names


@dataclass(frozen=True, eq=False)
class Ways:
    program: Program
    doubts: Mapping[Key, Law]
    codes: Collection[str]  # the outputs that hold uncertain codes
    solver_for: Callable[[Way], Any]  # gives a `Solver`
    memory: dict[Any, Any]  # for the verdict; the backward program shares it with the forward one
    _answers: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def draws(self) -> bool:
        return any(isinstance(law, Draw) for law in self.doubts.values())

    @property
    def forward(self) -> "Ways":
        return replace(self, program=replace(self.program, wrt=(), sources=()))

    def answer(self, way: Way, names: Collection[str]) -> Any:
        """The last few are kept, since a search comes back to them."""
        key = self.program.wrt, tuple(names), tuple((key, *map(_digest, made)) for key, made in way.items())
        found = self._answers.pop(key, None) or self.solver_for(way).solve(self.program, judged=names)
        self._answers[key] = found
        if len(self._answers) > _KEPT:
            del self._answers[next(iter(self._answers))]
        return found

    def operands(self, way: Way, keys: Collection[Key]) -> dict[Key, Expected]:
        """What is expected of the operands of those choices."""
        names = {key: key.operand_name for key in keys}
        tensors = self.forward.answer(way, list(names.values())).tensors if names else {}
        return {key: tensors[name] for key, name in names.items()}

    def trace(self, way: Way, of_codes: bool = False) -> Trace:
        """The choices that `way` lacks are made as usual."""

        def fills(key: Key, choice: Choice) -> bool:
            return key in self.doubts or not isinstance(choice.law, Cut)

        sizes = (
            math.prod(self.program.types[x].shape) for x in (*self.program.inputs, *self.program.results)
        )
        require_memory(_BYTES * sum(sizes), "to follow a kernel's choices", "use fewer rows")
        evaluator = Origins(way, fills if self.doubts else lambda key, choice: False, of_codes)
        with size_limit(MAX_AT_ONCE):
            found = evaluator.run(self.program)
        choosing, names = evaluator.choosing, self.program.results
        choices = {key: each for key, each in choosing.choices.items() if key in choosing.way}
        return Trace(
            {key: choosing.way[key] for key in choices},
            choices,
            {name: found[name].array for name in names},
            {name: found[name].error or Origin() for name in names},
            evaluator.blocks,
        )


def _digest(array: Array | None) -> bytes:
    return b"" if array is None else hashlib.blake2b(array.tobytes()).digest()

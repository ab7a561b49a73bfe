"""The answers of a program whose steps choose or draw: one for each way in which they may do that."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.model.graph import Program
from opconform.ops.core.choices import Choice, Cut, Key, Law, Way
from opconform.ops.core.validation import MAX_AT_ONCE, size_limit
from opconform.reference.origins import Block, Origin, Origins


class Trace(NamedTuple):
    """A plain evaluation in one way. Floats are float64."""

    way: Way  # with every choice, in their order
    choices: Mapping[Key, Choice]
    values: Mapping[str, Array]
    origins: Mapping[str, Origin]
    blocks: list[Block]

    def of_law(self, *laws: Any) -> dict[Key, Choice]:
        return {key: each for key, each in self.choices.items() if isinstance(each.law, laws)}


@dataclass(frozen=True, eq=False)
class Ways:
    program: Program
    doubts: Mapping[Key, Law]
    codes: Collection[str]  # the outputs that hold uncertain codes
    solver_for: Callable[[Way], Any]  # gives a `Solver`

    @property
    def forward(self) -> "Ways":
        return replace(self, program=replace(self.program, wrt=(), sources=()))

    def answer(self, way: Way, names: Collection[str]) -> Any:
        return self.solver_for(way).solve(self.program, judged=names)

    def operands(self, way: Way, keys: Collection[Key]) -> dict[Key, Expected]:
        """What is expected of the operands of those choices."""
        names = {key: key.operand_name for key in keys}
        tensors = self.forward.answer(way, list(names.values())).tensors if names else {}
        return {key: tensors[name] for key, name in names.items()}

    def trace(self, way: Way, of_codes: bool = False) -> Trace:
        """The choices that `way` lacks are made as usual."""

        def fills(key: Key, choice: Choice) -> bool:
            return key in self.doubts or not isinstance(choice.law, Cut)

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

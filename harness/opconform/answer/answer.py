"""All that a run is judged by."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from opconform.answer.assembly import Nonzeros, in_one_piece
from opconform.answer.expected import Expected, stated
from opconform.answer.sliced import R, Sliced
from opconform.answer.ways import Ways
from opconform.common.graph import Program, TensorType
from opconform.common.tolerance import Tolerance
from opconform.dtypes import Array
from opconform.reference.slicing.pieces import Rows


@dataclass(frozen=True)
class Demands:
    """What a check asks for that does not follow from its program."""

    tolerances: tuple[Tolerance, ...] = ()
    may_modify: tuple[str, ...] = ()  # inputs
    patterns: tuple[str, ...] = ()  # that the message of a rejection must match
    node_counts: tuple[Mapping[str, int], ...] = ()  # that the optimised graph must have


@dataclass(frozen=True, eq=False)
class Answer:
    program: Program
    tensors: Mapping[str, Expected] = field(default_factory=dict)  # under derived bounds
    invalid: str = ""  # the rule that the input breaks, so that only an error is right
    undefined: bool = False  # the specification leaves part of it undefined, so an error is right too
    # Other readings of the specification, by what each says. They are solved when first called.
    readings: Mapping[str, Callable[[], "Answer"]] = field(default_factory=dict)
    # The answer once some inputs have been replaced, as by a step of training.
    on_inputs: Callable[[Mapping[str, Array]], "Answer"] | None = None
    # Where `tensors` allow for every way in which steps may choose or draw, the sharper answers for each way.
    ways: Ways | None = None
    sliced: Sliced | None = None  # for large tensors, whose `tensors` are computed only if they are read
    # Of an answer that judges many kernels: what the verdict prepares to pass each tensor quickly.
    gauges: dict[str, Any] | None = None

    demands: Demands = Demands()
    equivalent: "Answer | None" = None  # of a second program, which is run after the first

    def expected(self, demands: Demands | None = None) -> Iterator[Expected]:
        """The tensors under the tolerances that are demanded."""
        return (stated(tensor, (demands or self.demands).tolerances) for tensor in self.tensors.values())

    def kind_of(self, name: str) -> TensorType:
        if self.sliced:
            return self.sliced.kinds[name]
        return TensorType(self.tensors[name].dtype, self.tensors[name].value.shape)

    def walk(
        self,
        receiver_for: Callable[[str], R],
        names: Collection[str],
        tolerances: Sequence[Tolerance] = (),
        rows: Rows | None = None,
    ) -> dict[str, R]:
        """Each piece of those results goes to its receiver. A small tensor is one piece."""
        if self.sliced and names:
            return self.sliced.walk(receiver_for, names, tolerances, rows)
        return in_one_piece(self.tensors, receiver_for, names, tolerances)

    def is_zero(self, name: str) -> bool:
        return not self.walk(lambda name: Nonzeros(), [name])[name].count

    def may_be_refused(self) -> bool:
        """Whether some reading of the specification calls the input invalid."""
        return any(reading().invalid for reading in self.readings.values())

"""The record of an evaluation."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from opconform.common.regions import Region
from opconform.ops import Operator
from opconform.ops.core import Tensor
from opconform.ops.core.choices import Key
from opconform.reference.reverse import Link, link

Operands = Sequence[Tensor | None]


class Use(NamedTuple):
    """An operator about to be applied."""

    operator: Operator
    inputs: Operands
    attrs: Mapping[str, Any]  # as given
    settings: Mapping[str, Any]  # with defaults, and `outputs`
    dtypes: tuple[str, ...]  # of the results
    opset: int
    repeated: Sequence[int] = ()  # as in `Call`
    sizes: Sequence[int] = ()  # of a slice: those of the whole operands and result
    within: tuple[Region, tuple[int, ...]] | None = None  # as in `Call`
    key: Key | None = None  # of a step that a way can name

    @property
    def arrays(self) -> list[Any]:
        return [None if x is None else x.array for x in self.inputs]


class Body(NamedTuple):
    """How a composite's outputs came from its inputs."""

    inputs: Operands
    outputs: Sequence[Tensor]
    tape: list["Step"]


class Step(NamedTuple):
    inputs: Operands
    outputs: Sequence[Tensor]
    use: Use | None = None  # None for a hint, which changes no value
    body: Body | None = None
    gradient_hint: Callable[[Tensor], Tensor] | None = None  # what the hint does to the gradient, if anything

    @property
    def link(self) -> Link:
        if self.use is None:
            return Link(self.inputs, self.outputs)
        return link(self.use.operator, self.inputs, ((y, y.dtype) for y in self.outputs))

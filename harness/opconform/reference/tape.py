"""The record of an evaluation, and reverse-mode differentiation over it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from opconform import dtypes
from opconform.ops import Operator
from opconform.ops.core import Tensor, op

Operands = Sequence[Tensor | None]


class Use(NamedTuple):
    """An operator about to be applied."""

    operator: Operator
    inputs: Operands
    attrs: Mapping[str, Any]  # as given
    settings: Mapping[str, Any]  # with defaults, and `outputs`
    dtypes: tuple[str, ...]  # of the results
    opset: int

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
    use: Use | None = None  # None for a hint, which passes its gradient on unchanged
    body: Body | None = None
    gradient_hint: Callable[[Tensor], Tensor] | None = None  # a hint that its gradient gets in turn


def backpropagate(
    tape: Sequence[Step],
    seeds: Sequence[tuple[Tensor, Tensor]],
    targets: Sequence[Tensor],
    input_gradients: Callable[[Step, Operands, Sequence[int]], Operands],
) -> list[Tensor | None]:
    """The gradient of each target, or None where no seed depends on it."""
    varying = _downstream(tape, targets)
    parts: dict[Tensor, list[Tensor]] = {}
    for value, seed in seeds:
        parts.setdefault(value, []).append(seed)

    def gradient_of(value: Tensor) -> Tensor | None:
        if value not in parts:
            return None
        if len(parts[value]) > 1:
            parts[value] = [op.Sum(*parts[value])]
        return parts[value][0]

    for step in reversed(tape):
        wanted = [i for i, x in enumerate(step.inputs) if x in varying and _passes_input(step, i)]
        grads = [gradient_of(y) if _passes_output(step, i) else None for i, y in enumerate(step.outputs)]
        if wanted and any(grads):
            for index, part in zip(wanted, input_gradients(step, grads, wanted)):
                if part is not None:
                    parts.setdefault(step.inputs[index], []).append(part)
    return [gradient_of(target) for target in targets]


def _downstream(tape: Sequence[Step], targets: Sequence[Tensor]) -> set[Tensor | None]:
    varying: set[Tensor | None] = set(targets)
    for step in tape:
        if any(x in varying and _passes_input(step, i) for i, x in enumerate(step.inputs)):
            varying.update(y for y in step.outputs if dtypes.is_float(y.dtype))
    return varying


def _passes_input(step: Step, index: int) -> bool:
    return step.use is None or step.use.operator.differentiates_input(index)


def _passes_output(step: Step, index: int) -> bool:
    return step.use is None or step.use.operator.differentiates_output(index)

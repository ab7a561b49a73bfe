"""Reverse-mode differentiation, over any kind of value and of gradient."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from opconform import dtypes
from opconform.ops import Operator

G = TypeVar("G")


class Link(NamedTuple):
    """The inputs and outputs of one step, with None for each that no gradient passes through."""

    inputs: Sequence[Hashable]
    outputs: Sequence[Hashable]


def link(operator: Operator, inputs: Sequence[Hashable], outputs: Iterable[tuple[Hashable, str]]) -> Link:
    """Each output comes with its dtype."""
    return Link(
        [x if operator.differentiates_input(i) else None for i, x in enumerate(inputs)],
        [
            y if dtypes.is_float(t) and operator.differentiates_output(i) else None
            for i, (y, t) in enumerate(outputs)
        ],
    )


def wanted_inputs(
    links: Sequence[Link], sources: Iterable[Hashable], targets: Iterable[Hashable]
) -> dict[int, list[int]]:
    """For each step on a path from a target to a source, the last first: the inputs that need gradients."""
    varying, reached, wanted = set(targets), set(sources), {}
    for inputs, outputs in links:
        if not varying.isdisjoint(inputs):
            varying.update(y for y in outputs if y is not None)
    for index, (inputs, outputs) in reversed(list(enumerate(links))):
        if not reached.isdisjoint(outputs) and (places := [i for i, x in enumerate(inputs) if x in varying]):
            wanted[index] = places
            reached.update(inputs[place] for place in places)
    return wanted


def backpropagate(
    links: Sequence[Link],
    seeds: Sequence[tuple[Hashable, G]],
    targets: Sequence[Hashable],
    pull: Callable[[int, Sequence[G | None], Sequence[int]], Sequence[G | None]],
    total: Callable[..., G],
) -> list[G | None]:
    """The gradient of each target, or None where no seed depends on it.

    `pull` is given a step's index, its outputs' gradients and the inputs that need theirs, and returns those.
    """
    parts: dict[Hashable, list[G]] = {}
    for value, seed in seeds:
        parts.setdefault(value, []).append(seed)

    def gradient_of(value: Hashable) -> G | None:
        if len(parts.get(value, ())) > 1:
            parts[value] = [total(*parts[value])]
        return parts[value][0] if value in parts else None

    for index, wanted in wanted_inputs(links, parts, targets).items():
        grads = [gradient_of(y) for y in links[index].outputs]
        if any(grad is not None for grad in grads):
            for place, part in zip(wanted, pull(index, grads, wanted)):
                if part is not None:
                    parts.setdefault(links[index].inputs[place], []).append(part)
    return [gradient_of(target) for target in targets]

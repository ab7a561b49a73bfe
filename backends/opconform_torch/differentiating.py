"""A kernel's gradients, by autograd."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch

from opconform_torch.arrays import without_autocast


def gradients(
    outputs: Sequence[torch.Tensor],
    upstream: Sequence[torch.Tensor],
    leaves: Sequence[torch.Tensor],
    keep: bool = False,
    differentiable: bool = False,
) -> list[torch.Tensor | None]:
    """With `keep`, the graph stays for another pass."""
    pairs = [(y, g) for y, g in zip(outputs, upstream) if y.requires_grad]
    wanted = [leaf for leaf in leaves if leaf.requires_grad]
    if not pairs or not wanted:
        return [None] * len(leaves)
    sources, seeds = zip(*pairs)
    with without_autocast():  # as torch's manual has it
        if hides_leaves(sources) and not differentiable:
            found = _accumulated(sources, seeds, wanted, keep)
        else:
            found = torch.autograd.grad(
                sources, wanted, seeds, retain_graph=keep, create_graph=differentiable, allow_unused=True
            )
    remaining = iter(found)
    return [next(remaining) if leaf.requires_grad else None for leaf in leaves]


def _accumulated(
    sources: Sequence[torch.Tensor], seeds: Sequence[torch.Tensor], wanted: Sequence[torch.Tensor], keep: bool
) -> Sequence[torch.Tensor | None]:
    before = [(x, x.grad) for x in (*wanted, *leaves_reached(sources))]
    try:
        for x, _ in before:
            x.grad = None
        torch.autograd.backward(sources, seeds, retain_graph=keep)
        return [x.grad for x in wanted]
    finally:
        for x, grad in before:
            x.grad = grad


def second_gradients(
    outputs: Sequence[torch.Tensor],
    upstream: Sequence[torch.Tensor],
    leaves: Sequence[torch.Tensor],
    again: Sequence[torch.Tensor],
) -> tuple[list[torch.Tensor | None], list[torch.Tensor]]:
    """The gradients, and under the upstream gradients `again` theirs by `leaves` and then by `upstream`."""
    varied = [*leaves, *(g.detach().requires_grad_() for g in upstream)]
    first = gradients(outputs, varied[len(leaves) :], leaves, keep=True, differentiable=True)
    pairs = [(g, seed) for g, seed in zip(first, again) if g is not None]
    second = gradients([g for g, _ in pairs], [seed for _, seed in pairs], varied)
    return first, [torch.zeros_like(x) if g is None else g for x, g in zip(varied, second)]


def leaves_reached(
    outputs: Sequence[torch.Tensor], beyond: Sequence[torch.Tensor] = ()
) -> list[torch.Tensor]:
    """To which autograd has a path from `outputs` that does not pass `beyond`, the first used first."""
    steps = sorted(_steps(outputs, {x.grad_fn for x in beyond}), key=lambda step: step._sequence_nr())
    found = [y for y in outputs if y.requires_grad and y.is_leaf]
    found += (each.variable for step in steps for each, _ in step.next_functions if hasattr(each, "variable"))
    return list({id(x): x for x in found}.values())


def hides_leaves(outputs: Sequence[torch.Tensor]) -> bool:
    """A reentrant checkpoint builds its graph only in the backward pass, and allows only `.backward()`."""
    return any(step.name() == "CheckpointFunctionBackward" for step in _steps(outputs, set()))


def _steps(outputs: Sequence[torch.Tensor], ends: set[Any]) -> Iterator[Any]:
    waiting, seen = [y.grad_fn for y in outputs], {None, *ends}
    while waiting:
        if (step := waiting.pop()) not in seen:
            seen.add(step)
            waiting += (each for each, _ in step.next_functions)
            yield step

"""Eigenvectors and singular vectors, which any sign or phase leaves right, and which float64 may flip."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch

from opconform_torch.following.operation import Operation

# For each result that holds such vectors, the axis that they lie along.
_VECTORS = {"aten._linalg_eigh": {1: -2}, "aten._linalg_svd": {0: -2, 2: -1}}


def with_signs_of(results: Sequence[torch.Tensor], operation: Operation) -> Operation:
    """The same operation, but that its vectors point as those among `results` do."""
    if not (axes := _VECTORS.get(operation.name)) or operation.written:
        return operation
    models = {index: results[index].to("cpu", copy=True) for index in axes if results[index].numel()}

    def aligned(*args: Any, **kwargs: Any) -> list[torch.Tensor]:
        found = list(operation.function(*args, **kwargs))
        for index, model in models.items():
            phase = (found[index].detach().conj() * model).sum(axes[index], keepdim=True).sgn()
            found[index] = found[index] * torch.where(phase == 0, 1, phase)
        return found

    return replace(operation, function=aligned)

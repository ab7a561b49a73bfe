"""Dense factorisations, whose errors go by a matrix's norm, and whose vectors float64 may flip or reorder."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from opconform.dtypes import Array
from opconform_torch.following.operation import Operation, tensors_in

# For each result that holds vectors, the axis that they lie along.
_VECTORS = {
    "aten._linalg_eigh": {1: -2},
    "aten._linalg_svd": {0: -2, 2: -1},
    "aten.linalg_eig": {1: -2},
    "aten._linalg_eigvals": {},
}
_UNORDERED = ("aten.linalg_eig", "aten._linalg_eigvals")
# Each works on whole matrices of its first operand, by rotations, elimination or squaring.
_OF_A_MATRIX = re.compile(
    r"aten\.(geqrf|_?linalg_(eig|eigh|eigvals|svd|qr|lu|lstsq|pinv|det|slogdet|matrix_exp"
    r"|(lu_factor|ldl_factor|cholesky|inv|solve)_ex))"
)


def aligned_with(results: Sequence[torch.Tensor], operation: Operation) -> Operation:
    """The same operation, but that its values come in the order of `results`, and its vectors point alike."""
    if (axes := _VECTORS.get(operation.name)) is None or operation.written:
        return operation
    models = [y.detach().to("cpu", copy=True) for y in results]

    def aligned(*args: Any, **kwargs: Any) -> list[torch.Tensor]:
        found = tensors_in(operation.function(*args, **kwargs))
        if operation.name in _UNORDERED and models[0].numel():
            order = _nearest(found[0].detach(), models[0])
            found[0] = found[0].take_along_dim(order, -1)
            found[1:] = [vectors.take_along_dim(order[..., None, :], -1) for vectors in found[1:]]
        for index in (index for index in axes if models[index].numel()):
            phase = (found[index].detach().conj() * models[index]).sum(axes[index], keepdim=True).sgn()
            found[index] = found[index] * torch.where(phase == 0, 1, phase)
        return found

    return replace(operation, function=aligned)


def _nearest(values: torch.Tensor, model: torch.Tensor) -> torch.Tensor:
    """For each of the model's values, the place of its own among `values`."""
    from scipy.optimize import linear_sum_assignment

    distances = (model[..., :, None] - values[..., None, :]).abs().nan_to_num(0, 0).flatten(0, -2)
    places = [linear_sum_assignment(each.numpy())[1] for each in distances.split(values.shape[-1])]
    return torch.from_numpy(np.stack(places)).reshape(values.shape)


def norms_of(operation: Operation) -> tuple[int, Callable[[Array], Array]] | None:
    """The place of the operand that it factorises, from the end, and what gives that one's norms."""
    operands = operation.operands
    if not _OF_A_MATRIX.fullmatch(operation.name) or not operands[0].numel():
        return None
    return -len(operands), _complex_norms if operands[0].is_complex() else _norms


def _norms(x: Array) -> Array:
    """The largest singular value of each matrix."""
    return np.asarray(np.linalg.norm(np.nan_to_num(x, posinf=0, neginf=0), 2, (-2, -1), keepdims=True))


def _complex_norms(pairs: Array) -> Array:
    return _norms(pairs[..., 0] + 1j * pairs[..., 1])[..., None]

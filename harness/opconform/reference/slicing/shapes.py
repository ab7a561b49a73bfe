"""A primitive's axes, and its results' shapes, found without computing it at full size."""

from collections.abc import Hashable, Sequence

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.core import Tensor
from opconform.ops.core.axes import Axes
from opconform.ops.core.signature import call_with
from opconform.reference.evaluator import compute
from opconform.reference.slicing import sizes
from opconform.reference.tape import Use

Shape = tuple[int, ...]
_LONGEST_SETTING = 1 << 16  # elements of an operand that holds axes, sizes or the like


def axes_of(use: Use) -> Axes | str | None:
    """With labels for every operand. None where it has no rule, or the operands do not fit that."""
    rule, operands = use.operator.axes, use.inputs
    if rule is None or not all(x is None or x.size for x in operands):
        return None
    if isinstance(rule, str):
        return rule
    try:
        stated: Axes = call_with(rule, operands, use.settings)
    except (ValueError, IndexError, TypeError, ZeroDivisionError):  # the operator itself will say why
        return None
    given = [*stated.inputs, *[None] * (len(operands) - len(stated.inputs))]
    labels = [
        None if x is None else [None] * x.ndim if own is None else list(own)
        for x, own in zip(operands, given)
    ]
    axes = Axes(labels, list(stated.output))
    ranks_fit = all(x is None or x.ndim == len(own or ()) for x, own in zip(operands, labels))
    return (
        axes if ranks_fit and all(len(set(found)) == 1 for found in _sizes(axes, operands).values()) else None
    )


def _sizes(axes: Axes, operands: Sequence[Tensor | None]) -> dict[Hashable, list[int]]:
    found: dict[Hashable, list[int]] = {}
    for x, labels in zip(operands, axes.inputs):
        for label, size in zip(labels or (), () if x is None else x.shape):
            if label is not None:
                found.setdefault(label, []).append(size)
    return found


def result_shapes(use: Use, axes: Axes | str | None) -> list[Shape]:
    """The primitive is tried on one slice of zeros, so it still rejects invalid shapes and attributes."""
    if isinstance(axes, Axes):
        arrays = [None if x is None else _one_slice(x, own or ()) for x, own in zip(use.inputs, axes.inputs)]
        full = _sizes(axes, use.inputs)
        return [
            tuple(full[label][0] if label in full else size for label, size in zip(axes.output, y.shape))
            for y in compute(use, arrays)
        ]
    needs_values = use.operator.shaped_by_values or use.operator.is_users

    def stand_in(index: int, x: Tensor) -> Array:
        is_data = (axes and index == 0) or (
            dtypes.is_float(x.dtype) and x.size > sizes.PIECE and not needs_values
        )
        return zeros(x.shape, x.dtype) if is_data else dtypes.widest(x.array)

    return [
        y.shape
        for y in compute(use, [None if x is None else stand_in(i, x) for i, x in enumerate(use.inputs)])
    ]


def _one_slice(x: Tensor, labels: Sequence[Hashable]) -> Array:
    shape = tuple(size if label is None else 1 for size, label in zip(x.shape, labels))
    is_setting = not any(label is not None for label in labels) and not dtypes.is_float(x.dtype)
    return x.array if is_setting and x.size <= _LONGEST_SETTING else zeros(shape, x.dtype)


def zeros(shape: Shape, dtype: str) -> Array:
    """They take no memory."""
    return np.broadcast_to(dtypes.widest(np.zeros((), dtypes.NUMPY[dtype])), shape)

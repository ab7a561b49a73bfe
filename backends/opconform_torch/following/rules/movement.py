"""Operations that make, copy, pick or place elements. Views need no rule."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform import Tensor, op
from opconform_torch.following.rules.pointwise import as_tensor, cast, scaled

Shape = tuple[int, ...]
Indices = Sequence[Tensor | None]


def _filled(value: float) -> Callable[..., Tensor]:
    def rule(x: Any, size: Any = None, stride: Any = None, *, to: str, shape: Shape, notebook: Any) -> Tensor:
        return notebook.constant(value, to).expand(shape)

    return rule


def _scalar(value: Any, *, to: str, notebook: Any) -> Tensor:
    return cast(value, to) if isinstance(value, Tensor) else notebook.constant(value, to)


def _full(x: Any, fill_value: Any, size: Any = None, *, to: str, shape: Shape, notebook: Any) -> Tensor:
    return _scalar(fill_value, to=to, notebook=notebook).expand(shape)


def _cat(tensors: Sequence[Tensor], dim: int = 0, *, to: str) -> Tensor | None:
    parts = [x.to(to) for x in tensors if x.size]
    return op.Concat(*parts, axis=dim) if parts else None


def _pad(x: Tensor, pad: Sequence[int], value: float = 0) -> Tensor:
    unpadded = [0] * (x.ndim - len(pad) // 2)
    return op.Pad(x, [*unpadded, *pad[-2::-2], *unpadded, *pad[::-2]], cast(value, x.dtype))


def _flip(x: Tensor, dims: Sequence[int]) -> Tensor:
    if not x.ndim:
        return x
    for dim in dims:
        x = op.Gather(x, np.arange(x.shape[dim])[::-1], axis=dim)
    return x


def _roll(x: Tensor, shifts: Sequence[int], dims: Sequence[int] = ()) -> Tensor:
    x = x if dims else x.reshape([x.size])
    for shift, dim in zip(shifts, dims or [0]):
        x = op.Gather(x, np.roll(np.arange(x.shape[dim]), shift), axis=dim)
    return x


def _repeat(x: Tensor, repeats: Sequence[int]) -> Tensor:
    """New axes come one at a time, since torch rounds the gradient after summing over each."""
    added = len(repeats) - x.ndim
    x = op.Tile(x, repeats[added:]) if x.ndim else x
    for count in reversed(repeats[:added]):
        x = x.expand((count, *x.shape))
    return x


def _index(x: Tensor, indices: Indices) -> Tensor | None:
    given = {axis: index for axis, index in enumerate(indices) if index is not None}
    if not given or any(index.dtype in ("bool", "uint8") for index in given.values()):
        return None
    axes = list(given)
    first, others = axes[0], [axis for axis in range(x.ndim) if axis not in given]
    if len(axes) == 1:
        return op.Gather(x, given[first], axis=first)
    flat: Any = 0
    for axis, index in given.items():
        flat = op.Mod(index.to("int64"), max(x.shape[axis], 1)) + flat * x.shape[axis]
    # Axes that are indexed together stay in their place if they are neighbours, and else come first.
    place = first if axes == list(range(first, first + len(axes))) else 0
    sizes = [x.shape[axis] for axis in others]
    merged = [*sizes[:place], math.prod(x.shape[axis] for axis in axes), *sizes[place:]]
    return op.Gather(x.transpose(*others[:place], *axes, *others[place:]).reshape(merged), flat, axis=place)


def _index_put(x: Tensor, indices: Indices, values: Tensor, accumulate: bool = False) -> Tensor | None:
    places = _index(x.constant(np.arange(x.size).reshape(x.shape), "int64"), indices)
    if places is None:
        return None
    values = values.reshape(values.shape[max(values.ndim - places.ndim, 0) :]).to(x.dtype)
    flat = [part.reshape([part.size]) for part in (x, places, values.expand(places.shape))]
    return op.ScatterElements(*flat, reduction="add" if accumulate else "none")


def _along(x: Tensor, dim: int, index: Tensor) -> list[Tensor | None]:
    return [*[None] * (dim % max(x.ndim, 1)), index.reshape([index.size])]


def _scatter(reduction: str) -> Callable[..., Tensor | None]:
    def rule(
        x: Tensor, dim: int, index: Tensor, src: Tensor | None = None, value: Any = None
    ) -> Tensor | None:
        if not index.size or not x.ndim:
            return None
        if src is None:
            src = as_tensor(value, x.dtype, x).expand(index.shape)
        elif src.shape != index.shape:
            src = op.Slice(src, [0] * src.ndim, index.shape)
        return op.ScatterElements(x, index, src, axis=dim, reduction=reduction)

    return rule


def _embedding(weight: Tensor, indices: Tensor, padding_idx: int = -1, *, notebook: Any) -> Tensor:
    rows = op.Gather(weight, indices)
    if padding_idx < 0:
        return rows
    return op.Where((indices == padding_idx).reshape((*indices.shape, 1)), notebook.detached(rows), rows)


_ZEROS = "zeros zeros_like new_zeros zero empty empty_like new_empty empty_strided new_empty_strided"
RULES = {
    **dict.fromkeys(_ZEROS.split(), _filled(0)),
    **dict.fromkeys(("ones", "ones_like", "new_ones"), _filled(1)),
    **dict.fromkeys(("full", "full_like", "new_full"), _full),
    "scalar_tensor": _scalar,
    "fill": lambda x, value, *, to, shape: as_tensor(value, to, x).expand(shape),
    "clone": lambda x: x,
    "_to_copy": lambda x, *, to: as_tensor(x, to, x),
    "copy": lambda x, src, *, to, shape: as_tensor(src, to, x).expand(shape),
    "cat": _cat,
    "stack": lambda tensors, dim=0, *, to: _cat([op.Unsqueeze(x, [dim]) for x in tensors], dim, to=to),
    "constant_pad_nd": _pad,
    "flip": _flip,
    "roll": _roll,
    "repeat": _repeat,
    "tril": lambda x, diagonal=0: op.Trilu(x, diagonal, upper=0),
    "triu": lambda x, diagonal=0: op.Trilu(x, diagonal, upper=1),
    "index": _index,
    "index_select": lambda x, dim, index: op.Gather(x, index, axis=dim),
    "gather": lambda x, dim, index: op.GatherElements(x, index, axis=dim),
    "embedding": _embedding,
    "index_put": _index_put,
    "_index_put_impl": lambda x, indices, values, accumulate=False, unsafe=False: _index_put(
        x, indices, values, accumulate
    ),
    "index_copy": lambda x, dim, index, source: _index_put(x, _along(x, dim, index), source),
    "index_add": lambda x, dim, index, source, alpha=1: _index_put(
        x, _along(x, dim, index), scaled(source, alpha, x.dtype), True
    ),
    "scatter": _scatter("none"),
    "scatter_add": _scatter("add"),
}

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from opconform import Kernel, Unsupported, dtypes
from opconform.conventions import composed, expanded, new_axes, reshaped
from opconform_torch.kernels.elementwise import torch_dtype

_PAD_MODES = {"reflect": "reflect", "edge": "replicate", "wrap": "circular"}


def number(tensor: Tensor) -> Any:
    """For an argument that torch takes as a Python number."""
    if tensor.requires_grad:
        raise Unsupported("torch takes this input as a number, which has no gradient")
    return tensor.item()


def unsqueeze(x: Tensor, axes: Tensor) -> Tensor:
    for axis in new_axes(x, axes):
        x = x.unsqueeze(axis)
    return x


def split(
    x: Tensor, sizes: Tensor | None, *, axis: int, num_outputs: int | None, outputs: int
) -> list[Tensor]:
    return list(x.chunk(outputs, axis) if sizes is None else x.split(sizes.tolist(), axis))


def slice_(x: Tensor, starts: Tensor, ends: Tensor, axes: Tensor | None, steps: Tensor | None) -> Tensor:
    """torch steps only forward, so a backward slice is a forward one of the flipped axis."""
    for index, (start, end) in enumerate(zip(starts.tolist(), ends.tolist())):
        axis = index if axes is None else int(axes[index])
        step = 1 if steps is None else int(steps[index])
        if step < 0:
            x, start, end, step = x.flip(axis), min(-1 - start, x.size(axis) - 1), -1 - end, -step
        x = torch.ops.aten.slice(x, axis, start, end, step)
    return x


def pad(x: Tensor, pads: Tensor, value: Tensor | None, axes: Tensor | None, *, mode: str) -> Tensor:
    widths = [[0, 0] for _ in x.shape]
    for axis, width in zip(range(x.ndim) if axes is None else axes.tolist(), pads.view(2, -1).T.tolist()):
        widths[axis] = width
    last_first = [size for width in reversed(widths) for size in width]
    if mode == "constant":
        if any(sum(width) >= -n > min(width) for n, width in zip(x.shape, widths)):
            raise Unsupported("torch cannot crop what it pads")
        return torch.constant_pad_nd(x, last_first, 0 if value is None else number(value))
    if mode != "edge" and any(max(width) > n - (mode == "reflect") > -1 for n, width in zip(x.shape, widths)):
        raise Unsupported("torch goes round an axis only once")
    # It pads all but one or two leading axes.
    leading = next((axis for axis, width in enumerate(widths[:2]) if any(width)), min(x.ndim - 1, 2))
    padded = functional.pad(x if leading else x[None], last_first[: 2 * (x.ndim - leading)], _PAD_MODES[mode])
    return padded if leading else padded[0]


def channel_first_blocks(shuffle: Kernel) -> Kernel:
    def kernel(x: Tensor, *, blocksize: int, mode: str) -> Any:
        if mode != "CRD":
            raise Unsupported("torch orders blocks only as CRD does")
        return shuffle(x, blocksize)

    return kernel


def constant_of_shape(shape: Tensor, *, value: Any) -> Tensor:
    dtype = getattr(torch, dtypes.name_of(value))
    return torch.full(shape.tolist(), dtypes.widest(value).item(), dtype=dtype)


def constant(*, value: Any) -> Tensor:
    return torch.tensor(dtypes.widest(value), dtype=getattr(torch, dtypes.name_of(value)))


def eye_like(x: Tensor, *, dtype: int | None) -> Tensor:
    rows, columns = x.shape
    return torch.eye(rows, columns, dtype=x.dtype if dtype is None else torch_dtype(dtype))


def range_(start: Tensor, limit: Tensor, delta: Tensor) -> Tensor:
    first, last, step = map(number, (start, limit, delta))
    if (last - first) * step < 0:
        raise Unsupported("torch refuses a step that leads away from the limit")
    return torch.arange(first, last, step, dtype=start.dtype)


def one_hot(indices: Tensor, depth: Tensor, values: Tensor, *, axis: int) -> Tensor:
    if indices.dtype != torch.int64 or ((indices < 0) | (indices >= int(depth))).any():
        raise Unsupported("torch takes only int64 indices from 0 to depth - 1")
    return torch.where(functional.one_hot(indices, int(depth)).bool(), values[1], values[0]).movedim(-1, axis)


KERNELS: dict[str, Kernel] = {
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Constant": constant,
    "ConstantOfShape": constant_of_shape,
    "DepthToSpace": channel_first_blocks(torch.pixel_shuffle),
    "Expand": lambda x, shape: x.expand(expanded(x, shape)),
    "EyeLike": eye_like,
    "Flatten": lambda x, *, axis: x.reshape(x.shape[:axis].numel(), x.shape[axis:].numel()),
    "Identity": lambda x: x.view_as(x),
    "OneHot": composed(one_hot),
    "Pad": pad,
    "Range": range_,
    "Reshape": lambda x, shape, *, allowzero: x.reshape(reshaped(x, shape, allowzero)),
    "Shape": lambda x, *, start, end: torch.tensor(x.shape[start:end], dtype=torch.int64),
    "Size": lambda x: torch.tensor(x.numel()),
    "Slice": slice_,
    "SpaceToDepth": channel_first_blocks(torch.pixel_unshuffle),
    "Split": split,
    "Squeeze": lambda x, axes: x.squeeze() if axes is None else x.squeeze(axes.tolist()),
    "Tile": lambda x, repeats: x.repeat(repeats.tolist()),
    "Transpose": lambda x, *, perm: x.permute(perm),
    "Trilu": lambda x, k, *, upper: (torch.triu if upper else torch.tril)(x, 0 if k is None else int(k)),
    "Unsqueeze": unsqueeze,
}

import torch
from torch import Tensor

from opconform import Kernel


def expand(x: Tensor, shape: Tensor) -> Tensor:
    """ONNX lets a 1 in the target keep the input's size, which torch writes as -1."""
    sizes = [1] * (x.ndim - len(shape)) + shape.tolist()
    new = len(sizes) - x.ndim
    return x.expand([-1 if size == 1 and axis >= new else size for axis, size in enumerate(sizes)])


def reshape(x: Tensor, shape: Tensor, *, allowzero: int) -> Tensor:
    return x.reshape(
        [size if size or allowzero else x.size(axis) for axis, size in enumerate(shape.tolist())]
    )


def split(
    x: Tensor, sizes: Tensor | None, *, axis: int, num_outputs: int | None, outputs: int
) -> list[Tensor]:
    return list(x.chunk(outputs, axis) if sizes is None else x.split(sizes.tolist(), axis))


KERNELS: dict[str, Kernel] = {
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Expand": expand,
    "Identity": lambda x: x.view_as(x),
    "Reshape": reshape,
    "Split": split,
    "Transpose": lambda x, *, perm: x.permute(perm),
}

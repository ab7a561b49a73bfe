import paddle
from paddle import Tensor

from opconform import Kernel, Unsupported, conventions


def reshape(x: Tensor, shape: Tensor, *, allowzero: int) -> Tensor:
    if allowzero and x.size and 0 in shape.tolist():
        raise Unsupported("it takes a zero literally only if the input is empty")
    return paddle.reshape(x, conventions.reshaped(x, shape, allowzero))


def split(
    x: Tensor, sizes: Tensor | None, *, axis: int, num_outputs: int | None, outputs: int
) -> list[Tensor]:
    return paddle.split(x, conventions.split_sizes(x, sizes, axis, outputs), axis)


def gather(x: Tensor, indices: Tensor, *, axis: int) -> Tensor:
    if indices.ndim > 1:
        raise Unsupported("its gather takes one index or a vector of them")
    return paddle.gather(x, indices, axis)


KERNELS: dict[str, Kernel] = {
    "Concat": lambda *parts, axis: paddle.concat(parts, axis),
    "Expand": lambda x, shape: paddle.expand(x, conventions.expanded(x, shape)),
    "Flatten": lambda x, *, axis: paddle.reshape(x, conventions.flattened(x, axis)),
    "Gather": gather,
    "GatherElements": lambda x, indices, *, axis: paddle.take_along_axis(x, indices, axis, broadcast=False),
    "GatherND": lambda x, indices: paddle.gather_nd(x, indices),
    "Identity": lambda x: paddle.assign(x),
    "Reshape": reshape,
    "Slice": lambda x, starts, ends, axes, steps: x[conventions.slices(x, starts, ends, axes, steps)],
    "Split": split,
    "Squeeze": lambda x, axes: paddle.squeeze(x, conventions.squeezed_axes(axes)),
    "Tile": lambda x, repeats: paddle.tile(x, repeats.tolist()),
    "Transpose": lambda x, *, perm: paddle.transpose(x, perm),
    "Trilu": lambda x, k, *, upper: (paddle.triu if upper else paddle.tril)(x, 0 if k is None else k.item()),
    "Unsqueeze": lambda x, axes: paddle.unsqueeze(x, conventions.new_axes(x, axes)),
}

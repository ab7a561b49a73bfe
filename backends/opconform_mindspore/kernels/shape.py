import functools

from mindspore import Tensor, ops

from opconform import Kernel
from opconform.conventions import expanded, flattened, new_axes, reshaped, split_sizes, squeezed_axes


def unsqueeze(x: Tensor, axes: Tensor) -> Tensor:
    return functools.reduce(ops.expand_dims, new_axes(x, axes), x)


KERNELS: dict[str, Kernel] = {
    "Concat": lambda *parts, axis: ops.cat(parts, axis),
    "Expand": lambda x, shape: ops.broadcast_to(x, expanded(x, shape)),
    "Flatten": lambda x, *, axis: ops.reshape(x, flattened(x, axis)),
    "Identity": lambda x: ops.identity(x),
    "Reshape": lambda x, shape, *, allowzero: ops.reshape(x, reshaped(x, shape, allowzero)),
    "Split": lambda x, sizes, *, axis, num_outputs, outputs: ops.split(
        x, split_sizes(x, sizes, axis, outputs), axis
    ),
    "Squeeze": lambda x, axes: ops.squeeze(x, squeezed_axes(axes)),
    "Tile": lambda x, repeats: ops.tile(x, tuple(repeats.tolist())),
    "Transpose": lambda x, *, perm: ops.transpose(x, tuple(perm)),
    "Unsqueeze": unsqueeze,
}

from typing import Any

import jax.numpy as jnp
from jax import Array, lax, nn

from opconform import Kernel
from opconform.conventions import Ints, composed, pad_pairs, plain


def conv(
    x: Array, w: Array, b: Array | None, *, strides: Ints, dilations: Ints, pads: Ints, group: int, **_: Any
) -> Array:
    """The other attributes have already been turned into explicit pads."""
    y = lax.conv_general_dilated(x, w, strides, pad_pairs(pads), None, dilations, feature_group_count=group)
    return y if b is None else y + lax.broadcast_in_dim(b, y.shape, [1])


KERNELS: dict[str, Kernel] = {
    "Conv": composed(conv, lambda x, w, bias="": bias),
    "Det": plain(jnp.linalg.det),
    "Einsum": lambda *operands, equation: jnp.einsum(equation, *operands),
    "LogSoftmax": lambda x, *, axis: nn.log_softmax(x, axis),
    "MatMul": plain(jnp.matmul),
    "Softmax": lambda x, *, axis: nn.softmax(x, axis),
}

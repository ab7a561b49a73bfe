from collections.abc import Container, Sequence
from typing import Any

import paddle
from paddle import Tensor, nn
from paddle.nn import functional

from opconform import Kernel, Unsupported
from opconform.conventions import Ints, for_rank, normalised_shape, pad_pairs, plain, with_relu6


def conv(
    x: Tensor,
    w: Tensor,
    b: Tensor | None,
    *,
    strides: Ints,
    dilations: Ints,
    pads: Ints,
    group: int,
    **_: Any,
) -> Tensor:
    padding = [width for pair in pad_pairs(pads) for width in pair]
    return for_rank(functional, "conv{}d", x)(x, w, b, strides, padding, dilations, group)


def layer_norm(x: Tensor, scale: Tensor, bias: Tensor | None, *, axis: int, epsilon: float) -> Tensor:
    shape = normalised_shape(x, axis, scale, bias)
    if len(shape) == x.ndim or epsilon > 1.0001e-3:
        raise Unsupported("its layer_norm needs a batch axis, and an epsilon of at most 0.001")
    return functional.layer_norm(x, shape, scale.flatten(), None if bias is None else bias.flatten(), epsilon)


def param_grad_add(
    x: Tensor,
    dy: Tensor,
    dweight: Tensor | None,
    dbias: Tensor | None,
    *,
    has_bias: bool,
    multi_precision: bool,
    into: Container[int],
) -> tuple[Tensor, Tensor]:
    """Paddle's kernel always accumulates in place, so it gets copies of what the case wants kept."""
    totals = [t if t is None or i in into else t.clone() for i, t in enumerate((dweight, dbias))]
    return paddle._C_ops.fused_linear_param_grad_add(x, dy, *totals, multi_precision, has_bias)


def with_weights(cell: nn.Layer, parameters: Sequence[Tensor]) -> nn.Layer:
    """`cell`, computing with these tensors in place of its own parameters."""
    vars(cell).update(zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parameters))
    return cell


def rnn_cell(x: Tensor, h: Tensor, *parameters: Tensor, activation: str) -> Tensor:
    cell = nn.SimpleRNNCell(1, 1, "relu" if activation == "relu6" else activation)
    h_next, _ = with_weights(cell, parameters)(x, h)
    return functional.relu6(h_next) if activation == "relu6" else h_next


KERNELS: dict[str, Kernel] = {
    "Conv": conv,
    "FusedLinearParamGradAdd": param_grad_add,
    "LSTMCell": lambda x, h, c, *parameters: with_weights(nn.LSTMCell(1, 1), parameters)(x, (h, c))[1],
    "LayerNormalization": layer_norm,
    "LogSoftmax": lambda x, *, axis: functional.log_softmax(x, axis),
    "MatMul": plain(paddle.matmul),
    "RNNCell": with_relu6(rnn_cell),
    "Softmax": lambda x, *, axis: functional.softmax(x, axis),
}

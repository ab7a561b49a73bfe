from mindspore import Tensor, ops
from mindspore.nn.layer import rnn_cells
from mindspore.ops.auto_generate import BiasAddGrad

from opconform import Kernel, Unsupported
from opconform.conventions import from_front, plain, with_relu6


def require_channels(x: Tensor, axis: int) -> None:
    if x.ndim > 5 or from_front(axis, x.ndim) != 1:
        raise Unsupported("on the CPU its bias lies along axis 1 of two to five")


def bias_add(x: Tensor, bias: Tensor, *, axis: int) -> Tensor:
    require_channels(x, axis)
    return ops.BiasAdd()(x, bias)


def bias_add_grad(dy: Tensor, *, axis: int) -> Tensor:
    require_channels(dy, axis)
    return BiasAddGrad()(dy)


def rnn_cell(x: Tensor, h: Tensor, *parameters: Tensor, activation: str) -> Tensor:
    step = rnn_cells._rnn_tanh_cell if activation == "tanh" else rnn_cells._rnn_relu_cell
    h_next = step(x, h, *parameters)
    return ops.relu6(h_next) if activation == "relu6" else h_next


# The cells are the functions behind nn.RNNCell and nn.LSTMCell, which take the weights as arguments.
KERNELS: dict[str, Kernel] = {
    "BiasAdd": bias_add,
    "BiasAddGrad": bias_add_grad,
    "LSTMCell": lambda x, h, c, *parameters: rnn_cells._lstm_cell(x, (h, c), *parameters),
    "LogSoftmax": lambda x, *, axis: ops.log_softmax(x, axis),
    "MatMul": plain(ops.matmul),
    "RNNCell": with_relu6(rnn_cell),
    "Softmax": lambda x, *, axis: ops.softmax(x, axis),
}

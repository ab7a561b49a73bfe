from mindspore import Tensor, nn, ops
from mindspore.ops.auto_generate import BiasAddGrad

from opconform import Kernel, Unsupported
from opconform.conventions import from_front, plain, with_weights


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
    if activation == "relu6":
        return ops.relu6(rnn_cell(x, h, *parameters, activation="relu"))
    return with_weights(nn.RNNCell(1, 1, nonlinearity=activation), parameters)(x, h)


KERNELS: dict[str, Kernel] = {
    "BiasAdd": bias_add,
    "BiasAddGrad": bias_add_grad,
    "LSTMCell": lambda x, h, c, *parameters: with_weights(nn.LSTMCell(1, 1), parameters)(x, (h, c)),
    "LogSoftmax": lambda x, *, axis: ops.log_softmax(x, axis),
    "MatMul": plain(ops.matmul),
    "RNNCell": rnn_cell,
    "Softmax": lambda x, *, axis: ops.softmax(x, axis),
}

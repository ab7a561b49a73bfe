"""Single steps of recurrent networks, beyond ONNX. Kernels may store each part in the tensors' dtype."""

from opconform.ops.core import Tensor, composite, op, require

# Weights this small keep the gates of a cell of usual size off their flat ends.
_WEIGHTS = {name: {"normal": [0, 0.3]} for name in ("w_ih", "w_hh")}


def _preactivation(gates: int, x: Tensor, h: Tensor, *parameters: Tensor) -> Tensor:
    fits = x.ndim == h.ndim == 2 and x.shape[0] == h.shape[0]
    require(fits, f"x {list(x.shape)} and h {list(h.shape)} must be matrices with one batch size")
    rows = gates * h.shape[1]
    shapes = {"w_ih": (rows, x.shape[1]), "w_hh": (rows, h.shape[1]), "b_ih": (rows,), "b_hh": (rows,)}
    for (name, shape), given in zip(shapes.items(), parameters):
        require(given.shape == shape, f"{name} must have shape {list(shape)}, not {list(given.shape)}")
    w_ih, w_hh, b_ih, b_hh = parameters
    # Each product is a part of its own, since a kernel may store it before adding the bias.
    return (op.Gemm(x, w_ih, transB=1) + b_ih) + (op.Gemm(h, w_hh, transB=1) + b_hh)


@composite("RNNCell", outputs=("h_next",), choices={"activation": ("tanh", "relu", "relu6")}, domain=_WEIGHTS)
def rnn_cell(
    x: Tensor, h: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Tensor, b_hh: Tensor, *, activation: str = "tanh"
) -> Tensor:
    z = _preactivation(1, x, h, w_ih, w_hh, b_ih, b_hh)
    return op.Tanh(z) if activation == "tanh" else op.Relu(z) if activation == "relu" else op.Clip(z, 0, 6)


@composite("LSTMCell", outputs=("h_next", "c_next"), domain=_WEIGHTS)
def lstm_cell(
    x: Tensor, h: Tensor, c: Tensor, w_ih: Tensor, w_hh: Tensor, b_ih: Tensor, b_hh: Tensor
) -> tuple[Tensor, Tensor]:
    require(c.shape == h.shape, f"c must have h's shape {list(h.shape)}, not {list(c.shape)}")
    z = _preactivation(4, x, h, w_ih, w_hh, b_ih, b_hh)
    enter, forget, cell, output = op.Split(z, axis=1, num_outputs=4, outputs=4)
    c_next = op.Sigmoid(forget) * c + op.Sigmoid(enter) * op.Tanh(cell)
    return op.Sigmoid(output) * op.Tanh(c_next), c_next

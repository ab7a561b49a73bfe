"""Operators beyond ONNX that a runtime has kernels for under another name."""

from typing import Any

from opconform import Kernel, Tensor, Unsupported, op


def _once(x: Tensor) -> Tensor:
    """As the only time step, or the only direction."""
    return x.reshape((1, *x.shape))


def _layer_inputs(x: Tensor, h: Tensor, w: Tensor, r: Tensor, *biases: Tensor) -> list[Tensor | None]:
    if 0 in h.shape[1:]:
        raise Unsupported("ONNX's recurrent operators need a hidden size of 1 or more")
    return [_once(x), _once(w), _once(r), _once(op.Concat(*biases, axis=0)), None, _once(h)]


def rnn_cell(x: Tensor, h: Tensor, *parameters: Tensor, activation: str) -> Tensor:
    attrs: dict[str, Any] = {
        "activations": ["Tanh" if activation == "tanh" else "Relu"],
        "clip": 6.0 if activation == "relu6" else None,
    }
    _, h_next = op.RNN(*_layer_inputs(x, h, *parameters), hidden_size=h.shape[1], outputs=2, **attrs)
    return h_next.reshape(h.shape)


def _in_onnx_order(stacked: Tensor) -> Tensor:
    enter, forget, cell, output = op.Split(stacked, axis=0, num_outputs=4, outputs=4)
    return op.Concat(enter, output, forget, cell, axis=0)


def lstm_cell(x: Tensor, h: Tensor, c: Tensor, *parameters: Tensor) -> list[Tensor]:
    inputs = _layer_inputs(x, h, *map(_in_onnx_order, parameters))
    _, *state = op.LSTM(*inputs, _once(c), hidden_size=h.shape[1], outputs=3)
    return [part.reshape(h.shape) for part in state]


REWRITES: dict[str, Kernel] = {"LSTMCell": lstm_cell, "RNNCell": rnn_cell}

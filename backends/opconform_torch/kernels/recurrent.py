from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence, pad_packed_sequence

from opconform import Kernel, Unsupported


def rnn_cell(*inputs: Tensor, activation: str) -> Tensor:
    if activation == "tanh":
        return torch.rnn_tanh_cell(*inputs)
    h_next = torch.rnn_relu_cell(*inputs)
    return torch.nn.functional.relu6(h_next) if activation == "relu6" else h_next


def _parameters(w: Tensor, r: Tensor, b: Tensor | None, order: Sequence[int]) -> list[Tensor]:
    """Direction by direction, with ONNX's gates in torch's `order`."""
    kinds = [w, r] if b is None else [w, r, *b.chunk(2, dim=1)]
    gates = [kind[direction].chunk(len(order)) for direction in range(len(w)) for kind in kinds]
    return [torch.cat([parts[gate] for gate in order]) for parts in gates]


def _layer(
    kernels: dict[tuple[str, ...], Kernel],
    order: Sequence[int],
    inputs: Sequence[Any],
    hidden_size: int,
    activations: Sequence[str],
    direction: str,
    layout: int,
) -> list[Tensor]:
    """`kernels` has torch's function for each choice of one direction's activations that it offers."""
    x, w, r, b, lengths, *initial = inputs
    count = 2 if direction == "bidirectional" else 1
    kernel = next((f for names, f in kernels.items() if names * count == tuple(activations)), None)
    if kernel is None:
        raise Unsupported(f"torch has no such layer with the activations {', '.join(activations)}")
    if direction == "reverse":
        raise Unsupported("torch runs a layer in reverse only as half of a bidirectional one")
    zeros = x.new_zeros(count, x.shape[0 if layout else 1], hidden_size)
    states = [zeros if state is None else state.transpose(0, layout) for state in initial]
    # One layer with no dropout, in training mode, which some devices need for a backward pass.
    settings = (_parameters(w, r, b, order), b is not None, 1, 0.0, True, count == 2)
    if lengths is None:
        y, *last = kernel(x, states if len(states) > 1 else states[0], *settings, bool(layout))
    else:
        if 0 in lengths:
            raise Unsupported("torch does not pack empty sequences")
        data, sizes, *orders = pack_padded_sequence(x, lengths.cpu(), bool(layout), enforce_sorted=False)
        states = [state[:, orders[0]] for state in states]
        y, *last = kernel(data, sizes, states if len(states) > 1 else states[0], *settings)
        y, _ = pad_packed_sequence(PackedSequence(y, sizes, *orders), bool(layout), 0.0, x.shape[layout])
        last = [state[:, orders[1]] for state in last]
    y = y.unflatten(2, (count, hidden_size))
    return [y if layout else y.transpose(1, 2), *(state.transpose(0, layout) for state in last)]


def rnn(*inputs: Any, hidden_size: int, activations: list[str], direction: str, layout: int) -> list[Tensor]:
    kernels: dict[Any, Kernel] = {("Tanh",): torch.rnn_tanh, ("Relu",): torch.rnn_relu}
    return _layer(kernels, [0], _padded(inputs, 6), hidden_size, activations, direction, layout)


def gru(
    *inputs: Any,
    hidden_size: int,
    activations: list[str],
    direction: str,
    layout: int,
    linear_before_reset: int,
) -> list[Tensor]:
    if not linear_before_reset:
        raise Unsupported("torch's GRU always applies the reset gate after the linear step")
    kernels: dict[Any, Kernel] = {("Sigmoid", "Tanh"): torch.gru}
    return _layer(kernels, [1, 0, 2], _padded(inputs, 6), hidden_size, activations, direction, layout)


def lstm(*inputs: Any, hidden_size: int, activations: list[str], direction: str, layout: int) -> list[Tensor]:
    *others, peepholes = _padded(inputs, 8)
    if peepholes is not None:
        raise Unsupported("torch's LSTM has no peepholes")
    kernels: dict[Any, Kernel] = {("Sigmoid", "Tanh", "Tanh"): torch.lstm}
    return _layer(kernels, [0, 2, 3, 1], others, hidden_size, activations, direction, layout)


def _padded(inputs: Sequence[Any], count: int) -> list[Any]:
    return [*inputs, *[None] * (count - len(inputs))]


KERNELS: dict[str, Kernel] = {
    "GRU": gru,
    "LSTM": lstm,
    "LSTMCell": lambda x, h, c, *parameters: torch.lstm_cell(x, (h, c), *parameters),
    "RNN": rnn,
    "RNNCell": rnn_cell,
}

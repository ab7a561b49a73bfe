from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from opconform import Kernel, Unsupported
from opconform.conventions import with_relu6

_PARAMETERS = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")


def _cell(kind: Kernel, x: Tensor, state: Any, parameters: Sequence[Tensor]) -> Any:
    """Modules are made on the meta device, since their own parameters are never used."""
    module = kind(parameters[0].size(-1), parameters[1].size(-1), device="meta")
    return functional_call(module, dict(zip(_PARAMETERS, parameters)), (x, state))


def rnn_cell(x: Tensor, h: Tensor, *parameters: Tensor, activation: str) -> Tensor:
    h_next = _cell(partial(nn.RNNCell, nonlinearity=activation.removesuffix("6")), x, h, parameters)
    return nn.functional.relu6(h_next) if activation == "relu6" else h_next


def _parameters(w: Tensor, r: Tensor, b: Tensor | None, order: Sequence[int]) -> dict[str, Tensor]:
    """With ONNX's gates in torch's `order`."""
    kinds = zip(_PARAMETERS, [w, r] if b is None else [w, r, *b.chunk(2, dim=1)])
    gates = {
        f"{name}_l0{'_reverse' if direction else ''}": kind[direction].chunk(len(order))
        for name, kind in kinds
        for direction in range(len(w))
    }
    return {name: torch.cat([parts[gate] for gate in order]) for name, parts in gates.items()}


def _layer(
    kernels: dict[tuple[str, ...], Kernel],
    order: Sequence[int],
    inputs: Sequence[Any],
    hidden_size: int,
    activations: Sequence[str],
    direction: str,
    layout: int,
) -> list[Tensor]:
    """`kernels` has torch's module for each choice of one direction's activations that it offers."""
    x, w, r, b, lengths, *initial = inputs
    count = 2 if direction == "bidirectional" else 1
    kernel = next((f for names, f in kernels.items() if names * count == tuple(activations)), None)
    if kernel is None:
        raise Unsupported(f"torch has no such layer with the activations {', '.join(activations)}")
    if direction == "reverse":
        raise Unsupported("torch runs a layer in reverse only as half of a bidirectional one")
    zeros = x.new_zeros(count, x.shape[0 if layout else 1], hidden_size)
    states = [zeros if state is None else state.transpose(0, layout) for state in initial]
    if len(w) != count:
        raise Unsupported("torch has a parameter for each direction, so their number cannot be wrong")
    module = kernel(
        w.size(-1),
        hidden_size,
        bias=b is not None,
        batch_first=bool(layout),
        bidirectional=count == 2,
        device="meta",
    )
    if lengths is not None and 0 in lengths:
        raise Unsupported("torch does not pack empty sequences")
    given = (
        x if lengths is None else pack_padded_sequence(x, lengths.cpu(), bool(layout), enforce_sorted=False)
    )
    y, last = functional_call(
        module, _parameters(w, r, b, order), (given, tuple(states) if len(states) > 1 else states[0])
    )
    if lengths is not None:
        y, _ = pad_packed_sequence(y, bool(layout), 0.0, x.shape[layout])
    y = y.unflatten(2, (count, hidden_size))
    return [
        y if layout else y.transpose(1, 2),
        *(state.transpose(0, layout) for state in (last if len(states) > 1 else [last])),
    ]


def rnn(*inputs: Any, hidden_size: int, activations: list[str], direction: str, layout: int) -> list[Tensor]:
    kernels: dict[Any, Kernel] = {("Tanh",): nn.RNN, ("Relu",): partial(nn.RNN, nonlinearity="relu")}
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
    kernels: dict[Any, Kernel] = {("Sigmoid", "Tanh"): nn.GRU}
    return _layer(kernels, [1, 0, 2], _padded(inputs, 6), hidden_size, activations, direction, layout)


def lstm(*inputs: Any, hidden_size: int, activations: list[str], direction: str, layout: int) -> list[Tensor]:
    *others, peepholes = _padded(inputs, 8)
    if peepholes is not None:
        raise Unsupported("torch's LSTM has no peepholes")
    kernels: dict[Any, Kernel] = {("Sigmoid", "Tanh", "Tanh"): nn.LSTM}
    return _layer(kernels, [0, 2, 3, 1], others, hidden_size, activations, direction, layout)


def _padded(inputs: Sequence[Any], count: int) -> list[Any]:
    return [*inputs, *[None] * (count - len(inputs))]


KERNELS: dict[str, Kernel] = {
    "GRU": gru,
    "LSTM": lstm,
    "LSTMCell": lambda x, h, c, *parameters: _cell(nn.LSTMCell, x, (h, c), parameters),
    "RNN": rnn,
    "RNNCell": with_relu6(rnn_cell),
}

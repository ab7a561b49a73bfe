"""Recurrent layers and their cells, step by step as torch's manual writes them.

The catalogue's layers have no projection, and would need their gates and packed sequences rearranged.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from opconform import Tensor, op
from opconform_torch.following.rules.pointwise import as_tensor

State = tuple[Tensor, ...]  # h, and for an LSTM c; each [batch, size]
# From x·Wᵀ + b, h·Rᵀ + b and the state to the next state.
Step = Callable[..., State]


class Weights(NamedTuple):
    """Of one layer in one direction."""

    w_ih: Tensor
    w_hh: Tensor
    b_ih: Tensor | None = None
    b_hh: Tensor | None = None
    w_hr: Tensor | None = None


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """In two steps, since a kernel may store the product before it adds the bias."""
    product = op.Gemm(x.to(weight.dtype), weight, transB=1)
    return product if bias is None else product + bias


def _split(x: Tensor, sizes: Sequence[int], axis: int = 0) -> Sequence[Tensor]:
    return op.Split(x, list(sizes), axis=axis, outputs=len(sizes)) if len(sizes) > 1 else [x]


def _joined(parts: Sequence[Tensor], axis: int = 0) -> Tensor:
    return op.Concat(*parts, axis=axis) if len(parts) > 1 else parts[0]


def _gates(x: Tensor, count: int) -> Sequence[Tensor]:
    return _split(x, [x.shape[1] // count] * count, axis=1)


def _lstm(from_x: Tensor, from_h: Tensor, h: Tensor, c: Tensor) -> State:
    enter, forget, cell, output = _gates(from_x + from_h, 4)
    c = op.Sigmoid(forget) * c + op.Sigmoid(enter) * op.Tanh(cell)
    return op.Sigmoid(output) * op.Tanh(c), c


def _gru(from_x: Tensor, from_h: Tensor, h: Tensor) -> State:
    (x_reset, x_update, x_new), (h_reset, h_update, h_new) = _gates(from_x, 3), _gates(from_h, 3)
    reset, update = op.Sigmoid(x_reset + h_reset), op.Sigmoid(x_update + h_update)
    return ((1 - update) * op.Tanh(x_new + reset * h_new) + update * h,)


_STEPS: dict[str, Step] = {
    "lstm": _lstm,
    "gru": _gru,
    "rnn_tanh": lambda from_x, from_h, h: (op.Tanh(from_x + from_h),),
    "rnn_relu": lambda from_x, from_h, h: (op.Relu(from_x + from_h),),
}


def _advanced(step: Step, from_x: Tensor, state: State, weights: Weights) -> State:
    h, *others = step(from_x, _linear(state[0], weights.w_hh, weights.b_hh), *state)
    return (h if weights.w_hr is None else _linear(h, weights.w_hr, None), *others)


def _scan(
    step: Step, x: Tensor, batch_sizes: Sequence[int], state: State, weights: Weights, backwards: bool
) -> tuple[Tensor, State]:
    """Every h, and the last state. `x` is packed: for each time, a row for each running sequence."""
    from_x = _split(_linear(x, weights.w_ih, weights.b_ih), batch_sizes)
    history: dict[int, Tensor] = {}
    for time in range(len(batch_sizes))[:: -1 if backwards else 1]:
        running, waiting = batch_sizes[time], state[0].shape[0] - batch_sizes[time]
        parts = [_split(each, [running, waiting]) if waiting else [each] for each in state]
        updated = _advanced(step, from_x[time], tuple(each[0] for each in parts), weights)
        state = tuple(_joined([new, *old[1:]]) for new, old in zip(updated, parts))
        history[time] = updated[0]
    return _joined([history[time] for time in sorted(history)]), state


def _grouped(params: Sequence[Tensor], count: int, has_biases: bool) -> list[Weights]:
    names = [name for name in Weights._fields if has_biases or not name.startswith("b_")]
    each = len(params) // count
    return [Weights(**dict(zip(names, params[i * each : (i + 1) * each]))) for i in range(count)]


def _state(hx: Tensor | Sequence[Tensor], dtype: str) -> State:
    return tuple(each.to(dtype) for each in ([hx] if isinstance(hx, Tensor) else hx))


def _dtype_of_products(to: str, device: str) -> str:
    """Autocast narrows the products, though the state may stay in float32."""
    if to == "float32" and torch.is_autocast_enabled(device):
        return str(torch.get_autocast_dtype(device)).removeprefix("torch.")
    return to


def _layers(step: Step) -> Callable[..., State | None]:
    def rule(
        x: Tensor,
        hx: Tensor | Sequence[Tensor],
        params: Sequence[Tensor],
        has_biases: bool,
        num_layers: int,
        dropout: float,
        train: bool,
        bidirectional: bool,
        batch_first: bool = False,
        batch_sizes: Tensor | None = None,
        *,
        to: str,
        device: str,
    ) -> State | None:
        if (dropout and train and num_layers > 1) or not x.size:
            return None
        x = x.transpose(1, 0, 2) if batch_first else x
        leading, directions = x.shape[:-1], 2 if bidirectional else 1
        sizes = [x.shape[1]] * x.shape[0] if batch_sizes is None else batch_sizes.static()
        dtype = _dtype_of_products(to, device)
        weights = _grouped([each.to(dtype) for each in params], num_layers * directions, has_biases)
        initial = [_split(each, [1] * len(weights)) for each in _state(hx, to)]
        x, finals = x.reshape((sum(sizes), x.shape[-1])), []
        for layer in range(num_layers):
            histories = []
            for direction in range(directions):
                index = layer * directions + direction
                state = tuple(each[index].reshape(each[index].shape[1:]) for each in initial)
                history, final = _scan(step, x, sizes, state, weights[index], backwards=direction == 1)
                histories.append(history)
                finals.append(final)
            x = _joined(histories, axis=1)
        y = x.reshape((*leading, x.shape[-1]))
        return (y.transpose(1, 0, 2) if batch_first else y, *map(_joined, zip(*finals)))

    return rule


def _cell(step: Step) -> Callable[..., State]:
    def rule(
        x: Tensor,
        hx: Tensor | Sequence[Tensor],
        w_ih: Tensor,
        w_hh: Tensor,
        b_ih: Tensor | None = None,
        b_hh: Tensor | None = None,
        *,
        to: str,
        device: str,
    ) -> State:
        dtype = _dtype_of_products(to, device)
        b_ih, b_hh = (None if bias is None else bias.to(dtype) for bias in (b_ih, b_hh))
        weights = Weights(w_ih.to(dtype), w_hh.to(dtype), b_ih, b_hh)
        return _advanced(step, _linear(x, weights.w_ih, b_ih), _state(hx, to), weights)

    return rule


def _packed(x: Tensor, lengths: Tensor, batch_first: bool) -> tuple[Tensor, Tensor]:
    x = x.transpose(1, 0, *range(2, x.ndim)) if batch_first else x
    ends = np.array(lengths.static())
    is_running = np.arange(ends.max())[:, None] < ends
    rows = x.reshape((x.shape[0] * x.shape[1], *x.shape[2:]))
    return op.Gather(rows, np.flatnonzero(is_running)), x.constant(is_running.sum(1), "int64")


def _padded(
    rows: Tensor, batch_sizes: Tensor, batch_first: bool, padding_value: Any, total_length: int
) -> tuple[Tensor, Tensor]:
    sizes = np.array(batch_sizes.static())
    is_running = np.arange(sizes[0]) < np.pad(sizes, (0, max(total_length - len(sizes), 0)))[:, None]
    places = np.where(is_running, np.cumsum(is_running).reshape(is_running.shape) - 1, rows.shape[0])
    padding = as_tensor(padding_value, rows.dtype, rows).expand((1, *rows.shape[1:]))
    padded = op.Gather(op.Concat(rows, padding, axis=0), places.T if batch_first else places)
    return padded, rows.constant(is_running.sum(0), "int64")


RULES = {
    **{name: _layers(step) for name, step in _STEPS.items()},
    **{f"{name}_cell": _cell(step) for name, step in _STEPS.items()},
    "_pack_padded_sequence": _packed,
    "_pad_packed_sequence": _padded,
}

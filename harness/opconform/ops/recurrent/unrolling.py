"""What RNN, GRU and LSTM share: checking shapes, and running a step over time in each direction."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform.ops.accuracy import Error, revised, unspecified
from opconform.ops.accuracy.error import SIGMAS
from opconform.ops.core import Tensor, op, require
from opconform.ops.recurrent.activations import Activation, activations_named

State = tuple[Tensor, ...]  # h, and for an LSTM c; each [batch, hidden]


class Direction(NamedTuple):
    """One direction's parameters, other than those that act on the input."""

    r: Tensor  # transposed: [hidden, gates * hidden]
    r_bias: Tensor | None
    peepholes: Tensor | None
    activations: Sequence[Activation]


# Given a direction, the function from one step's x·Wᵀ + Wb and the state to the next state.
Cell = Callable[[Direction], Callable[..., State]]


def pieces(x: Tensor, count: int, axis: int = -1) -> Sequence[Tensor]:
    return op.Split(x, [x.shape[axis] // count] * count, axis=axis, outputs=count) if count > 1 else [x]


def plus(x: Tensor, bias: Tensor | None) -> Tensor:
    return x if bias is None else x + bias


def _unstacked(x: Tensor) -> list[Tensor]:
    return [piece.reshape(x.shape[1:]) for piece in pieces(x, x.shape[0], axis=0)] if x.shape[0] else []


def _stacked(parts: Sequence[Tensor], axis: int = 0) -> Tensor:
    shape = (*parts[0].shape[:axis], 1, *parts[0].shape[axis:])
    parts = [part.reshape(shape) for part in parts]
    return op.Concat(*parts, axis=axis) if len(parts) > 1 else parts[0]


def direction_count(direction: str) -> int:
    return 2 if direction == "bidirectional" else 1


def _check_shapes(inputs: Mapping[str, Tensor | None], gates: int, attrs: Mapping[str, Any]) -> None:
    x, hidden, directions = inputs["X"], attrs["hidden_size"], direction_count(attrs["direction"])
    assert x is not None
    require(x.ndim == 3, f"X must have three axes, not {x.ndim}")
    require(hidden > 0, f"hidden_size must be positive, not {hidden}")
    batch, length = x.shape[:2] if attrs["layout"] else x.shape[1::-1]
    require(length > 0, "X has no time step, so there is no last output")
    state = (batch, directions, hidden) if attrs["layout"] else (directions, batch, hidden)
    shapes = {
        "W": (directions, gates * hidden, x.shape[2]),
        "R": (directions, gates * hidden, hidden),
        "B": (directions, 2 * gates * hidden),
        "sequence_lens": (batch,),
        "initial_h": state,
        "initial_c": state,
        "P": (directions, 3 * hidden),
    }
    for name, shape in shapes.items():
        if (given := inputs.get(name)) is not None:
            require(given.shape == shape, f"{name} must have shape {list(shape)}, not {list(given.shape)}")
    if (lengths := inputs["sequence_lens"]) is not None:
        require(all(0 <= n <= length for n in lengths.static()), f"sequence_lens must be 0 to {length}")


def _with_rounding_as_noise(state: Tensor) -> Error:
    noise, slack, opened = state.error.parts
    if noise is None or slack is None:
        return Error(noise, slack, opened)
    rounding = np.minimum(slack, SIGMAS * noise)
    return Error(noise + rounding / SIGMAS, slack - rounding, opened)


def handed_on(state: Tensor) -> Tensor:
    """`state`, and likewise its gradient, with the slack that rounding explains counted as noise.

    The bound stays as it is. But roundings that point one way within a step do not go on doing so through
    the weights of every later step; assuming that they do would double the bound with each one. Slack far
    above the noise is a kink's jump, and stays.
    """
    return revised(state, _with_rounding_as_noise, gradient_hint=handed_on)


def _scan(
    step: Callable[..., State], projected: Tensor, state: State, running: Tensor | None, backwards: bool
) -> tuple[Tensor, State]:
    """Every h, and the last state. A sequence keeps its state through the steps that it does not have."""
    rows, masks = _unstacked(projected), [] if running is None else _unstacked(running)
    history: dict[int, Tensor] = {}
    for t in range(len(rows))[:: -1 if backwards else 1]:
        updated = step(rows[t], *(map(handed_on, state) if history else state))
        state = tuple(op.Where(masks[t], new, old) for new, old in zip(updated, state)) if masks else updated
        history[t] = state[0]
    return _stacked([history[t] for t in sorted(history)]), state


def unrolled(
    cell: Cell, gates: int, functions: int, inputs: Mapping[str, Any], attrs: Mapping[str, Any]
) -> list[Tensor]:
    """Y, Y_h and, if `inputs` has the key initial_c, Y_c. `functions` counts a direction's activations."""
    _check_shapes(inputs, gates, attrs)
    count, hidden, names = direction_count(attrs["direction"]), attrs["hidden_size"], attrs["activations"]
    require(
        len(names) == count * functions, f"there must be {count * functions} activations, not {len(names)}"
    )
    activations = activations_named(
        names, attrs["activation_alpha"], attrs["activation_beta"], attrs["clip"], functions
    )

    def swapped(value: Tensor) -> Tensor:
        return value.transpose(1, 0, 2) if attrs["layout"] else value

    x, lengths = swapped(inputs["X"]), inputs["sequence_lens"]
    length, batch, features = x.shape
    running = (
        None if lengths is None else lengths.reshape((1, batch, 1)) > np.arange(length).reshape(length, 1, 1)
    )
    x = (x if running is None else op.Where(running, x, 0)).reshape((length * batch, features))
    zeros = [x.constant(np.zeros((batch, hidden)))] * count
    initial = [
        zeros if inputs[name] is None else _unstacked(swapped(inputs[name]))
        for name in ("initial_h", "initial_c")
        if name in inputs
    ]
    parameters = [[None] * count if inputs.get(name) is None else _unstacked(inputs[name]) for name in "WRBP"]

    histories, finals = [], []
    for index, (w, r, b, p) in enumerate(zip(*parameters)):
        w_bias, r_bias = (None, None) if b is None else pieces(b, 2)
        step = cell(Direction(r.mT, r_bias, p, activations[index * functions : (index + 1) * functions]))
        projected = plus(x @ w.mT, w_bias).reshape((length, batch, gates * hidden))
        backwards = index == 1 or attrs["direction"] == "reverse"
        history, final = _scan(step, projected, tuple(part[index] for part in initial), running, backwards)
        histories.append(history)
        finals.append(final)

    y, last = _stacked(histories, axis=1), [_stacked(parts) for parts in zip(*finals)]
    if running is not None:
        # The specification says nothing of Y past a sequence's end, nor of an empty sequence's last state.
        inside = running.reshape((length, 1, batch, 1))
        y = unspecified(op.Where(inside, y, 0), lambda _, inside: ~inside.array, inside)
        last = [unspecified(part, lambda _, inside: ~inside.array[0], inside) for part in last]
    return [y.transpose(2, 0, 1, 3) if attrs["layout"] else y, *map(swapped, last)]

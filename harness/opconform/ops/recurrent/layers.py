"""Recurrent layers. Kernels may store each part of a step in the tensors' dtype."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.ops.accuracy import EXACT, Error, widened
from opconform.ops.core import Tensor, composite
from opconform.ops.recurrent.unrolling import Direction, State, direction_count, pieces, plus, unrolled

_INPUTS = ("X", "W", "R", "B", "sequence_lens", "initial_h", "initial_c", "P")


def _layer(name: str, *default_activations: str, **choices: tuple[int, ...]) -> Callable[..., Any]:
    def fill(
        x: Any, w: Any, r: Any, *others: Any, hidden_size: int | None, activations: Any, direction: str
    ) -> dict[str, Any]:
        # RNN's default names two activations, whatever the direction.
        if activations is None or list(activations) == 2 * [*default_activations] == ["Tanh", "Tanh"]:
            activations = [*default_activations] * direction_count(direction)
        return {"hidden_size": r[-1] if hidden_size is None else hidden_size, "activations": activations}

    # With weights this small, a layer of usual size neither saturates nor amplifies errors from step to step.
    spreads = {"W": 0.4, "R": 0.2, "B": 0.3, "initial_h": 0.5, "initial_c": 0.5, "P": 0.4}
    return composite(
        name,
        fill=fill,
        choices={"direction": ("forward", "reverse", "bidirectional"), "layout": (0, 1), **choices},
        domain={port: {"normal": [0, spread]} for port, spread in spreads.items()},
    )


def _in_step(state: Tensor, gate: Tensor) -> Error:
    noise = state.error.noise
    return EXACT if noise is None else Error(slack=noise * (np.abs(gate.array) > 1))


def _fed_back(state: Tensor, gate: Tensor) -> Tensor:
    """A gate past 1 multiplies the state by a function of itself, so their errors are not independent."""
    return widened(state, _in_step, gate)


@_layer("RNN", "Tanh")
def rnn(*inputs: Tensor | None, **attrs: Any) -> list[Tensor]:
    def cell(own: Direction) -> Callable[..., State]:
        (f,) = own.activations
        return lambda x, h: (f(x + plus(h @ own.r, own.r_bias)),)

    return unrolled(cell, 1, 1, dict(zip(_INPUTS, inputs)), attrs)


@_layer("GRU", "Sigmoid", "Tanh")
def gru(*inputs: Tensor | None, linear_before_reset: int, **attrs: Any) -> list[Tensor]:
    def cell(own: Direction) -> Callable[..., State]:
        f, g = own.activations
        weights = pieces(own.r, 3)
        biases = [None] * 3 if own.r_bias is None else pieces(own.r_bias, 3)

        def recurrence(h: Tensor, gate: int) -> Tensor:
            return plus(h @ weights[gate], biases[gate])

        def step(x: Tensor, h: Tensor) -> State:
            x_update, x_reset, x_new = pieces(x, 3)
            update, reset = f(x_update + recurrence(h, 0)), f(x_reset + recurrence(h, 1))
            new = g(x_new + (reset * recurrence(h, 2) if linear_before_reset else recurrence(reset * h, 2)))
            return (_fed_back((1 - update) * new + update * h, update),)

        return step

    return unrolled(cell, 3, 2, dict(zip(_INPUTS, inputs)), attrs)


@_layer("LSTM", "Sigmoid", "Tanh", "Tanh", input_forget=(0, 1))
def lstm(*inputs: Tensor | None, input_forget: int, **attrs: Any) -> list[Tensor]:
    def cell(own: Direction) -> Callable[..., State]:
        f, g, squash = own.activations
        peepholes = () if own.peepholes is None else pieces(own.peepholes, 3)

        def step(x: Tensor, h: Tensor, c: Tensor) -> State:
            z = pieces(x + plus(h @ own.r, own.r_bias), 4)  # input, output, forget, cell

            def gate(index: int, seen: Tensor) -> Tensor:
                return f(z[index] + peepholes[index] * seen if peepholes else z[index])

            enter = gate(0, c)
            keep = 1 - enter if input_forget else gate(2, c)
            c = _fed_back(keep * c + enter * g(z[3]), keep)
            return gate(1, c) * squash(c), c

        return step

    return unrolled(cell, 4, 3, dict(zip(_INPUTS, inputs)), attrs)

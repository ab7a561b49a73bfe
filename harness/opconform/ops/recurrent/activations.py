"""The activation functions that RNN, GRU and LSTM choose by name."""

from collections.abc import Callable, Sequence

from opconform.ops.core import Tensor, disputed, op, require

Activation = Callable[[Tensor], Tensor]

# Name -> the function, then the defaults of the alpha and beta that it takes (None: it has no default).
_FUNCTIONS: dict[str, tuple[Callable[..., Tensor], tuple[float | None, ...]]] = {
    "Relu": (op.Relu, ()),
    "Tanh": (op.Tanh, ()),
    "Sigmoid": (op.Sigmoid, ()),
    "Affine": (lambda x, alpha, beta: alpha * x + beta, (1.0, 0.0)),
    "LeakyRelu": (lambda x, alpha: op.LeakyRelu(x, alpha=alpha), (0.01,)),
    # Unlike the operator of that name, this one passes x == alpha.
    "ThresholdedRelu": (lambda x, alpha: op.Where(x < alpha, 0, x), (1.0,)),
    "ScaledTanh": (lambda x, alpha, beta: alpha * op.Tanh(beta * x), (None, None)),
    "HardSigmoid": (lambda x, alpha, beta: op.HardSigmoid(x, alpha=alpha, beta=beta), (0.2, 0.5)),
    "Elu": (lambda x, alpha: op.Elu(x, alpha=alpha), (1.0,)),
    "Softsign": (op.Softsign, ()),
    "Softplus": (op.Softplus, ()),
}


def activations_named(
    names: Sequence[str],
    alphas: Sequence[float] | None,
    betas: Sequence[float] | None,
    clip: float | None,
    per_direction: int,
) -> list[Activation]:
    """Each function that takes an alpha or a beta consumes the next one. `clip` bounds every input."""
    require(clip is None or clip > 0, f"clip must be positive, not {clip}")
    unused = [list(alphas or ()), list(betas or ())]

    def activation(place: int, name: str) -> Activation:
        require(name in _FUNCTIONS, f"activations must be among {', '.join(_FUNCTIONS)}, not {name}")
        function, defaults = _FUNCTIONS[name]
        values = [given.pop(0) if given else default for given, default in zip(unused, defaults)]
        require(None not in values, f"{name} needs an activation_alpha and an activation_beta")
        reads_the_cell = place % per_direction == 2
        # The text clips every activation's input, and the reference leaves out the cell state.
        if clip is None or (reads_the_cell and disputed("clip does not apply to the cell state")):
            return lambda x: function(x, *values)
        return lambda x: function(op.Clip(x, -clip, clip), *values)

    functions = [activation(place, name) for place, name in enumerate(names)]
    require(not any(unused), "activation_alpha or activation_beta has values that no activation consumes")
    return functions

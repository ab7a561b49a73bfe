"""Operators that users add to the catalogue."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from opconform import dtypes as known_dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Rule
from opconform.ops.accuracy.opaque import opaque
from opconform.ops.core import catalogue
from opconform.ops.core.operator import Function, Operator
from opconform.ops.core.signature import call_with, function_signature
from opconform.ops.core.tensor import Tensor
from opconform.ops.core.validation import InvalidInput

F = TypeVar("F", bound=Function)


def composite(
    name: str, *, outputs: Sequence[str] = ("y",), wide: bool = False, dtypes: Mapping[str, Any] | None = None
) -> Callable[[F], F]:
    """Define an operator as a function of Tensors, written with `op`. Its bound and gradient follow.

    Positional parameters are its inputs, and keyword-only ones its attributes. `wide` says that 16-bit
    inputs are computed in float32 throughout; otherwise each step may be rounded to 16 bits. A float output
    has the widest dtype of the float inputs, unless `dtypes` gives it a dtype or an input's name.
    """

    def register(function: F) -> F:
        settled = _settled_dtypes(function, outputs, dtypes or {})
        details = {"outputs": tuple(outputs), "family": "custom", "settled_dtypes": settled}
        return catalogue.composite(name, wide=wide, **details)(function)

    return register


def primitive(
    name: str,
    *,
    outputs: Sequence[str] = ("y",),
    gradient: Function | None = None,
    ulps: float = 4,
    dtypes: Mapping[str, Any] | None = None,
) -> Callable[[F], F]:
    """Define an operator by a NumPy function, which the reference calls in float64.

    `gradient(grad, *inputs, **attributes)` is NumPy too, and returns an array or None per input. Nothing
    is known of the steps inside, so a result may be `ulps` off, relative to its own size plus the tensor's.
    `dtypes` is as for `composite`.
    """
    rule = opaque(ulps)

    def register(function: F) -> F:
        count = len(function_signature(function, outputs).inputs)
        rules = gradient and (_gradient_rule(name, gradient, rule),) * count
        settled = _settled_dtypes(function, outputs, dtypes or {})
        details = {"outputs": tuple(outputs), "family": "custom", "settled_dtypes": settled}
        return catalogue.primitive(name, error=rule, gradient=rules, **details)(function)

    return register


def _settled_dtypes(function: Function, outputs: Sequence[str], stated: Mapping[str, Any]) -> Function:
    inputs = [port.name for port in function_signature(function, outputs).inputs]
    for name in stated.keys() - set(outputs):
        raise ValueError(f"dtypes names {name}, but the outputs are {', '.join(outputs)}")
    wanted = {y: inputs.index(to) if to in inputs else known_dtypes.named(to) for y, to in stated.items()}

    def settled(natural: Sequence[str], given: Sequence[str | None]) -> list[str]:
        floats = [dtype for dtype in given if dtype in known_dtypes.FLOATS]
        usual = known_dtypes.promoted(*floats) if floats else "float32"
        found = [usual if dtype in known_dtypes.FLOATS else dtype for dtype in natural]
        found += [usual] * (len(outputs) - len(found))
        for name, to in wanted.items():
            found[outputs.index(name)] = (given[to] or usual) if isinstance(to, int) else to
        return found

    return settled


def _no_second_derivative(*values: Any) -> Tensor:
    raise InvalidInput("a primitive of your own has no second derivative; write it as a composite")


def _gradient_rule(name: str, gradient: Function, error: Rule) -> Function:
    def rule(g: Any, y: Any, *inputs: Tensor | None, **settings: Any) -> Tensor:
        grads = g if isinstance(g, tuple) else (g,)
        position = settings.pop("index")
        present, own = [x for x in inputs if x is not None], inputs[position]
        assert own is not None

        def function(*arrays: Array) -> Array:
            rest = iter(arrays[len(grads) :])
            given = [None if x is None else next(rest) for x in inputs]
            grad = arrays[: len(grads)] if isinstance(g, tuple) else arrays[0]
            attributes = {key: value for key, value in settings.items() if key != "outputs"}
            parts = call_with(gradient, [grad, *given], attributes)
            part = parts[position] if isinstance(parts, tuple | list) else parts
            return np.zeros_like(given[position]) if part is None else part

        step = Operator(
            f"{name}Grad",
            function,
            is_composite=False,
            family="custom",
            error=error,
            gradient=(_no_second_derivative,) * (len(grads) + len(present)),
            outputs=("g",),
            result_dtypes=lambda *given: [own.dtype],
        )
        return grads[0].evaluator.call(step, [*grads, *present], {}, 1)[0]

    return rule

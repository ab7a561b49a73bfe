"""Operators that users add to the catalogue."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from opconform import dtypes
from opconform.dtypes import Array
from opconform.ops.accuracy.error import Call, Error, Rule, stored
from opconform.ops.core import catalogue
from opconform.ops.core.operator import Function, Operator
from opconform.ops.core.signature import call_with, function_signature
from opconform.ops.core.tensor import Tensor

F = TypeVar("F", bound=Function)

_PERTURBATIONS = 4


def composite(name: str, *, outputs: Sequence[str] = ("y",), wide: bool = False) -> Callable[[F], F]:
    """Define an operator as a function of Tensors, written with `op`. Its bound and gradient follow.

    Positional parameters are its inputs, and keyword-only ones its attributes. `wide` says that 16-bit
    inputs are computed in float32 throughout; otherwise each step may be rounded to 16 bits.
    """
    return catalogue.composite(name, outputs=tuple(outputs), wide=wide)


def primitive(
    name: str, *, outputs: Sequence[str] = ("y",), gradient: Function | None = None, ulps: float = 4
) -> Callable[[F], F]:
    """Define an operator by a NumPy function, which the reference calls in float64.

    `gradient(grad, *inputs, **attributes)` is NumPy too, and returns an array or None per input. Nothing
    is known of the steps inside, so a result may be `ulps` off, relative to its own size plus the tensor's.
    """
    rule = _opaque(ulps)

    def register(function: F) -> F:
        count = len(function_signature(function, outputs).inputs)
        rules = gradient and (_gradient_rule(name, gradient, rule),) * count
        return catalogue.primitive(name, error=rule, outputs=tuple(outputs), gradient=rules)(function)

    return register


def _gradient_rule(name: str, gradient: Function, error: Rule) -> Function:
    def rule(g: Any, y: Any, *inputs: Tensor | None, **settings: Any) -> Tensor:
        grads = g if isinstance(g, tuple) else (g,)
        position = settings.pop("index")
        present = [x for x in inputs if x is not None]

        def function(*arrays: Array) -> Array:
            rest = iter(arrays[len(grads) :])
            given = [None if x is None else next(rest) for x in inputs]
            grad = arrays[: len(grads)] if isinstance(g, tuple) else arrays[0]
            attributes = {key: value for key, value in settings.items() if key != "outputs"}
            parts = call_with(gradient, [grad, *given], attributes)
            part = parts[position] if isinstance(parts, tuple | list) else parts
            return np.zeros_like(given[position]) if part is None else part

        step = Operator(
            f"{name}Grad", function, is_composite=False, family="custom", error=error, outputs=("g",)
        )
        return grads[0].evaluator.call(step, [*grads, *present], {}, 1)[0]

    return rule


def _opaque(ulps: float) -> Rule:
    def rule(call: Call) -> Error:
        finite = np.where(np.isfinite(call.result), call.result, 0)
        size = np.abs(finite) + np.sqrt(np.mean(np.square(finite)) if finite.size else 0)
        own = Error(2 * call.roundoff() * max(ulps, call.precision.ulps) * size)
        return own.plus(stored(call)).plus(_sampled(call))

    return rule


def _sampled(call: Call) -> Error:
    """The operands' errors through a function with no known derivative: push them to random ends."""
    inexact = [(index, x) for index, x in call.inexact() if dtypes.is_float(x.dtype)]
    if not inexact:
        return Error()
    random = np.random.default_rng(0)
    changes = [
        call.replacing({i: x.array + x.error.reach * random.choice([-1, 1], x.shape) for i, x in inexact})
        - call.result
        for _ in range(_PERTURBATIONS)
    ]
    largest = np.abs(changes).max(0)
    any_open = any(x.error.open is not None for _, x in inexact)
    return Error(slack=largest + np.mean(largest), open=np.asarray(any_open))

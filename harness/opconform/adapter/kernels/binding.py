"""Reading what a user's function declares."""

import inspect
from typing import Any

from opconform.adapter.eager import Kernel
from opconform.common.graph import BACKWARD, FORWARD
from opconform.ops import Operator
from opconform.ops.core.signature import parameters_of

_EXTRAS = {FORWARD: ("out", "outputs"), BACKWARD: ("out", "outputs", "needs", "saved")}


def bound(function: Any, operator: Operator, direction: str) -> Kernel:
    """`function` with inputs by position and all else keyword-only, however it was written.

    A parameter that nothing could fill is refused here, as its TypeError would pass for a rejection.
    """
    is_autograd_function = inspect.isclass(function) and hasattr(function, "apply")
    parameters = _autograd_parameters(function) if is_autograd_function else parameters_of(function)
    if parameters is None:
        return function
    signature = operator.signature()
    offered = {*signature.attributes, *_EXTRAS[direction]}
    by_position = [p for p in parameters if p.kind <= p.VAR_POSITIONAL and p.name not in offered]
    by_name = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters if p.name in offered]
    variadic = bool(signature.inputs) and signature.inputs[-1].variadic
    count = len(by_position) if variadic else len(signature.inputs) + (direction == BACKWARD)
    spare = by_position[count:] + [
        p for p in parameters if p.kind is p.KEYWORD_ONLY and p.name not in offered
    ]
    for parameter in spare:
        if parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL:
            inputs, names = ", ".join(port.name for port in signature.inputs), ", ".join(sorted(offered))
            raise TypeError(
                f"the {direction} kernel for {operator.name} asks for `{parameter.name}`; its inputs are "
                f"{inputs}, and by name it may take {names}"
            )
    any_keyword = [p for p in parameters if p.kind is p.VAR_KEYWORD]
    original = inspect.Signature(parameters)
    input_names = [p.name for p in by_position[:count]]

    def kernel(*inputs: Any, **named: Any) -> Any:
        if any_keyword:  # `**attrs` asks for the attributes, not for the extras
            named = {k: v for k, v in named.items() if k in signature.attributes or k in original.parameters}
        if not is_autograd_function:
            return function(*inputs, **named)
        arguments = original.bind(**dict(zip(input_names, inputs)), **named)
        arguments.apply_defaults()
        return function.apply(*arguments.args)

    declared = [p.replace(default=p.empty) for p in by_position[:count] + by_name] + any_keyword
    kernel.__signature__ = inspect.Signature(declared)  # type: ignore[attr-defined]
    return kernel


def declares(kernel: Kernel, name: str) -> bool:
    return any(parameter.name == name for parameter in parameters_of(kernel) or ())


def _autograd_parameters(function: Any) -> list[inspect.Parameter]:
    parameters = list(inspect.signature(function.forward).parameters.values())
    return parameters if "setup_context" in vars(function) else parameters[1:]

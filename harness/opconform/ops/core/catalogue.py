"""Where operators are registered and found. Every module in `opconform.ops` is read on first use."""

import functools
import importlib
import numbers
import pkgutil
from collections.abc import Callable
from typing import Any, TypeVar

from opconform import dtypes
from opconform.common.graph import DEFAULT_OPSET
from opconform.ops.core.axes import pointwise
from opconform.ops.core.operator import Function, Operator
from opconform.ops.core.scope import left_out
from opconform.ops.core.signature import HOLD_A_DTYPE

F = TypeVar("F", bound=Function)

_MEANINGS: dict[str, list[Operator]] = {}
_UNLISTED: dict[str, list[Operator]] = {}
_AXES = dict.fromkeys(("activations", "elementwise", "logic"), pointwise)  # by family


class UnknownOperator(LookupError):
    """No such operator, or none with the meaning that it has at that opset."""


def primitive(name: str, *, error: Any, **details: Any) -> Callable[[F], F]:
    """Define an operator by a NumPy function. See `Operator` for the details that it may state.

    The function gets floats as float32 or float64 and must compute in that type, integers exactly.
    It never modifies its inputs.
    """
    return _registrar(name, is_composite=False, error=error, **details)


def composite(name: str, **details: Any) -> Callable[[F], F]:
    """Define an operator as a function of Tensors, written in other operators."""
    return _registrar(name, is_composite=True, **details)


def unlisted(operator: Operator) -> Operator:
    """For a step that programs may hold, and that no case can name."""
    _UNLISTED[operator.name] = [operator]
    return operator


def _registrar(name: str, **details: Any) -> Callable[[F], F]:
    def register(function: F) -> F:
        package, _, module = function.__module__.rpartition(".")
        built_in = package.startswith("opconform.ops")
        family = (package.removeprefix("opconform.ops")[1:] or module) if built_in else "custom"
        operator = Operator(name, function, **{"family": family, "axes": _AXES.get(family), **details})
        meanings = (_MEANINGS if built_in else _loaded()).setdefault(name, [])
        if any(other.until == operator.until for other in meanings):
            raise ValueError(f"there is already an operator called {name}")
        meanings.append(operator)
        meanings.sort(key=lambda meaning: meaning.until)
        return function

    return register


@functools.cache
def _loaded() -> dict[str, list[Operator]]:
    package = importlib.import_module("opconform.ops")
    for module in pkgutil.walk_packages(package.__path__, "opconform.ops."):
        importlib.import_module(module.name)
    return _MEANINGS


def names() -> list[str]:
    return sorted(_loaded())


def added_names() -> frozenset[str]:
    """The operators that users' code has defined so far."""
    return frozenset(
        name for name, known in _MEANINGS.items() if not known[0].function.__module__.startswith("opconform.")
    )


def meanings(name: str) -> list[Operator]:
    """The operator's definitions, oldest first. Most have one."""
    try:
        return _loaded().get(name) or _UNLISTED[name]
    except KeyError:
        raise UnknownOperator(left_out(name) or f"unknown operator {name}") from None


@functools.cache
def lookup(name: str, opset: int | None = None) -> Operator:
    """The operator as it is at `opset`; by default, with the meaning that cases have by default."""
    known = meanings(name)
    if opset is None:
        return next(operator for operator in known if operator.until >= DEFAULT_OPSET)
    for operator in known:
        if opset in operator.opsets:
            return operator
    raise UnknownOperator(
        f"{name} at opset {opset} is not implemented; opsets {known[0].opsets[0]} to {known[-1].until} are"
    )


def _dtype_code(given: Any) -> Any:
    if given is None or isinstance(given, numbers.Integral):
        return given
    return dtypes.ONNX_CODES[dtypes.named(given)]


class _Namespace:
    """`op.MatMul(a, b)` applies an operator to Tensors; attributes are keywords.

    Numbers, lists and arrays among the inputs become constants. An operator with several outputs gives
    just its first, or with `outputs=n` a tuple of n. An attribute that holds a dtype may name it.
    """

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def apply(*inputs: Any, outputs: int | None = None, **attrs: Any) -> Any:
            evaluator = next(value.evaluator for value in inputs if hasattr(value, "evaluator"))
            operator = lookup(name)
            if not operator.is_users:
                for key in HOLD_A_DTYPE.intersection(attrs):
                    attrs[key] = _dtype_code(attrs[key])
            results = evaluator.call(operator, inputs, attrs, max(outputs or 1, operator.least_outputs))
            return results[:outputs] if outputs else results[0]

        setattr(self, name, apply)
        return apply


op = _Namespace()

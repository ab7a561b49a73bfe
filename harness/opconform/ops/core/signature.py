"""The names, types and defaults of an operator's inputs, outputs and attributes."""

import functools
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from opconform import dtypes

INDEX_TYPES = ("int32", "int64")
HOLD_A_DTYPE = {
    "to",
    "dtype",
    "stash_type",
    "output_dtype",
    "precision",
    "softmax_precision",
    "output_datatype",
    "output_type",
}


@dataclass(frozen=True)
class Port:
    name: str
    dtypes: tuple[str, ...]
    group: str  # ports of one group have one dtype
    optional: bool = False
    variadic: bool = False

    @functools.cached_property
    def fixed_dtype(self) -> str | None:
        """The dtype that it has by default whatever the case's is: int64 indices, bool conditions."""
        if len(self.dtypes) == 1:
            return self.dtypes[0]
        return "int64" if set(self.dtypes) == set(INDEX_TYPES) else None


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str  # int, float, string, ints, floats, strings, tensor; bool beyond ONNX
    default: Any = None
    required: bool = False


@dataclass(frozen=True)
class Signature:
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    attributes: Mapping[str, Attribute]
    since: int = 1

    def input_at(self, index: int) -> Port:
        return self.inputs[index if index < len(self.inputs) else -1]

    def output_at(self, index: int) -> Port:
        return self.outputs[index if index < len(self.outputs) else -1]

    def same_form_as(self, other: "Signature") -> bool:
        """Whether the two differ in nothing but the dtypes that they take."""

        def form(signature: Signature) -> object:
            return [(port.name, port.optional) for port in signature.inputs + signature.outputs]

        return form(self) == form(other) and self.attributes == other.attributes


@functools.cache
def onnx_signature(name: str, opset: int) -> Signature | None:
    """What the ONNX schema says at `opset`, or None if the operator did not exist then."""
    from onnx import defs  # on first use: a worker for another framework may never need it

    try:
        schema: Any = defs.get_schema(name, opset)
    except defs.SchemaError:
        return None
    variables = {rule.type_param_str for rule in schema.type_constraints}

    def port(formal: Any) -> Port:
        names = _listed_dtypes(schema, formal)
        if formal.type_str in variables and names.intersection(dtypes.FLOATS):
            names = names.union(dtypes.FLOATS)
        return Port(
            formal.name,
            tuple(dtype for dtype in dtypes.EVERY if dtype in names),
            formal.type_str if formal.type_str in variables else formal.name,
            optional=formal.option.name == "Optional",
            variadic=formal.option.name == "Variadic",
        )

    attributes = {
        key: Attribute(key, spec.type.name.lower(), _default(spec.default_value), spec.required)
        for key, spec in sorted(schema.attributes.items())
    }
    return Signature(
        tuple(map(port, schema.inputs)), tuple(map(port, schema.outputs)), attributes, schema.since_version
    )


@functools.cache
def schema_dtypes(name: str, opset: int) -> list[list[tuple[str, frozenset[str | None]]]]:
    """For inputs, then outputs: each one's name and just the dtypes that the schema lists for it."""
    from onnx import defs

    schema = defs.get_schema(name, opset)
    return [[(p.name, _listed_dtypes(schema, p)) for p in side] for side in (schema.inputs, schema.outputs)]


def _listed_dtypes(schema: Any, formal: Any) -> frozenset[str | None]:
    rules = (rule for rule in schema.type_constraints if rule.type_param_str == formal.type_str)
    listed = next((rule.allowed_type_strs for rule in rules), [formal.type_str])
    return frozenset(dtypes.canonical(text.removeprefix("tensor(")[:-1]) for text in listed)


def _default(proto: Any) -> Any:
    from onnx import helper

    if not proto.name:
        return None
    value = helper.get_attribute_value(proto)
    if isinstance(value, list):
        return [item.decode() if isinstance(item, bytes) else item for item in value]
    return value.decode() if isinstance(value, bytes) else value


def function_signature(
    function: Callable[..., Any], outputs: Sequence[str], mixed: bool = False
) -> Signature:
    """For an operator beyond ONNX: positional parameters are inputs, and keyword-only ones attributes.

    They are floats of one dtype, or with `mixed` of any dtypes.
    """

    def port(name: str, optional: bool = False, variadic: bool = False) -> Port:
        return Port(
            name, dtypes.EVERY if mixed else dtypes.FLOATS, name if mixed else "T", optional, variadic
        )

    inputs, attributes = [], {}
    for name, parameter in inspect.signature(function).parameters.items():
        has_default = parameter.default is not parameter.empty
        if parameter.kind is not parameter.KEYWORD_ONLY:
            variadic = parameter.kind is parameter.VAR_POSITIONAL
            inputs.append(port(name, has_default, variadic))
        elif name != "outputs":
            default = parameter.default if has_default else None
            kind = {bool: "bool", int: "int", float: "float", str: "string"}.get(type(default), "any")
            attributes[name] = Attribute(name, kind, default, required=not has_default)
    return Signature(tuple(inputs), tuple(map(port, outputs)), attributes)


def as_annotated(signature: Signature, function: Callable[..., Any]) -> Signature:
    """For a vendor's operator: annotations say what is optional and of what kind. One output is required."""
    hints = {name: typing.get_args(hint) or (hint,) for name, hint in typing.get_type_hints(function).items()}
    kinds = {int: "int", float: "float", str: "string", list[int]: "ints"}
    return Signature(
        tuple(replace(port, optional=type(None) in hints[port.name]) for port in signature.inputs),
        tuple(replace(port, optional=index > 0) for index, port in enumerate(signature.outputs)),
        {name: replace(each, kind=kinds[hints[name][0]]) for name, each in signature.attributes.items()},
    )


@functools.cache
def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter] | None:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # built into a framework, with no signature to read
        return None


@functools.cache
def keywords(function: Callable[..., Any]) -> frozenset[str] | None:
    """The keyword-only parameters that `function` declares; None if it takes any."""
    parameters = parameters_of(function) or []
    if inspect.isfunction(function) and any(p.kind is p.VAR_KEYWORD for p in parameters):
        return None
    return frozenset(p.name for p in parameters if p.kind is p.KEYWORD_ONLY)


@functools.cache
def positions(function: Callable[..., Any]) -> int | None:
    """How many positional arguments `function` takes; None if any number."""
    parameters = parameters_of(function)
    if parameters is None or any(p.kind is p.VAR_POSITIONAL for p in parameters):
        return None
    return sum(p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters)


def call_with(function: Callable[..., Any], arguments: Sequence[Any], offered: Mapping[str, Any]) -> Any:
    """Call `function`, passing just those of the `offered` keywords that it declares."""
    declared = keywords(function)
    if declared is not None:
        if not declared:
            return function(*arguments)
        offered = {name: offered[name] for name in declared if name in offered}
    return function(*arguments, **offered)

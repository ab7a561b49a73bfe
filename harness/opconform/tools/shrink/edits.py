"""Changes to a case that both the shrinker and the fuzzer make. A result may be invalid: ask the oracle."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from opconform import dtypes
from opconform.casefile.case import Backward, Case, Input, Values
from opconform.casefile.keys.literals import integer_range
from opconform.casefile.keys.nodes import trimmed
from opconform.casefile.keys.values import default_values
from opconform.common.graph import Node, needed_for
from opconform.common.layouts import LAYOUTS
from opconform.dtypes import Array
from opconform.ops import Operator, lookup
from opconform.ops.core.signature import INDEX_TYPES, Port

ALL_GRADIENTS = Backward(wrt=(), sources=())
_NOT_SIZES = ("axis", "axes", "perm", "to")


def operator_of(node: Node) -> Operator:
    return lookup(node.op, node.opset)


def first_use(case: Case, name: str) -> tuple[Operator, Port]:
    node = next((node for node in case.nodes if name in node.inputs), case.nodes[0])
    operator = operator_of(node)
    return operator, operator.signature().input_at(node.inputs.index(name) if name in node.inputs else 0)


def is_structural(case: Case, name: str) -> bool:
    """Whether the input holds sizes, axes or indices, as opposed to data."""
    return first_use(case, name)[1].fixed_dtype in INDEX_TYPES and case.inputs[name].dtype in INDEX_TYPES


def data_inputs(case: Case) -> list[str]:
    return [name for name in case.inputs if not is_structural(case, name)]


def ordinary_values(case: Case, name: str) -> Values:
    operator, port = first_use(case, name)
    return default_values(case.inputs[name].dtype, operator, port.name)


def produced(case: Case) -> list[str]:
    return [name for node in case.nodes for name in node.outputs if name]


def fresh_name(case: Case, stem: str) -> str:
    taken = {name.lower() for name in (*case.inputs, *produced(case))}
    return next(name for number in range(len(taken) + 1) if (name := f"{stem}{number}").lower() not in taken)


def literal(array: Array) -> Values:
    return Values("values", tuple(dtypes.widest(array).ravel().tolist()))


def with_input(case: Case, name: str, **changes: Any) -> Case:
    return replace(case, inputs={**case.inputs, name: replace(case.inputs[name], **changes)})


def with_node(case: Case, index: int, **changes: Any) -> Case:
    nodes = list(case.nodes)
    nodes[index] = replace(nodes[index], **changes)
    return replace(case, nodes=tuple(nodes))


def with_attribute(case: Case, index: int, name: str, value: Any) -> Case:
    """None unsets it."""
    attrs = {**case.nodes[index].attrs, name: value}
    return with_node(case, index, attrs={key: each for key, each in attrs.items() if each is not None})


def with_operand(case: Case, index: int, position: int, name: str) -> Case:
    operands = [*case.nodes[index].inputs, *[""] * (position + 1)]
    operands[position] = name
    return pruned(with_node(case, index, inputs=trimmed(operands)))


def with_opset(case: Case, opset: int) -> Case | None:
    """None if one of its operators has another meaning there."""
    if any(opset not in operator_of(node).opsets for node in case.nodes):
        return None
    return replace(case, nodes=tuple(replace(node, opset=opset) for node in case.nodes))


def with_shapes(case: Case, shapes: Mapping[str, Sequence[int]]) -> Case:
    changed = {name: reshaped(case.inputs[name], shape) for name, shape in shapes.items()}
    return replace(case, inputs={**case.inputs, **changed})


def reshaped(spec: Input, shape: Sequence[int]) -> Input:
    values = spec.values
    if values.kind == "values":
        values = replace(values, arguments=(values.arguments or (1,))[: math.prod(shape)])
    layout = spec.layout if len(shape) >= LAYOUTS.get(spec.layout or "", 0) else None
    return replace(spec, shape=tuple(shape), values=values, layout=layout)


def sizes_of(case: Case) -> list[int]:
    """Those of the data, largest first."""
    return sorted({size for name in data_inputs(case) for size in case.inputs[name].shape}, reverse=True)


def multiples(case: Case, old: int, new: int) -> dict[int, int]:
    """For `resized`, where other sizes are made of this one: four gates, groups, a flattened shape."""
    numbers = sizes_of(case)
    for name, spec in case.inputs.items():
        if spec.values.kind == "values" and is_structural(case, name):
            numbers += spec.values.arguments
    return {number: number // old * new for number in numbers if number > 0 and number % old == 0}


def resized(case: Case, sizes: Mapping[int, int]) -> Case:
    """Each size renamed wherever it stands: shapes, attributes, shape-like inputs, ranges of indices."""

    def renamed_in(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(renamed_in, value))
        # 0, 1 and -1 are seldom sizes outside a shape.
        if type(value) is not int or abs(value) < 2 or abs(value) not in sizes:
            return value
        return sizes[value] if value > 0 else -sizes[-value]

    def changed(name: str, spec: Input) -> Input:
        structural, kind = is_structural(case, name), spec.values.kind
        if structural and kind in ("values", "randint") and first_use(case, name)[1].name not in _NOT_SIZES:
            spec = replace(spec, values=replace(spec.values, arguments=renamed_in(spec.values.arguments)))
        if structural and kind == "values" and len(spec.shape) < 2:
            return spec  # its length is a rank
        return reshaped(spec, [sizes.get(size, size) for size in spec.shape])

    nodes = tuple(
        replace(node, attrs={k: v if k in _NOT_SIZES else renamed_in(v) for k, v in node.attrs.items()})
        for node in case.nodes
    )
    return replace(case, nodes=nodes, inputs={name: changed(name, s) for name, s in case.inputs.items()})


def retyped(case: Case, dtype: str) -> Case:
    """Every input that has the case's dtype, and may have this one, has this one."""
    follow = [
        name
        for name in data_inputs(case)
        if case.inputs[name].dtype == case.dtype and dtype in first_use(case, name)[1].dtypes
    ]
    changed = {name: converted(case, name, dtype) for name in follow}
    return replace(case, dtype=dtype, inputs={**case.inputs, **changed}) if follow else case


def converted(case: Case, name: str, dtype: str) -> Input:
    """The input in another dtype, with the nearest values that this has."""

    def nearest(numbers: Sequence[Any]) -> tuple[Any, ...]:
        low, high = integer_range(dtype)
        return tuple(0 if math.isnan(number) else round(min(max(number, low), high)) for number in numbers)

    spec = case.inputs[name]
    values = spec.values
    if values == ordinary_values(case, name):
        values = ordinary_values(with_input(case, name, dtype=dtype), name)
    elif not dtypes.is_float(dtype):
        arguments = nearest(values.arguments) if values.kind == "values" else values.arguments
        values = replace(values, arguments=arguments, scattered=nearest(values.scattered), fills=())
    return replace(spec, dtype=dtype, values=values)


def renamed(case: Case, names: Mapping[str, str]) -> Case:
    """A value may take the name of another, which then stands in for it."""

    def each(old: Collection[str]) -> tuple[str, ...]:
        return tuple(names.get(name, name) for name in old)

    backward = case.backward and replace(
        case.backward, wrt=each(case.backward.wrt), sources=each(case.backward.sources)
    )
    return replace(
        case,
        nodes=tuple(replace(n, inputs=each(n.inputs), outputs=each(n.outputs)) for n in case.nodes),
        inputs=dict(zip(each(case.inputs), case.inputs.values())),
        outputs=each(case.outputs),
        backward=backward,
    )


def pruned(case: Case) -> Case:
    """Without the nodes and inputs that its outputs do not need, nor any mention of them."""
    made = produced(case)
    outputs = tuple(name for name in dict.fromkeys(case.outputs) if name in made)
    nodes = needed_for(case.nodes, outputs)
    used = {name for node in nodes + case.equivalent for name in node.inputs + node.outputs}
    upstream = case.backward and case.backward.upstream
    inputs = {name: spec for name, spec in case.inputs.items() if name in used or name == upstream}
    varied = used - {name for name, spec in inputs.items() if spec.const}
    backward = case.backward and replace(
        case.backward,
        wrt=tuple(name for name in case.backward.wrt if name in varied),
        sources=tuple(name for name in case.backward.sources if name in outputs),
    )
    case = replace(case, nodes=nodes, inputs=inputs, outputs=outputs, backward=backward)
    present = [inputs[name].dtype for name in data_inputs(case)] if nodes else []
    present.sort(key=lambda dtype: dtype == "bool")
    return replace(case, dtype=present[0]) if present and case.dtype not in present else case

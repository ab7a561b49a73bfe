"""Simpler graphs and settings. Each function yields drafts that are one step simpler, boldest first."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

from opconform import dtypes
from opconform.casefile.case import Case, Input, Values
from opconform.casefile.keys.nodes import default_opset, trimmed
from opconform.casefile.keys.single_node import port_names
from opconform.common.graph import Node
from opconform.dtypes import Array
from opconform.tools.shrink import edits
from opconform.tools.shrink.edits import pruned
from opconform.tools.shrink.oracle import Evaluated
from opconform.tools.shrink.values import MOST_LITERAL, simpler_numbers

# Stands in for any node that must be there but does not matter, so that like faults end as like graphs.
BYSTANDER = "Neg"
_PLAINEST_DTYPES = ("float32", "float64", "float16", "int64", "int32")


def fewer_demands(seen: Evaluated) -> Iterator[Case]:
    case = seen.case
    keys: dict[str, Any] = {"expect": {}, "equivalent": (), "train": None, "tolerances": ()}
    keys |= {"aliases": {}, "may_modify": (), "lowered": {}, "options": {}}
    for key, unset in keys.items():
        if getattr(case, key):
            yield pruned(replace(case, **{key: unset}))
    if case.equivalent:
        yield pruned(replace(case, nodes=case.equivalent, equivalent=()))


def first_parts(seen: Evaluated) -> Iterator[Case]:
    """The graph as far as each of its values."""
    case = _with_every_gradient(seen.case)
    for name in edits.produced(case):
        if len((part := pruned(replace(case, outputs=(name,)))).nodes) < len(case.nodes):
            yield part


def _with_every_gradient(case: Case) -> Case:
    """Which gradients there are depends on the nodes."""
    return replace(case, backward=case.backward and replace(case.backward, wrt=(), sources=()))


def fewer_nodes(seen: Evaluated) -> Iterator[Case]:
    case = _with_every_gradient(seen.case)
    if len(case.nodes) == 1:
        return
    yield from first_parts(seen)
    for index, node in reversed(list(enumerate(case.nodes))):
        others = replace(case, nodes=case.nodes[:index] + case.nodes[index + 1 :])
        results = [name for name in node.outputs if name in seen.values]
        for const in (False, True):
            given = {name: as_input(seen.values[name], const) for name in results}
            yield pruned(replace(others, inputs={**case.inputs, **given}))
        for operand in filter(None, node.inputs[:2]):
            bypassed = edits.renamed(others, {node.outputs[0]: operand})
            yield pruned(bypassed)


def bystanders(seen: Evaluated) -> Iterator[Case]:
    case = seen.case
    if len(case.nodes) == 1:
        return
    for index, node in enumerate(case.nodes):
        if node.op == BYSTANDER or node.outputs[0] not in seen.values:
            continue
        name = edits.fresh_name(case, "x")
        fed = replace(case, inputs={**case.inputs, name: as_input(seen.values[node.outputs[0]])})
        for operand in (name, *filter(None, node.inputs[:2])):
            changes = {"op": BYSTANDER, "inputs": (operand,), "outputs": node.outputs[:1], "attrs": {}}
            yield pruned(edits.with_node(fed, index, **changes))


def as_input(array: Array, const: bool = False) -> Input:
    values = edits.literal(array) if array.size <= MOST_LITERAL else Values("normal", (0.0, 1.0))
    return Input(array.shape, dtypes.name_of(array), values, const)


def fewer_results(seen: Evaluated) -> Iterator[Case]:
    case = seen.case
    if len(case.outputs) > 1:
        for name in case.outputs:
            yield pruned(replace(case, outputs=tuple(other for other in case.outputs if other != name)))
    needed = {*case.outputs, *(name for node in case.nodes for name in node.inputs)}
    for index, node in enumerate(case.nodes):
        ports = edits.operator_of(node).signature()
        kept = (
            n if n in needed or not ports.output_at(i).optional else "" for i, n in enumerate(node.outputs)
        )
        if (outputs := trimmed(kept)) != node.outputs:
            yield edits.with_node(case, index, outputs=outputs)
    if backward := case.backward:
        if len(backward.wrt) > 1:
            for name in backward.wrt:
                yield replace(case, backward=replace(backward, wrt=(name,), sources=()))
        ones = Values("values", (1.0,))
        if backward.upstream != ones:
            for upstream in (ones, edits.ALL_GRADIENTS.upstream):
                yield pruned(replace(case, backward=replace(backward, upstream=upstream)))


def plainer_settings(seen: Evaluated) -> Iterator[Case | None]:
    case = seen.case
    if case.backward and case.backward.layout:
        yield replace(case, backward=replace(case.backward, layout=None))
    for name, spec in case.inputs.items():
        if spec.values.fills:
            yield edits.with_input(case, name, values=replace(spec.values, fills=()))
        if spec.layout:
            yield edits.with_input(case, name, layout=None)
        if spec.const and not edits.is_structural(case, name):
            yield edits.with_input(case, name, const=False)
    for index, node in enumerate(case.nodes):
        signature = edits.operator_of(node).signature()
        for position, name in reversed(list(enumerate(node.inputs))):
            port = signature.input_at(position)
            if name and (port.optional or (port.variadic and len(node.inputs) > 1)):
                yield edits.with_operand(case, index, position, "")
        for name in node.attrs:
            yield edits.with_attribute(case, index, name, None)
    yield edits.with_opset(case, default_opset(node.op for node in case.nodes))
    order = (*_PLAINEST_DTYPES, case.dtype)
    for dtype in order[: order.index(case.dtype)]:
        yield edits.retyped(case, dtype)


def smaller_attributes(seen: Evaluated) -> Iterator[Case]:
    case = seen.case
    for index, node in enumerate(case.nodes):
        for name, value in node.attrs.items():
            if name in edits.operator_of(node).choices or name == "to":
                continue
            if isinstance(value, int | float):
                yield from (edits.with_attribute(case, index, name, v) for v in simpler_numbers(value))
            elif isinstance(value, list):
                yield from (edits.with_attribute(case, index, name, v) for v in _simpler_lists(value))


def _simpler_lists(values: list[object]) -> Iterator[list[object]]:
    for place, number in enumerate(values):
        if isinstance(number, int | float):
            yield from (
                [*values[:place], simpler, *values[place + 1 :]] for simpler in simpler_numbers(number)
            )


def usual_names(seen: Evaluated) -> Iterator[Case]:
    """Names and the seed enter the drawn values, so even these changes have to be tried."""
    case = seen.case
    in_order = [name for node in case.nodes for name in node.inputs if name in case.inputs]
    case = replace(case, inputs={name: case.inputs[name] for name in (*in_order, *case.inputs)})
    names = dict(zip(case.inputs, ascii_lowercase))
    names |= {name: f"t{number}" for number, name in enumerate(edits.produced(case), 1)}
    if len(case.nodes) == 1:
        names = _port_names(case.nodes[0])
    yield edits.renamed(case, names)
    yield replace(case, seed=0)


def _port_names(node: Node) -> dict[str, str]:
    signature = edits.operator_of(node).signature(node.opset)
    pairs = [
        *zip(node.inputs, port_names(signature.inputs, len(node.inputs))),
        *zip(node.outputs, port_names(signature.outputs, len(node.outputs))),
    ]
    return {name: port for name, port in pairs if name}

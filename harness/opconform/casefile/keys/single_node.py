"""A case with `op`: its one node, whose values have the operator's own names."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from opconform.casefile.keys.inputs import Written
from opconform.casefile.keys.nodes import node_inputs, trimmed, value_name
from opconform.casefile.limits import MAX_OUTPUTS
from opconform.casefile.text.item import Item, Mistakes
from opconform.common.suggest import did_you_mean, spelled
from opconform.ops import Operator
from opconform.ops.core.signature import Port, call_with


def port_names(ports: Sequence[Port], count: int) -> list[str]:
    """A variadic port gives `name0`, `name1`…, up to `count` names in all."""
    names = [port.name for port in ports if not port.variadic]
    if ports and ports[-1].variadic:
        names += [f"{ports[-1].name}{index}" for index in range(count - len(names))]
    return names


def named_inputs(item: Item, operator: Operator, opset: int, extra: Collection[str]) -> dict[str, Item]:
    """Each input under the operator's name for it. `extra` are names that other keys use, in lower case."""
    ports = operator.signature(opset).inputs
    if isinstance(item.value, list):
        entries = item.items()
        node_inputs(["" if entry.value is None else "given" for entry in entries], operator, opset, item)
        names = port_names(ports, len(entries))
        return {name: Item(e.value, e.line, f"{item.label}.{name}") for name, e in zip(names, entries)}
    written = item.entries()
    names, named, mistakes = port_names(ports, len(written) + len(ports) - 1), {}, Mistakes()
    for key, entry in written.items():
        name = spelled(key, names)
        if name and (name == key or (name not in written and name not in named)):
            named[name] = entry
        elif key.lower() in extra:
            named[value_name(entry, key)] = entry
        elif name:
            mistakes.add(entry.mistake(f"duplicate input {name}"))
        elif entry.value is not None:
            mistakes.add(Item(key, entry.line, item.label).mistake(_unknown(key, operator, opset, names)))
    mistakes.check()
    return named


def _unknown(name: str, operator: Operator, opset: int, names: Sequence[str]) -> str:
    signature = operator.signature(opset)
    if signature.inputs and signature.inputs[-1].variadic:
        return f"{operator.name} has no input {name}; give its inputs as a list"
    if spelled(name, signature.attributes):
        return f"{name} is an attribute of {operator.name} at opset {opset}, not an input"
    if spelled(name, [port.name for port in operator.signature().inputs]):
        return f"{operator.name} has no input {name} yet at opset {opset}; set a later opset"
    return f"{operator.name} has no input {name}{did_you_mean(name, names)}"


def single_outputs(
    operator: Operator, opset: int, attrs: Mapping[str, Any], wanted: Sequence[Item]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The node's outputs, and those of them that are checked."""
    ports = operator.signature(opset).outputs
    names = [port.name for port in ports]
    needed = [port.name for port in ports if not port.optional]
    usual = needed or names
    if operator.default_outputs:
        usual = list(call_with(operator.default_outputs, (), {**operator.defaults, **attrs}))
        needed = usual + needed if operator.is_onnx else usual
    checked = [
        entry.one_of(names, f"output of {operator.name} at opset {opset}:") for entry in wanted
    ] or usual
    node_outputs = trimmed(name if name in checked or name in needed else "" for name in names)
    return node_outputs, tuple(dict.fromkeys(checked))


def variadic_outputs(
    port: Port, count: int | None, wanted: Sequence[Item], item: Item
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """As `single_outputs`. `count` is how many the operator's attributes or inputs call for."""
    numbered = [re.fullmatch(rf"{port.name}(\d{{1,9}})", entry.text(), re.IGNORECASE) for entry in wanted]
    if not all(numbered):
        names = tuple(value_name(entry, entry.text()) for entry in wanted)
        return names, names
    indices = [int(match[1]) for match in numbered if match]
    total = max([count or 0, *(index + 1 for index in indices)])
    if total < 1:
        raise item.mistake(f"say how many outputs there are, such as outputs: [{port.name}0, {port.name}1]")
    if total > MAX_OUTPUTS:
        raise item.mistake(f"{total:,} outputs are past the limit of {MAX_OUTPUTS:,}")
    names = tuple(port_names([port], total))
    return names, tuple(names[index] for index in dict.fromkeys(indices)) or names


def output_count(attrs: Mapping[str, Any], inputs: Mapping[str, Written]) -> int | None:
    if "split" in inputs and inputs["split"].shape:
        return inputs["split"].shape[0]
    return len(attrs["split"]) if "split" in attrs else attrs.get("num_outputs")

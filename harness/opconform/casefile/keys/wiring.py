"""A case's nodes and inputs, joined up and typed. The other keys refer to its values by name."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from opconform import dtypes
from opconform.casefile.case import Input
from opconform.casefile.keys.attributes import read_attributes
from opconform.casefile.keys.elements import elements
from opconform.casefile.keys.inference import infer
from opconform.casefile.keys.inputs import Written, read_input
from opconform.casefile.keys.nodes import (
    Setting,
    WrittenNode,
    find_operator,
    node_inputs,
    read_graph,
    value_name,
)
from opconform.casefile.keys.single_node import (
    named_inputs,
    output_count,
    port_names,
    single_outputs,
    variadic_outputs,
)
from opconform.casefile.keys.values import default_values, read_values
from opconform.casefile.text.item import Item, Mistake, Mistakes
from opconform.common.graph import Node, differentiated, gradient_name
from opconform.common.suggest import did_you_mean, spelled
from opconform.dtypes import Array
from opconform.ops.core.validation import MAX_ELEMENTS

_DRAWN_WHOLE = 1 << 20  # elements

Fields = Mapping[str, Item]


@dataclass
class Wiring:
    setting: Setting
    gradients: list[Item]  # the `grad(v)` among the file's `outputs`
    folder: Path
    written: dict[str, Written] = field(default_factory=dict)  # the inputs that are present
    absent: set[str] = field(default_factory=set)  # values that this case lacks, but that a key may name
    steps: list[WrittenNode] = field(default_factory=list)
    outputs: tuple[str, ...] = ()
    types: dict[str, str] = field(default_factory=dict)
    equivalent: list[WrittenNode] = field(default_factory=list)

    def stand_in(self, name: str, dtype: str) -> Array:
        """Values like those that the input will have."""
        written = self.written[name]
        values = default_values(dtype)
        values = read_values(written.fields, dtype, values, self.folder) if written.fields else values
        # One element will do for a large tensor, which must not be drawn while files are only being read.
        shape = written.shape if math.prod(written.shape) <= _DRAWN_WHOLE else (1,)
        drawn = elements(values, math.prod(shape), dtype, np.random.default_rng(0))
        return np.broadcast_to(drawn.reshape(shape), written.shape)

    def value(self, item: Item, name: str | None = None) -> str:
        """The value that `item` names, which may be absent."""
        name = item.text() if name is None else name
        known = {*self.written, *self.types, *self.absent}
        if found := spelled(name, known):
            return found
        raise item.mistake(f"there is no value called {name}{did_you_mean(name, sorted(known))}")

    def tensor(self, item: Item) -> str:
        """As `value`, or the gradient of one."""
        inner = gradient_of(item)
        return self.value(item) if inner is None else gradient_name(self.value(item, inner))

    def input(self, item: Item) -> str | None:
        """The input that `item` names; None if it is absent."""
        name = self.value(item)
        if name not in self.written and name not in self.absent:
            raise item.mistake(f"{name} is not an input")
        return name if name in self.written else None


def gradient_of(item: Item) -> str | None:
    """`x`, if the item says `grad(x)`."""
    text = item.text().strip()
    inner = differentiated(text[:4].lower() + text[4:])
    return inner and inner.strip()


def read_inputs(entries: Fields, folder: Path, mistakes: Mistakes) -> dict[str, Written]:
    written = {}
    for name, entry in entries.items():
        with mistakes:
            if found := read_input(entry, folder):
                written[name] = found
    if (total := sum(math.prod(found.shape) for found in written.values())) > MAX_ELEMENTS:
        message = f"the inputs have {total:,} elements in all, past the limit of {MAX_ELEMENTS:,}"
        mistakes.add(Mistake((next(iter(entries.values())).line, message)))
    return written


def wire(fields: Fields, inputs: Item, setting: Setting, folder: Path, extra: Collection[str]) -> Wiring:
    """The first graph. `extra` are the names, in lower case, of inputs that only other keys may use."""
    listed = fields["outputs"].several() if "outputs" in fields else []
    gradients = [entry for entry in listed if gradient_of(entry)]
    wanted = [entry for entry in listed if entry not in gradients]
    wiring = Wiring(setting, gradients, folder)
    if "op" in fields:
        _wire_operator(wiring, fields, inputs, wanted, folder, extra)
    else:
        _wire_graph(wiring, fields["graph"], inputs, wanted, folder)
    wiring.types = {name: found.dtype for name, found in wiring.written.items() if found.dtype}
    infer(wiring.steps, wiring.types, setting, wiring.stand_in)
    return wiring


def _wire_operator(
    wiring: Wiring, fields: Fields, inputs: Item, wanted: list[Item], folder: Path, extra: Collection[str]
) -> None:
    (opset, dtype, valid, _), op, mistakes = wiring.setting, fields["op"], Mistakes()
    operator = find_operator(op, opset)
    if operator.body_inputs:
        raise op.mistake(f"{operator.name}'s bodies read values by name, so write it as a node of a `graph`")
    signature = operator.signature(opset)
    with mistakes:
        attrs = read_attributes(
            fields.get("attrs") or Item(None, op.line), operator, opset, dtype, valid=valid
        )
    entries = {}
    with mistakes:
        entries = named_inputs(inputs, operator, opset, extra)
    wiring.written = written = read_inputs(entries, folder, mistakes)
    mistakes.check()
    if signature.outputs[-1].variadic:
        count = output_count(attrs, written) if valid or not wanted else None
        results, wiring.outputs = variadic_outputs(signature.outputs[-1], count, wanted, op)
    else:
        results, wiring.outputs = single_outputs(operator, opset, attrs, wanted)
    if len({*written, *filter(None, results)}) < len(written) + len(results) - results.count(""):
        raise fields.get("outputs", inputs).mistake("two of the inputs and outputs have the same name")
    ports = port_names(signature.inputs, len(entries) + len(signature.inputs))
    operands = node_inputs([name if name in written else "" for name in ports], operator, opset, inputs)
    where = Item(None, inputs.line)
    wiring.steps = [WrittenNode(Node(operator.name, operands, results, attrs, opset), operator, where)]
    fixed = (port.name for port in signature.inputs + signature.outputs if not port.variadic)
    wiring.absent = {*entries, *fixed}.difference(written, results)


def _wire_graph(wiring: Wiring, graph: Item, inputs: Item, wanted: list[Item], folder: Path) -> None:
    entries, mistakes = inputs.entries(), Mistakes()
    for name, entry in entries.items():
        with mistakes:
            if not value_name(entry, name):
                raise entry.mistake("an input needs a name")
    wiring.written = read_inputs(entries, folder, mistakes)
    wiring.absent = entries.keys() - wiring.written.keys()
    with mistakes:
        present = {name: name in wiring.written for name in entries}
        wiring.steps, unnamed = read_graph(graph, wiring.setting, present)
    mistakes.check()
    produced = [name for step in wiring.steps for name in step.node.outputs if name and name not in unnamed]
    consumed = {name for step in wiring.steps for name in step.node.inputs}
    checked = dict.fromkeys(entry.one_of(produced, "output") for entry in wanted)
    wiring.outputs = tuple(checked or (name for name in produced if name not in consumed))


def wire_equivalent(wiring: Wiring, item: Item, wrt: Collection[str]) -> None:
    """Add the second graph. In a dtype without gradients, those that it gives are compared with nothing."""
    void = [] if wiring.setting.dtype in dtypes.FLOATS else list(wiring.written)
    shared = {name: wiring.types[name] for name in wiring.outputs}
    shared |= {gradient_name(name): wiring.types[name] for name in wrt}
    present = dict.fromkeys(wiring.absent, False) | dict.fromkeys(wiring.written, True)
    steps, _ = read_graph(item, wiring.setting, present, [*shared, *map(gradient_name, void)])
    types = {name: dtype for name, dtype in wiring.types.items() if name in wiring.written}
    infer(steps, types, wiring.setting, wiring.stand_in)
    wiring.types |= {name: dtype for name, dtype in types.items() if name in wiring.written}
    consumed = {name for step in steps for name in step.node.inputs}.union(map(gradient_name, void))
    for node, _, where in steps:
        if not any(name in shared or name in consumed for name in node.outputs if name):
            hint = did_you_mean(node.outputs[0], shared)
            raise where.mistake(f"{node.outputs[0]} is neither used nor a result of the first graph{hint}")
        for name in node.outputs:
            if name in shared and types[name] != shared[name]:
                raise where.mistake(f"{name} is {types[name]} here, but {shared[name]} in the first graph")
    wiring.equivalent = steps


def settled_inputs(wiring: Wiring, folder: Path, upstream: Collection[str]) -> dict[str, Input]:
    """Each input with its dtype and values. Its first consumer decides the default ones."""
    consumers = {}
    for node, operator, _ in reversed(wiring.steps + wiring.equivalent):
        for index, name in reversed(list(enumerate(node.inputs))):
            consumers[name] = operator, operator.signature().input_at(index).name
    inputs, mistakes = {}, Mistakes()
    for name, (item, shape, fields, _, const, layout) in wiring.written.items():
        with mistakes:
            if name not in consumers and name not in upstream:
                raise item.mistake("nothing uses this input")
            dtype = wiring.types.setdefault(name, wiring.setting.dtype)
            values = default_values(dtype, *consumers.get(name, ()))
            if fields:
                values = read_values(fields, dtype, values, folder)
            inputs[name] = Input(shape, dtype, values, const, layout)
    mistakes.check()
    return inputs

"""Operators by name, and a `graph` or an `equivalent` as nodes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from opconform import ops
from opconform.casefile.keys.attributes import read_attributes
from opconform.casefile.text.item import Item, Mistakes, required
from opconform.common.graph import DEFAULT_OPSET, Node, Subgraph, differentiated, with_bodies
from opconform.common.suggest import did_you_mean, spelled
from opconform.ops import Operator
from opconform.ops.core.newest_opset import NEWEST_OPSET
from opconform.ops.core.scope import left_out

NODE_KEYS = ("op", "in", "out", "attrs")
BODY_KEYS = ("inputs", "graph", "outputs")


class WrittenNode(NamedTuple):
    node: Node
    operator: Operator
    item: Item  # where a mistake in its inputs is reported


class Setting(NamedTuple):
    """What holds for every node of a case."""

    opset: int
    dtype: str
    valid: bool  # false in a case with `raises`
    stated: bool = True  # false if the case has no `dtypes`


def operator_items(graph: Item) -> list[Item]:
    """The `op` of each node that has one."""
    nodes = [node for node in graph.several() if isinstance(node.value, dict)]
    return [item for node in nodes for key, item in node.entries().items() if key.strip().lower() == "op"]


def operator_name(item: Item) -> str:
    try:
        return ops.meanings(item.text())[0].name
    except ops.UnknownOperator:
        if not spelled(item.text(), ops.names()) and (reason := left_out(item.text())):
            raise item.mistake(reason) from None
        return item.one_of(ops.names(), "operator")


def default_opset(names: Iterable[str]) -> int:
    return max([DEFAULT_OPSET, *(ops.meanings(name)[0].opsets[0] for name in names)])


def read_opset(item: Item) -> int:
    return item.integer(1, NEWEST_OPSET)


def find_operator(item: Item, opset: int) -> Operator:
    try:
        return ops.lookup(operator_name(item), opset)
    except ops.UnknownOperator as error:
        raise item.mistake(str(error)) from None


def trimmed(names: Iterable[str]) -> tuple[str, ...]:
    kept = list(names)
    while kept and not kept[-1]:
        kept.pop()
    return tuple(kept)


def node_inputs(names: Sequence[str], operator: Operator, opset: int, item: Item) -> tuple[str, ...]:
    """`names` without the absent ones that hold no place."""
    ports = operator.signature(opset).inputs
    if ports and ports[-1].variadic:
        return trimmed([*names[: len(ports) - 1], *filter(None, names[len(ports) - 1 :])])
    if len(kept := trimmed(names)) > len(ports):
        taken = ", ".join(port.name for port in ports) or "no input"
        raise item.mistake(f"{len(kept)} inputs are too many: {operator.name} at opset {opset} takes {taken}")
    return kept


def value_name(item: Item, name: str) -> str:
    if not name.isprintable() or differentiated(name) is not None or name.startswith("upstream("):
        raise item.mistake(f"{name!r} cannot be the name of a value")
    return name


def read_graph(
    graph: Item, setting: Setting, inputs: Mapping[str, bool], shared: Collection[str] | None = None
) -> tuple[list[WrittenNode], set[str]]:
    """The nodes, and the outputs that were given a name only because the operator cannot omit them.

    `inputs` says which are present. For an `equivalent`, `shared` are the first graph's results.
    """
    if not isinstance(graph.value, list) or not graph.several():
        raise (
            graph.expected("a list of nodes, each {op, in, out}")
            if graph.value
            else graph.mistake("no nodes")
        )
    known = {name: name if present else "" for name, present in inputs.items()}
    steps, unnamed, mistakes = [], set(), Mistakes()
    for item in graph.several():
        with mistakes:
            fields = item.fields(NODE_KEYS, mistakes)
            sources = []
            for entry in _names(fields.get("in")):
                with mistakes:
                    sources.append(entry.value and known[_known(entry, known)])
            results = [_new(entry, known, shared) for entry in _names(required(fields, "out", item))]
            operator = find_operator(required(fields, "op", item), setting.opset)
            outputs = _node_outputs(results, operator, setting.opset, fields["out"])
            unnamed.update(set(outputs) - set(results))
            written = fields.get("attrs") or Item(None, item.line, item.label)
            read_body = partial(_read_body, setting, known, results)
            attrs = read_attributes(
                written, operator, setting.opset, setting.dtype, valid=setting.valid, read_body=read_body
            )
            operands = node_inputs(sources, operator, setting.opset, item)
            node = with_bodies(Node(operator.name, operands, outputs, attrs, setting.opset))
            steps.append(WrittenNode(node, operator, item))
    mistakes.check()
    return steps, unnamed


def _read_body(setting: Setting, around: Mapping[str, str], later: Collection[str], item: Item) -> Subgraph:
    """It sees the values `around` it, but for its own node's outputs, which come `later`."""
    fields = item.fields(BODY_KEYS)
    known = {name: value for name, value in around.items() if name not in later}
    inputs = [_new(entry, known, None) for entry in _names(fields.get("inputs"))]
    present = {name: bool(value) for name, value in known.items()}
    steps = read_graph(fields["graph"], setting, present)[0] if "graph" in fields else []
    for step in (step for step in steps if step.operator.is_users):
        raise step.item.mistake("a body cannot hold an operator of your own")
    visible = [*filter(None, known.values()), *(name for step in steps for name in step.node.outputs if name)]
    outputs = [_known(entry, visible) for entry in _names(required(fields, "outputs", item))]
    return Subgraph(tuple(step.node for step in steps), tuple(inputs), tuple(outputs))


def _names(item: Item | None) -> list[Item]:
    entries = [] if item is None else item.items() if isinstance(item.value, list) else [item]
    return [Item("" if entry.value is None else entry.text(), entry.line, entry.label) for entry in entries]


def _known(entry: Item, known: Collection[str]) -> str:
    if name := spelled(entry.value, known):
        return name
    hint = did_you_mean(entry.value, known)
    raise entry.mistake(f"{entry.value} is neither an input nor the output of an earlier node{hint}")


def _new(entry: Item, known: dict[str, str], shared: Collection[str] | None) -> str:
    if not (written := entry.value):
        return ""
    name = spelled(written, shared or ()) or written
    if name not in (shared or ()):
        if shared is not None and differentiated(name):
            raise entry.mistake(f"{name} is not among the gradients that the case checks")
        value_name(entry, name)
    if written in known or name in known:
        raise entry.mistake(f"there is already a value called {name}")
    known[written] = known[name] = name
    return name


def _node_outputs(names: Sequence[str], operator: Operator, opset: int, item: Item) -> tuple[str, ...]:
    ports, outputs = operator.signature(opset).outputs, list(trimmed(names))
    if not outputs:
        raise item.mistake("a node needs an output")
    if ports[-1].variadic:
        outputs = list(names)
    elif len(outputs) > len(ports):
        given = ", ".join(port.name for port in ports)
        raise item.mistake(f"{len(outputs)} outputs are too many: {operator.name} gives {given}")
    elif operator.is_onnx:
        outputs += [""] * (len(ports) - len(outputs))
    first = next(filter(None, outputs))
    for index, name in enumerate(outputs):
        port = ports[min(index, len(ports) - 1)]
        if not name and not port.optional:
            outputs[index] = f"{first}.{port.name}{index if port.variadic else ''}"
    return trimmed(outputs)

"""Graphs of operators: what a case describes and what a backend compiles."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from opconform.dtypes import Array

DEFAULT_OPSET = 22
# Of the dtypes that came after it.
FIRST_OPSETS = {
    "float4_e2m1fn": 23,
    "float8_e8m0fnu": 24,
    **dict.fromkeys(("int2", "uint2"), 25),
    **dict.fromkeys(("float6_e2m3fn", "float6_e3m2fn"), 28),
}
FORWARD, BACKWARD = DIRECTIONS = ("forward", "backward")
_LEADING_INPUTS = {"If": 1, "Loop": 2}  # which keep their places before the outer values, even if absent


SymbolicShape = tuple[int | str, ...]  # axes of one name are equally long in each call


class TensorType(NamedTuple):
    dtype: str
    shape: tuple[int, ...]


@dataclass(frozen=True)
class Node:
    """One use of an operator. `""` names an absent input or an unwanted output."""

    op: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    attrs: Mapping[str, Any] = field(default_factory=dict)  # only those that were set
    opset: int = DEFAULT_OPSET


@dataclass(frozen=True)
class Subgraph:
    """The body of an If, a Loop or a Scan, as an attribute of that node.

    What it reads from around it are the node's last inputs, so that whatever follows values through a graph
    need not look inside. `outer` has the body's names for them.
    """

    nodes: tuple[Node, ...]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    outer: tuple[str, ...] = ()


@dataclass(frozen=True)
class Program:
    """What a backend compiles once and runs many times.

    A run returns every name in `outputs` and `grad(x)` for every x in `wrt`. Gradients are those of
    Σ sum(y · upstream(y)) over the values y in `sources`; each `upstream(y)` is among the inputs.
    """

    nodes: tuple[Node, ...]
    # Of the first run; later runs bring the same dtypes, and shapes unless `dynamic`.
    inputs: Mapping[str, Array]
    constants: Mapping[str, Array]
    outputs: tuple[str, ...]
    wrt: tuple[str, ...] = ()  # inputs or intermediate values
    sources: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # output -> input whose memory it must share
    types: Mapping[str, TensorType] = field(default_factory=dict)  # of every value, if `valid`
    valid: bool = True  # false when the backend is expected to reject the inputs
    inspected: bool = False  # true when `Compiled.node_counts` and `Compiled.graphs` will be read
    # The inputs that change from run to run, even if they set the graph's form. `types` are of the first run.
    dynamic: Mapping[str, SymbolicShape] = field(default_factory=dict)
    # The user's own ONNX model, serialised, which `to_onnx` gives in place of a model of `nodes`. Its
    # initialisers are only names where `constants` holds them.
    original: bytes = b""
    # With 2, each `grad(x)` has an upstream gradient in turn, and a run also returns `second_gradients`.
    order: int = 1
    repeats: int = 1  # how many runs it takes to judge how often it picks what, as a sampler does

    @property
    def direction(self) -> str:
        return BACKWARD if self.wrt else FORWARD

    @property
    def results(self) -> tuple[str, ...]:
        return (*self.outputs, *map(gradient_name, self.wrt), *self.second_gradients)

    @property
    def seeded(self) -> dict[str, str]:
        """Each upstream gradient's name, and the value whose shape and dtype it has."""
        again = {upstream_name(gradient_name(x)): x for x in self.wrt if self.order > 1}
        return {**{upstream_name(y): y for y in self.sources}, **again}

    @property
    def second_gradients(self) -> dict[str, str]:
        """Of Σ sum(grad(x) · upstream(grad(x))): each one's name, and the value that it is taken by."""
        if self.order < 2 or not self.wrt:
            return {}
        of_inputs = {gradient_name(gradient_name(x)): x for x in self.wrt}
        return of_inputs | {gradient_name(upstream_name(y)): upstream_name(y) for y in self.sources}


def gradient_name(value: str) -> str:
    return f"grad({value})"


def upstream_name(value: str) -> str:
    return f"upstream({value})"


def differentiated(name: str) -> str | None:
    """`x` for `grad(x)`; None for any other name."""
    return name[5:-1] if name.startswith("grad(") and name.endswith(")") else None


def bodies_of(node: Node) -> dict[str, Subgraph]:
    return {name: value for name, value in node.attrs.items() if isinstance(value, Subgraph)}


def own_inputs(node: Node) -> tuple[str, ...]:
    """Without those that only its bodies read."""
    outer = next((body.outer for body in bodies_of(node).values()), ())
    return node.inputs[: len(node.inputs) - len(outer)]


def with_bodies(node: Node) -> Node:
    """`node`, whose bodies name outer values as the graph around them does, with those among its inputs."""
    outer = tuple(
        dict.fromkeys(name for body in bodies_of(node).values() for name in _read_from_outside(body))
    )
    if not (bodies := {name: replace(body, outer=outer) for name, body in bodies_of(node).items()}):
        return node
    own = node.inputs + ("",) * (_LEADING_INPUTS.get(node.op, 0) - len(node.inputs))
    return replace(node, inputs=own + outer, attrs={**node.attrs, **bodies})


def _read_from_outside(body: Subgraph) -> list[str]:
    inside = {"", *body.inputs, *(name for node in body.nodes for name in node.outputs)}
    return [
        x for x in (*(name for node in body.nodes for name in node.inputs), *body.outputs) if x not in inside
    ]


def as_named_around(body: Subgraph, node: Node, prefix: str) -> Subgraph:
    """Outer values get the names that they have around `node`, and its own `prefix` so that none clashes."""
    outer = dict(zip(body.outer, node.inputs[len(own_inputs(node)) :]))

    def renamed(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(outer.get(name, name and prefix + name.removeprefix(prefix)) for name in names)

    nodes = (replace(each, inputs=renamed(each.inputs), outputs=renamed(each.outputs)) for each in body.nodes)
    return Subgraph(tuple(nodes), renamed(body.inputs), renamed(body.outputs), renamed(body.outer))


def all_nodes(nodes: Iterable[Node]) -> Iterator[Node]:
    """Those inside bodies too."""
    for node in nodes:
        yield node
        yield from all_nodes(inner for body in bodies_of(node).values() for inner in body.nodes)


def needed_for(nodes: Sequence[Node], values: Iterable[str]) -> tuple[Node, ...]:
    """The nodes that `values` depend on, in their order."""
    wanted, kept = set(values), []
    for node in reversed(nodes):
        if wanted.intersection(node.outputs):
            wanted.update(filter(None, node.inputs))
            kept.append(node)
    return tuple(reversed(kept))

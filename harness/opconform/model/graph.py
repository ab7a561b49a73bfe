"""Graphs of operators: what a case describes and what a backend compiles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from opconform.dtypes import Array

DEFAULT_OPSET = 22
FORWARD, BACKWARD = DIRECTIONS = ("forward", "backward")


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
class Program:
    """What a backend compiles once and runs many times.

    A run returns every name in `outputs` and `grad(x)` for every x in `wrt`. Gradients are those of
    Σ sum(y · upstream(y)) over the values y in `sources`; each `upstream(y)` is among the inputs.
    """

    nodes: tuple[Node, ...]
    inputs: Mapping[str, Array]  # of the first run; later runs bring the same shapes and dtypes
    constants: Mapping[str, Array]
    outputs: tuple[str, ...]
    wrt: tuple[str, ...] = ()  # inputs or intermediate values
    sources: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # output -> input whose memory it must share
    types: Mapping[str, TensorType] = field(default_factory=dict)  # of every value, if `valid`
    valid: bool = True  # false when the backend is expected to reject the inputs
    inspected: bool = False  # true when `Compiled.node_counts` and `Compiled.graphs` will be read

    @property
    def direction(self) -> str:
        return BACKWARD if self.wrt else FORWARD

    @property
    def results(self) -> tuple[str, ...]:
        return self.outputs + tuple(map(gradient_name, self.wrt))


def gradient_name(value: str) -> str:
    return f"grad({value})"


def upstream_name(value: str) -> str:
    return f"upstream({value})"


def differentiated(name: str) -> str | None:
    """`x` for `grad(x)`; None for any other name."""
    return name[5:-1] if name.startswith("grad(") and name.endswith(")") else None


def needed_for(nodes: Sequence[Node], values: Iterable[str]) -> tuple[Node, ...]:
    """The nodes that `values` depend on, in their order."""
    wanted, kept = set(values), []
    for node in reversed(nodes):
        if wanted.intersection(node.outputs):
            wanted.update(filter(None, node.inputs))
            kept.append(node)
    return tuple(reversed(kept))

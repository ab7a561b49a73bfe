"""Symbolic evaluation: decomposing composites and building gradient graphs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from types import MappingProxyType
from typing import Any

from opconform.common.graph import Node, Program, TensorType, needed_for
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.ops.core import Tensor, op
from opconform.reference.evaluator import Evaluator
from opconform.reference.tape import Use

Rewrites = Mapping[str, Callable[..., Any]]
NO_REWRITES: Rewrites = MappingProxyType({})


def decompose(program: Program, has: Callable[[Node], bool], rewrites: Rewrites = NO_REWRITES) -> Program:
    """`program` with every composite that a backend lacks replaced by its parts.

    `has` tells which nodes the backend runs itself. `rewrites` maps an operator to the backend's own way
    of writing it in other operators. Primitives stay, whatever `has` says.
    """
    if all(_stays(node, has, rewrites) for node in program.nodes):
        return program
    recorder = _Recorder(program, has, rewrites)
    return recorder.program(recorder.forward(program), program.outputs + program.wrt + program.sources)


def gradient_graph(
    program: Program, has: Callable[[Node], bool], rewrites: Rewrites = NO_REWRITES
) -> Program:
    """A forward program whose outputs are all of `program.results`, for a backend with no autodiff."""
    recorder = _Recorder(program, has, rewrites)
    recorded = recorder.program(recorder.run(program), program.results)
    return replace(recorded, outputs=program.results, wrt=(), sources=(), order=1)


def _stays(node: Node, has: Callable[[Node], bool], rewrites: Rewrites) -> bool:
    return node.op not in rewrites and (not lookup(node.op, node.opset).is_composite or has(node))


class _Recorder(Evaluator):
    """Evaluates for real, which gives every shape, and notes each node on the way."""

    def __init__(self, source: Program, has: Callable[[Node], bool], rewrites: Rewrites) -> None:
        super().__init__()
        self.source, self.has, self.rewrites = source, has, rewrites
        self.nodes: list[Node] = []
        self.constants: dict[str, Array] = dict(source.constants)
        self.types: dict[str, TensorType] = {}
        self.fresh = (name for n in count() if (name := f"_{n}") not in source.types)

    def given(self, name: str, array: Array) -> Tensor:
        return self._named(super().given(name, array), name)

    def constant(self, value: Any, dtype: str) -> Tensor:
        tensor = self._named(super().constant(value, dtype), next(self.fresh))
        self.constants[tensor.name] = tensor.array
        return tensor

    def primitive(self, use: Use) -> Sequence[Tensor]:
        return self._recorded(use, super().primitive(use))

    def composed(self, use: Use, results: Sequence[Tensor]) -> Sequence[Tensor]:
        outputs = super().composed(use, results)
        if use.operator.name in self.rewrites:
            return super().composed(use, self.expand(use, self.rewrites[use.operator.name]).outputs)
        if self.has(self._node(use, ["?"] * len(outputs))):
            return self._recorded(use, outputs)
        return outputs

    def _recorded(self, use: Use, outputs: Sequence[Tensor]) -> Sequence[Tensor]:
        self.nodes.append(self._node(use, [self._named(y, next(self.fresh)).name for y in outputs]))
        return outputs

    def _node(self, use: Use, outputs: Sequence[str]) -> Node:
        inputs = ["" if x is None else x.name for x in use.inputs]
        while inputs and not inputs[-1]:
            inputs.pop()
        return Node(use.operator.name, tuple(inputs), tuple(outputs), use.attrs, use.opset)

    def _named(self, tensor: Tensor, name: str) -> Tensor:
        tensor.name = name
        self.types[name] = TensorType(tensor.dtype, tensor.shape)
        return tensor

    def program(self, values: Mapping[str, Tensor], wanted: Sequence[str]) -> Program:
        """The nodes that `wanted` needs, with those values under their own names."""
        renamed: dict[str, str] = {}
        for name in dict.fromkeys(wanted):
            value = values[name]
            if value.name != name:
                if value.name in renamed or value.name in self.constants or value.name in self.source.inputs:
                    value = op.Identity(value)
                renamed[value.name] = name
        self.forget()

        def rename(names: Sequence[str]) -> tuple[str, ...]:
            return tuple(renamed.get(name, name) for name in names)

        nodes = tuple(
            Node(node.op, rename(node.inputs), rename(node.outputs), node.attrs, node.opset)
            for node in needed_for(self.nodes, renamed)
        )
        used = {name for node in nodes for name in node.inputs}
        return replace(
            self.source,
            nodes=nodes,
            constants={name: array for name, array in self.constants.items() if name in used},
            types={renamed.get(name, name): kind for name, kind in self.types.items()},
        )

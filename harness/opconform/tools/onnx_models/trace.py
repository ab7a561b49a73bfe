"""Running a model once, to learn which nodes it reaches and what each of them meets."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from opconform import dtypes
from opconform.common.graph import Node, Program
from opconform.dtypes import Array
from opconform.ops.core.validation import TooLarge
from opconform.reference.evaluator import evaluate
from opconform.tools.onnx_models.model_file import ModelFile, blaming
from opconform.tools.onnx_models.protos import (
    as_node,
    every_proto,
    gap_in,
    graphs_of,
    reference_opset,
    upgraded,
)

WHOLE = "outputs"  # the name of the check on a model's outputs, which no node therefore gets
NOT_REACHED = "no input takes its branch"
# Gives a node's outputs by name, from its inputs; nothing if it cannot.
Runtime = Callable[[onnx.NodeProto, Mapping[str, Any], onnx.ModelProto], Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class Visit:
    """One node of the model."""

    name: str
    op: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    nodes: tuple[Node, ...]  # what it is to the reference, which is one node unless it had to be upgraded
    lacking: str = ""  # why the reference cannot compute it


@dataclass
class Trace:
    """An If gives way to the branch that it takes."""

    visits: list[Visit] = field(default_factory=list)  # but for Constant nodes
    protos: list[onnx.NodeProto] = field(default_factory=list)  # all, for a model without those Ifs
    stored: list[onnx.TensorProto] = field(default_factory=list)  # the initialisers of their branches
    values: dict[str, Any] = field(default_factory=dict)  # in the model's own dtypes
    constants: dict[str, Array] = field(default_factory=dict)
    literals: int = 0  # Constant nodes
    passed_by: dict[str, str] = field(default_factory=dict)  # name -> operator, in the branches not taken

    @property
    def path(self) -> tuple[str, ...]:
        return tuple(visit.name for visit in self.visits)


def is_tensor(value: Any) -> bool:
    return isinstance(value, np.ndarray) and dtypes.name_of(value) in dtypes.EVERY


def traced(model: ModelFile, inputs: Mapping[str, Array], runtime: Runtime) -> Trace:
    with blaming(model.path):
        tracer = _Tracer(model, inputs, runtime)
        tracer.walk(tracer.graph.node)
        for name in (name for name in model.outputs if name not in tracer.defined):
            raise ValueError(f"nothing gives its output {name}")
    return tracer.trace


class _Tracer:
    def __init__(self, model: ModelFile, inputs: Mapping[str, Array], runtime: Runtime) -> None:
        self.model, self.runtime, self.opset = model.flat, runtime, reference_opset(model.flat)
        self.graph = onnx.GraphProto()
        self.graph.CopyFrom(model.flat.graph)
        _name_nodes(self.graph)
        foreign = {
            x.name: numpy_helper.to_array(x) for x in self.graph.initializer if x.name not in model.weights
        }
        self.trace = Trace(values={**foreign, **model.weights, **inputs}, constants=dict(model.weights))
        sparse = (tensor.values.name for tensor in self.graph.sparse_initializer)
        self.defined = {"", *self.trace.values, *sparse, *(value.name for value in self.graph.input)}

    def walk(self, protos: Iterable[onnx.NodeProto]) -> None:
        for proto in protos:
            for name in (name for name in proto.input if name not in self.defined):
                raise ValueError(f"its node {proto.name} reads {name}, which no input or earlier node gives")
            condition = (
                self.trace.values.get(proto.input[0]) if proto.op_type == "If" and proto.input else None
            )
            if condition is not None and np.size(condition) == 1 and len(graphs_of(proto)) == 2:
                self._branch(proto, bool(np.all(condition)))
            elif any(proto.output):
                self._visit(proto)
            self.defined.update(proto.output)

    def _branch(self, proto: onnx.NodeProto, holds: bool) -> None:
        trace, graphs = self.trace, {each.name: each.g for each in proto.attribute}
        taken, other = (graphs[name] for name in ("then_branch", "else_branch")[:: 1 if holds else -1])
        trace.passed_by |= {each.name: each.op_type for each in other.node if each.op_type != "Constant"}
        _rename_values(taken, f"{proto.name}/")
        for tensor in taken.initializer:
            trace.stored.append(tensor)
            self._keep(tensor.name, numpy_helper.to_array(tensor))
        self.walk(taken.node)
        copies = [
            helper.make_node("Identity", [x.name], [y]) for x, y in zip(taken.output, proto.output) if y
        ]
        trace.protos += copies
        nodes = tuple(as_node(copy, self.opset) for copy in copies)
        sources, results = tuple(node.inputs[0] for node in nodes), tuple(node.outputs[0] for node in nodes)
        trace.values |= {y: trace.values[x] for x, y in zip(sources, results) if x in trace.values}
        trace.visits.append(Visit(proto.name, "If", sources, results, nodes, self._gap(sources)))

    def _keep(self, name: str, array: Any) -> None:
        self.defined.add(name)
        self.trace.values[name] = array
        if is_tensor(array):
            self.trace.constants[name] = array

    def _visit(self, proto: onnx.NodeProto) -> None:
        trace, plain = self.trace, as_node(proto, self.opset)
        reads, results = (
            tuple(dict.fromkeys(filter(None, names))) for names in (plain.inputs, plain.outputs)
        )
        given = {name: trace.values[name] for name in reads if name in trace.values}
        nodes = upgraded(proto, given, self.model, self.opset)
        lacking, found = gap_in(nodes) or self._gap(reads), dict[str, Any]()
        if not lacking:
            made = tuple(name for node in nodes for name in node.outputs if name)
            try:
                found = evaluate(Program(nodes, given, {}, made), given)
            except (ValueError, KeyError, TooLarge) as error:
                lacking = f"the catalogue refuses it: {error}"
        if lacking and len(given) == len(reads):
            found = dict(self.runtime(proto, given, self.model))
        trace.protos.append(proto)
        trace.values |= found
        for name in (y for node in nodes if node.op == "Constant" for y in node.outputs if y in found):
            self._keep(name, found[name])
        visit = Visit(proto.name, plain.op, reads, results, (plain,), lacking)
        if plain.op == "Constant":
            trace.literals += 1
        else:
            trace.visits.append(
                visit if lacking else replace(visit, nodes=tuple(n for n in nodes if n.op != "Constant"))
            )

    def _gap(self, reads: Iterable[str]) -> str:
        for value in map(self.trace.values.get, reads):
            if value is None:
                return "an input comes from something that could not be run"
            if not is_tensor(value):
                kind = value.dtype if isinstance(value, np.ndarray) else "sequences"
                return f"opconform has no {'strings' if str(kind) == 'object' else kind}"
        return ""


def _name_nodes(graph: onnx.GraphProto) -> None:
    """Names are optional, and need not differ."""
    taken = {WHOLE}
    for place, proto in enumerate(every_proto(graph.node)):
        usual = proto.name if proto.name and proto.name.isprintable() else f"{proto.op_type}_{place}"
        others = (f"{usual}_{number}" for number in itertools.count(2))
        proto.name = next(name for name in itertools.chain([usual], others) if name not in taken)
        taken.add(proto.name)


def _rename_values(graph: onnx.GraphProto, prefix: str) -> None:
    """Two branches may use one name, which the graph around them must not."""
    own = {name for proto in graph.node for name in proto.output if name} | {
        x.name for x in graph.initializer
    }
    graphs = [graph, *(inner for proto in every_proto(graph.node) for inner in graphs_of(proto))]
    for each in graphs:
        for names in (names for proto in each.node for names in (proto.input, proto.output)):
            names[:] = [prefix * (name in own) + name for name in names]
        for value in (*each.input, *each.output, *each.initializer):
            value.name = prefix * (value.name in own) + value.name

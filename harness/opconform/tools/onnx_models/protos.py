"""ONNX's nodes as opconform's, at one opset that the catalogue has whole."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper, version_converter

from opconform import ops
from opconform.common.graph import Node, Subgraph, all_nodes, with_bodies
from opconform.ops.core.operator import BASE_OPSET
from opconform.ops.core.scope import SUCCESSORS, left_out

# ONNX Runtime's optimiser writes this operator into models that are older than it is.
_EARLY, _ITS_OPSET = "LayerNormalization", 17


def graphs_of(proto: onnx.NodeProto) -> list[onnx.GraphProto]:
    return [each.g for each in proto.attribute if each.HasField("g")]


def every_proto(protos: Iterable[onnx.NodeProto]) -> Iterator[onnx.NodeProto]:
    for proto in protos:
        yield proto
        yield from every_proto(inner for graph in graphs_of(proto) for inner in graph.node)


def opset_of(model: onnx.ModelProto) -> int:
    return next(
        (entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx")), BASE_OPSET
    )


def reference_opset(model: onnx.ModelProto) -> int:
    has_early = any(proto.op_type == _EARLY for proto in every_proto(model.graph.node))
    return max(opset_of(model), BASE_OPSET, _ITS_OPSET * has_early)


def as_node(proto: onnx.NodeProto, opset: int) -> Node:
    name = proto.op_type if proto.domain in ("", "ai.onnx") else f"{proto.domain}.{proto.op_type}"
    attrs = {each.name: _plain(helper.get_attribute_value(each), opset) for each in proto.attribute}
    return with_bodies(Node(name, _trimmed(proto.input), _trimmed(proto.output), attrs, opset))


def _trimmed(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(names[: max((place + 1 for place, name in enumerate(names) if name), default=0)])


def _plain(value: Any, opset: int) -> Any:
    if isinstance(value, list):
        return [_plain(each, opset) for each in value]
    if isinstance(value, onnx.TensorProto):
        return numpy_helper.to_array(value)
    if isinstance(value, onnx.GraphProto):
        stored = {tensor.name for tensor in value.initializer}
        inputs = tuple(each.name for each in value.input if each.name not in stored)
        return Subgraph(_nodes_of(value, opset), inputs, tuple(each.name for each in value.output))
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _nodes_of(graph: onnx.GraphProto, opset: int) -> tuple[Node, ...]:
    constants = (
        Node("Constant", (), (x.name,), {"value": _plain(x, opset)}, opset) for x in graph.initializer
    )
    return (*constants, *(as_node(proto, opset) for proto in graph.node))


def alone(proto: onnx.NodeProto, given: Mapping[str, Any], like: onnx.ModelProto) -> onnx.ModelProto:
    """A model of that one node."""
    inputs = [
        helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape)
        for name, x in given.items()
        if isinstance(x, np.ndarray)
    ]
    graph = helper.make_graph(
        [proto], "node", inputs, [onnx.ValueInfoProto(name=y) for y in proto.output if y]
    )
    return onnx.ModelProto(ir_version=max(like.ir_version, 4), opset_import=like.opset_import, graph=graph)


def upgraded(
    proto: onnx.NodeProto, given: Mapping[str, Any], model: onnx.ModelProto, opset: int
) -> tuple[Node, ...]:
    """The nodes that mean at `opset` what `proto` does in `model`."""
    node = as_node(proto, opset)
    if all(means_the_same(each.op, opset_of(model), opset) for each in all_nodes([node])):
        return (node,)
    try:
        nodes = _nodes_of(version_converter.convert_version(alone(proto, given, model), opset).graph, opset)
    except (RuntimeError, version_converter.ConvertError, onnx.shape_inference.InferenceError):
        return (replace(node, opset=opset_of(model)),)
    kept = {"", *node.inputs, *node.outputs}

    def apart(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(name if name in kept else f"{next(filter(None, node.outputs))}.{name}" for name in names)

    return tuple(replace(each, inputs=apart(each.inputs), outputs=apart(each.outputs)) for each in nodes)


def means_the_same(op: str, old: int, new: int) -> bool:
    if op in SUCCESSORS:
        return False
    try:
        return op == _EARLY or old in ops.lookup(op, new).opsets
    except ops.UnknownOperator:
        return True  # there is nothing to upgrade it to


def gap_in(nodes: Sequence[Node]) -> str:
    """What the catalogue lacks of them."""
    for node in all_nodes(nodes):
        inner = "" if any(node is each for each in nodes) else f"{node.op}, in its body, is "
        try:
            signature = ops.lookup(node.op, node.opset).signature(node.opset)
        except ops.UnknownOperator:
            where = f" at opset {node.opset}" if node.op in ops.names() else ""
            return left_out(node.op) or f"{inner}not in the catalogue{where}"
        if unknown := node.attrs.keys() - signature.attributes.keys():
            return f"the catalogue's {node.op} has no attribute {min(unknown)}"
        if missing := [
            name for name, each in signature.attributes.items() if each.required and name not in node.attrs
        ]:
            return f"it lacks the attribute {missing[0]}"
        for role, names, ports in (
            ("input", node.inputs, signature.inputs),
            ("output", node.outputs, signature.outputs),
        ):
            if len(names) > len(ports) and not (ports and ports[-1].variadic):
                return f"the catalogue's {node.op} has no {role} {len(names)}"
    return ""

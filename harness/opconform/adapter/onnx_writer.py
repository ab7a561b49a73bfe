"""Writing down a forward program that ONNX can express. `onnx` is imported on first use."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from opconform import dtypes
from opconform.adapter.backend import HarnessError, Unsupported
from opconform.common.graph import (
    FIRST_OPSETS,
    Node,
    Program,
    Subgraph,
    all_nodes,
    as_named_around,
    own_inputs,
)
from opconform.ops import lookup
from opconform.ops.control.bodies import dtypes_in

if TYPE_CHECKING:
    import onnx

IR_VERSION = 10  # the newest that every runtime reads


def written(program: Program, opset: int) -> "onnx.ModelProto":
    import onnx

    newest = max((FIRST_OPSETS.get(kind.dtype, 0) for kind in program.types.values()), default=0)
    version = onnx.helper.find_min_ir_version_for([onnx.helper.make_opsetid("", newest)]) if newest else 0
    model = onnx.ModelProto(ir_version=max(version, IR_VERSION), producer_name="opconform")
    model.opset_import.add(domain="", version=opset)
    vendors = [node for node in all_nodes(program.nodes) if lookup(node.op, node.opset).vendor]
    for domain in sorted({lookup(node.op).vendor for node in vendors}):
        model.opset_import.add(domain=domain, version=1)
    graph = model.graph
    graph.name = "case"
    given = {name: dtypes.name_of(x) for name, x in (*program.inputs.items(), *program.constants.items())}
    _add_nodes(
        graph, program.nodes, opset, given | {name: kind.dtype for name, kind in program.types.items()}
    )
    used = {name for node in program.nodes for name in node.inputs}
    for name, array in program.inputs.items():
        if name in used:
            _declare(
                graph.input.add(name=name), dtypes.name_of(array), program.dynamic.get(name, array.shape)
            )
    graph.initializer.extend(onnx.numpy_helper.from_array(x, name) for name, x in program.constants.items())
    for name in program.outputs:
        output = graph.output.add(name=name)
        if program.valid:  # sizes are left for the runtime to work out
            _declare(output, program.types[name].dtype, [None] * len(program.types[name].shape))
    # The checker has no schemas of vendors, and refuses what ONNX has since deprecated.
    if (
        program.valid
        and not vendors
        and not any(onnx.defs.get_schema(n.op, opset).deprecated for n in program.nodes)
    ):
        try:
            onnx.checker.check_model(model)
        except onnx.checker.ValidationError as error:
            raise HarnessError(f"the ONNX checker rejects our graph: {error}") from error
    return model


def restored(program: Program) -> "onnx.ModelProto":
    """The user's own model, with its weights."""
    import onnx

    model = onnx.load_model_from_string(program.original)
    for tensor in (each for each in model.graph.initializer if not each.data_type):
        tensor.CopyFrom(onnx.numpy_helper.from_array(program.constants[tensor.name], tensor.name))
    return model


def _add_nodes(graph: "onnx.GraphProto", nodes: Sequence[Node], opset: int, types: Mapping[str, str]) -> None:
    for node in nodes:
        domain, _, name = node.op.rpartition(".")
        proto = graph.node.add(
            op_type=name, input=own_inputs(node), output=node.outputs, domain=domain or None
        )
        proto.attribute.extend(_attribute(node, key, opset, types) for key in node.attrs)


def _attribute(node: Node, name: str, opset: int, types: Mapping[str, str]) -> "onnx.AttributeProto":
    from onnx import AttributeProto, helper, numpy_helper

    kind, value = lookup(node.op, node.opset).signature(opset).attributes[name].kind, node.attrs[name]
    convert: Any = {"int": int, "float": float, "string": str}.get(kind.removesuffix("s"))
    if kind == "tensor":
        value = numpy_helper.from_array(value)
    elif kind == "graph":
        value = _body(node, as_named_around(value, node, f"{node.outputs[0]}.{name}."), opset, types)
    else:
        value = [convert(item) for item in value] if kind.endswith("s") else convert(value)
    return helper.make_attribute(name, value, attr_type=getattr(AttributeProto, kind.upper()))


def body_dtypes(node: Node, body: Subgraph, around: Mapping[str, str]) -> dict[str, str]:
    body_inputs = lookup(node.op, node.opset).body_inputs
    assert body_inputs
    if not around.keys() >= set(filter(None, node.inputs)):
        raise Unsupported("ONNX states a body's dtypes, and in this invalid graph they are not known")
    given = body_inputs(*map(around.get, own_inputs(node)))
    return dtypes_in(body, given, [around[name] for name in body.outer])


def _body(node: Node, body: Subgraph, opset: int, around: Mapping[str, str]) -> "onnx.GraphProto":
    import onnx

    types = body_dtypes(node, body, around)
    graph = onnx.GraphProto(name=node.op)
    _add_nodes(graph, body.nodes, opset, types)
    for place, name in enumerate(body.inputs):
        _declare(graph.input.add(name=name), types[name], () if node.op == "Loop" and place < 2 else None)
    made = {name for inner in body.nodes for name in inner.outputs}
    for place, name in enumerate(body.outputs):
        own = name
        if name not in made or name in body.outputs[:place]:  # each output must come from a node of its own
            own = f"{node.outputs[0]}.output{place}"
            graph.node.add(op_type="Identity", input=[name], output=[own])
        _declare(graph.output.add(name=own), types[name], None)
    return graph


def _declare(value: "onnx.ValueInfoProto", dtype: str, shape: Sequence[int | str | None] | None) -> None:
    tensor = value.type.tensor_type
    tensor.elem_type = dtypes.ONNX_CODES[dtype]
    if shape is not None:
        tensor.shape.SetInParent()
    for size in shape or ():
        tensor.shape.dim.add(**{"dim_param" if isinstance(size, str) else "dim_value": size})

"""A program as an ONNX model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from opconform import dtypes
from opconform.adapter.backend import HarnessError, Unsupported
from opconform.model.graph import DEFAULT_OPSET, Node, Program
from opconform.model.result import DECOMPOSED, GRADIENT_GRAPH, NATIVE
from opconform.ops import lookup
from opconform.ops.core.operator import NEWEST_OPSET
from opconform.ops.core.signature import schema_dtypes
from opconform.reference.recorder import NO_REWRITES, Rewrites, decompose, gradient_graph

if TYPE_CHECKING:
    import onnx

IR_VERSION = 10  # the newest that every runtime reads


@dataclass(frozen=True)
class OnnxModel:
    proto: "onnx.ModelProto"
    program: Program  # the forward graph that it holds; only inputs that a node reads are the model's
    via: str


def to_onnx(
    program: Program, *, max_opset: int = NEWEST_OPSET, rewrites: Rewrites = NO_REWRITES
) -> OnnxModel:
    """Operators beyond ONNX are decomposed, and a backward program becomes its gradient graph.

    Raises Unsupported if ONNX cannot express it at `max_opset`, in these dtypes.
    """
    opset = min(program.nodes[0].opset, max_opset)
    flat = program
    if program.wrt or not all(_exists(node, opset) for node in program.nodes):
        # What gradient rules and composites are written in has the default opset's meaning.
        opset = min(max(program.nodes[0].opset, DEFAULT_OPSET), max_opset)
        lower = gradient_graph if program.wrt else decompose
        flat = lower(program, lambda node: _exists(node, opset), rewrites)
    for node in flat.nodes:
        if not _exists(node, opset):
            raise Unsupported(f"ONNX cannot express this {node.op} at opset {opset}")
        if program.valid:
            _require_schema_dtypes(node, opset, flat)
            if lookup(node.op, node.opset).first_opset_for([flat.types.get(x) for x in node.inputs]) > opset:
                raise Unsupported(f"ONNX's {node.op} does not take these shapes at opset {opset}")
    if program.wrt:
        return OnnxModel(_model(flat, opset), flat, GRADIENT_GRAPH)
    native = flat is program or all(_exists(node, opset) or node.op in rewrites for node in program.nodes)
    return OnnxModel(_model(flat, opset), flat, NATIVE if native else DECOMPOSED)


def _exists(node: Node, opset: int) -> bool:
    """Whether `node` means the same at `opset`, and all that it sets is there."""
    operator = lookup(node.op, node.opset)
    if not operator.is_onnx or opset not in operator.opsets:
        return False
    if opset < node.opset and opset < operator.first_opset_with(node.attrs) <= node.opset:
        return False
    signature = operator.signature(opset)
    fits = len(node.inputs) <= len(signature.inputs) or signature.inputs[-1].variadic
    return (fits or opset == node.opset) and all(name in signature.attributes for name in node.attrs)


def _require_schema_dtypes(node: Node, opset: int, program: Program) -> None:
    for names, allowed in zip((node.inputs, node.outputs), schema_dtypes(node.op, opset)):
        for index, name in enumerate(names):
            port, takes = allowed[min(index, len(allowed) - 1)]
            if name and program.types[name].dtype not in takes:
                raise Unsupported(
                    f"ONNX's {node.op} has no {program.types[name].dtype} {port} at opset {opset}"
                )
    signature = lookup(node.op, node.opset).signature(opset)
    groups: dict[str, str] = {}
    for index, name in enumerate(node.inputs):
        group = signature.input_at(index).group
        if name and groups.setdefault(group, program.types[name].dtype) != program.types[name].dtype:
            raise Unsupported(f"ONNX's {node.op} cannot mix these dtypes at opset {opset}")


def _model(program: Program, opset: int) -> "onnx.ModelProto":
    import onnx
    from onnx import numpy_helper

    model = onnx.ModelProto(ir_version=IR_VERSION, producer_name="opconform")
    model.opset_import.add(domain="", version=opset)
    graph = model.graph
    graph.name = "case"
    for node in program.nodes:
        proto = graph.node.add(op_type=node.op, input=node.inputs, output=node.outputs)
        if node.attrs:
            proto.attribute.extend(_attributes(node, opset))
    used = {name for node in program.nodes for name in node.inputs}
    for name, array in program.inputs.items():
        if name in used:
            _declare(graph.input.add(name=name), dtypes.name_of(array), array.shape)
    for name, array in program.constants.items():
        graph.initializer.append(numpy_helper.from_array(array, name))
    for name in program.outputs:
        output = graph.output.add(name=name)
        if program.valid:  # sizes are left for the runtime to work out
            _declare(output, program.types[name].dtype, [None] * len(program.types[name].shape))
    if program.valid:
        try:
            onnx.checker.check_model(model)
        except onnx.checker.ValidationError as error:
            raise HarnessError(f"the ONNX checker rejects our graph: {error}") from error
    return model


def _attributes(node: Node, opset: int) -> list["onnx.AttributeProto"]:
    from onnx import AttributeProto, helper, numpy_helper

    kinds = lookup(node.op, node.opset).signature(opset).attributes

    def attribute(name: str, value: Any) -> AttributeProto:
        kind = kinds[name].kind
        convert: Any = {"int": int, "float": float, "string": str}.get(kind.removesuffix("s"))
        if kind == "tensor":
            value = numpy_helper.from_array(value)
        else:
            value = [convert(item) for item in value] if kind.endswith("s") else convert(value)
        return helper.make_attribute(name, value, attr_type=getattr(AttributeProto, kind.upper()))

    return [attribute(name, value) for name, value in node.attrs.items()]


def _declare(value: "onnx.ValueInfoProto", dtype: str, shape: Sequence[int | None]) -> None:
    tensor = value.type.tensor_type
    tensor.elem_type = dtypes.ONNX_CODES[dtype]
    tensor.shape.SetInParent()
    for size in shape:
        tensor.shape.dim.add(dim_value=size)

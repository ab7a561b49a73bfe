"""A program as an ONNX model."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from opconform.adapter.backend import Unsupported
from opconform.adapter.onnx_writer import body_dtypes, restored, written
from opconform.common.graph import (
    DEFAULT_OPSET,
    FIRST_OPSETS,
    Node,
    Program,
    as_named_around,
    bodies_of,
    own_inputs,
)
from opconform.common.result import DECOMPOSED, GRADIENT_GRAPH, NATIVE
from opconform.ops import lookup
from opconform.ops.core.newest_opset import NEWEST_OPSET
from opconform.ops.core.signature import schema_dtypes
from opconform.reference.recorder import NO_REWRITES, Rewrites, decompose, gradient_graph

if TYPE_CHECKING:
    import onnx


@dataclass(frozen=True)
class OnnxModel:
    proto: "onnx.ModelProto"
    program: Program  # the forward graph that it holds; only inputs that a node reads are the model's
    via: str


def to_onnx(
    program: Program,
    *,
    max_opset: int = NEWEST_OPSET,
    rewrites: Rewrites = NO_REWRITES,
    domains: Collection[str] = (),
) -> OnnxModel:
    """Operators beyond ONNX are decomposed, and a backward program becomes its gradient graph.

    A vendor's operator stays whole if its domain is among `domains`. Raises Unsupported if ONNX
    cannot express the program at `max_opset`, in these dtypes.
    """
    from onnx import defs

    if program.original:
        return OnnxModel(restored(program), program, NATIVE)
    max_opset = min(max_opset, defs.onnx_opset_version())
    opset = min(program.nodes[0].opset, max_opset)
    flat = program
    if program.wrt or not all(_exists(node, opset, domains) for node in program.nodes):
        if program.dynamic:
            raise Unsupported("a gradient graph or a decomposition holds for one set of shapes")
        # What gradient rules and composites are written in has the default opset's meaning.
        late = (FIRST_OPSETS.get(kind.dtype, 0) for kind in program.types.values())
        opset = min(max(program.nodes[0].opset, DEFAULT_OPSET, *late), max_opset)
        lower = gradient_graph if program.wrt else decompose
        flat = lower(program, lambda node: _exists(node, opset, domains), rewrites)
    types = {name: kind.dtype for name, kind in flat.types.items()}
    for node in flat.nodes:
        if not _exists(node, opset, domains):
            raise Unsupported(f"ONNX cannot express this {node.op} at opset {opset}")
        if program.valid:
            _require_schema_dtypes(node, opset, types)
            if lookup(node.op, node.opset).first_opset_for([flat.types.get(x) for x in node.inputs]) > opset:
                raise Unsupported(f"ONNX's {node.op} does not take these shapes at opset {opset}")
    if program.wrt:
        return OnnxModel(written(flat, opset), flat, GRADIENT_GRAPH)
    native = flat is program or all(
        _exists(node, opset, domains) or node.op in rewrites for node in program.nodes
    )
    return OnnxModel(written(flat, opset), flat, NATIVE if native else DECOMPOSED)


def _exists(node: Node, opset: int, domains: Collection[str]) -> bool:
    """Whether `node` means the same at `opset`, and all that it sets is there."""
    operator = lookup(node.op, node.opset)
    if not (operator.is_onnx or operator.vendor in domains) or opset not in operator.opsets:
        return False
    if not all(_exists(inner, opset, domains) for body in bodies_of(node).values() for inner in body.nodes):
        return False
    if opset < node.opset and opset < operator.first_opset_with(node.attrs) <= node.opset:
        return False
    signature = operator.signature(opset)
    fits = len(node.inputs) <= len(signature.inputs) or signature.inputs[-1].variadic
    return (fits or opset == node.opset) and all(name in signature.attributes for name in node.attrs)


def _require_schema_dtypes(node: Node, opset: int, types: Mapping[str, str]) -> None:
    operator, inputs = lookup(node.op, node.opset), own_inputs(node)
    if not operator.is_onnx:
        return
    for names, allowed in zip((inputs, node.outputs), schema_dtypes(node.op, opset)):
        for index, name in enumerate(names):
            port, takes = allowed[min(index, len(allowed) - 1)]
            if name and types[name] not in takes:
                raise Unsupported(f"ONNX's {node.op} has no {types[name]} {port} at opset {opset}")
    for key, body in bodies_of(node).items():
        named = as_named_around(body, node, f"{node.outputs[0]}.{key}.")
        inside = body_dtypes(node, named, types)
        for inner in named.nodes:
            _require_schema_dtypes(inner, opset, inside)
    signature = operator.signature(opset)
    groups: dict[str, str] = {}
    for index, name in enumerate(() if bodies_of(node) else inputs):
        if name and groups.setdefault(signature.input_at(index).group, types[name]) != types[name]:
            raise Unsupported(f"ONNX's {node.op} cannot mix these dtypes at opset {opset}")

"""A model with its local functions written out.

ONNX's inliner ignores a function's default attributes, and leaves one that states another opset.
"""

import graphlib

import onnx
from onnx import helper, inliner

from opconform.tools.onnx_models.protos import every_proto, means_the_same, opset_of

Key = tuple[str, str]  # a domain and a name


def inlined(model: onnx.ModelProto) -> onnx.ModelProto:
    """Callers go first, so that each call has all the attributes that it will get when its turn comes."""
    flat = onnx.ModelProto()
    flat.CopyFrom(model)
    for function in flat.functions:
        _adopt_opsets(function, flat)
    for key in _callers_first(flat):
        for function in (each for each in flat.functions if (each.domain, each.name) == key):
            _give_defaults(function, flat)
        flat = inliner.inline_selected_functions(flat, [key])
    return flat


def _callers_first(model: onnx.ModelProto) -> list[Key]:
    callers: dict[Key, set[Key]] = {(each.domain, each.name): set() for each in model.functions}
    for function in model.functions:
        for node in every_proto(function.node):
            callers.get((node.domain, node.op_type), set()).add((function.domain, function.name))
    try:
        return list(graphlib.TopologicalSorter(callers).static_order())
    except graphlib.CycleError as error:
        raise ValueError(f"its function {error.args[1][0][1]} calls itself") from None


def _give_defaults(function: onnx.FunctionProto, model: onnx.ModelProto) -> None:
    for node in every_proto(model.graph.node):
        if (node.domain, node.op_type, node.overload) == (function.domain, function.name, function.overload):
            given = {each.name for each in node.attribute}
            node.attribute.extend(each for each in function.attribute_proto if each.name not in given)


def _adopt_opsets(function: onnx.FunctionProto, model: onnx.ModelProto) -> None:
    """Where its nodes mean the same at the model's. Any other stays one node, which is not judged."""
    imported = {each.domain for each in model.opset_import}
    names = {node.op_type for node in every_proto(function.node) if node.domain in ("", "ai.onnx")}
    for entry in function.opset_import:
        if entry.domain not in imported:
            model.opset_import.append(helper.make_opsetid(entry.domain, entry.version))
        elif entry.domain in ("", "ai.onnx"):
            older, newer = sorted((entry.version, opset_of(model)))
            if all(means_the_same(name, older, newer) for name in names):
                entry.version = opset_of(model)

"""Running a model once, to learn the shapes and values that each of its nodes meets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.reference import ReferenceEvaluator

from opconform import dtypes, ops
from opconform.dtypes import Array
from opconform.model.graph import Node, Program
from opconform.ops.core.validation import TooLarge
from opconform.reference.evaluator import evaluate
from opconform.tools.importer.model_file import InputSet, as_node, opset_of


@dataclass(frozen=True)
class Visit:
    node: Node
    inputs: Sequence[Array | None] = ()
    constant: Sequence[bool] = ()  # which inputs are the model's weights or literals
    lacking: str = ""  # why no case can be made of it


def visits(sample: InputSet) -> Iterator[Visit]:
    graph, opset = sample.model.graph, opset_of(sample.model)
    values = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    constants = {
        *values,
        *(name for node in graph.node if node.op_type == "Constant" for name in node.output),
    }
    values.update(sample.inputs)
    for proto in graph.node:
        node = as_node(proto, opset)
        given = {name: values[name] for name in node.inputs if name in values}
        lacking = _gap(node, given)
        if not lacking:
            try:
                values.update(evaluate(Program((node,), given, {}, tuple(filter(None, node.outputs))), given))
            except (ValueError, TooLarge) as error:
                lacking = f"the catalogue refuses it: {error}"
        if lacking:
            values.update(_by_onnx(proto, opset, given))
            yield Visit(node, lacking=lacking)
        else:
            yield Visit(node, list(map(given.get, node.inputs)), [name in constants for name in node.inputs])


def _gap(node: Node, given: Mapping[str, Array]) -> str:
    try:
        ops.lookup(node.op, node.opset)
    except ops.UnknownOperator:
        return f"not in the catalogue{f' at opset {node.opset}' if node.op in ops.names() else ''}"
    if any(name and name not in given for name in node.inputs):
        return "an input comes from something that could not be run"
    foreign = {dtypes.name_of(array) for array in given.values()}.difference(dtypes.ALL)
    return f"opconform has no {min(foreign)}" if foreign else ""


def _by_onnx(proto: onnx.NodeProto, opset: int, given: dict[str, Array]) -> dict[str, Array]:
    """Only so that the nodes after it get their shapes; nothing is judged by these values."""
    try:
        results = ReferenceEvaluator(proto, opsets={"": opset}).run(None, given)
    except Exception:
        return {}
    return {name: array for name, array in zip(proto.output, results) if isinstance(array, np.ndarray)}

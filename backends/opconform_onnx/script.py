"""An ONNX model as the Python source that builds it."""

import math
from collections.abc import Callable
from typing import Any

import onnx
from onnx import numpy_helper

from opconform.dtypes import Array


def model_source(model: onnx.ModelProto, literal: Callable[[Array], str]) -> str:
    """Statements that leave it in `model`, with its inputs' and outputs' names in `takes` and `gives`."""

    def tensor(proto: onnx.TensorProto) -> str:
        return f"numpy_helper.from_array({literal(numpy_helper.to_array(proto))}, {proto.name!a})"

    def attribute(proto: onnx.AttributeProto) -> str:
        value: Any = onnx.helper.get_attribute_value(proto)
        if isinstance(value, onnx.TensorProto):
            return f"{proto.name}={tensor(value)}"
        is_infinite = isinstance(value, float) and math.isinf(value)
        return f"{proto.name}=float({str(value)!r})" if is_infinite else f"{proto.name}={value!a}"

    def node(proto: onnx.NodeProto) -> str:
        words = [
            *map(ascii, (proto.op_type, list(proto.input), list(proto.output))),
            *map(attribute, proto.attribute),
        ]
        return f"helper.make_node({', '.join(words)})"

    graph = model.graph
    parts = {
        "nodes": map(node, graph.node),
        "inputs": map(_value, graph.input),
        "outputs": map(_value, graph.output),
        "initializer": map(tensor, graph.initializer),
    }
    lines = [
        "import onnx",
        "from onnx import TensorProto, helper, numpy_helper",
        "",
        "graph = helper.make_graph(",
    ]
    for keyword, items in parts.items():
        lines += [f"    {keyword}=[", *(f"        {item}," for item in items), "    ],"]
    opset = f'helper.make_opsetid("", {model.opset_import[0].version})'
    lines += [
        '    name="repro",',
        ")",
        f"model = helper.make_model(graph, ir_version={model.ir_version}, opset_imports=[{opset}])",
    ]
    return "\n".join(
        [
            *lines,
            "takes, gives = ([value.name for value in side] for side in (graph.input, graph.output))",
            "",
        ]
    )


def _value(proto: onnx.ValueInfoProto) -> str:
    kind = proto.type.tensor_type
    if not kind.elem_type:
        return f"helper.make_empty_tensor_value_info({proto.name!a})"
    shape = [dim.dim_value if dim.HasField("dim_value") else None for dim in kind.shape.dim]
    dtype = onnx.TensorProto.DataType.Name(kind.elem_type)
    return f"helper.make_tensor_value_info({proto.name!a}, TensorProto.{dtype}, {shape})"


NO_TELEMETRY = 'import os\n\nos.environ["ORT_DISABLE_TELEMETRY"] = "1"\n\n'
_ONNXRUNTIME = """
import onnxruntime

VERSION = f"onnxruntime {{onnxruntime.__version__}} | onnx {{onnx.__version__}}"


def run(inputs):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.{level}
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, [{provider!r}])
"""
_PLAIN_RUN = "    return dict(zip(gives, session.run(None, {name: inputs[name] for name in takes})))\n"
_RAW_RUN = """    import ctypes  # session.run carries only NumPy's own types

    binding, results = session.io_binding(), {}
    raw = {name: np.frombuffer(numpy_helper.from_array(inputs[name]).raw_data, np.uint8) for name in takes}
    for value in graph.input:
        name, kind = value.name, value.type.tensor_type.elem_type
        binding.bind_input(name, "cpu", 0, kind, inputs[name].shape, raw[name].ctypes.data)
    for name in gives:
        binding.bind_output(name)
    session.run_with_iobinding(binding)
    for name, value in zip(gives, binding.get_outputs()):
        data = ctypes.string_at(value.data_ptr(), value.tensor_size_in_bytes())
        stored = TensorProto(data_type=value.element_type(), dims=value.shape(), raw_data=data)
        results[name] = numpy_helper.to_array(stored)
    return results
"""


def onnxruntime_source(
    model: onnx.ModelProto, literal: Callable[[Array], str], level: str, provider: tuple[str, dict[str, str]]
) -> str:
    built = model_source(model, literal)
    kinds = (value.type.tensor_type.elem_type for value in (*model.graph.input, *model.graph.output))
    run = _RAW_RUN if max(kinds) >= onnx.TensorProto.BFLOAT16 else _PLAIN_RUN
    return NO_TELEMETRY + built + _ONNXRUNTIME.format(level=level, provider=provider) + run

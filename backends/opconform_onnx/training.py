"""ONNX Runtime's own autodiff: the gradient graph builder of its training build."""

from dataclasses import replace
from pathlib import Path

import onnx
from onnx import helper

from opconform import Compiled, Program, Unsupported, dtypes, gradient_name, to_onnx, upstream_name
from opconform_onnx.runtime import OnnxRuntimeBackend, Session, errors

_NO_GRADIENT = (
    "gradient builder has not been registered",
    "is not differentiable",
    "not supported for gradient",
)


class TrainingBackend(OnnxRuntimeBackend):
    known_failures = Path(__file__).parent / "known" / "onnxruntime-training"
    max_opset = 21

    def __init__(self, optimize: str = "all", provider: str = "CPUExecutionProvider") -> None:
        if not hasattr(errors, "GradientGraphBuilder"):
            raise ImportError(
                "this onnxruntime is not the training build, which needs an environment of its own"
            )
        super().__init__(optimize, provider)

    def compile(self, program: Program) -> Compiled:
        if not program.wrt:
            return super().compile(program)
        if not program.inputs.keys() >= set(program.wrt):
            raise Unsupported("its builder differentiates with respect to inputs only")
        forward = to_onnx(replace(program, wrt=(), sources=()), max_opset=self.max_opset)
        _declare_saved_outputs(forward.proto)
        builder = errors.GradientGraphBuilder(
            forward.proto.SerializeToString(), set(program.sources), set(program.wrt), ""
        )
        builder.build()
        model = onnx.load_model_from_string(builder.get_model())
        _adopt_names(model.graph, program)
        types = {**forward.program.types, **program.types}
        whole = replace(forward.program, outputs=program.results, types=types)
        return Session(self, replace(forward, proto=model, program=whole))

    def explain(self, error: Exception) -> Exception:
        if any(text in str(error) for text in _NO_GRADIENT):
            return Unsupported(f"no gradient: {str(error).rpartition(') ')[2][:200]}")
        return super().explain(error)


def _declare_saved_outputs(model: onnx.ModelProto) -> None:
    """The builder reads optional outputs of these operators, and cannot add them itself."""
    counts = {"LayerNormalization": 3, "MaxPool": 2, "Dropout": 2, "SoftmaxCrossEntropyLoss": 2}
    for number, node in enumerate(model.graph.node):
        node.name = f"node{number}"  # it names its own values after their nodes
        names = [*node.output, *[""] * (counts.get(node.op_type, 0) - len(node.output))]
        node.output[:] = [name or f"_saved{number}_{index}" for index, name in enumerate(names)]


def _adopt_names(graph: onnx.GraphProto, program: Program) -> None:
    """The builder reads `y_grad` and writes `x_grad`."""
    ours = {f"{name}_grad": upstream_name(name) for name in program.sources}
    ours |= {f"{name}_grad": gradient_name(name) for name in program.wrt}
    made = {name for node in graph.node for name in node.output}
    if any(f"{name}_grad" in made for name in program.sources):
        raise Unsupported("its builder takes no upstream gradient for a value that the graph also reads")
    if missing := [name for name in program.wrt if f"{name}_grad" not in made]:
        raise Unsupported(f"its builder gives no gradient for {missing[0]}")
    for node in graph.node:
        node.input[:] = [ours.get(name, name) for name in node.input]
        node.output[:] = [ours.get(name, name) for name in node.output]
    inputs = [value for value in graph.input if value.name in program.inputs]
    for name in map(upstream_name, program.sources):
        dtype, shape = program.types[name]
        inputs.append(helper.make_tensor_value_info(name, dtypes.ONNX_CODES[dtype], shape))
    graph.ClearField("input")
    graph.input.extend(inputs)
    graph.ClearField("output")
    graph.output.extend(map(helper.make_empty_tensor_value_info, program.results))

"""ONNX Runtime's own autodiff: the gradient graph builder of its training build."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import onnx
from onnx import helper

from opconform import (
    Compiled,
    OnnxModel,
    Outcome,
    Program,
    Unsupported,
    dtypes,
    gradient_name,
    to_onnx,
    unwritten,
    upstream_name,
)
from opconform.dtypes import Array
from opconform_onnx.runtime import OnnxRuntimeBackend, Session, errors
from opconform_onnx.script import NO_TELEMETRY, model_source

# How it words a limit. The group is the part worth showing.
_LIMIT = re.compile(
    r"(gradient builder has not been registered: \w+"
    r"|GradientBuilder is not implemented for .*"
    r"|\w+ gradient currently supports .*"
    r"|Type for T or Tind not supported yet in \w+"
    r"|Cannot compute the partial derivative for .* as it's unreachable"
    r"|fmod attribute must be true for floating point types)"
)
_LEFT_OUT = re.compile(r"add graph outputs - failed to find NodeArg by name: (.*)_grad")
# The builder reads optional outputs of these operators, and cannot add them itself.
_SAVED_OUTPUTS = {"LayerNormalization": 3, "MaxPool": 2, "Dropout": 2, "SoftmaxCrossEntropyLoss": 2}

_BUILDER_SCRIPT = """
import onnxruntime
from onnxruntime.capi.onnxruntime_pybind11_state import GradientGraphBuilder

VERSION = f"onnxruntime-training {{onnxruntime.__version__}} | onnx {{onnx.__version__}}"


def run(inputs):
    names = {names!a}  # the builder's -> this script's
    for number, node in enumerate(model.graph.node):
        node.name = f"node{{number}}"
    builder = GradientGraphBuilder(model.SerializeToString(), set({sources!a}), set({wrt!a}), "")
    builder.build()
    built = onnx.load_model_from_string(builder.get_model())
    feeds = {{name: inputs[name] for name in takes}}
    for name in (f"{{source}}_grad" for source in {sources!a}):
        feeds[name] = upstream = inputs[names[name]]
        if name not in [value.name for value in built.graph.input]:
            kind = helper.np_dtype_to_tensor_dtype(upstream.dtype)
            built.graph.input.append(helper.make_tensor_value_info(name, kind, upstream.shape))
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.{level}
    session = onnxruntime.InferenceSession(built.SerializeToString(), options, [{provider!a}])
    results = zip(session.get_outputs(), session.run(None, feeds))
    return {{names.get(value.name, value.name): result for value, result in results}}
"""


class TrainingBackend(OnnxRuntimeBackend):
    narrow_dtypes = ()
    known_failures = Path(__file__).parent / "known" / "onnxruntime-training"
    max_opset = 21
    domains = ()  # it has older versions of those operators

    def __init__(self, optimize: str = "all", provider: str = "CPUExecutionProvider") -> None:
        if not hasattr(errors, "GradientGraphBuilder"):
            raise ImportError(
                "this onnxruntime is not the training build, which needs an environment of its own"
            )
        super().__init__(optimize, provider)

    def compile(self, program: Program) -> Compiled:
        if program.wrt and program.dynamic:
            raise Unsupported("its gradient graph is built for one set of shapes")
        for array in program.inputs.values():
            self.element_type(dtypes.name_of(array))  # a limit of the binding comes before any other
        if not program.wrt:
            return super().compile(program)
        forward = self._forward(program)
        builder = errors.GradientGraphBuilder(
            forward.proto.SerializeToString(), set(program.sources), set(program.wrt), ""
        )
        builder.build()
        model = onnx.load_model_from_string(builder.get_model())
        _adopt_names(model.graph, program)
        types = {**forward.program.types, **program.types}
        whole = replace(forward.program, outputs=program.results, types=types)
        return _GuardedSession(self, replace(forward, proto=model, program=whole))

    def _forward(self, program: Program) -> OnnxModel:
        """The model that the builder is given."""
        if not program.inputs.keys() >= set(program.wrt):
            raise Unsupported("its builder differentiates with respect to inputs only")
        forward = to_onnx(replace(program, wrt=(), sources=()), max_opset=self.max_opset)
        for number, node in enumerate(forward.proto.graph.node):
            node.name = f"node{number}"  # it names its own values after their nodes
            names = [*node.output, *[""] * (_SAVED_OUTPUTS.get(node.op_type, 0) - len(node.output))]
            node.output[:] = [name or f"_saved{number}_{index}" for index, name in enumerate(names)]
        return forward

    def element_type(self, dtype: str) -> Any:
        if dtype == "bfloat16":
            raise Unsupported("its Python binding takes NumPy's own types only, so no bfloat16")
        return dtypes.NUMPY[dtype].type

    def script(self, program: Program, literal: Callable[[Array], str]) -> str:
        if not program.wrt:
            return super().script(program, literal)
        run = _BUILDER_SCRIPT.format(
            names=_our_names(program),
            sources=list(program.sources),
            wrt=list(program.wrt),
            level=self.level.name,
            provider=self.provider,
        )
        return NO_TELEMETRY + model_source(self._forward(program).proto, literal) + run

    def explain(self, error: Exception) -> Exception:
        if limit := _LIMIT.search(str(error)):
            return Unsupported(limit[1])
        if left_out := _LEFT_OUT.search(str(error)):
            return Unsupported(f"its builder gives no gradient for {left_out[1]}")
        return super().explain(error)


class _GuardedSession(Session):
    """Its gradient kernels can write past a result, which would spoil the heap for later checks."""

    def run(self, inputs: Mapping[str, Array]) -> Outcome:
        self.guards: dict[str, tuple[Array, bytes]] = {}
        outcome = super().run(inputs)
        spoilt = [name for name, (guard, before) in self.guards.items() if guard.tobytes() != before]
        return replace(outcome, faults=tuple(f"it wrote past the end of {name}" for name in spoilt))

    def allocate(self, name: str) -> Array:
        dtype, shape = self.program.types[name]
        doubled = unwritten(dtype, (2, *shape))
        self.guards[name] = doubled[1:], doubled[1:].tobytes()
        return doubled[0, ...]


def _our_names(program: Program) -> dict[str, str]:
    """The builder reads `y_grad` and writes `x_grad`."""
    upstream = {f"{name}_grad": upstream_name(name) for name in program.sources}
    return upstream | {f"{name}_grad": gradient_name(name) for name in program.wrt}


def _adopt_names(graph: onnx.GraphProto, program: Program) -> None:
    made = {name for node in graph.node for name in node.output}
    if any(f"{name}_grad" in made for name in program.sources):
        raise Unsupported("its builder takes no upstream gradient for a value that the graph also reads")
    ours = _our_names(program)
    for node in graph.node:
        node.input[:] = [ours.get(name, name) for name in node.input]
        node.output[:] = [ours.get(name, name) for name in node.output]
    # The shapes that it declared stay: its pooling gradients read their result's shape from there.
    for value in (*graph.output, *graph.value_info):
        value.name = ours.get(value.name, value.name)
    inputs = [value for value in graph.input if value.name in program.inputs]
    for name in map(upstream_name, program.sources):
        dtype, shape = program.types[name]
        inputs.append(helper.make_tensor_value_info(name, dtypes.ONNX_CODES[dtype], shape))
    graph.ClearField("input")
    graph.input.extend(inputs)

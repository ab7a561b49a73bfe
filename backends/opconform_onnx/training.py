"""ONNX Runtime's own autodiff: the gradient graph builder of its training build."""

from dataclasses import replace
from pathlib import Path

import onnx

from opconform import Compiled, OnnxModel, Program, Unsupported, dtypes, gradient_name, to_onnx, upstream_name
from opconform_onnx.runtime import OnnxRuntimeBackend, Session, errors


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
        forward = to_onnx(replace(program, wrt=(), sources=()), max_opset=self.max_opset)
        builder = errors.GradientGraphBuilder(
            forward.proto.SerializeToString(), set(program.sources), set(program.wrt), ""
        )
        builder.build()
        model = onnx.load_model_from_string(builder.get_model())
        return Session(self, OnnxModel(model, program, forward.via))

"""A function from one ONNX model to another, whose result runs on ONNX Runtime with its optimiser off."""

import pkgutil
import re
import sys
from collections.abc import Callable
from dataclasses import replace

import onnx

from opconform import OnnxModel, Program
from opconform.dtypes import Array
from opconform_onnx.runtime import OnnxRuntimeBackend

_REWRITING = """
import pkgutil

rewritten = pkgutil.resolve_name({function!a})(model)
model = rewritten[0] if isinstance(rewritten, tuple) else rewritten or model
graph, takes = model.graph, [value.name for value in model.graph.input]
VERSION = {function!a} + " " + {version!a} + " | " + VERSION
"""


class RewriterBackend(OnnxRuntimeBackend):
    """`function` returns the new model, or a tuple that begins with it, or changes the model in place."""

    control = "onnxruntime:optimize=none"
    known_failures = None

    def __init__(self, function: str = "") -> None:
        if not function:
            raise ValueError("name the rewriter, as in onnx-rewriter:function=onnxslim.slim")
        super().__init__(optimize="none")
        self.function, self.rewrite = function, pkgutil.resolve_name(function)
        self.version = getattr(sys.modules[re.split("[.:]", function)[0]], "__version__", "")

    def model(self, program: Program, max_opset: int) -> OnnxModel:
        model = super().model(program, max_opset)
        try:
            made = self.rewrite(model.proto)
        except Exception as error:
            raise RuntimeError(f"the rewriter raised {type(error).__name__}: {error}") from error
        proto = made[0] if isinstance(made, tuple) else made or model.proto
        if not isinstance(proto, onnx.ModelProto):
            raise TypeError(f"{self.function} returned a {type(proto).__name__}, which is no ONNX model")
        return replace(model, proto=proto)

    def script(self, program: Program, literal: Callable[[Array], str]) -> str:
        return super().script(program, literal) + _REWRITING.format(
            function=self.function, version=self.version
        )

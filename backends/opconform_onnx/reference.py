"""onnx.reference, the evaluator that ships with ONNX: a backend to test like any other."""

from pathlib import Path

import onnx
from onnx.reference import ReferenceEvaluator

from opconform import Unsupported
from opconform_onnx.base import ModelBackend, Runner


class ReferenceBackend(ModelBackend):
    version = onnx.__version__
    known_failures = Path(__file__).parent / "known" / "onnx-reference"

    def load(self, model: onnx.ModelProto) -> Runner:
        evaluator = ReferenceEvaluator(model)
        return lambda inputs: list(evaluator.run(None, inputs))

    def explain(self, error: Exception) -> Exception:
        return Unsupported(str(error)[:200]) if isinstance(error, NotImplementedError) else error

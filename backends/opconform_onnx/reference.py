"""onnx.reference, the evaluator that ships with ONNX: a backend to test like any other."""

from pathlib import Path
from typing import cast

import onnx
from onnx.reference import ReferenceEvaluator

from opconform import Unsupported, dtypes
from opconform.dtypes import Array
from opconform_onnx.base import ModelBackend, Runner

_SOURCE = """
from onnx.reference import ReferenceEvaluator

VERSION = f"onnx {onnx.__version__}"


def run(inputs):
    results = ReferenceEvaluator(model).run(None, {name: inputs[name] for name in takes})
    return dict(zip(gives, map(np.asarray, results)))
"""


class ReferenceBackend(ModelBackend):
    version = onnx.__version__
    known_failures = Path(__file__).parent / "known" / "onnx-reference"
    narrow_dtypes = dtypes.NARROW
    run_source = _SOURCE

    def load(self, model: onnx.ModelProto) -> Runner:
        evaluator = ReferenceEvaluator(model)
        return lambda inputs: cast(list[Array], evaluator.run(None, inputs))

    def explain(self, error: Exception) -> Exception:
        lacks = isinstance(error, NotImplementedError) or "Unknown activation function" in str(error)
        return Unsupported(str(error)[:200]) if lacks else error

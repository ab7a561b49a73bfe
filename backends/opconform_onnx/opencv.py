"""OpenCV's dnn module. Backward runs the gradient graph."""

import re
from pathlib import Path

import cv2
import numpy as np
import onnx

from opconform import HarnessError, Unsupported
from opconform.dtypes import Array
from opconform_onnx.base import ModelBackend, Runner

# What precedes the cause: a source line, and for a failed check the C++ signature of its function.
_PLACE = re.compile(r"OpenCV\(\S+\) \S+:\d+: error: \(-?\d+:.*?\) (in function '.*'$)?", re.MULTILINE)
# Its own statements that it lacks something. An assertion that merely fails is not among them.
_LIMITS = re.compile(
    r"unsupported (operations|(data|input/output|output) (type|depth))|::getTypes\(", re.IGNORECASE
)
_SOURCE = """
import cv2

VERSION = f"opencv {cv2.__version__}"


def run(inputs):
    net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
    for name in takes:
        net.setInput(cv2.Mat(inputs[name], wrap_channels=False), name)
    return dict(zip(gives, net.forward(gives)))
"""


class OpenCvBackend(ModelBackend):
    version = cv2.__version__
    known_failures = Path(__file__).parent / "known" / "opencv"
    wants_constants = True
    run_source = _SOURCE

    def __init__(self) -> None:
        cv2.setNumThreads(1)

    def load(self, model: onnx.ModelProto) -> Runner:
        ends = (*model.graph.input, *model.graph.output)
        if any(value.type.tensor_type.elem_type == onnx.TensorProto.BFLOAT16 for value in ends):
            raise Unsupported("OpenCV's Python API carries no bfloat16")
        net = cv2.dnn.readNetFromONNX(np.frombuffer(model.SerializeToString(), np.uint8))
        if net.empty() and not model.graph.input:  # otherwise `setInput` names the operators
            raise Unsupported("it has no kernel for an operator of the model")

        def run(inputs: dict[str, Array]) -> list[Array]:
            for name, array in inputs.items():
                net.setInput(cv2.Mat(array, wrap_channels=False), name)  # or a third axis means channels
            return list(net.forward([value.name for value in model.graph.output]))

        return run

    def explain(self, error: Exception) -> Exception:
        if not isinstance(error, cv2.error):
            return HarnessError(f"{type(error).__name__}: {error}")
        message = " ".join(_PLACE.sub("", str(error)).replace("\n>", " ").split())
        if error.code == cv2.Error.StsNotImplemented or _LIMITS.search(str(error)):
            return Unsupported(message[:200])
        return RuntimeError(message)

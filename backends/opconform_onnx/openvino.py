"""OpenVINO, through its ONNX front end. Backward runs the gradient graph."""

import os
import re
from pathlib import Path

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # read on import

import numpy as np
import onnx
import openvino

from opconform import HarnessError, Unsupported, dtypes
from opconform.dtypes import Array
from opconform_onnx.base import ModelBackend, Runner

# Left to itself, it computes float32 in bfloat16 on processors that have that.
_CONFIG = {"INFERENCE_PRECISION_HINT": "f32"}
_BFLOAT16 = dtypes.NUMPY["bfloat16"]
# Its own statements that it lacks something. A conversion that merely fails is not among them.
_LIMITS = re.compile(
    r"No conversion rule found for operations: .*"
    r"|CPU plug-in doesn't support \w+ operation with dynamic rank"
    r"|DequantizeLinear doesn't support case when .*"
    r"|Unknown activation function.*"
    r"|Unsupported (padding mode|value of attribute).*"
    r"|[^:\n]* ((is|are) not supported|is only supported for|only supports).*"
)
_PLACE = re.compile(r"Exception from \S+:\d+:\s*|Check '.*' failed at \S+:\d+:\s*")
_SOURCE = """
import os

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
import openvino

VERSION = f"openvino {{openvino.__version__}}"
BFLOAT16 = helper.tensor_dtype_to_np_dtype(TensorProto.BFLOAT16)  # OpenVINO shows NumPy these as float16


def fed(x):
    if x.dtype != BFLOAT16:
        return x
    return openvino.Tensor(x.view(np.float16), list(x.shape), openvino.Type.bf16)


def read(port, y):
    return y.view(BFLOAT16) if port.element_type == openvino.Type.bf16 else y


def run(inputs):
    core = openvino.Core()
    compiled = core.compile_model(core.read_model(model.SerializeToString()), {device!a}, {config!a})
    results = compiled([fed(inputs[name]) for name in takes])
    return {{name: read(port, results[port]) for name, port in zip(gives, compiled.outputs)}}
"""


class OpenVinoBackend(ModelBackend):
    version = openvino.__version__.partition("-")[0]
    known_failures = Path(__file__).parent / "known" / "openvino"

    def __init__(self, device: str = "CPU") -> None:
        self.core, self.device = openvino.Core(), device.upper()
        if self.device not in self.core.available_devices:
            raise ValueError(f"{self.device} is not among {', '.join(self.core.available_devices)}")
        self.run_source = _SOURCE.format(device=self.device, config=_CONFIG)

    def load(self, model: onnx.ModelProto) -> Runner:
        ends = (*model.graph.input, *model.graph.output)
        if any(value.type.tensor_type.elem_type == onnx.TensorProto.DOUBLE for value in ends):
            raise Unsupported("OpenVINO has no float64 arithmetic: it converts to float32")
        read = self.core.read_model(model.SerializeToString())
        compiled = self.core.compile_model(read, self.device, _CONFIG)

        def run(inputs: dict[str, Array]) -> list[Array]:
            # By position, since an input that is passed straight through loses its name.
            results = compiled([_fed(array) for array in inputs.values()])
            return [_read(port.element_type, results[port]) for port in compiled.outputs]

        return run

    def explain(self, error: Exception) -> Exception:
        if not isinstance(error, RuntimeError):
            return HarnessError(f"{type(error).__name__}: {error}")
        if limit := _LIMITS.search(str(error)):
            return Unsupported(limit.group().strip())
        # The cause comes last, after a trail of source lines and nodes.
        *trail, cause = _PLACE.sub("", str(error)).partition("\nSummary:")[0].strip().split("\n")
        return RuntimeError("\n".join([cause, *trail]))


def _fed(array: Array) -> Array | openvino.Tensor:
    """OpenVINO shows NumPy the bits of bfloat16 as float16, and would convert any other array to that."""
    if array.dtype == _BFLOAT16:
        return openvino.Tensor(array.view(np.float16), list(array.shape), openvino.Type.bf16)
    if array.dtype.kind in "iu" and np.any(array.astype(np.int32) != array):
        raise Unsupported("OpenVINO has no integers wider than int32: it converts them to that")
    return array


def _read(kind: openvino.Type, array: Array) -> Array:
    return array.view(_BFLOAT16) if kind == openvino.Type.bf16 else array

"""OpenVINO, through its ONNX front end. Backward runs the gradient graph."""

import os
from pathlib import Path

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # read on import

import onnx
import openvino

from opconform_onnx.base import ModelBackend, Runner

# Left to itself, it computes float32 in bfloat16 on processors that have that.
_CONFIG = {"INFERENCE_PRECISION_HINT": "f32"}
_SOURCE = """
import os

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
import openvino

VERSION = f"openvino {{openvino.__version__}}"


def run(inputs):
    core = openvino.Core()
    compiled = core.compile_model(core.read_model(model.SerializeToString()), {device!a}, {config!a})
    return dict(zip(gives, compiled({{name: inputs[name] for name in takes}}).values()))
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
        read = self.core.read_model(model.SerializeToString())
        compiled = self.core.compile_model(read, self.device, _CONFIG)
        return lambda inputs: list(compiled(inputs).values())

"""OpenVINO, through its ONNX front end. Backward runs the gradient graph."""

import os
from pathlib import Path

os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"  # read on import

import onnx
import openvino

from opconform_onnx.base import ModelBackend, Runner


class OpenVinoBackend(ModelBackend):
    version = openvino.__version__.partition("-")[0]
    known_failures = Path(__file__).parent / "known" / "openvino"

    def __init__(self, device: str = "CPU") -> None:
        self.core, self.device = openvino.Core(), device.upper()
        if self.device not in self.core.available_devices:
            raise ValueError(f"{self.device} is not among {', '.join(self.core.available_devices)}")

    def load(self, model: onnx.ModelProto) -> Runner:
        read = self.core.read_model(model.SerializeToString())
        compiled = self.core.compile_model(read, self.device, {"INFERENCE_PRECISION_HINT": "f32"})
        return lambda inputs: list(compiled(inputs).values())

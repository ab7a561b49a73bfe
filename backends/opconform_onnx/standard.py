"""Any runtime that implements `onnx.backend.base.Backend`."""

import pkgutil
import re
import sys
from unittest import SkipTest

import onnx

from opconform import Unsupported
from opconform_onnx.base import ModelBackend, Runner

_SOURCE = """
import pkgutil

VERSION = {module!a} + " " + {version!a}


def run(inputs):
    prepared = pkgutil.resolve_name({module!a}).prepare(model, {device!a})
    return dict(zip(gives, prepared.run([inputs[name] for name in takes])))
"""


class StandardBackend(ModelBackend):
    """`module` has `prepare`; `package.module:Class` does too. `unsupported` is a regular expression for the
    runtime's own "no such kernel" message.
    """

    def __init__(
        self, module: str = "", device: str = "CPU", opset: str = "29", unsupported: str = ""
    ) -> None:
        if not module:
            raise ValueError("name the runtime, as in onnx-backend:module=onnxruntime.backend")
        self.runtime = pkgutil.resolve_name(module)
        if not hasattr(self.runtime, "prepare"):
            raise ValueError(f"{module} has no `prepare`, so it is no onnx.backend.base.Backend")
        self.device, self.max_opset = device.upper(), int(opset)
        if not self.runtime.supports_device(self.device):
            raise ValueError(f"{module} does not support the device {self.device}")
        self.no_kernel = re.compile(unsupported or "NOT_IMPLEMENTED")
        self.version = getattr(sys.modules[re.split("[.:]", module)[0]], "__version__", "")
        self.run_source = _SOURCE.format(module=module, version=self.version, device=self.device)

    def load(self, model: onnx.ModelProto) -> Runner:
        if hasattr(self.runtime, "is_compatible") and not self.runtime.is_compatible(model, self.device):
            raise Unsupported("the runtime says that the model is not compatible")
        prepared = self.runtime.prepare(model, self.device)
        return lambda inputs: prepared.run(list(inputs.values()))

    def explain(self, error: Exception) -> Exception:
        # ONNX's own test runner takes SkipTest for "not implemented".
        lacks = isinstance(error, NotImplementedError | SkipTest) or self.no_kernel.search(str(error))
        return Unsupported(str(error)[:200]) if lacks else error

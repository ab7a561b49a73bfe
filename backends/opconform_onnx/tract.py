"""tract, the Rust runtime. Backward runs the gradient graph."""

import os
import re
import tempfile
from pathlib import Path

os.environ.setdefault("RUST_LIB_BACKTRACE", "0")  # a trace makes each rejection ten times as slow

import onnx
import tract

from opconform import HarnessError, Unsupported
from opconform_onnx.base import ModelBackend, Runner

# Its own statements that it lacks something. A check or a conversion that merely fails is not among them.
_LIMITS = re.compile(
    r"Unimplemented\(\w+\)"
    r"|(Unsupported|Unknown) ((input )?datum type|Numpy type|DatumType|type|mode|scatter reduction).*"
    r"|.*(does not support|only supports|(is|are) not supported|is not a number).*"
    r"|.*(must be (a )?const|expects a constant|not const|Non constant|must be floating point).*",
    re.IGNORECASE,
)
_SOURCE = """
import tempfile
import tract

VERSION = f"tract {tract.version()}"


def run(inputs):
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        onnx.save(model, file.name)
        runnable = tract.onnx().load(file.name).into_model().into_runnable()
    return dict(zip(gives, (y.to_numpy() for y in runnable.run([inputs[name] for name in takes]))))
"""


class TractBackend(ModelBackend):
    version = tract.version()
    known_failures = Path(__file__).parent / "known" / "tract"
    wants_constants = True
    run_source = _SOURCE

    def load(self, model: onnx.ModelProto) -> Runner:
        ends = (*model.graph.input, *model.graph.output)
        if any(value.type.tensor_type.elem_type == onnx.TensorProto.BFLOAT16 for value in ends):
            raise Unsupported("tract has no bfloat16")
        with tempfile.TemporaryDirectory() as folder:  # its Python API reads only files
            onnx.save(model, path := Path(folder, "model.onnx"))
            runnable = tract.onnx().load(path).into_model().into_runnable()
        return lambda inputs: [y.to_numpy() for y in runnable.run(list(inputs.values()))]

    def explain(self, error: Exception) -> Exception:
        if not isinstance(error, tract.TractError):
            return HarnessError(f"{type(error).__name__}: {error}")
        # It numbers the steps that were under way, and the last is the cause.
        trail = str(error).partition("Stack backtrace")[0].replace("Caused by:", "0:")
        *steps, cause = filter(None, map(str.strip, re.split(r"(?m)^\s*\d+:\s", trail)))
        if limit := _LIMITS.search(cause) or re.search(r"Unimplemented\(\w+\)", trail):
            return Unsupported(limit.group()[:200])
        return RuntimeError("\n".join([cause, *steps]))

"""The public names, which `opconform` re-exports."""

from opconform import dtypes
from opconform.backend import Backend, Compiled, HarnessError, Outcome, Unsupported
from opconform.eager import EagerBackend, Kernel, gather_tables
from opconform.graph import Node, Program, gradient_name, upstream_name
from opconform.layouts import unwritten
from opconform.onnx_model import OnnxModel, to_onnx
from opconform.ops import lookup
from opconform.ops.accuracy.precision import Precision
from opconform.ops.core import Tensor, composite, op
from opconform.reference.evaluator import evaluate
from opconform.reference.recorder import decompose, gradient_graph

__all__ = [
    "Backend",
    "Compiled",
    "EagerBackend",
    "HarnessError",
    "Kernel",
    "Node",
    "OnnxModel",
    "Outcome",
    "Precision",
    "Program",
    "Tensor",
    "Unsupported",
    "composite",
    "decompose",
    "dtypes",
    "evaluate",
    "gather_tables",
    "gradient_graph",
    "gradient_name",
    "lookup",
    "op",
    "to_onnx",
    "unwritten",
    "upstream_name",
]

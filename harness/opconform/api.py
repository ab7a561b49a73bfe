"""The public names, which `opconform` re-exports."""

from opconform.backend import Backend, Compiled, HarnessError, Outcome, Unsupported
from opconform.graph import Node, Program, gradient_name, upstream_name
from opconform.ops import lookup
from opconform.ops.accuracy.precision import Precision
from opconform.ops.core import Tensor, composite, op
from opconform.reference.recorder import decompose, gradient_graph

__all__ = [
    "Backend",
    "Compiled",
    "HarnessError",
    "Node",
    "Outcome",
    "Precision",
    "Program",
    "Tensor",
    "Unsupported",
    "composite",
    "decompose",
    "gradient_graph",
    "gradient_name",
    "lookup",
    "op",
    "upstream_name",
]

"""The public names, which `opconform` re-exports."""

import importlib
from typing import TYPE_CHECKING, Any

from opconform import conventions, dtypes
from opconform.adapter.backend import Backend, Compiled, HarnessError, Outcome, Unsupported
from opconform.adapter.eager import EagerBackend, Kernel, gather_tables, raised_in
from opconform.adapter.following.traced import traced
from opconform.adapter.kernels import Kernels, Saved
from opconform.adapter.onnx_model import OnnxModel, to_onnx
from opconform.casefile.case import BadFile, Case
from opconform.common.graph import Node, Program, gradient_name, upstream_name
from opconform.common.layouts import unwritten
from opconform.common.result import Result
from opconform.ops import lookup
from opconform.ops.accuracy.precision import Precision
from opconform.ops.core import Tensor, op
from opconform.ops.core.validation import CannotFollow
from opconform.ops.users.custom import composite, primitive
from opconform.reference.evaluator import evaluate
from opconform.reference.recorder import decompose, gradient_graph

if TYPE_CHECKING:
    from opconform.frontends.conforms.assertion import Inconclusive, WeakPass, assert_conforms
    from opconform.frontends.conforms.expectation import Expectation, expect
    from opconform.frontends.functions import Check, load_cases, run
    from opconform.frontends.watch import watch

__all__ = [
    "Backend",
    "BadFile",
    "CannotFollow",
    "Case",
    "Check",
    "Compiled",
    "EagerBackend",
    "Expectation",
    "HarnessError",
    "Inconclusive",
    "Kernel",
    "Kernels",
    "Node",
    "OnnxModel",
    "Outcome",
    "Precision",
    "Program",
    "Result",
    "Saved",
    "Tensor",
    "Unsupported",
    "WeakPass",
    "assert_conforms",
    "composite",
    "conventions",
    "decompose",
    "dtypes",
    "evaluate",
    "expect",
    "gather_tables",
    "gradient_graph",
    "gradient_name",
    "load_cases",
    "lookup",
    "op",
    "primitive",
    "raised_in",
    "run",
    "to_onnx",
    "traced",
    "unwritten",
    "upstream_name",
    "watch",
]
_MODULES = {
    **dict.fromkeys(("Inconclusive", "WeakPass", "assert_conforms"), "conforms.assertion"),
    **dict.fromkeys(("Expectation", "expect"), "conforms.expectation"),
    "watch": "watch",
}


def __getattr__(name: str) -> Any:
    """The library brings the loader and the runner with it, which no worker needs."""
    if name not in __all__:
        raise AttributeError(f"module 'opconform' has no attribute {name!r}")
    return getattr(importlib.import_module(f"opconform.frontends.{_MODULES.get(name, 'functions')}"), name)

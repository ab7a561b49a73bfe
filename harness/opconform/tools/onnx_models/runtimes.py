"""Outputs for a node that the catalogue lacks, so that the nodes after it can still be reached."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import onnx
from onnx.reference import ReferenceEvaluator

from opconform.adapter.execution import Job
from opconform.common.graph import Program
from opconform.runner.discovery import CannotStart
from opconform.runner.runner import Runner
from opconform.tools.onnx_models.model_file import opset_of
from opconform.tools.onnx_models.protos import alone, as_node
from opconform.tools.onnx_models.trace import Runtime, is_tensor

_USUAL = "onnxruntime"


@contextlib.contextmanager
def any_runtime(runner: Runner | None = None, backends: Sequence[str] = ()) -> Iterator[Runtime]:
    """ONNX's own evaluator; then `backends`, which alone may know a private operator; then ONNX Runtime."""
    with contextlib.ExitStack() as stack:
        spare = stack.enter_context(Runner([], runner.settings if runner else None))
        helpers = [partial(_on_backend, runner, backend) for backend in backends if runner]
        yield partial(_first_that_can, [_by_onnx, *helpers, partial(_on_backend, spare, _USUAL)])


def _first_that_can(
    runtimes: Sequence[Runtime], proto: onnx.NodeProto, given: Mapping[str, Any], model: onnx.ModelProto
) -> Mapping[str, Any]:
    return next(filter(None, (runtime(proto, given, model) for runtime in runtimes)), {})


def _by_onnx(proto: onnx.NodeProto, given: Mapping[str, Any], model: onnx.ModelProto) -> dict[str, Any]:
    try:
        opsets = {entry.domain: entry.version for entry in model.opset_import} | {"": opset_of(model)}
        results = ReferenceEvaluator(proto, opsets=opsets).run(None, dict(given))
    except Exception:  # it has no one kind of error for what it lacks
        return {}
    return {y: np.asarray(x) if np.isscalar(x) else x for y, x in zip(proto.output, results) if y}


def _on_backend(
    runner: Runner, backend: str, proto: onnx.NodeProto, given: Mapping[str, Any], model: onnx.ModelProto
) -> Mapping[str, Any]:
    if not all(map(is_tensor, given.values())):
        return {}
    nodes, outputs = (as_node(proto, opset_of(model)),), tuple(filter(None, proto.output))
    program = Program(nodes, given, {}, outputs, original=alone(proto, given, model).SerializeToString())
    try:
        seen = runner.observe(backend, Job((program,)))
    except CannotStart:
        runner.drop(backend)
        return {}
    return seen.samples[0].values if seen.samples else {}

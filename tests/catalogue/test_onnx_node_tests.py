"""An outside check: the reference against the expected values that ship with ONNX."""

import functools
import warnings
from pathlib import Path

import numpy as np
import onnx
import pytest
import yaml
from onnx.backend.test.loader import load_model_tests

from opconform import Program, dtypes, ops
from opconform.reference.bounded import Reference
from opconform.tools.onnx_models.model_file import opset_of
from opconform.tools.onnx_models.protos import as_node
from support.catalogue import MEANINGS

# Test name -> the words of the specification that decide against the test, or put it out of scope.
EXCEPTIONS = {
    name: reason
    for path in (Path(__file__).parent / "onnx_exceptions").glob("*.yaml")
    for name, reason in yaml.safe_load(path.read_text()).items()
}


def as_array(value):
    return onnx.numpy_helper.to_array(value) if isinstance(value, onnx.TensorProto) else np.asarray(value)


def in_scope(test):
    graph = test.model.graph
    types = (value.type.tensor_type.elem_type for value in (*graph.input, *graph.output))
    known = all(node.op_type in ops.names() and not node.domain for node in graph.node)
    is_drawn = any(node.op_type in ("Bernoulli", "RandomUniformLike") for node in graph.node)
    return known and not is_drawn and all(code in dtypes.BY_ONNX_CODE for code in types)


@functools.cache
def node_tests():
    """By the operator that each is about; those expanded into several operators are under "expanded"."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tests = load_model_tests(kind="node")
    grouped = {}
    for test in filter(in_scope, tests):
        nodes = test.model.graph.node
        grouped.setdefault(nodes[0].op_type if len(nodes) == 1 else "expanded", []).append(test)
    return grouped


def disagreement(test):
    """By the usual reading of the specification, unless another agrees."""
    usual = Reference()
    how = disagreement_with(usual, test)
    others = (Reference(taken=frozenset([alternative])) for alternative in usual.reading.met)
    return "" if any(not disagreement_with(other, test) for other in others) else how


def disagreement_with(reference, test):
    graph = test.model.graph
    nodes = tuple(as_node(node, opset_of(test.model)) for node in graph.node)
    constants = {tensor.name: as_array(tensor) for tensor in graph.initializer}
    for inputs, outputs in test.data_sets:
        given = {value.name: as_array(array) for value, array in zip(graph.input, inputs)}
        try:
            values = reference.forward(Program(nodes, given, constants, ()))
        except (ValueError, ops.UnknownOperator) as error:
            return str(error)
        for value, theirs in zip(graph.output, map(as_array, outputs)):
            ours = values[value.name]
            if (ours.dtype, ours.shape) != (dtypes.name_of(theirs), theirs.shape):
                return (
                    f"{value.name} is {ours.dtype}{list(ours.shape)}, not {theirs.dtype}{list(theirs.shape)}"
                )
            stored, theirs = dtypes.widest(dtypes.convert(ours.array, ours.dtype)), dtypes.widest(theirs)
            same = stored == theirs
            if dtypes.is_float(ours.dtype):
                # ONNX computed its values in the tensors' own dtypes, so they have rounding errors too.
                with np.errstate(invalid="ignore"):
                    near = np.abs(stored - theirs) <= ours.error.reach
                same = near | np.isclose(stored, theirs, test.rtol, test.atol, equal_nan=True)
            elif ours.error.slack is not None:  # a value at a rounding tie
                same = np.abs(stored.astype(float) - theirs) <= ours.error.slack
            if not np.all(same):
                return f"{value.name}: {stored[~same][:4]} where ONNX has {theirs[~same][:4]}"
    return ""


@pytest.mark.parametrize("name", [*sorted({op.name for op in MEANINGS if op.is_onnx}), "expanded"])
def test_reference_agrees_with_onnx(name):
    found = {test.name: disagreement(test) for test in node_tests().get(name, [])}
    if not found:
        pytest.skip("ONNX has no test of it in these dtypes")
    assert {test: how for test, how in found.items() if how and test not in EXCEPTIONS} == {}
    assert [test for test, how in found.items() if not how and test in EXCEPTIONS] == []


def test_few_are_out_of_scope():
    judged = [test.name for tests in node_tests().values() for test in tests if "_expanded" not in test.name]
    assert len(set(judged) - set(EXCEPTIONS)) >= 1471

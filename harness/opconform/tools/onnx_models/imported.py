"""A node's visit as a case, and all of a model's as case files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.casefile.case import BadFile
from opconform.casefile.load import load_mapping
from opconform.casefile.text.yaml_writer import flow
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.check.target import ANY_BACKEND
from opconform.common.graph import Node, bodies_of
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.tools.onnx_models.inputs import InputSet
from opconform.tools.onnx_models.model_file import ModelFile
from opconform.tools.onnx_models.spread import KEYS, spread
from opconform.tools.onnx_models.trace import NOT_REACHED, Trace
from opconform.tools.shrink.document import graph_document

# Up to these sizes a tensor's elements are written out, since they shape what the operator does.
_LITERAL_INTEGERS, _LITERAL_CONSTANTS, _LITERAL_TEST_DATA = 64, 8, 4096


@dataclass
class Imported:
    cases: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))  # by operator
    covered: int = 0
    literals: int = 0  # Constant nodes, which become their consumers' constants
    lacking: Counter[tuple[str, str]] = field(default_factory=Counter)  # (operator, why) -> nodes
    warnings: list[str] = field(default_factory=list)


def imported(traces: Iterable[tuple[ModelFile, InputSet, Trace]]) -> Imported:
    """A node counts once, however many inputs reach it."""
    result = Imported()
    problems: dict[str, str] = {}  # for each distinct case, why it is unusable; "" if it is fine
    nodes: dict[tuple[Path, str], tuple[str, str]] = {}  # -> its operator, and why it is not covered
    literals: dict[Path, int] = {}
    for model, inputs, trace in traces:
        literals[model.path] = max(trace.literals, literals.get(model.path, 0))
        for name, op in trace.passed_by.items():
            nodes.setdefault((model.path, name), (op, NOT_REACHED))
        for visit in trace.visits:
            found = [visit.lacking]
            if not visit.lacking and visit.op != "If":
                for node in visit.nodes:
                    case = _case(node, trace, inputs.recorded)
                    if (key := node.op + _identity(case)) not in problems:
                        problems[key] = _add(result, node.op, _noted(case, model.opset))
                    found.append(problems[key])
            if nodes.get((model.path, visit.name), ("", NOT_REACHED))[1]:
                nodes[model.path, visit.name] = visit.op, max(found)
    result.lacking = Counter(each for each in nodes.values() if each[1])
    result.covered, result.literals = len(nodes) - result.lacking.total(), sum(literals.values())
    return result


def _noted(case: dict[str, Any], opset: int) -> dict[str, Any]:
    note = f"The model has opset {opset}, and this case tests its node as upgraded to opset {case['opset']}."
    return {"note": note, **case} if opset < case["opset"] else case


def _add(result: Imported, op: str, case: dict[str, Any]) -> str:
    case = {"name": f"use_{len(result.cases[op]) + 1}", **case}
    problem = _problem(op, case)
    if problem and "expect" in case:
        result.warnings.append(f"{op}/{case['name']} leaves out the recorded outputs: {problem}")
        del case["expect"]
        problem = _problem(op, case)
    if not problem:
        result.cases[op].append(case)
    return problem


def as_file(op: str, cases: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return {"cases": cases} if "graph" in cases[0] else {"op": op, "cases": cases}


def _problem(op: str, case: Mapping[str, Any]) -> str:
    try:
        for loaded in load_mapping(as_file(op, [case]), f"{op}.yaml"):
            if objection := Answers(Drawn(loaded)).with_objection("forward", ANY_BACKEND)[1]:
                return objection
    except BadFile as error:
        return error.problems[0].message
    return ""


def _identity(case: Mapping[str, Any]) -> str:
    """What makes two uses distinct: all but the spread of their values."""
    inputs = case["inputs"].values() if "graph" in case else case["inputs"]
    plain = [one and ({key: one[key] for key in one if key not in KEYS}, "fill" in one) for one in inputs]
    return flow({**case, "inputs": plain})


def _case(node: Node, trace: Trace, recorded: Mapping[str, Array] | None) -> dict[str, Any]:
    given = [trace.values.get(name) for name in node.inputs]
    if bodies_of(node):
        inputs = {
            x: _input(trace.values[x], "", x in trace.constants, bool(recorded)) for x in node.inputs if x
        }
        return {"opset": node.opset, "inputs": inputs, "graph": graph_document([node])}
    operator = lookup(node.op, node.opset)
    signature = operator.signature(node.opset)
    present = [(signature.input_at(i), x) for i, x in enumerate(given) if x is not None]
    dtype = dtypes.name_of(next((x for port, x in present if not port.fixed_dtype), present[0][1]))
    case: dict[str, Any] = {"opset": node.opset, "dtypes": [dtype]}
    if node.attrs:
        case["attrs"] = {
            name: {**_literal(value), "dtype": dtypes.name_of(value)}
            if isinstance(value, np.ndarray)
            else value
            for name, value in sorted(node.attrs.items())
        }
    case["inputs"] = [
        None if x is None else _input(x, dtype, name in trace.constants, recorded is not None)
        for name, x in zip(node.inputs, given)
    ]
    ports = {name: signature.output_at(i) for i, name in enumerate(node.outputs) if name}
    outputs = {
        name: f"{port.name}{i}" if port.variadic else port.name
        for i, (name, port) in enumerate(ports.items())
    }
    if operator.has_several_outputs:
        case["outputs"] = list(outputs.values())
    if recorded and all(one is None or "values" in one for one in case["inputs"]):
        expect = {
            outputs[n]: _literal(x)
            for n, x in recorded.items()
            if n in outputs and x.size <= _LITERAL_TEST_DATA
        }
        case |= {"expect": expect} if expect else {}
    return case


def _input(array: Array, case_dtype: str, constant: bool, is_test_data: bool) -> dict[str, Any]:
    dtype = dtypes.name_of(array)
    limit = _LITERAL_CONSTANTS * constant if dtypes.is_float(dtype) else _LITERAL_INTEGERS
    written = array.size <= (_LITERAL_TEST_DATA if is_test_data else limit)
    entry = _literal(array) if written else {"shape": list(array.shape), **spread(array)}
    is_default = dtype == case_dtype and dtypes.is_float(dtype)
    return {**entry, **({} if is_default else {"dtype": dtype}), **({"const": True} if constant else {})}


def _literal(array: Array) -> dict[str, Any]:
    return {"shape": list(array.shape), "values": dtypes.widest(array).ravel().tolist()}

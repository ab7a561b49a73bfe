"""A node's visit as a case, and all of a model's as case files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.casefile.load import load_mapping
from opconform.casefile.model import BadFile
from opconform.casefile.text.yaml_writer import flow
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.check.target import ANY_BACKEND
from opconform.dtypes import Array
from opconform.ops import lookup
from opconform.tools.importer.model_file import InputSet
from opconform.tools.importer.trace import Visit, visits

# Up to these sizes a tensor's elements are written out, since they shape what the operator does.
_LITERAL_INTEGERS, _LITERAL_CONSTANTS, _LITERAL_TEST_DATA = 64, 8, 4096


@dataclass
class Imported:
    cases: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))  # by operator
    covered: int = 0
    literals: int = 0  # Constant nodes, which become their consumers' constants
    lacking: Counter[tuple[str, str]] = field(default_factory=Counter)  # (operator, why) -> nodes
    warnings: list[str] = field(default_factory=list)


def imported(samples: Iterable[InputSet]) -> Imported:
    result = Imported()
    problems: dict[str, str] = {}  # for each distinct case, why it is unusable; "" if it is fine
    for sample in samples:
        for visit in visits(sample):
            op, problem = visit.node.op, visit.lacking
            if op == "Constant":
                result.literals += 1
                continue
            if not problem:
                case = _case(visit, sample.recorded)
                if (key := op + _identity(case)) not in problems:
                    problems[key] = _add(result, op, case)
                problem = problems[key]
            result.covered += not problem
            result.lacking.update([(op, problem)] if problem else ())
    return result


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


def _problem(op: str, case: Mapping[str, Any]) -> str:
    try:
        for loaded in load_mapping({"op": op, **case}, f"{op}.yaml"):
            if objection := Answers(Drawn(loaded)).with_objection("forward", ANY_BACKEND)[1]:
                return objection
    except BadFile as error:
        return error.problems[0].message
    return ""


def _identity(case: Mapping[str, Any]) -> str:
    """What makes two uses distinct: all but the spread of their values."""
    spread = ("normal", "uniform", "randint")
    inputs = [one and {key: one[key] for key in one if key not in spread} for one in case["inputs"]]
    return flow({**case, "inputs": inputs})


def _case(visit: Visit, recorded: Mapping[str, Array] | None) -> dict[str, Any]:
    node = visit.node
    operator = lookup(node.op, node.opset)
    signature = operator.signature(node.opset)
    present = [(signature.input_at(i), x) for i, x in enumerate(visit.inputs) if x is not None]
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
        None if x is None else _input(x, dtype, constant, recorded is not None)
        for x, constant in zip(visit.inputs, visit.constant)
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
    entry = _literal(array) if written else {"shape": list(array.shape), **_spread(array, dtype)}
    is_default = dtype == case_dtype and dtypes.is_float(dtype)
    return {**entry, **({} if is_default else {"dtype": dtype}), **({"const": True} if constant else {})}


def _literal(array: Array) -> dict[str, Any]:
    return {"shape": list(array.shape), "values": dtypes.widest(array).ravel().tolist()}


def _spread(array: Array, dtype: str) -> dict[str, Any]:
    """Like the values that the model gave; one-signed ones stay so, as roots and variances need."""
    finite = dtypes.widest(array)[np.isfinite(dtypes.widest(array))]
    if dtype == "bool" or not finite.size:
        return {}
    low, high = finite.min().item(), finite.max().item()
    if not dtypes.is_float(dtype):
        return {"randint": [low, high + 1]}
    if low == high:
        return {"uniform": sorted([low, 2 * low])} if low and abs(low) < 1e4 else {}
    if low >= 0 or high <= 0 or finite.std() > 1e4:
        return {"uniform": [low, high]} if max(-low, high) > 1e4 else {"uniform": [_short(low), _short(high)]}
    return {"normal": [_short(finite.mean()), _short(finite.std())]}


def _short(number: float) -> float:
    return float(f"{number:.4g}")

"""The ways of judging a tensor that the benchmark compares."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import torch
from grading import RIGHT, Graded, errors, graded
from workloads import ORDINARY, Workload

from opconform import dtypes
from opconform.verdict.tally import compare

OURS = "opconform"
_TORCH_RTOL = {"float16": 1e-3, "bfloat16": 1.6e-2, "float32": 1.3e-6}  # each with atol 1e-5
# Each right 16-bit tensor of ordinary inputs with this many elements is also tried too large and too small.
_LARGE = 1024
ROUNDINGS = {"a scale error of 5 roundings": 5.0, "a scale error of 2.5 roundings": 2.5}


def _close(tensor: Graded, rtol: float, atol: float) -> bool:
    got, wanted = dtypes.widest(tensor.got), dtypes.widest(tensor.expected.rounded)
    return bool(np.allclose(got, wanted, rtol, atol, equal_nan=True))


def _within_twice_eager(tensor: Graded) -> bool:
    assert tensor.eager is not None
    return bool(errors(tensor.got, tensor.expected).max() <= 2 * errors(tensor.eager, tensor.expected).max())


RULES: dict[str, Callable[[Graded], bool]] = {
    "`torch.testing` defaults": lambda tensor: _close(tensor, _TORCH_RTOL[tensor.expected.dtype], 1e-5),
    "ONNX's 1e-3, 1e-7": lambda tensor: _close(tensor, 1e-3, 1e-7),
    "1e-2, 1e-2": lambda tensor: _close(tensor, 1e-2, 1e-2),
    "Twice eager torch's largest error": _within_twice_eager,
    OURS: lambda tensor: not compare(tensor.got, tensor.expected).problem,
}


class Verdict(NamedTuple):
    grade: str
    where: str
    source: str
    accepted_by: frozenset[str]
    problem: str  # what opconform says, if it rejects a right tensor


def _with_scale_errors(workload: Workload, tensor: Graded) -> Iterator[Graded]:
    yield tensor
    is_tried = workload.variant in ORDINARY and workload.dtype in dtypes.HALVES and tensor.got.size >= _LARGE
    if tensor.grade == RIGHT and is_tried and tensor.expected.value.any():
        for grade, roundings in ROUNDINGS.items():
            for sign in (1, -1):
                factor = 1 + sign * roundings * dtypes.FORMATS[workload.dtype].roundoff
                scaled = dtypes.convert(dtypes.widest(tensor.got) * factor, workload.dtype)
                yield tensor._replace(grade=grade, got=scaled)


def verdicts(workload: Workload, seed: int) -> list[Verdict]:
    torch.set_num_threads(1)
    found = []
    with np.errstate(all="ignore"):
        for drawn in graded(workload, seed):
            for tensor in _with_scale_errors(workload, drawn):
                rules = [OURS] if tensor.grade in ROUNDINGS else RULES
                accepted_by = frozenset(rule for rule in rules if RULES[rule](tensor))
                is_false_alarm = tensor.grade == RIGHT and OURS not in accepted_by
                problem = compare(tensor.got, tensor.expected).problem if is_false_alarm else ""
                where = f"{workload}\t{tensor.expected.name}"
                found.append(Verdict(tensor.grade, where, tensor.source, accepted_by, problem))
    return found

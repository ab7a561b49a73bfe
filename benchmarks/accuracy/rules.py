"""The ways of judging a tensor that the benchmark compares."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from grading import RIGHT, Graded, graded
from local_faults import LARGE, Part
from workloads import DTYPES, ORDINARY, Workload

from opconform import dtypes
from opconform.verdict.tally import compare

OURS = "opconform"
_TWICE_EAGER = "Twice eager torch's largest error"
# Each rule's rtol in each dtype, and its atol.
_TOLERANCES = {
    "`torch.testing` defaults": ({"float16": 1e-3, "bfloat16": 1.6e-2, "float32": 1.3e-6}, 1e-5),
    "ONNX's 1e-3, 1e-7": (dict.fromkeys(DTYPES, 1e-3), 1e-7),
    "1e-2, 1e-2": (dict.fromkeys(DTYPES, 1e-2), 1e-2),
}
RULES = (*_TOLERANCES, _TWICE_EAGER, OURS)
# Each large, right 16-bit tensor of ordinary inputs is also tried too large and too small.
ROUNDINGS = {"a scale error of 5 roundings": 5.0, "a scale error of 2.5 roundings": 2.5}


class Verdict(NamedTuple):
    grade: str
    where: str
    source: str
    accepted_by: frozenset[str]
    problem: str  # what opconform says, if it rejects the tensor
    used: float  # the largest share of any of opconform's limits
    by_twins: bool
    group: str
    part: Part | None
    must_fail: bool


def _accepting_peers(tensor: Graded) -> Iterator[str]:
    got, wanted = dtypes.widest(tensor.got), dtypes.widest(tensor.expected.rounded)
    differs = got != wanted  # equal elements pass any tolerance
    got, wanted = got[differs], wanted[differs]
    for rule, (rtol, atol) in _TOLERANCES.items():
        if np.allclose(got, wanted, rtol[tensor.expected.dtype], atol, equal_nan=True):
            yield rule
    assert tensor.eager_error is not None
    if tensor.largest_error <= 2 * tensor.eager_error:
        yield _TWICE_EAGER


def _judged(tensor: Graded) -> tuple[frozenset[str], str, float]:
    """The rules that accept it, and opconform's problem and share."""
    comparison = compare(tensor.got, tensor.expected)
    accepted_by = set() if tensor.grade in ROUNDINGS else set(_accepting_peers(tensor))
    if not comparison.problem:
        accepted_by.add(OURS)
    return frozenset(accepted_by), comparison.problem, comparison.used


def _with_scale_errors(workload: Workload, tensor: Graded) -> Iterator[Graded]:
    yield tensor
    is_ordinary = workload.variant in ORDINARY and not (workload.uneven or workload.hardware)
    is_tried = is_ordinary and workload.dtype in dtypes.HALVES and tensor.got.size >= LARGE
    if tensor.grade == RIGHT and is_tried and tensor.expected.value.any():
        for grade, roundings in ROUNDINGS.items():
            for sign in (1, -1):
                factor = 1 + sign * roundings * dtypes.FORMATS[workload.dtype].roundoff
                scaled = dtypes.convert(dtypes.widest(tensor.got) * factor, workload.dtype)
                yield tensor._replace(grade=grade, got=scaled)


def verdicts(workload: Workload, seed: int, with_faults: bool) -> list[Verdict]:
    torch.set_num_threads(1)
    found, judged = [], {}
    with np.errstate(all="ignore"):
        for drawn in graded(workload, seed, with_faults):
            for tensor in _with_scale_errors(workload, drawn) if with_faults else [drawn]:
                # Many kernels give the same bits, which need judging only once.
                name = tensor.expected.name
                key = name, tensor.grade in ROUNDINGS, hashlib.sha256(tensor.got.tobytes()).digest()
                if key not in judged:
                    judged[key] = _judged(tensor)
                about = tensor.grade, f"{workload}\t{name}", tensor.source
                kind = tensor.expected.twins is not None, workload.group, tensor.part, tensor.must_fail
                found.append(Verdict(*about, *judged[key], *kind))
    return found

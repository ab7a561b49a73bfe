"""Right and faulty tensors for one workload, each with a grade that no rule has a say in."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import local_faults
import numpy as np
import torch
import torch_kernels
from algorithms import Tensors, right_results
from blocked_kernels import blocked_kernels
from imitated_gpus import Imitating
from uneven import uneven_inputs
from workloads import Workload

from opconform import Backend, Program, dtypes, evaluate
from opconform.adapter.execution import Job, execute
from opconform.answer.answer import Answer
from opconform.answer.expected import Expected
from opconform.casefile.load import load_mapping
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.check.target import ANY_BACKEND
from opconform.dtypes import Array
from opconform.tools.audit import result_faults
from opconform.tools.audit.logic_faults import Planted
from opconform_onnx.runtime import OnnxRuntimeBackend
from opconform_torch import TorchBackend

RIGHT = "right"
# Faulty tensors, by how far off they are beside the least accurate right implementation of the same tensor.
GRADES = ("no further off", "further off", "over twice as far off")

Results = list[tuple[str, Tensors]]


class Graded(NamedTuple):
    grade: str
    source: str
    got: Array
    expected: Expected
    largest_error: float
    eager_error: float | None  # the largest of eager torch, in the same dtype
    part: local_faults.Part | None = None  # of a local fault
    must_fail: bool = False  # a local scale error, in a part where right kernels stay within one rounding


@cache
def _frameworks() -> dict[str, Backend]:
    return {"torch": TorchBackend(), "onnxruntime": OnnxRuntimeBackend()}


def _is_wrong(workload: Workload, source: str, tensor: str) -> bool:
    """Two of torch's findings, which are among the planted faults here: sums that are kept in 16 bits."""
    if workload.name == "cross entropy":  # log_softmax rounds its sum to 16 bits
        return workload.dtype in dtypes.HALVES and source in ("torch", "eager")
    is_norm = workload.name in ("LayerNormalization", "blocks") and workload.dtype in dtypes.HALVES
    return source == "torch" and is_norm and tensor.startswith(("grad(s", "grad(bias"))


def _planted(answer: Answer, right: Tensors) -> Iterator[tuple[str, Tensors]]:
    program = answer.program
    for kind, spoil in {**result_faults.OF_ONE_TENSOR, **result_faults.OF_ALL_TENSORS}.items():
        yield kind, {name: spoil(right[name], expected.value) for name, expected in answer.tensors.items()}
    for op in dict.fromkeys(node.op for node in program.nodes):
        survey = Planted(op, program.direction)
        survey.results(program)
        for fault in sorted(survey.places):
            yield fault.kind, Planted(op, program.direction, fault).results(program)


def _errors(array: Array, expected: Expected) -> Array:
    wide = dtypes.widest(array)
    off = np.abs(wide - expected.value)
    if not np.isfinite(off.max()):
        off = np.nan_to_num(off, nan=np.inf)
    return np.where(wide == dtypes.widest(expected.rounded), 0, off)


def _distance(off: Array) -> Array:
    return np.array([off.max(), off.mean()])


def _grade(off: Array, worst: Array) -> str:
    distance = _distance(off)
    return GRADES[sum(np.any(distance > times * worst) for times in (1, 2))]


def _from_frameworks(program: Program) -> Results:
    return [
        (name, dict(sample.values))
        for name, backend in _frameworks().items()
        for sample in execute(backend, Job((program,))).samples
    ]


class _Rights:
    """The right results for one tensor, which its faults are graded against."""

    def __init__(self, workload: Workload, name: str, expected: Expected, results: Results) -> None:
        found = [(source, tensors[name]) for source, tensors in results if name in tensors]
        self._expected, self._plain = expected, dict(found)["numpy"]
        self._plain_errors = _errors(self._plain, expected)
        sources = f"eager on {workload.hardware}", "eager", "torch"
        eager = next((dict(found)[source] for source in sources if source in dict(found)), None)
        self._eager_error = None if eager is None else _errors(eager, expected).max()
        self._rights = [
            (source, got, _errors(got, expected))
            for source, got in found
            if not _is_wrong(workload, source, name)
        ]
        self._worst = np.max([_distance(off) for *_, off in self._rights], 0)

    def graded(self) -> Iterator[Graded]:
        for source, got, off in self._rights:
            yield Graded(RIGHT, source, got, self._expected, off.max(), self._eager_error)

    def fault(self, source: str, got: Array, part: local_faults.Part | None = None) -> Graded | None:
        """A fault that makes no element worse has done nothing, and is left out."""
        if got.tobytes() == self._plain.tobytes():
            return None
        off = _errors(got, self._expected)
        if not np.any(off > self._plain_errors):
            return None
        if part:  # beside the whole tensor's errors, even zeros in a quiet part could be "no further off"
            grade = _grade(part.of(off), np.max([_distance(part.of(each)) for *_, each in self._rights], 0))
        else:
            grade = _grade(off, self._worst)
        return Graded(grade, source, got, self._expected, off.max(), self._eager_error, part)

    def with_local_faults(self, random: np.random.Generator) -> Iterator[Graded]:
        for part in local_faults.parts(self._plain, random):
            value = part.of(self._expected.value)
            is_steady = all(local_faults.scale_error(part.of(got), value) <= 1 for _, got, _ in self._rights)
            for name, got in local_faults.faults(self._plain, part):
                if fault := self.fault(f"{name} in one {part.kind}", got, part):
                    yield fault._replace(must_fail=is_steady and name != local_faults.ZEROS)


def _of_answer(
    workload: Workload, seed: int, answer: Answer, rights: Results, slips: Results | None
) -> Iterator[Graded]:
    program = answer.program
    plain = evaluate(program, program.inputs)
    rights = [("numpy", plain), *_from_frameworks(program), *rights]
    faulty = [] if slips is None else [*_planted(answer, plain), *slips]
    for name, expected in answer.tensors.items():
        of_tensor = _Rights(workload, name, expected, rights)
        yield from of_tensor.graded()
        yield from filter(None, (of_tensor.fault(source, results[name]) for source, results in faulty))
        if workload.uneven and slips is not None:
            random = np.random.default_rng([seed, zlib.crc32(f"{workload} {name}".encode())])
            yield from of_tensor.with_local_faults(random)


def _for_a_gpu(workload: Workload) -> dict[str, torch_kernels.Kernel]:
    """Those whose factors are stored in the tensors' dtype, as tensor cores need."""
    kernels = {**torch_kernels.kernels(workload)[0], **blocked_kernels(workload)}
    kernels.pop("fused", None)
    return {"eager": torch.matmul, **kernels} if workload.name == "MatMul" else kernels


def graded(workload: Workload, seed: int, with_faults: bool) -> Iterator[Graded]:
    """Only uneven workloads get local faults."""
    (case,) = load_mapping(workload.mapping(), "case.yaml")
    answers = Answers(Drawn(case, seed))
    inputs = answers.drawn.inputs
    if workload.variant == "sorted":
        name = "a" if workload.name == "MatMul" else "x"
        inputs[name] = dtypes.convert(np.sort(dtypes.widest(inputs[name])), case.dtype)
    right_kernels, faulty_kernels = torch_kernels.kernels(workload)
    if workload.uneven:
        inputs |= {name: dtypes.convert(x, case.dtype) for name, x in uneven_inputs(workload, seed).items()}
        right_kernels |= blocked_kernels(workload)
    arrays = answers.drawn.programs("backward")[0].inputs
    rights, slips = (list(torch_kernels.results(each, arrays)) for each in (right_kernels, faulty_kernels))
    if not (workload.uneven and workload.name == "MatMul"):  # those products hold all their terms at once
        rights += right_results(workload.name, case.dtype, arrays)
    if workload.hardware:
        with Imitating(workload.hardware, getattr(torch, workload.dtype)):
            found = list(torch_kernels.results(_for_a_gpu(workload), arrays))
        rights += [(f"{source} on {workload.hardware}", tensors) for source, tensors in found]
    target = replace(ANY_BACKEND, precision=workload.precision)
    for direction in case.directions:
        yield from _of_answer(
            workload, seed, answers.to(direction, target), rights, slips if with_faults else None
        )

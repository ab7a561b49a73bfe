"""Right and faulty tensors for one workload, each with a grade that no rule has a say in."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import torch_kernels
from algorithms import Tensors, right_results
from workloads import Workload

from opconform import Backend, Program, dtypes, evaluate
from opconform.adapter.execution import Job, execute
from opconform.answer.answer import Answer
from opconform.answer.expected import Expected
from opconform.casefile.load import load_mapping
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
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
    eager: Array | None  # what eager torch gives in the same dtype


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


def errors(array: Array, expected: Expected) -> Array:
    same = dtypes.widest(array) == dtypes.widest(expected.rounded)
    return np.where(same, 0, np.nan_to_num(np.abs(dtypes.widest(array) - expected.value), nan=np.inf))


def _from_frameworks(program: Program) -> Results:
    return [
        (name, dict(sample.values))
        for name, backend in _frameworks().items()
        for sample in execute(backend, Job((program,))).samples
    ]


def _of_answer(workload: Workload, answer: Answer, rights: Results, slips: Results) -> Iterator[Graded]:
    """A fault that makes no element worse has done nothing, and is left out."""
    program, expected = answer.program, dict(answer.tensors)
    plain = evaluate(program, program.inputs)
    rights = [("numpy", plain), *_from_frameworks(program), *rights]
    eager = dict(rights).get("eager") or dict(rights).get("torch", {})
    worst = dict.fromkeys(expected, np.zeros(2))
    for source, results in rights:
        for name in (name for name in expected if name in results and not _is_wrong(workload, source, name)):
            off = errors(results[name], expected[name])
            worst[name] = np.maximum(worst[name], (off.max(), off.mean()))
            yield Graded(RIGHT, source, results[name], expected[name], eager.get(name))
    for source, results in [*_planted(answer, plain), *slips]:
        for name, wanted in expected.items():
            off = errors(results[name], wanted)
            if np.any(off > errors(plain[name], wanted)):
                distance = np.array([off.max(), off.mean()])
                grade = GRADES[sum(np.any(distance > times * worst[name]) for times in (1, 2))]
                yield Graded(grade, source, results[name], wanted, eager.get(name))


def graded(workload: Workload, seed: int) -> Iterator[Graded]:
    (case,) = load_mapping(workload.mapping(), "case.yaml")
    answers = Answers(Drawn(case, seed))
    if workload.variant == "sorted":
        inputs, name = answers.drawn.inputs, "a" if workload.name == "MatMul" else "x"
        inputs[name] = dtypes.convert(np.sort(dtypes.widest(inputs[name])), case.dtype)
    arrays = answers.drawn.programs("backward")[0].inputs
    rights, slips = (list(torch_kernels.results(each, arrays)) for each in torch_kernels.kernels(workload))
    rights += right_results(workload.name, case.dtype, arrays)
    for direction in case.directions:
        yield from _of_answer(workload, answers.to(direction), rights, slips)

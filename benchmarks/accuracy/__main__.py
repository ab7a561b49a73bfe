"""How often each way of judging rejects a right tensor or accepts a faulty one.

python benchmarks/accuracy --seed 1001 --seed 1002
"""

from collections import Counter
from collections.abc import Callable, Iterator

import click
import numpy as np
from algorithms import Tensors, right_results
from workloads import LENGTHS, cases

from opconform import Backend, Program, dtypes, evaluate
from opconform.adapter.execution import Job, execute
from opconform.answer.answer import Answer
from opconform.answer.expected import Expected
from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.dtypes import Array
from opconform.tools.audit import result_faults
from opconform.tools.audit.logic_faults import Planted
from opconform.verdict.compare import compare
from opconform_onnx.runtime import OnnxRuntimeBackend
from opconform_torch import TorchBackend

Judge = Callable[[Array, Expected], bool]
RIGHT = "right"
# Faulty tensors, by how far off they are beside the least accurate right implementation of the same tensor.
NO_FURTHER, FURTHER, TWICE = GRADES = ("no further off", "further off", "over twice as far off")
OURS = "derived bounds"
_TORCH_RTOL = {"float16": 1e-3, "bfloat16": 1.6e-2, "float32": 1.3e-6}  # each with atol 1e-5


def close(got: Array, expected: Expected, rtol: float, atol: float) -> bool:
    return bool(np.allclose(dtypes.widest(got), dtypes.widest(expected.rounded), rtol, atol, equal_nan=True))


JUDGES: dict[str, Judge] = {
    "`torch.testing` defaults": lambda got, expected: close(got, expected, _TORCH_RTOL[expected.dtype], 1e-5),
    "ONNX's 1e-3, 1e-7": lambda got, expected: close(got, expected, 1e-3, 1e-7),
    "1e-2, 1e-2": lambda got, expected: close(got, expected, 1e-2, 1e-2),
    OURS: lambda got, expected: not compare(got, expected).problem,
}


def from_frameworks(backends: dict[str, Backend], program: Program) -> Iterator[tuple[str, Tensors]]:
    for name, backend in backends.items():
        for sample in execute(backend, Job((program,))).samples:
            yield name, {key: value for key, value in sample.values.items() if not is_wrong(name, key, value)}


def is_wrong(framework: str, tensor: str, value: Array) -> bool:
    """torch adds up LayerNormalization's parameter gradients in 16 bits: one of the planted faults."""
    return framework == "torch" and tensor in ("grad(scale)", "grad(bias)") and value.itemsize == 2


def faulty_results(
    program: Program, expected: dict[str, Expected], right: Tensors
) -> Iterator[tuple[str, Tensors]]:
    for kind, spoil in {**result_faults.OF_ONE_TENSOR, **result_faults.OF_ALL_TENSORS}.items():
        yield kind, {name: spoil(right[name], expected[name].value) for name in expected}
    for op in dict.fromkeys(node.op for node in program.nodes):
        survey = Planted(op, program.direction)
        survey.results(program)
        for fault in sorted(survey.places):
            yield fault.kind, Planted(op, program.direction, fault).results(program)


def errors(array: Array, expected: Expected) -> Array:
    same = dtypes.widest(array) == dtypes.widest(expected.rounded)
    return np.where(same, 0, np.nan_to_num(np.abs(dtypes.widest(array) - expected.value), nan=np.inf))


def graded(answer: Answer, rights: list[tuple[str, Tensors]]) -> Iterator[tuple[str, str, Array, Expected]]:
    """Every tensor with its grade, which no judge has a say in, and its source.

    A fault that makes no element worse has done nothing, and is left out.
    """
    program, expected = answer.program, dict(answer.tensors)
    plain = evaluate(program, program.inputs)
    worst = dict.fromkeys(expected, np.zeros(2))
    for source, results in [("numpy", plain), *rights]:
        for name in expected.keys() & results.keys():
            off = errors(results[name], expected[name])
            worst[name] = np.maximum(worst[name], (off.max(), off.mean()))
            yield RIGHT, source, results[name], expected[name]
    for source, results in faulty_results(program, expected, plain):
        for name, wanted in expected.items():
            off = errors(results[name], wanted)
            if np.any(off > errors(plain[name], wanted)):
                distance = np.array([off.max(), off.mean()])
                grade = GRADES[sum(np.any(distance > times * worst[name]) for times in (1, 2))]
                yield grade, source, results[name], wanted


def tensors(
    seed: int, lengths: tuple[int, ...], only: str
) -> Iterator[tuple[str, tuple[str, ...], Array, Expected]]:
    backends: dict[str, Backend] = {"torch": TorchBackend(), "onnxruntime": OnnxRuntimeBackend()}
    for workload, distribution, n, case in cases(lengths, only):
        trial = Answers(Drawn(case, seed))
        if distribution == "sorted":
            name = "a" if workload == "MatMul" else "x"
            trial.drawn.inputs[name] = dtypes.convert(
                np.sort(dtypes.widest(trial.drawn.inputs[name])), case.dtype
            )
        answers = [trial.to(direction) for direction in case.directions]
        by_numpy = list(right_results(workload, case.dtype, answers[-1].program.inputs))
        for answer in answers:
            rights = [*from_frameworks(backends, answer.program), *by_numpy]
            for grade, source, got, expected in graded(answer, rights):
                yield (
                    grade,
                    (workload, source, expected.name, case.dtype, distribution, str(n)),
                    got,
                    expected,
                )


@click.command(help=__doc__)
@click.option("--seed", "seeds", type=int, multiple=True, required=True)
@click.option("--longest", type=int, default=LENGTHS[-1], help="Leave out longer sums.")
@click.option("--only", default="", help="Just the workloads whose name holds this.")
@click.option("--verbose", is_flag=True, help="List every tensor that the derived bounds misjudge.")
def main(seeds: tuple[int, ...], longest: int, only: str, verbose: bool) -> None:
    totals: Counter[str] = Counter()
    accepted: Counter[tuple[str, str]] = Counter()
    ours: Counter[tuple[str, str]] = Counter()
    with np.errstate(all="ignore"):
        for seed in seeds:
            for grade, where, got, expected in tensors(seed, tuple(n for n in LENGTHS if n <= longest), only):
                totals[grade] += 1
                passed = [name for name, accepts in JUDGES.items() if accepts(got, expected)]
                accepted.update((name, grade) for name in passed)
                if (grade == RIGHT) != (OURS in passed):
                    mistake = "accepted" if OURS in passed else "rejected"
                    ours[mistake, where[1]] += 1
                    if verbose:
                        print(mistake, *where, f"{compare(got, expected).used:.2g}", grade, sep="\t")
    columns = {
        "All faulty": GRADES,
        "Further off than any right one": GRADES[1:],
        "Over twice as far": GRADES[2:],
    }
    sizes = {title: sum(totals[grade] for grade in grades) for title, grades in columns.items()}
    print(
        f"| Rule | Right ({totals[RIGHT]:,}): rejected |",
        *(f"{t} ({n:,}): accepted |" for t, n in sizes.items()),
    )
    print("| --- " * 5 + "|")
    for name in JUDGES:
        rates = [sum(accepted[name, grade] for grade in grades) / sizes[t] for t, grades in columns.items()]
        print(
            f"| {name} |", *(f"{rate:.2%} |" for rate in (1 - accepted[name, RIGHT] / totals[RIGHT], *rates))
        )
    for (mistake, source), count in ours.most_common():
        print(f"{OURS} {mistake} {count}: {source}")


main()

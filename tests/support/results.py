"""Results and runs to report on."""

from opconform.model.result import Result
from opconform.model.run import Run

WRONG_TENSOR = {
    "name": "grad(input)",
    "shape": [2, 3],
    "dtype": "float32",
    "wrong": 2,
    "size": 6,
    "worst": [{"index": [1, 2], "got": "nan", "expected": "0.01172", "bound": "4e-05"}],
    "map": [[0, 0, 0.001], [0, 0, 1.0]],
    "histogram": [1, 0, 3, 0, 0, 0, 0, 1, 0, 1],
}


def result(
    case="a", status="pass", *, op="Add", dtype="float32", backend="mine", direction="forward", **rest
):
    check = f"{op}/{case} {dtype} {backend} {direction}"
    params = rest.pop("params", {})
    return Result(check, f"{op}.yaml", case, params, op, dtype, backend, direction, status, **rest)


def run_of(*results, backends=None, **rest):
    return Run(results, backends or {each.backend: {"version": "1.0"} for each in results}, **rest)

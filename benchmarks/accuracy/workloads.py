"""The cases that the accuracy benchmark judges."""

from collections.abc import Iterator
from typing import Any

from opconform.casefile.load import load_mapping
from opconform.casefile.model import Case

ROWS = 8
LENGTHS = (1, 8, 33, 512, 4096, 65536)
DTYPES = ("float16", "bfloat16", "float32")
DISTRIBUTIONS: dict[str, dict[str, Any]] = {
    "small": {"normal": [0, 0.01]},
    "unit": {"normal": [0, 1]},
    "large": {"normal": [0, 30]},
    "offset": {"normal": [10, 0.1]},
    "constant": {"values": [0.1]},
    "sorted": {"normal": [0, 1]},  # sorted along the summed axis once drawn
}
_LAST_AXIS = {"values": [-1], "dtype": "int64", "const": True}


def _graphs(n: int, values: dict[str, Any]) -> dict[str, tuple[dict[str, Any], list[tuple[Any, ...]]]]:
    x = {"shape": [ROWS, n], **values}
    return {
        "ReduceSum": ({"x": x, "axes": _LAST_AXIS}, [("ReduceSum", "x axes", "y")]),
        "MatMul": ({"a": x, "b": {**x, "shape": [n, ROWS]}}, [("MatMul", "a b", "y")]),
        "Softmax": ({"x": x}, [("Softmax", "x", "y")]),
        "LayerNormalization": (
            {"x": x, "scale": [n], "bias": [n]},
            [("LayerNormalization", "x scale bias", "y")],
        ),
        "Gelu": ({"x": x}, [("Gelu", "x", "y")]),
        "sum(x - a*b)": (
            {"x": x, "a": [ROWS, 1], "b": [ROWS, 1], "axes": _LAST_AXIS},
            [("Mul", "a b", "p"), ("Sub", "x p", "d"), ("ReduceSum", "d axes", "y")],
        ),
        "sum(x - mean(x))": (
            {"x": x, "axes": _LAST_AXIS},
            [("ReduceMean", "x axes", "m"), ("Sub", "x m", "d"), ("ReduceSum", "d axes", "y")],
        ),
    }


def cases(lengths: tuple[int, ...], only: str) -> Iterator[tuple[str, str, int, Case]]:
    for n in lengths:
        for distribution, values in DISTRIBUTIONS.items():
            for workload, (inputs, nodes) in _graphs(n, values).items():
                if only not in workload:
                    continue
                graph = [{"op": op, "in": names.split(), "out": out} for op, names, out in nodes]
                for case in load_mapping(
                    {"dtypes": list(DTYPES), "inputs": inputs, "graph": graph}, "case.yaml"
                ):
                    yield workload, distribution, n, case

"""The cases that the accuracy benchmark judges, and those of them whose inputs are even."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from opconform import Precision, Tensor, composite, op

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
ORDINARY = ("unit", "causal", "peaked", "causal and peaked", "quick decay", "slow decay")
_LAST_AXIS = {"values": [-1], "dtype": "int64", "const": True}

Inputs = dict[str, Any]
Nodes = list[tuple[Any, ...]]  # the operator, its inputs, its output, and perhaps its attributes


class Workload(NamedTuple):
    name: str
    variant: str
    length: int
    dtype: str
    inputs: Inputs
    nodes: Nodes
    uneven: bool = False
    hardware: str | None = None  # the GPU that is imitated

    def __str__(self) -> str:
        words = self.name, self.variant, str(self.length), self.dtype, self.hardware
        return "\t".join(filter(None, words))

    @property
    def group(self) -> str:
        return "Imitated GPUs" if self.hardware else "Uneven inputs" if self.uneven else "Even inputs"

    @property
    def precision(self) -> Precision:
        uses_tf32 = self.hardware and self.dtype == "float32"
        return Precision(hardware=self.hardware, products="tf32" if uses_tf32 else None)

    def mapping(self) -> dict[str, Any]:
        graph = [
            {"op": name, "in": names.split(), "out": out, "attrs": dict(*attrs)}
            for name, names, out, *attrs in self.nodes
        ]
        return {"dtypes": [self.dtype], "inputs": self.inputs, "graph": graph}


@composite("GatedRecurrence")
def gated_recurrence(q: Tensor, k: Tensor, v: Tensor, gate: Tensor) -> Tensor:
    """Gated linear attention, step by step. Each input is heads × steps × features."""
    state, outputs = q.constant(0), []
    for step in range(q.shape[1]):
        q_t, k_t, v_t, gate_t = (op.Slice(x, [step], [step + 1], [1]) for x in (q, k, v, gate))
        state = state * op.Exp(gate_t).mT + k_t.mT @ v_t
        outputs.append(q_t @ state)
    return op.Concat(*outputs, axis=1)


def _of_rows(n: int, values: dict[str, Any]) -> dict[str, tuple[Inputs, Nodes]]:
    x = {"shape": [ROWS, n], **values}
    labels = {"shape": [ROWS], "dtype": "int64", "randint": [0, n]}
    return {
        "ReduceSum": ({"x": x, "axes": _LAST_AXIS}, [("ReduceSum", "x axes", "y")]),
        "MatMul": ({"a": x, "b": {**x, "shape": [n, ROWS]}}, [("MatMul", "a b", "y")]),
        "Softmax": ({"x": x}, [("Softmax", "x", "y")]),
        "LayerNormalization": (
            {"x": x, "scale": [n], "bias": [n]},
            [("LayerNormalization", "x scale bias", "y")],
        ),
        "RMSNormalization": ({"x": x, "scale": [n]}, [("RMSNormalization", "x scale", "y")]),
        "cross entropy": (
            {"x": x, "labels": labels},
            [("SoftmaxCrossEntropyLoss", "x labels", "y", {"reduction": "none"})],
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


def _attention(variant: str, keys: int) -> tuple[Inputs, Nodes]:
    shape = [1, 2, keys, 64] if keys <= 256 else [1, 1, keys, 128]
    scored = {"shape": shape, "normal": [0, 3 if "peaked" in variant else 1]}
    inputs = {"q": scored, "k": scored, "v": {"shape": shape, "normal": [0, 1]}}
    return inputs, [("Attention", "q k v", "y", {"is_causal": int("causal" in variant)})]


def _recurrence(variant: str, steps: int) -> tuple[Inputs, Nodes]:
    x = {"shape": [2, steps, 32], "normal": [0, 1]}
    gate = {"shape": x["shape"], "uniform": [-1 if variant == "quick decay" else -0.05, 0]}
    return {"q": x, "k": x, "v": x, "gate": gate}, [("GatedRecurrence", "q k v gate", "y")]


def blocks(depth: int, width: int = 64) -> tuple[Inputs, Nodes]:
    inputs: Inputs = {"x": {"shape": [32, width], "normal": [0, 1]}}
    nodes: Nodes = []
    weights = {"shape": [width, width], "normal": [0, width**-0.5]}
    for n in range(depth):
        inputs |= {f"s{n}": {"shape": [width], "normal": [1, 0.1]}, f"a{n}": weights, f"b{n}": weights}
        x, y = f"x{n or ''}", "y" if n == depth - 1 else f"x{n + 1}"
        nodes += [
            ("LayerNormalization", f"{x} s{n}", f"n{n}"),
            ("MatMul", f"n{n} a{n}", f"h{n}"),
            ("Gelu", f"h{n}", f"g{n}"),
            ("MatMul", f"g{n} b{n}", f"m{n}"),
            ("Add", f"{x} m{n}", y),
        ]
    return inputs, nodes


def _graphs() -> Iterator[tuple[str, str, int, tuple[Inputs, Nodes]]]:
    for keys in (2048, 1024, 256, 65, 17):
        for variant in ORDINARY[:4] if keys <= 256 else ("causal",) if keys > 1024 else ("unit", "peaked"):
            yield "attention", variant, keys, _attention(variant, keys)
    for steps in (70, 16):
        for variant in ("quick decay", "slow decay"):
            yield "recurrence", variant, steps, _recurrence(variant, steps)
    for depth in (12, 6, 1):
        yield "blocks", "unit", depth, blocks(depth)
    for n in LENGTHS[::-1]:
        for variant, values in DISTRIBUTIONS.items():
            for name, graph in _of_rows(n, values).items():
                yield name, variant, n, graph


def workloads() -> list[Workload]:
    return [Workload(*about, dtype, *graph) for *about, graph in _graphs() for dtype in DTYPES]


def gpu_workloads() -> list[Workload]:
    """Each graph meets each GPU, in another dtype. Ada adds them as Ampere does, Blackwell as Hopper."""
    lengths = {"MatMul": (33, 512, 4096, 65536), "attention": (65, 256), "blocks": (1, 6), "Softmax": (512,)}
    chosen = [workload for workload in workloads() if workload.length in lengths.get(workload.name, ())]
    gpus = ("ampere", "hopper", "cdna3")
    return [each._replace(hardware=gpus[(n + n // len(DTYPES)) % len(gpus)]) for n, each in enumerate(chosen)]

"""`opconform shrink`, and writing a case back as YAML."""

from pathlib import Path

import pytest

from opconform.casefile.load import load_text
from opconform.casefile.text.yaml_writer import dump
from opconform.tools.shrink.document import document, readable
from support.fuzzing import builtin_cases, findings, planted
from support.running import opconform

GRAPH = """
dtypes: [float64]
inputs: {x: {shape: [9, 40], layout: strided}, w: [40, 12], bias: {shape: [12], const: true}}
graph:
  - {op: MatMul, in: [x, w], out: product}
  - {op: Add, in: [product, bias], out: sum}
  - {op: Relu, in: sum, out: positive}
  - {op: Tanh, in: positive, out: y}
"""
KERNELS = """
    for op, forward in {"MatMul": np.matmul, "Add": np.add, "Tanh": np.tanh}.items():
        backend.forward(op)(lambda *inputs, forward=forward: forward(*inputs))
    backend.forward("Relu")(lambda x: np.clip(x, 0, 6))
"""


def shrink(case, backend, *arguments):
    Path("case.yaml").write_text(case)
    return opconform("shrink", "case.yaml", "-b", backend, "--in-process", *arguments)


def test_a_graph_shrinks_to_the_guilty_node_and_element():
    backend = planted(KERNELS)
    result = shrink(GRAPH, backend, "--seed", 3)
    assert (result.exit_code, "nodes: 4 to 1" in result.output) == (0, True)
    (found,) = findings().values()
    (value,) = found["inputs"]["X"].pop("values")
    assert (found["op"], found["dtypes"], found["inputs"]) == ("Relu", ["float32"], {"X": {}})
    assert value > 6
    assert len(str(value)) <= 4
    assert opconform("run", "findings", "-b", backend, "--in-process").exit_code == 1


def test_the_kind_of_failure_is_kept():
    backend = planted("backend.forward('Neg')(lambda x: -x[:4] if x.ndim and len(x) > 4 else x)")
    shrink("op: Neg\ninputs: {X: [50, 3]}", backend)
    assert findings()["Neg_wrong_shape.yaml"]["inputs"]["X"]["shape"] == [5]


def test_a_gradient_keeps_only_the_input_that_it_is_wrong_for():
    backend = planted("""
        backend.forward("Mul")(lambda a, b: a * b)
        backend.backward("Mul")(lambda grad, a, b: (grad * b, -grad * a))
    """)
    shrink("op: Mul\ninputs: {A: [7, 5], B: [7, 5]}", backend)
    assert findings()["Mul_gradient_wrong_values.yaml"]["backward"]["wrt"] == ["B"]


def test_a_demand_that_is_the_failure_stays():
    backend = planted("backend.forward('Exp')(lambda x: np.nextafter(np.exp(x), np.inf))")
    shrink("op: Exp\ninputs: {input: [60]}\ntolerance: exact\nmay_modify: [input]", backend)
    (found,) = findings().values()
    assert found["tolerance"] == [{"exact": True}]
    assert "may_modify" not in found


def test_invalid_input_stays_invalid_by_the_same_rule():
    backend = planted("backend.forward('Add')(lambda a, b: a)")
    shrink("op: Add\ninputs: {A: [8, 30], B: [8, 20]}\nraises: true", backend)
    found = findings()["invalid_Add_accepted.yaml"]
    assert sorted(spec["shape"] for spec in found["inputs"].values()) == [[2], [3]]


def test_an_earlier_file_is_not_replaced():
    Path("findings").mkdir()
    Path("findings/Relu_wrong_values.yaml").write_text("mine: 1")
    shrink(GRAPH, planted(KERNELS))
    assert findings()["Relu_wrong_values.yaml"] == {"mine": 1}
    assert findings()["Relu_wrong_values_2.yaml"]["op"] == "Relu"


def test_a_check_that_passes_is_refused():
    result = shrink(GRAPH, "numpy")
    assert (result.exit_code, "nothing to shrink" in result.output, findings()) == (2, True, {})


def test_a_fault_of_an_optimiser_is_called_that():
    pytest.importorskip("onnxruntime")
    case = """
    dtypes: [int64]
    inputs: {x: [3, 17], one: {values: 1, const: true}, d: {shape: [3, 17], randint: [2, 5]}}
    graph:
      - {op: Div, in: [one, d], out: r}
      - {op: Mul, in: [r, x], out: m}
      - {op: Abs, in: [m], out: y}
    """
    shrink(case, "onnxruntime")
    assert findings()["Div_Mul_wrong_values.yaml"]["note"].endswith("It goes away with optimize=none.")


def test_a_case_is_written_as_it_loads():
    """One built-in case for each combination of keys."""
    kinds = {tuple(document(case)): case for case in builtin_cases()}
    assert len(kinds) > 8
    for case in kinds.values():
        (again,) = load_text(readable(case), Path("again.yaml"), "again.yaml")
        assert dump(document(again)) == dump(document(case))
        assert (again.inputs.keys(), again.tolerances, again.train) == (
            case.inputs.keys(),
            case.tolerances,
            case.train,
        )


@pytest.mark.parametrize(
    ("elsewhere", "body"),
    [
        ("empty tensors", "1 / 0 if x.size == 0 or x.size > 20 else -x"),
        ("last digits", "-x * np.float32(2 if x.size > 20 else 1.0001)"),
        ("other values", "-x * np.float32(np.nan if x.size > 20 else 2)"),
    ],
)
def test_it_does_not_slide_to_another_fault(elsewhere, body):
    shrink("op: Neg\ninputs: {X: [50]}", planted(f"backend.forward('Neg')(lambda x: {body})"))
    (found,) = findings().values()
    assert found["inputs"]["X"]["shape"] == [21]

"""The backends that take a whole ONNX model."""

import pytest

from support.eager_frameworks import by_case, needs, statuses
from support.running import opconform, written

CASES = """
cases:
  - {name: plain, op: Sub, inputs: [[3, 4], [4]]}
  - {name: lacking, op: Det, inputs: [[3, 3]], backward: false}
  - {name: invalid, op: Add, inputs: [[2, 3], [4]], raises: true}
  - {name: in_place, op: Add, inputs: {A: [5], B: [5]}, aliases: {C: A}, backward: false}
"""
RUNTIMES = """
import numpy as np
from onnx.backend.base import Backend, BackendRep

KERNELS = {"Add": np.add, "Sub": np.subtract}


class Prepared(BackendRep):
    def __init__(self, kernel):
        self.kernel = kernel

    def run(self, inputs):
        return [self.kernel(*inputs)]


class Tiny(Backend):
    kernels = KERNELS

    @classmethod
    def prepare(cls, model, device="CPU"):
        if len(model.graph.node) > 1:
            raise NotImplementedError("one node only")
        if model.graph.node[0].op_type not in cls.kernels:
            raise RuntimeError("no kernel for that")
        return Prepared(cls.kernels[model.graph.node[0].op_type])

    @classmethod
    def supports_device(cls, device):
        return device == "CPU"


class Swapped(Tiny):
    kernels = {**KERNELS, "Sub": lambda a, b: b - a}
"""


@pytest.fixture
def runtimes(tmp_path, monkeypatch):
    (tmp_path / "runtimes.py").write_text(RUNTIMES)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)


def test_a_standard_runtime_needs_no_code(runtimes):
    results = by_case(CASES, "onnx-backend:module=runtimes:Tiny,unsupported=no kernel")
    assert statuses(results) == {
        "plain": "pass+unsupported",  # its gradient graph has several nodes
        "lacking": "unsupported",
        "invalid": "pass",
        "in_place": "unsupported",
    }


def test_a_wrong_value_and_an_unexplained_refusal_both_fail(runtimes):
    results = by_case(CASES, "onnx-backend:module=runtimes:Swapped")
    assert (results["plain"][0].status, results["lacking"][0].status) == ("fail", "fail")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "name the runtime"),
        (":module=json", "has no `prepare`"),
        (":module=runtimes:Tiny,device=cuda", "does not support the device CUDA"),
    ],
)
def test_a_runtime_that_cannot_be_used_is_bad_usage(runtimes, options, message):
    result = opconform("run", "--op", "Neg", "--in-process", "-b", f"onnx-backend{options}")
    assert result.exit_code == 2
    assert message in result.output


def test_onnx_reference_is_judged_like_any_other():
    erf = "  - {name: erf, op: Erf, dtypes: [float64], inputs: [[9]], backward: false}\n"
    assert statuses(by_case(CASES + erf, "onnx-reference")) == {
        "plain": "pass",
        "lacking": "pass",
        "invalid": "pass",
        "in_place": "unsupported",
        "erf": "fail",  # it is rounded to float32
    }


@needs("openvino")
def test_openvino_runs_what_it_has_and_declares_the_rest():
    more = """\
  - {name: bfloat16, op: Transpose, dtypes: [bfloat16], inputs: [[2, 3]]}
  - {name: bfloat16_scalar, op: Neg, dtypes: [bfloat16], inputs: [[]]}
  - {name: passed_through, op: Dropout, inputs: [[5]]}
  - {name: float64, op: Neg, dtypes: [float64], inputs: [[5]]}
  - {name: small_int64, op: Neg, dtypes: [int64], inputs: [{values: [7, -2147483647]}]}
  - {name: large_int64, op: Neg, dtypes: [int64], inputs: [{values: [7, 2147483648]}]}
  - {name: failed_conversion, op: Celu, opset: 28, dtypes: [float16], inputs: [[5]]}
"""
    assert statuses(by_case(CASES + more, "openvino")) == {
        **dict.fromkeys(["plain", "invalid", "bfloat16", "bfloat16_scalar"], "pass"),
        **dict.fromkeys(["passed_through", "small_int64"], "pass"),
        **dict.fromkeys(["lacking", "in_place", "float64", "large_int64"], "unsupported"),
        "failed_conversion": "fail",
    }


REWRITERS = """
def unchanged(model):
    return model, True


def careless(model):
    for node in model.graph.node:
        if node.op_type == "Sub":
            node.input.reverse()
        if node.op_type == "Det":
            raise KeyError("Det")
"""
# ONNX Runtime computes this in float32.
ITS_RUNTIMES_FAULT = "  - {name: shrink, op: Shrink, attrs: {bias: 0.1}, dtypes: [float64], inputs: [[99]]}"


@needs("onnxruntime")
def test_a_rewriter_answers_only_for_what_it_breaks(runtimes, tmp_path):
    (tmp_path / "rewriters.py").write_text(REWRITERS)
    (tmp_path / "cases.yaml").write_text(CASES + ITS_RUNTIMES_FAULT)

    def outcomes(*options):
        opconform("run", "cases.yaml", "--direction", "forward", "--no-known", *options)
        return {each["case"]: each["status"] for each in written()["results"] if each["status"] != "pass"}

    assert outcomes("-b", "onnxruntime") == {"shrink": "fail"}
    assert outcomes("-b", "onnxruntime", "--control", "onnxruntime:optimize=none") == {
        "shrink": "unsupported"
    }
    assert outcomes("-b", "onnxruntime", "--control", "numpy", "--in-process") == {"shrink": "fail"}
    assert outcomes("-b", "onnx-rewriter:function=rewriters.unchanged") == {"shrink": "unsupported"}
    careless = ("-b", "onnx-rewriter:function=rewriters.careless")
    assert outcomes(*careless) == {"shrink": "unsupported", "plain": "fail", "lacking": "fail"}
    assert len(written()["backends"]) == 1
    found = opconform("fuzz", *careless, "--op", "Sub,Shrink", "--cases", "40", "--invalid", "0")
    assert [path.name[:3] for path in (tmp_path / "findings").iterdir() if "Sub" not in path.name] == []
    assert found.exit_code == 1


@pytest.mark.parametrize(
    "name", [pytest.param("tract", marks=needs("tract")), pytest.param("opencv", marks=needs("cv2"))]
)
def test_a_runtime_that_wants_constants_gets_them(name):
    more = """\
  - {name: axes, op: Squeeze, inputs: {data: [1, 3], axes: {values: [0]}}}
  - {name: bfloat16, op: Neg, dtypes: [bfloat16], inputs: [[2, 3]]}
"""
    assert (
        statuses(by_case(CASES + more, name)).items()
        >= {
            **dict.fromkeys(["plain", "axes"], "pass"),
            **dict.fromkeys(["in_place", "bfloat16"], "unsupported"),
        }.items()
    )

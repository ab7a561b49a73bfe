"""The training build replaces the module `onnxruntime`, so these run in its own tox environment."""

import importlib.metadata
import importlib.util
import subprocess
import sys

import pytest

from opconform.runner.discovery import CannotStart
from support.eager_frameworks import by_case, statuses
from support.running import opconform

BACKEND = "onnxruntime-training"
INSTALLED = any(importlib.metadata.distributions(name="onnxruntime-training-cpu"))
training_build = pytest.mark.skipif(not INSTALLED, reason="onnxruntime-training-cpu is not installed")

CASES = """
cases:
  - {name: product, op: MatMul, inputs: [[3, 4], [4, 5]]}
  - {name: saved_outputs, op: LayerNormalization, inputs: [[3, 8], [8], [8]]}
  - {name: needs_shapes, op: AveragePool, attrs: {kernel_shape: [2, 2]}, inputs: [[1, 2, 4, 4]]}
  - {name: no_gradient, op: Shrink, inputs: [[9]]}
  - {name: bfloat16, op: Transpose, dtypes: [bfloat16], inputs: [[2, 3]]}
  - {name: same, op: Conv, attrs: {auto_pad: SAME_UPPER}, inputs: [[1, 1, 5, 5], [1, 1, 3, 3]]}
  - {name: overrun, op: Conv, attrs: {group: 2}, inputs: [[1, 2, 5], [2, 1, 2]]}
"""


@training_build
def test_its_own_builder_is_judged():
    results = by_case(CASES, BACKEND)
    backward = {case: [r for r in group if r.direction == "backward"] for case, group in results.items()}
    assert statuses(backward) == {
        **dict.fromkeys(["product", "saved_outputs", "needs_shapes"], "pass"),
        **dict.fromkeys(["no_gradient", "bfloat16"], "unsupported"),
        **dict.fromkeys(["same", "overrun"], "fail"),
    }
    assert backward["product"][0].via == "native"
    assert backward["no_gradient"][0].reason == "gradient builder has not been registered: Shrink"
    assert backward["overrun"][0].reason == "it wrote past the end of grad(X)"


@training_build
@pytest.mark.parametrize(("case", "status"), [("product", 0), ("same", 1)])
def test_a_script_calls_the_builder(case, status, tmp_path):
    cases, script = tmp_path / "cases.yaml", tmp_path / "repro.py"
    cases.write_text(CASES)
    done = opconform("repro", f"cases/{case} float32 {BACKEND} backward", cases, "--out", script)
    assert done.exit_code == 0, done.output
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert "Traceback" not in ran.stderr
    assert ran.returncode == status


@pytest.mark.skipif(INSTALLED or not importlib.util.find_spec("onnxruntime"), reason="needs the usual build")
def test_the_usual_build_is_refused():
    with pytest.raises(CannotStart, match="not the training build"):
        by_case(CASES, BACKEND)

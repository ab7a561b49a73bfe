import pytest

from opconform.runner.discovery import CannotStart
from support.eager_frameworks import CASES, by_case, needs, planted, statuses

pytestmark = needs("paddle")

OWN_CASES = """
  - {name: half, op: Tanh, dtypes: [float16], inputs: [[5]]}
  - {name: fused, op: FusedLinearParamGradAdd, inputs: {x: [4, 3], dy: [4, 2]}, backward: false}
"""


def test_what_a_cpu_build_runs_and_lacks():
    results = by_case(CASES + OWN_CASES, "paddle")
    assert statuses(results) == {
        **dict.fromkeys(["graph", "cell", "invalid", "strided", "in_place", "view", "bfloat16"], "pass"),
        **dict.fromkeys(["no_view", "half", "fused"], "unsupported"),
    }
    assert {each.via for each in results["cell"]} == {"decomposed"}  # relu6 is a relu cell, clipped
    assert "`fused_linear_param_grad_add` is not registered" in results["fused"][0].reason


def test_changed_inputs_and_copies_show(tmp_path):
    kernels = "'Abs': lambda x: x.abs_(), 'Transpose': lambda x: x.T.contiguous()"
    results = planted(tmp_path, "opconform_paddle.PaddleBackend", kernels)
    assert statuses(results) == {"adapter_bug": "error", "spoils_input": "fail", "copies": "fail"}
    assert "does not share memory" in results["copies"][0].reason


def test_an_absent_device_is_refused():
    with pytest.raises(CannotStart, match="XPU"):
        by_case(CASES, "paddle:device=xpu")

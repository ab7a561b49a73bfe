import pytest

from opconform.runner.discovery import CannotStart
from support.eager_frameworks import CASES, by_case, needs, planted, statuses

pytestmark = needs("mindspore")

BIASES = """
  - {name: bias, op: BiasAdd, inputs: [[2, 3, 4], [3]]}
  - {name: bias_gradient, op: BiasAddGrad, inputs: [[2, 3, 4]], backward: false}
"""
FUSIBLE = """
backward: false
inputs: {a: [4, 4], b: [4, 4]}
cases:
  - {name: fused, graph: &chain [{op: Mul, in: [a, b], out: c}, {op: Sub, in: [c, b], out: y}]}
  - {name: not_fused, op: MatMul}
  - {name: switched_off, graph: *chain, options: {mindspore: {akg: false}}}
  - {name: cached, graph: *chain}
"""


@pytest.mark.parametrize(("mode", "aliasing"), [("eager", "pass"), ("graph", "unsupported")])
def test_each_mode(mode, aliasing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = by_case(CASES + BIASES, f"mindspore:mode={mode}")
    assert statuses(results) == {
        **dict.fromkeys(["graph", "cell", "invalid", "strided", "bias", "bias_gradient"], "pass"),
        **dict.fromkeys(["in_place", "view"], aliasing),
        **dict.fromkeys(["no_view", "bfloat16"], "unsupported"),
    }
    assert {each.via for case in ("bias", "bias_gradient") for each in results[case]} == {"native"}
    assert {each.via for each in results["cell"]} == {"decomposed"}  # relu6 is a relu cell, clipped
    assert not list(tmp_path.iterdir())


def test_akg_is_credited_with_just_the_kernels_that_it_generated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = by_case(FUSIBLE, "mindspore:mode=graph,akg=true")
    assert set(statuses(results).values()) == {"pass"}
    credited = {
        case for case, (each,) in results.items() if "AKG generated Fused_Mul_Sub" in str(each.remarks)
    }
    assert credited == {"fused", "cached"}
    assert results["not_fused"][0].remarks[0].startswith("no AKG kernel")
    assert not list(tmp_path.iterdir())


def test_akg_needs_graph_mode():
    with pytest.raises(CannotStart, match="mode must be graph"):
        by_case(FUSIBLE, "mindspore:mode=eager,akg=true")


def test_changed_inputs_and_copies_show(tmp_path):
    kernels = "'Abs': lambda x: x.copy_(x.abs()), 'Transpose': lambda x: x.T.contiguous()"
    results = planted(tmp_path, "opconform_mindspore.MindSporeBackend", kernels)
    assert statuses(results) == {"adapter_bug": "error", "spoils_input": "fail", "copies": "fail"}
    assert "does not share memory" in results["copies"][0].reason

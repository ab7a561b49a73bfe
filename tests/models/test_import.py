import shlex

import numpy as np
import onnx
import pytest
from click.testing import CliRunner

import opconform
from opconform.casefile.draw import draw_inputs
from opconform.casefile.load import load_mapping
from opconform.cli import main
from opconform.tools.onnx_models.spread import spread
from support.models import BRANCHES

MODEL = """
<ir_version: 8, opset_import: ["": 11, "acme": 1]>
g (float[batch, 4] x) => (float[batch, 4] y) <float[4] w = {1, 2, 3, 4}> {
  a = Mul(x, w)
  b = Mul(a, w)
  c = ReduceMean<axes = [1]>(b)
  d = Mul(b, c)
  y = acme.Secret(d)
}
"""


def imported(tmp_path, source, *options):
    return CliRunner().invoke(main, ["import", str(source), "--out", str(tmp_path / "cases"), *options])


@pytest.fixture
def model(tmp_path):
    onnx.save(onnx.parser.parse_model(MODEL), tmp_path / "net.onnx")
    return tmp_path / "net.onnx"


def test_distinct_uses_become_cases_that_run_and_gaps_are_listed(tmp_path, model):
    done = imported(tmp_path, model, "--dim", "batch=3")
    assert "1 node of acme.Secret not covered: not in the catalogue" in done.output
    assert "3 cases of 2 operators cover 4 of 5 nodes (80.0%)" in done.output
    cases = opconform.load_cases(tmp_path / "cases")
    shapes = [[spec.shape for spec in case.inputs.values()] for case in cases]
    assert shapes == [[(3, 4), (4,)], [(3, 4), (3, 1)], [(3, 4)]]
    assert [result.status for result in opconform.run(cases, "numpy")] == ["pass"] * 6


@pytest.mark.parametrize(
    ("options", "says"), [((), "--dim batch=N"), (("--dim", "bach=3"), "did you mean batch")]
)
def test_dynamic_axes_need_sizes(tmp_path, model, options, says):
    done = imported(tmp_path, model, *options)
    assert (done.exit_code, says in done.output) == (2, True)


@pytest.mark.parametrize("content", [b"", b"not a model"])
def test_a_file_that_is_no_model_is_refused(tmp_path, content):
    (tmp_path / "bad.onnx").write_bytes(content)
    done = imported(tmp_path, tmp_path / "bad.onnx")
    assert (done.exit_code, "bad.onnx" in done.output) == (2, True)


def test_an_edited_case_file_is_not_overwritten(tmp_path, model):
    imported(tmp_path, model, "--dim", "batch=3")
    (tmp_path / "cases" / "Mul.yaml").write_text("mine")
    assert imported(tmp_path, model, "--dim", "batch=3").exit_code == 2
    assert (tmp_path / "cases" / "Mul.yaml").read_text() == "mine"


@pytest.mark.parametrize(("recorded", "kept"), [([-1, 2], True), ([-1, 3], False)])
def test_a_test_data_folder_keeps_its_values_and_the_outputs_that_are_right(tmp_path, recorded, kept):
    folder = tmp_path / "tests" / "test_neg"
    (folder / "test_data_set_0").mkdir(parents=True)
    text = '<ir_version: 8, opset_import: ["": 13]> g (float[2] x) => (float[2] y) { y = Neg(x) }'
    onnx.save(onnx.parser.parse_model(text), folder / "model.onnx")
    for name, values in (("input_0", [1, -2]), ("output_0", recorded)):
        onnx.save_tensor(
            onnx.numpy_helper.from_array(np.float32(values)), folder / f"test_data_set_0/{name}.pb"
        )
    done = imported(tmp_path, tmp_path / "tests")
    (case,) = opconform.load_cases(tmp_path / "cases")
    assert opconform.Check(case).inputs["X"].tolist() == [1, -2]
    assert (bool(case.expect), "warning" in done.output) == (kept, not kept)


@pytest.mark.filterwarnings("ignore")
def test_a_convolutional_network_from_torch_is_covered(tmp_path):
    torch = pytest.importorskip("torch")
    nn = torch.nn
    layers = [nn.Conv2d(3, 8, 3, 2, 1), nn.BatchNorm2d(8), nn.ReLU(), nn.MaxPool2d(3, 2, 1)]
    layers += [
        nn.Conv2d(8, 8, 3, groups=8),
        nn.Hardswish(),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(8, 5),
    ]
    torch.onnx.export(
        nn.Sequential(*layers).eval(), (torch.zeros(1, 3, 32, 32),), tmp_path / "net.onnx", dynamo=False
    )
    assert "(100.0%)" in imported(tmp_path, tmp_path / "net.onnx").output
    assert {result.status for result in opconform.run(opconform.load_cases(tmp_path / "cases"), "torch")} == {
        "pass"
    }


MASKED = """
<ir_version: 8, opset_import: ["": 11]>
g (float[2, 3, "keys / 2"] scores, float[2, 1, "keys / 2"] mask) => (float[2, 3, "keys / 2"] y)
<float lowest = {-3.4e38}> {
  bias = Mul(mask, lowest)
  masked = Add(scores, bias)
  y = Softmax<axis = 2>(masked)
}
"""


def test_masked_scores_keep_their_places_and_the_rest_their_spread(tmp_path):
    onnx.save(onnx.parser.parse_model(MASKED), tmp_path / "net.onnx")
    mask = np.zeros((2, 1, 40))
    mask[1, :, 25:] = 1
    np.savez(tmp_path / "inputs", mask=mask)
    done = imported(tmp_path, tmp_path / "net.onnx", "--inputs", str(tmp_path / "inputs.npz"))
    assert "The model has opset 11" in done.output
    (case,) = opconform.load_cases(tmp_path / "cases" / "Softmax.yaml")
    (drawn,) = draw_inputs(case, 0).values()
    assert np.array_equal(drawn < -1e38, np.broadcast_to(mask == 1, drawn.shape))
    assert 0.7 < drawn[0].std() < 1.3

    argmax = opconform.Kernels("argmax")
    argmax.forward("Softmax")(lambda x, *, axis: (x == x.max(axis, keepdims=True)).astype(x.dtype))
    result = opconform.run([case], argmax)[0]
    assert (result.status, "opset 11" in result.note) == ("fail", True)


@pytest.mark.parametrize("seed", range(4))
def test_any_mask_is_kept_or_else_scattered(seed):
    random = np.random.default_rng(seed)
    shape = [(3, 5), (2, 3, 9, 9), (7,), (90, 90)][seed]
    hidden = random.random(shape) < 0.4
    array = np.where(hidden, -np.inf, random.normal(size=shape)).astype(np.float32)
    (case,) = load_mapping({"op": "Neg", "inputs": [{"shape": list(shape), **spread(array)}]}, "case.yaml")
    drawn = np.isinf(draw_inputs(case, 0)["X"])
    assert np.array_equal(drawn, hidden) if array.size < 1000 else 0 < drawn.mean() < 1


def test_the_hint_for_an_axis_with_an_odd_name_can_be_pasted(tmp_path):
    onnx.save(onnx.parser.parse_model(MASKED), tmp_path / "net.onnx")
    hint = imported(tmp_path, tmp_path / "net.onnx").output.partition("--inputs: ")[2]
    assert imported(tmp_path, tmp_path / "net.onnx", *shlex.split(hint.replace("=N", "=4"))).exit_code == 0


def test_branches_and_loops_become_cases(tmp_path):
    onnx.save(onnx.parser.parse_model(BRANCHES), tmp_path / "net.onnx")
    np.savez(tmp_path / "inputs", c=False, n=3)
    done = imported(tmp_path, tmp_path / "net.onnx", "--inputs", str(tmp_path / "inputs.npz"))
    assert "1 node of Mul not covered: no input takes its branch" in done.output
    cases = opconform.load_cases(tmp_path / "cases")
    assert [case.op for case in cases] == ["Exp", "Loop", "Neg"]
    assert {result.status for result in opconform.run(cases, "numpy")} == {"pass"}


def test_test_data_that_holds_a_sequence_is_listed_and_stops_nothing(tmp_path):
    text = (
        '<ir_version: 8, opset_import: ["": 17]> g (seq(float[2]) x) => (int64 y) { y = SequenceLength(x) }'
    )
    for name, source in {"a": text, "b": MODEL.replace("batch", "3")}.items():
        (tmp_path / "data" / name / "test_data_set_0").mkdir(parents=True)
        onnx.save(onnx.parser.parse_model(source), tmp_path / "data" / name / "model.onnx")
    np.save(tmp_path / "data/b/test_data_set_0/x.npy", np.ones((3, 4), np.float32))
    done = imported(tmp_path, tmp_path / "data")
    assert "SequenceLength works on sequences" in done.output and "cover 4 of 6 nodes" in done.output

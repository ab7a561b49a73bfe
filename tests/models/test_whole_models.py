"""`opconform model`: right runtimes pass, and a fault is traced to its nodes."""

import shlex
from pathlib import Path

import numpy as np
import onnx
import pytest

from opconform.tools.onnx_models.inputs import input_sets
from opconform.tools.onnx_models.model_file import read_model
from support.models import BRANCHES, HEADER, command, failures, faulty_runtime, judged, perceptron, saved

pytest.importorskip("onnxruntime")
ORT = ("-b", "onnxruntime")


def rerun(result):
    return command(*shlex.split(result["rerun"])[1:], "--out", "again")


def test_a_right_runtime_passes_every_node_and_the_outputs_sharply():
    done, results = judged(perceptron(24), *ORT, "-b", "numpy", "--dim", "batch=5")
    assert (done.exit_code, {result["status"] for result in results}) == (0, {"pass"})
    assert "onnxruntime: 72 of 72 nodes judged (100.0%)" in done.output
    assert [result["case"] for result in results[:4]] == ["product0", "bias0", "relu0", "product1"]
    assert [result.get("position") for result in results[:73]] == [*range(1, 73), None]
    assert results[72]["case"] == "outputs" and results[72]["resolution"] < 1e-3


@pytest.mark.parametrize("depth", [0, 13, 23])
@pytest.mark.parametrize("fused", [False, True])
def test_a_fault_is_traced_to_its_node_or_its_fusion(depth, fused):
    done, results = judged(perceptron(24, depth), "-b", faulty_runtime(fused), "--dim", "batch=5", "--save")
    nodes = [f"product{depth}"] * fused + [f"bias{depth}"]
    wrong = failures(results)
    assert [result["case"] for result in wrong] == [f"bias{depth}"] * (not fused) + ["outputs"]
    assert (done.exit_code, [result["nodes"] for result in wrong]) == (1, [nodes] * len(wrong))
    again = rerun(wrong[-1])
    assert again.exit_code == 1 and "1.01 times" in again.output
    assert command("run", "out", *ORT, "--out", "right").exit_code == 0


def test_opencvs_fusion_of_a_column_bias_is_found_among_24_layers():
    pytest.importorskip("cv2")
    _, results = judged(perceptron(24, 17, rows=16, bias=(16, 1)), "-b", "opencv", "--save")
    assert {tuple(result["nodes"]) for result in failures(results)} == {("product17", "bias17")}
    assert rerun(failures(results)[-1]).exit_code == 1


STALE = """
import onnxruntime
from opconform_onnx.base import ModelBackend

class backend(ModelBackend):
    name = "stale"

    def load(self, model):
        session, first = onnxruntime.InferenceSession(model.SerializeToString()), {}

        def run(inputs):
            kept = {name: first.setdefault(name, x) for name, x in inputs.items() if x.dtype.kind == "i"}
            return session.run(None, {**inputs, **kept})

        return run
"""


def test_bounds_that_a_runtime_keeps_from_its_first_call_give_a_dynamic_case():
    model = saved(f"""{HEADER} g (float[20] x, int64[1] from, int64[1] to) => (float[n] y) {{
        part = Slice(x, from, to)
        y = Neg(part)
    }}""")
    Path("stale.py").write_text(STALE)
    for name, start in (("a", 0), ("b", 2)):
        np.savez(name, x=np.arange(20.0), **{"from": [start], "to": [start + 3]})
    _, results = judged(model, "-b", "stale.py", "--inputs", "a.npz", "--inputs", "b.npz", "--save")
    wrong = failures(results)
    assert [(each["params"], each["op"]) for each in wrong] == [({"call": 2}, "Slice")] * 2
    again = rerun(wrong[0])
    assert again.exit_code == 1 and "1 pass, 1 fail" in again.output
    assert judged(model, *ORT, "--inputs", "a.npz", "--inputs", "b.npz")[0].exit_code == 0


def test_several_sizes_go_through_one_compiled_model():
    Path("counting.py").write_text(
        STALE.replace("        def run", "        open('loads', 'a').write('.')\n\n        def run")
    )
    done, results = judged(perceptron(2), "-b", "counting.py", "--dim", "batch=3,1,0,7")
    assert (done.exit_code, len(results)) == (0, 4 * 7)
    assert [each["shapes"]["x"][0] for each in results if each["case"] == "outputs"] == [3, 1, 0, 7]
    assert Path("loads").read_text() == ".."  # as it is, and with its values shown


@pytest.mark.parametrize("backend", ["onnxruntime", "numpy"])
def test_the_nodes_of_a_branch_are_judged_once_an_input_takes_it(backend):
    model = saved(BRANCHES)
    np.savez("yes", c=True, n=2)
    np.savez("no", c=False, n=0)
    done, _ = judged(model, "-b", backend, "--inputs", "yes.npz")
    assert "3 of 5 nodes judged" in done.output and "no input takes its branch" in done.output
    assert "--inputs lacks 1 input, such as x" in done.output
    done, results = judged(model, "-b", backend, "--inputs", "yes.npz", "--inputs", "no.npz")
    assert "5 of 5 nodes judged" in done.output
    assert {result["status"] for result in results} == {"pass"}


def test_a_node_that_the_catalogue_lacks_costs_only_itself():
    model = saved(f"""{HEADER} g (float[2, 2] x) => (float[2, 2] y) {{
        a = Neg(x)
        b = com.microsoft.Inverse(a)
        noise = RandomNormalLike(b)
        y = Add(b, noise)
    }}""")
    done, results = judged(model, *ORT, "-b", "numpy")
    statuses = [result["status"] for result in results]
    assert statuses[:5] == ["pass", "unsupported", "pass", "pass", "pass"]
    assert statuses[5:] == ["pass", "unsupported", "pass", "pass", "unsupported"]
    assert (done.exit_code, "1 node of com.microsoft.Inverse: not judged" in done.output) == (0, True)


def test_an_output_that_was_not_compared_makes_the_pass_blind():
    model = saved(f"""{HEADER} g (float[2, 2] x) => (float[2, 2] y, float[2, 2] inverse) {{
        y = Neg(x)
        inverse = com.microsoft.Inverse(x)
    }}""")
    done, results = judged(model, *ORT)
    assert (done.exit_code, results[-1]["blind"]) == (1, True)
    assert "BLIND net/outputs float32 onnxruntime forward: inverse:" in done.output
    assert judged(model, *ORT, "--allow-weak")[0].exit_code == 0


@pytest.mark.parametrize(("unjudged", "status"), [("", 0), ("inverse = com.microsoft.Inverse(x)", 1)])
def test_blind_outputs_fail_the_run_only_if_a_node_was_not_judged(unjudged, status):
    model = saved(f"""{HEADER} g (float[8, 8] x) => (float[8, 8] y) <float big = {{1e7}}> {{
        {unjudged}
        s = Add(x, big)
        t = Sub(s, big)
        y = Neg(t)
    }}""")
    done, results = judged(model, *ORT)
    assert [each["case"] for each in results if each.get("blind")] == ["outputs"]
    assert (done.exit_code, "a fault in a fusion could go unseen" in done.output) == (status, True)
    assert command("report", "out", "--out", "again").exit_code == status


def test_weights_and_inputs_are_saved_only_on_request_and_replace_nothing_of_the_users():
    model, options = perceptron(2, 1), ("-b", faulty_runtime(False), "--dim", "batch=5")
    done, _ = judged(model, *options)
    assert {path.name for path in Path("out").iterdir()} == {
        "index.html",
        "junit.xml",
        "results.json",
        "summary.md",
    }
    assert (done.exit_code, "--save writes it out as a case" in done.output) == (1, True)
    assert [judged(model, *options, "--save")[0].exit_code for _ in range(2)] == [1, 1]
    array = next(Path("out").glob("*/*.npy"))
    np.save(array, np.arange(3))
    done = command("model", model, "--out", "out", *options, "--save")
    assert (done.exit_code, f"{array} is in the way" in done.output) == (2, True)
    assert np.load(array).tolist() == [0, 1, 2]


def test_a_model_that_cannot_be_read_leaves_no_green_report():
    judged(perceptron(1), *ORT, "--dim", "batch=2")
    cut_short("net.onnx")
    command("model", "net.onnx", *ORT, "--out", "out")
    assert "❌" in Path("out/summary.md").read_text("utf-8")


def test_the_node_that_a_runtime_refuses_is_named():
    Path("picky.py").write_text(
        STALE.replace(
            "        session, first", "        assert 'Relu' not in str(model), 'no'\n        session, first"
        )
    )
    _, results = judged(perceptron(2), "-b", "picky.py", "--dim", "batch=2")
    assert [(each["case"], each["nodes"]) for each in failures(results)] == [
        ("relu0", ["relu0"]),
        ("relu1", ["relu1"]),
        ("outputs", ["relu0"]),
    ]


def test_local_functions_and_external_data_work():
    model = onnx.parser.parse_model(f"""{HEADER} g (float[4] x) => (float[4] y) {{ y = acme.Twice(x, w) }}
        <domain: "acme", opset_import: ["": 17]> Twice (a, b) => (c) {{ t = Mul(a, b) c = Add(t, t) }}""")
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.arange(4, dtype=np.float32), "w"))
    path = saved(model, save_as_external_data=True, location="weights", size_threshold=0)
    _, results = judged(path, *ORT)
    assert [(each["op"], each["status"]) for each in results] == [
        (op, "pass") for op in ("Mul", "Add", "model")
    ]
    Path("weights").write_bytes(b"abc")
    assert command("model", path, *ORT).exit_code == 2
    Path("weights").unlink()
    assert "weights" in command("model", path, *ORT).output


NORM = f"""{HEADER} g (float16[4, 64] x) => (float16[4, 64] y) {{
    [square] s = Mul(x, x)
    m = ReduceMean<axes = [1]>(s)
    r = Sqrt(m)
    y = Div(x, r)
}}"""


@pytest.mark.parametrize(
    ("scale", "says"), [(1, ""), (300, "overflows float16"), (1e-4, "underflows float16")]
)
@pytest.mark.parametrize("backend", ["onnxruntime", "numpy"])
def test_a_16_bit_model_that_leaves_its_range_is_told_where(backend, scale, says):
    np.savez("x", x=np.random.default_rng(0).normal(0, scale, (4, 64)))
    done, _ = judged(saved(NORM), "-b", backend, "--inputs", "x.npz", *(["--allow-weak"] if says else []))
    assert done.exit_code == 0, done.output
    warnings = [line for line in done.output.splitlines() if "as written" in line]
    assert [f"the node square {says}" in line for line in warnings] == [True] * bool(says)


def test_a_difference_of_close_numbers_is_where_16_bits_lose_their_digits():
    model = saved(f"""{HEADER} g (float16[64] x) => (float16[64] y) <float16 big = {{25552}}> {{
        s = Add(x, big)
        [difference] y = Sub(s, big)
    }}""")  # those are the bits of 1,000
    done, _ = judged(model, *ORT)
    assert (done.exit_code, "the node difference loses its digits in float16" in done.output) == (0, True)


@pytest.mark.parametrize("seed", [0, 1])
def test_ties_in_a_quantised_model_raise_no_alarm_and_leave_it_sharp(seed):
    layers = "".join(
        f"""q{i} = QuantizeLinear(x{i}, scale, zero)
        d{i} = DequantizeLinear(q{i}, scale, zero)
        x{i + 1} = Mul(d{i}, factor)
        """
        for i in range(6)
    )
    constants = "<float scale = {0.03}, int8 zero = {3}, float factor = {0.5}>"
    _, results = judged(
        saved(f"{HEADER} g (float[4096] x0) => (float[4096] x6) {constants} {{ {layers} }}"),
        *ORT,
        "--seed",
        seed,
    )
    assert {result["status"] for result in results} == {"pass"}
    assert not results[-1]["weak"]


def test_the_page_shows_the_nodes_in_order_and_their_names_as_text():
    model = onnx.load(perceptron(2))
    model.graph.node[1].name = '"><img src=x>'
    judged(saved(model), *ORT, "--dim", "batch=2")
    bars = Path("out/index.html").read_text("utf-8").partition('class="nodes"')[2].partition("</div>")[0]
    assert bars.count("<a ") == 6 and "<img" not in bars
    assert bars.index("product0 (MatMul)") < bars.index("relu0 (Relu)") < bars.index("product1 (MatMul)")


def cut_short(path):
    Path(path).write_bytes(Path(path).read_bytes()[:-40])


def with_huge_weight(path):
    model = onnx.load(path)
    model.graph.initializer[0].dims[:] = [1 << 20, 1 << 20]
    onnx.save(model, path)


def with_short_weight(path):
    model = onnx.load(path)
    model.graph.initializer[0].raw_data = b"1234"
    onnx.save(model, path)


def without_first_node(path):
    model = onnx.load(path)
    del model.graph.node[0]
    onnx.save(model, path)


@pytest.mark.parametrize("tool", [("model", *ORT), ("import",)])
@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda: cut_short("net.onnx"), "net.onnx: it is cut short"),
        (lambda: with_huge_weight("net.onnx"), "past the limit of 2 GiB"),
        (lambda: with_short_weight("net.onnx"), "the data of w0 does not fill its shape"),
        (lambda: without_first_node("net.onnx"), "its node bias0 reads p0"),
        (lambda: cut_short("x.npz"), "x.npz: it is cut short"),
        (lambda: np.savez("x", y=np.ones((2, 16))), "x.npz: the model has no input y"),
        (lambda: np.savez("x", x=np.ones((2, 15))), "x has shape [2, 15], where the model takes"),
        (lambda: np.savez("x", x=np.full((2, 16), "a")), "not real numbers"),
        (lambda: np.savez("x", x=np.full((2, 16), None)), "x.npz: Object arrays cannot be loaded"),
    ],
)
def test_a_bad_file_gets_a_clear_error(tool, spoil, says):
    np.savez("x", x=np.ones((2, 16)))
    perceptron(1)
    spoil()
    done = command(*tool, "net.onnx", "--inputs", "x.npz")
    assert (done.exit_code, says in done.output) == (2, True), done.output


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--dim", "batch=99999999999"], "limit"),
        (["--dim", "batch=a"], "is not NAME=N"),
        (["--dim", "batch=1,2,3", "--inputs", "x.npz", "--inputs", "x.npz"], "--inputs has 2 values"),
    ],
)
def test_bad_sizes_get_a_clear_error(options, says):
    np.savez("x", x=np.ones((2, 16)))
    done = command("model", perceptron(1), *ORT, *options)
    assert (done.exit_code, says in done.output) == (2, True), done.output


DROPS_BIAS = """
import onnxruntime
from opconform_onnx.base import ModelBackend

class backend(ModelBackend):
    name = "fuser"

    def load(self, model):
        shown = [value.name for value in model.graph.output]
        made = [node.output[0] for node in model.graph.node]
        for node in model.graph.node:
            if "{node}" in node.input and node.input[0] in made and node.input[0] not in shown:
                node.op_type = "Identity"
                del node.input[1]
        session = onnxruntime.InferenceSession(model.SerializeToString())
        return lambda inputs: session.run(None, inputs)
"""


@pytest.mark.parametrize("layer", [None, 11, 13])
def test_a_deep_16_bit_model_is_judged_in_stretches_whose_cuts_undo_no_fusion_twice(layer):
    model = onnx.load(perceptron(16, rows=16))
    # Two more nodes at the start put a cut inside each of those fusions.
    model.graph.node.insert(0, onnx.helper.make_node("Neg", ["x"], ["first"]))
    model.graph.node.insert(1, onnx.helper.make_node("Neg", ["first"], ["second"]))
    model.graph.node[2].input[0] = "second"
    for node in (node for node in model.graph.node if node.op_type == "Relu"):
        node.op_type = "Sin"
    for x in model.graph.initializer:
        array = onnx.numpy_helper.to_array(x)
        array = 3 * np.linalg.qr(array)[0] if array.ndim == 2 else array  # under which errors grow
        x.CopyFrom(onnx.numpy_helper.from_array(array.astype(np.float16), x.name))
    for value in (*model.graph.input, *model.graph.output):
        value.type.tensor_type.elem_type = onnx.TensorProto.FLOAT16
    Path("fuser.py").write_text(DROPS_BIAS.format(node=f"b{layer}"))
    done, results = judged(saved(model), "-b", "fuser.py")
    assert "judged in stretches" in results[-1]["remarks"][-1] and not results[-1]["weak"]
    assert [each.get("nodes") or each["reason"] for each in failures(results)] == (
        [[f"product{layer}", f"bias{layer}"]] if layer else []
    )
    assert done.exit_code == bool(layer)


FUNCTIONS = """<ir_version: 10, opset_import: ["": 21, "local": 1]> g (float[3, 4] x) => (float[3, 4] y) {
    t = local.Outer(x)
    y = local.Outer<k = 3.0>(t)
}
<domain: "local", opset_import: ["": 21, "local": 1]>
Outer <k> (a) => (b) { b = local.Inner<slope: float = @k>(a) }
<domain: "local", opset_import: ["": 18]>
Inner <slope: float = 0.5> (a) => (b) { b = LeakyRelu<alpha: float = @slope>(a) }
"""


def test_a_local_functions_defaults_and_its_own_opset():
    nodes = read_model(Path(saved(FUNCTIONS))).flat.graph.node
    assert [(node.op_type, node.attribute[0].f) for node in nodes] == [("LeakyRelu", 0.5), ("LeakyRelu", 3)]


@pytest.mark.parametrize("mode", ["nearest", "linear"])
@pytest.mark.parametrize(
    ("opset", "scales"), [(7, ", scales = [1.0, 1.0, 2.5, 3.0]>(x)"), (9, ">(x, scales)")], ids=["7", "9"]
)
def test_upsample_is_judged(mode, opset, scales):
    model = f"""<ir_version: 4, opset_import: ["": {opset}]> g (float[1, 2, 4, 3] x) => (float[] y)
        <float[4] scales = {{1, 1, 2.5, 3}}> {{ y = Upsample<mode = "{mode}"{scales} }}"""
    assert [result["status"] for result in judged(saved(model), *ORT)[1]] == ["pass", "pass"]


def test_external_data_is_followed_only_as_far_as_the_models_own_link():
    model = onnx.load(perceptron(2, rows=4))
    for folder in ("blobs", "snapshot", "elsewhere"):
        Path(folder).mkdir()
    onnx.save(
        model, "blobs/a", save_as_external_data=True, location="net.data", size_threshold=0, format="protobuf"
    )
    Path("blobs/net.data").rename("blobs/b")
    Path("snapshot/net.onnx").symlink_to("../blobs/a")
    Path("snapshot/net.data").symlink_to("../blobs/b")
    assert judged("snapshot/net.onnx", *ORT)[0].exit_code == 0
    Path("blobs/b").rename("elsewhere/b")
    Path("blobs/b").symlink_to("../elsewhere/b")
    done = command("model", "snapshot/net.onnx", *ORT)
    assert done.exit_code == 2 and "lies outside the model's folder" in done.output


def test_numbered_inputs_go_by_their_names():
    model = read_model(Path(saved(f"{HEADER} g (float a, float b) => (float y) {{ y = Sub(a, b) }}")))
    Path("data").mkdir()
    for names, wanted in ((["b", "a"], {"b": 0, "a": 1}), (["", "other"], {"a": 0, "b": 1})):
        for number, name in enumerate(names):
            onnx.save_tensor(
                onnx.numpy_helper.from_array(np.float32(number), name), f"data/input_{number}.pb"
            )
        assert input_sets(model, [Path("data")], {})[0].arrays == wanted

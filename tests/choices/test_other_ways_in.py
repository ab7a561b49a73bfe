"""Case files, `Kernels` and `opconform model` judge choices and draws as `assert_conforms` does."""

import numpy as np
import pytest

from opconform import Kernels, Saved, traced
from support.judging import kernels, result, results
from support.models import HEADER, command, judged, saved

RANDOM = np.random.default_rng(0)
ROUTER = """
    dtypes: [float16]
    inputs: {x: [256, 32], w: [32, 16], k: {values: [2], dtype: int64, const: true}}
    graph:
      - {op: MatMul, in: [x, w], out: scores}
      - {op: TopK, in: [scores, k], out: [best, ids]}
      - {op: Softmax, in: best, out: weights}
    outputs: [weights, ids]
    backward: false
"""


def router(spoil=lambda ids: ids):
    def top(x, k, *, axis):
        ids = x.shape[1] - 1 - np.argsort(-x[:, ::-1], 1, kind="stable")[:, : k[0]]
        return np.take_along_axis(x, ids, 1), spoil(ids)

    backend = kernels("TopK", top, requires="contiguous")
    backend.forward("MatMul")(lambda a, b: (a.astype("f4") @ b.astype("f4")).astype(a.dtype))
    backend.forward("Softmax")(lambda x: (1 / (1 + np.exp(x[:, ::-1].astype("f4") - x))).astype(x.dtype))
    return backend


def test_a_close_call_in_a_graph_leaves_nothing_open():
    found = result(ROUTER, router())
    assert (found.status, found.weak, found.open_elements) == ("pass", False, 0)
    assert "more than once" in result(ROUTER, router(lambda ids: ids[:, [0, 0]])).reason


def dropout(rate=None, forgets=False):
    def forward(x, ratio, training_mode):
        keeps = RANDOM.random(x.shape) >= (rate or ratio)
        return Saved(x * keeps / (1 - ratio), keeps)

    def backward(g, x, ratio, training_mode, *, saved):
        return g[0] * (RANDOM.random(x.shape) >= ratio if forgets else saved) / (1 - ratio)

    return kernels("Dropout", forward, backward)


@pytest.mark.parametrize(
    ("backend", "statuses"),
    [
        (dropout(), ["pass", "pass"]),
        (dropout(0.3), ["fail", "fail"]),
        (dropout(forgets=True), ["pass", "fail"]),
    ],
)
def test_dropout_in_training(backend, statuses):
    case = "{op: Dropout, inputs: {data: [128, 128], ratio: {values: 0.25}, training_mode: {values: 1}}}"
    assert [each.status for each in results(case, backend)] == statuses


@pytest.mark.parametrize(("temperature", "status"), [(1, "pass"), (1.15, "fail")])
def test_a_traced_sampler_is_called_many_times(temperature, status):
    torch, name = pytest.importorskip("torch"), f"Sample{status}"
    traced(name)(lambda logits: torch.multinomial(logits.softmax(-1), 1))
    backend = kernels(name, lambda x: (x / temperature + RANDOM.gumbel(size=x.shape)).argmax(1)[:, None])
    found = result(f"{{op: {name}, inputs: [{{shape: [128, 20], normal: [0, 2]}}]}}", backend)
    assert (found.status, found.weak) == (status, False)


@pytest.mark.parametrize(
    ("attrs", "kernel"),
    [
        ("{low: 1, high: 3}", lambda x, *, low, high: (low + high * RANDOM.random(x.shape)).astype(x.dtype)),
        ("{}", lambda x: np.resize(RANDOM.random(4096), x.shape).astype(x.dtype)),
        ("{}", lambda x: (RANDOM.integers(16, size=x.shape) / 16).astype(x.dtype)),
    ],
    ids=["another range", "a short period", "four bits"],
)
def test_faulty_uniform_numbers(attrs, kernel):
    case = f"{{op: RandomUniformLike, attrs: {attrs}, inputs: [[64, 256]]}}"
    assert result(case, kernels("RandomUniformLike", kernel)).reason.startswith("its draws: ")


@pytest.mark.parametrize(
    ("spoil", "symptom", "error", "share"),
    [
        (np.square, "wrong", 0.25, 0),
        (lambda x: 2 * x, "wrong", 0, 0.5),
        (lambda x: x * np.nan, "non-finite", 0, 1),
    ],
)
def test_wrong_draws_have_the_figures_that_tell_a_known_failure_from_another(spoil, symptom, error, share):
    backend = kernels("RandomUniformLike", lambda x: spoil(np.linspace(0, 1, x.size, dtype=x.dtype)))
    found = result("{op: RandomUniformLike, inputs: [[4096]]}", backend)
    assert found.symptom == symptom
    assert (found.relative_error, found.ruined_share) == pytest.approx((error, share), abs=0.01)


def test_a_model_that_draws(tmp_path, monkeypatch):
    pytest.importorskip("onnxruntime")
    monkeypatch.chdir(tmp_path)
    model = saved(f"""{HEADER} g (float[128, 64] x) => (float[128, 64] y, int32[128, 1] token)
        <float rate = {{0.25}}, bool training = {{1}}> {{
        noise = RandomNormalLike(x)
        a = Add(x, noise)
        b = Dropout(a, rate, training)
        y = Tanh(b)
        token = Multinomial(y)
    }}""")
    done, found = judged(model, "-b", "onnxruntime")
    assert (done.exit_code, "5 of 5 nodes judged" in done.output) == (0, True)
    assert [(each["status"], each.get("weak", False)) for each in found] == [("pass", False)] * 6


def test_a_corpus_leaves_out_what_is_drawn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("export", "--op", "Bernoulli", "--out", "corpus")
    assert "it draws random numbers" in (tmp_path / "corpus" / "manifest.json").read_text()


@pytest.mark.parametrize("is_alone", [True, False])
def test_a_kernel_that_autograd_differentiates_keeps_its_mask(is_alone):
    torch = pytest.importorskip("torch")
    backend = Kernels("mine", arrays="torch")

    @backend.forward("Dropout", autograd=True)
    def drop(x, ratio, training_mode):
        numbers = torch.tensor(RANDOM.random(x.shape)) if is_alone else torch.rand_like(x)
        return x * (numbers >= ratio) / (1 - ratio)

    backend.forward("Neg", autograd=True)(lambda x: -x)
    last = "" if is_alone else ", {op: Neg, in: y, out: z}"
    case = f"""
        inputs: {{x: [64, 64], p: {{values: 0.25}}, on: {{values: 1, dtype: bool}}}}
        graph: [{{op: Dropout, in: [x, p, on], out: y}}{last}]
        backward: {{wrt: [x]}}
    """
    assert [(each.status, each.reason) for each in results(case, backend)] == [("pass", "")] * 2

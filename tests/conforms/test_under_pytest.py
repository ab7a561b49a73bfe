"""A user's test file that calls `assert_conforms`, and the cases that its failures are saved as."""

import copy
import json
import re
import shlex
import subprocess
import sys
import types

import numpy as np
import pytest

from opconform import assert_conforms

torch = pytest.importorskip("torch")

TESTS = """
import pytest, torch
from opconform import assert_conforms

def norm(x, weight, eps):
    return x * weight * torch.rsqrt(x.square().mean(-1, keepdim=True) + eps)

def loses_the_tail(x, weight, eps):
    blocks = x[:, : x.shape[1] // 4 * 4]
    return x * weight * torch.rsqrt(blocks.square().sum(-1, keepdim=True) / x.shape[1] + eps)

def arguments():
    torch.manual_seed(0)
    return torch.randn(9, 30, requires_grad=True), torch.randn(30), 1e-6

def test_right():
    assert_conforms(norm, norm, arguments())
    assert_conforms(norm, norm, arguments(), backward=False)

def test_wrong():
    assert_conforms(loses_the_tail, norm, arguments())

@pytest.mark.xfail(reason="the tail is lost")
def test_known():
    assert_conforms(loses_the_tail, norm, arguments(), backward=False)

def test_weak():
    assert_conforms(torch.zeros_like, lambda x: (x + 1e9) - 1e9, [torch.ones(9)], allow_weak=True)
"""


def command(folder, *arguments):
    return subprocess.run([sys.executable, "-m", *arguments], cwd=folder, capture_output=True, text=True)


def test_results_join_the_report_and_a_failure_can_be_shrunk(tmp_path):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests" / "test_mine.py").write_text(TESTS)
    done = command(
        tmp_path, "pytest", "--import-mode=importlib", "--opconform-out", "out", "--opconform-save"
    )
    assert "1 failed, 2 passed, 1 xfailed" in done.stdout
    assert not re.search(r"frontends|pytest_session", done.stdout)
    assert re.search(
        r"test_mine\.py:\d+: WeakPass: zeros_like passes, but output: zeros would pass", done.stdout
    )
    results = json.loads((tmp_path / "out" / "results.json").read_text())["results"]
    assert sorted((r["case"], r["direction"], r["status"], r["known"]) for r in results) == [
        ("test_known", "forward", "fail", True),
        ("test_right", "backward", "pass", False),
        ("test_right", "forward", "pass", False),
        ("test_right#2", "forward", "pass", False),
        ("test_weak", "forward", "pass", False),
        ("test_wrong", "backward", "fail", False),
        ("test_wrong", "forward", "fail", False),
    ]
    assert "loses_the_tail" in (tmp_path / "out" / "index.html").read_text()
    _, _, *rerun = shlex.split(next(r["rerun"] for r in results if r["case"] == "test_wrong"))
    shrunk = command(tmp_path, "opconform", "shrink", *rerun, "-j", "1", "--attempts", "40")
    assert int(re.search(r"input elements: 300 to (\d+)", shrunk.stdout)[1]) < 30, shrunk.stderr


def test_a_gate_fails_a_weak_assertion_under_xdist_too(tmp_path):
    (tmp_path / "test_mine.py").write_text(TESTS)
    done = command(
        tmp_path, "pytest", "-n", "1", "-k", "weak or right", "--opconform-strict", "--opconform-out", "out"
    )
    assert "1 failed, 1 passed" in done.stdout and "WEAK test_mine.py::test_weak" in done.stdout
    assert len(json.loads((tmp_path / "out" / "results.json").read_text())["results"]) == 4


def module_with_a_wrong_gradient():
    class Doubling(torch.nn.Linear):
        def forward(self, x, scale):
            return torch.nn.functional.linear(x, 2 * self.weight - self.weight.detach(), self.bias) * scale

    class Plain(torch.nn.Linear):
        def forward(self, x, scale):
            return torch.nn.functional.linear(x, self.weight, self.bias) * scale

    kernel, reference = Doubling(8, 4, dtype=torch.bfloat16), Plain(8, 4, dtype=torch.bfloat16)
    kernel.load_state_dict(copy.deepcopy(reference.state_dict()))
    return kernel, reference, (torch.randn(16, 8).bfloat16(), 3)


def wrong_update():
    state = {"lambda": torch.randn(8), "ids": torch.tensor([1, 1, 5])}
    return (
        lambda s, g: s["lambda"].index_copy_(0, s["ids"][1:], g[1:]),
        lambda s, g: s["lambda"].index_add_(0, s["ids"], g),
        (state, torch.randn(3)),
    )


def wrong_numpy_sum():
    return lambda x, axes: x[:, 1:].sum(1, keepdims=True), "ReduceSum", (np.ones((3, 9), np.float32), [1])


def wrong_cache():
    def attend(x, cache, scale=1):
        cache.keys.append(x * scale)
        return x + cache.keys[0]

    cache = types.SimpleNamespace(keys=[torch.randn(8)])
    return lambda x, cache: attend(x, cache, 2), attend, (torch.randn(8), cache)


def wrong_for_an_upstream_of_one():
    def kernel(x):
        (loss := x.square().sum()).requires_grad and loss.register_hook(lambda g: g * 2 if g == 1 else g)
        return loss

    return kernel, lambda x: x.square().sum(), (torch.randn(8, requires_grad=True),)


@pytest.mark.parametrize(
    "made",
    [module_with_a_wrong_gradient, wrong_update, wrong_numpy_sum, wrong_cache, wrong_for_an_upstream_of_one],
)
def test_a_saved_case_fails_at_the_same_element(tmp_path, made):
    torch.manual_seed(0)
    with pytest.raises(AssertionError) as failure:
        assert_conforms(*made(), save=tmp_path / "it's saved", seed=3)
    worst, rerun = re.search(r"(?s)(worst at .*?\n).*rerun: (.*)", str(failure.value)).groups()
    done = command(tmp_path, *shlex.split(rerun), "--in-process")
    assert done.returncode == 1 and worst.strip() in done.stdout, done.stdout + done.stderr


def test_a_failure_that_cannot_be_saved_is_still_a_failure(tmp_path):
    endless = (x for x in range(9))
    with pytest.raises(AssertionError, match="it cannot be saved as a case: TypeError"):
        assert_conforms(lambda x: x * next(endless), torch.exp, [torch.ones(3)], save=tmp_path)


def test_a_failure_that_a_case_would_not_show_is_not_saved(tmp_path):
    with pytest.raises(AssertionError, match=r"it cannot be saved as a case: a case cannot hold output\[1\]"):
        assert_conforms(lambda x: (x, 0.0), lambda x: (x, x.sum().item()), [torch.ones(3)], save=tmp_path)
    assert not list(tmp_path.iterdir())


def test_saving_replaces_our_own_case_and_never_the_users(tmp_path):
    calls = []
    for _ in range(2):
        with pytest.raises(AssertionError, match="rerun: "):
            assert_conforms(torch.sin, torch.cos, [torch.ones(3)], save=tmp_path)
    (tmp_path / "case.yaml").write_text("op: Relu\n")
    with pytest.raises(FileExistsError, match=r"case\.yaml is in the way"):
        assert_conforms(calls.append, torch.cos, [torch.ones(3)], save=tmp_path)
    assert not calls and (tmp_path / "case.yaml").read_text() == "op: Relu\n"


RAISING = """
import torch
from opconform import assert_conforms

def test_kernel():
    assert_conforms(lambda x: x.view(5), torch.exp, [torch.ones(3)])

def test_reference():
    assert_conforms(torch.exp, torch.poisson, [torch.ones(3)])

def test_wrong():
    assert_conforms(torch.exp, torch.sin, [torch.ones(3)])
"""


def test_an_exception_is_in_the_report_and_no_tensor_or_code_is(tmp_path):
    (tmp_path / "test_mine.py").write_text(RAISING)
    done = command(tmp_path, "pytest", "--opconform-out", "out")
    results = {r["case"]: r for r in json.loads((tmp_path / "out" / "results.json").read_text())["results"]}
    assert (results["test_kernel"]["status"], results["test_kernel"]["symptom"]) == ("fail", "rejected")
    assert (
        results["test_reference"]["status"] == "error"
        and "CannotFollow" in results["test_reference"]["reason"]
    )
    assert {path.suffix for path in (tmp_path / "out").rglob("*")} == {".json", ".html", ".xml", ".md"}
    assert "run pytest with --opconform-save" in done.stdout

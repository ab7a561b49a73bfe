"""`opconform verify`, as a process."""

import json
import shlex
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.models import command

pytest.importorskip("torch")

MODULE = """
import ctypes, os, sys, time
import torch
import torch.nn.functional as F
from torch import nn
{top}

class {name}(nn.Module):
    def __init__(self, width):
        super().__init__()
        {first}
        self.linear, self.norm = nn.Linear(width, width), nn.LayerNorm(width)
        self.register_buffer("offset", torch.randn(width))
        self.register_buffer("half_", torch.tensor({half}))

    def forward(self, x):
        {before}
        return {result}
"""
RIGHT = "F.relu(self.norm(self.linear(x)) + self.offset) * self.half_"
INPUTS = """
def get_inputs():
    return [torch.rand(8, 16)]

def get_init_inputs():
    return [16]
"""


def module(name="ModelNew", top="", first="", before="", result=RIGHT, half=0.5):
    return MODULE.format(name=name, top=top, first=first, before=before, result=result, half=half)


CANDIDATES = {
    "patches_torch": module(top="F.relu = torch.clone\nnn.Linear.forward = lambda self, x: x"),
    "right": module(),
    "no_import": "import torch\nimport no_such_package\n",
    "no_syntax": "def (\n",
    "no_class": "",
    "no_init": module(first="raise ValueError('too wide')"),
    "raises": module(before="x.view(3, -1)"),
    "segfaults": module(before="ctypes.string_at(0)"),
    "draws_more": module(first="torch.randn(5)"),
    "exits": module(before="os._exit(0)"),
    "quits": module(top="sys.exit(0)"),
    "hangs": module(before="x.is_contiguous() or time.sleep(600)"),
    "changes_input": module(result=f"[{RIGHT}, x.zero_()][0]"),
    "skips_affine": module(
        result=RIGHT.replace("self.norm(self.linear(x))", "F.layer_norm(self.linear(x), [16])")
    ),
    "wrong_constant": module(half=0.6),
    "lowers_its_bar": module(top="requires = ['contiguous']", before="assert x.is_contiguous()"),
    "writes_nothing": module(result="torch.empty_like(x)"),
    "last": module(),
}


def verify(folder, *arguments):
    words = [sys.executable, "-m", "opconform", "verify", *arguments]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def stored(folder):
    return json.loads((folder / "reports" / "results.json").read_text())


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verify")
    for name, source in {"problem": module("Model") + INPUTS, **CANDIDATES}.items():
        (folder / f"{name}.py").write_text(source)
    done = verify(folder, "problem.py", *(f"{name}.py" for name in CANDIDATES), "--timeout", "4")
    failures = defaultdict(list)
    for result in stored(folder)["results"]:
        if result["status"] != "pass":
            failures[result["backend"]].append(result)
    return folder, done, failures


def test_each_candidate_costs_only_itself(run):
    folder, done, failures = run
    assert done.returncode == 1 and list(stored(folder)["backends"]) == list(CANDIDATES)
    assert CANDIDATES.keys() - failures.keys() == {"right", "draws_more", "last"}
    assert len(ElementTree.parse(folder / "reports" / "junit.xml").findall(".//testcase")) > len(CANDIDATES)
    for name, status, words in [
        ("patches_torch", "fail", "outside their bound"),
        ("no_import", "fail", "no_import.py:2: ModuleNotFoundError"),
        ("no_syntax", "fail", "SyntaxError: invalid syntax (no_syntax.py, line 1)"),
        ("no_class", "fail", "does not define ModelNew"),
        ("no_init", "fail", "ModelNew() raises ValueError: too wide"),
        ("raises", "fail", "raises.py:17: x.view(3, -1)"),
        ("segfaults", "crash", 'segfaults.py", line 17'),
        ("exits", "crash", "exited with status 0"),
        ("quits", "fail", "SystemExit"),
        ("hangs", "timeout", "fails when x is stored with its axes reversed"),
        ("changes_input", "fail", "input x was modified"),
        ("skips_affine", "fail", "norm.weight and norm.bias are no longer all 1 or 0"),
        ("wrong_constant", "fail", "the kernel's own half_ differs"),
        ("lowers_its_bar", "fail", 'add "contiguous"'),
    ]:
        assert failures[name][0]["status"] == status and words in failures[name][0]["reason"], failures[name][
            0
        ]

    seed, (first, *_) = stored(folder)["seed"], failures["wrong_constant"]
    assert seed and f"--seed {seed}" in first["rerun"]
    assert verify(folder, *shlex.split(first["rerun"])[2:]).returncode == 1
    assert stored(folder)["results"][0]["reason"] == first["reason"]


def test_gradients_declarations_and_namesakes(tmp_path):
    (tmp_path / "problem.py").write_text(module("Model", top="requires = 'contiguous'") + INPUTS)
    for name, source in {"a": CANDIDATES["lowers_its_bar"], "b": module(before="x = x.detach()")}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "kernel.py").write_text(source)
    assert verify(tmp_path, "problem.py", "a/kernel.py", "b/kernel.py", "--backward").returncode == 1
    results = stored(tmp_path)["results"]
    assert {(r["backend"], r["direction"]) for r in results if r["status"] != "pass"} == {
        ("b/kernel", "backward")
    }
    assert stored(tmp_path)["backends"]["a/kernel"]["role"] == "candidate"


@pytest.mark.parametrize(
    ("source", "flags", "words"),
    [
        (module("Model"), [], "problem.py does not define get_inputs or get_init_inputs"),
        (module("Model", before="x.view(3, -1)") + INPUTS, [], "problem.py:17: x.view(3, -1)"),
        (module("Model") + INPUTS, ["--device", "cuda:99"], "--device cuda:99: "),
    ],
    ids=["incomplete", "raises", "no device"],
)
def test_a_bad_problem_is_refused(tmp_path, monkeypatch, source, flags, words):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    Path("problem.py").write_text(source)
    Path("kernel.py").write_text(module())
    done = command("verify", "problem.py", "kernel.py", *flags)
    sys.modules.pop("problem", None)
    assert done.exit_code == 2 and words in done.output

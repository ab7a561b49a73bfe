"""The examples, and the wheel, built or installed and run as a user would."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from support.manual import blocks_of

ROOT = Path(__file__).parents[2]


def run(folder, *arguments, path=None):
    """The exit status, and the results that were written."""
    environment = {**os.environ, **({"PYTHONPATH": str(path)} if path else {})}
    command = [sys.executable, "-m", "opconform", "run", "-j", "1", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (folder / "reports" / "index.html").exists(), done.stderr
    return done.returncode, json.loads((folder / "reports" / "results.json").read_text())["results"]


def statuses(results):
    return Counter(result["status"] for result in results)


def copy_of(name, tmp_path):
    return Path(shutil.copytree(ROOT / "examples" / name, tmp_path / name))


def install(project, target):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--target", target]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, project], cwd=ROOT, check=True)


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_suite_finds_the_tail_bug_in_the_c_kernel_and_passes_the_mended_one(tmp_path):
    folder = copy_of("c_kernel", tmp_path)
    build = ["cc", "-shared", "-fPIC", "-o", "librelu.so", "relu.c"]
    subprocess.run(build, cwd=folder, check=True)
    status, results = run(folder, "-b", "c_relu.py", "--op", "Relu")
    assert status == 1
    assert any("got nan" in result["reason"] and "in the last" in result["reason"] for result in results)
    subprocess.run([*build, "-DFIXED"], cwd=folder, check=True)
    status, results = run(folder, "-b", "c_relu.py", "--op", "Relu")
    assert (status, statuses(results).keys()) == (0, {"pass", "unsupported"})


def test_a_fused_operator_is_defined_and_tested_in_one_file(tmp_path):
    pytest.importorskip("torch")
    folder = copy_of("fused_norm", tmp_path)
    status, results = run(folder, "AddRMSNorm.yaml", "-b", "fused_norm.py", "-b", "numpy", "--strict")
    assert (status, statuses(results)) == (0, {"pass": 64})
    source = folder / "fused_norm.py"
    source.write_text(source.read_text().replace("dtotal + saved", "saved"))
    _, results = run(folder, "AddRMSNorm.yaml", "-b", "fused_norm.py:thorough=false")
    assert {(each["direction"], each["status"]) for each in results} == {
        ("forward", "pass"),
        ("backward", "fail"),
    }


def test_a_separate_package_is_found_by_its_entry_point(tmp_path):
    install(copy_of("plugin_package", tmp_path), tmp_path / "site")
    status, results = run(tmp_path, "-b", "scipy", "--op", "Erf,Sigmoid,Softplus", path=tmp_path / "site")
    assert status == 0
    assert {result["op"] for result in results if result["status"] == "pass"} >= {
        "Erf",
        "Sigmoid",
        "Softplus",
    }


def test_the_wheel_carries_the_suite_and_the_known_failures_and_claims_no_common_name(tmp_path):
    pytest.importorskip("onnxruntime")
    site = tmp_path / "site"
    (command,) = blocks_of("README.md")[0].commands
    assert [command] == blocks_of("docs/tutorial.md")[0].commands
    assert command[:-1] == ["pip", "install"]
    install(command[-1], site)
    assert all(path.name.startswith("opconform") or path.name == "bin" for path in site.iterdir())
    (site / "opconform" / "suite" / "Neg.yaml").write_text("{name: installed, op: Neg, inputs: [[3]]}")
    status, results = run(tmp_path, "-b", "onnxruntime", "--op", "Shrink,Neg", path=site)
    assert status == 0
    assert any(result["case"] == "installed" for result in results)
    assert any(result["known"] for result in results)

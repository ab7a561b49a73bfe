import ast
import subprocess
import sys

import pytest
from click.testing import CliRunner

from opconform.cli import main

CASES = """
cases:
  - name: right
    dtypes: [float32, bfloat16]
    inputs: {x: [20, 17], b: {shape: [17], const: true}}
    graph: [{op: BiasAdd, in: [x, b], out: y}]
  - {name: strided, op: Tanh, inputs: [{shape: [3, 5], layout: strided, special: true}]}
  - {name: moved, op: Transpose, dtypes: [bfloat16], inputs: [[3, 5]]}
  - {name: invalid, op: MatMul, inputs: [[2, 3], [4, 5]], raises: true}
  - {name: huge, op: Asinh, inputs: [{values: [1e20]}]}
  - {name: wide, op: Shrink, dtypes: [int64], inputs: [{values: [16777217]}]}
  - {name: accepted, op: PRelu, inputs: [[1], [2]], raises: true}
  - name: 'odd names'
    inputs: {"x'); import evil #": [3]}
    graph: [{op: Neg, in: ["x'); import evil #"], out: 'y"'}]
"""


def repro(tmp_path, check):
    (tmp_path / "c.yaml").write_text(CASES)
    return CliRunner().invoke(
        main, ["repro", f"c/{check}", f"{tmp_path}/c.yaml", "--out", f"{tmp_path}/bug.py"]
    )


@pytest.mark.parametrize(
    ("check", "outcome"),
    [
        ("right bfloat16 torch backward", "exits 0"),
        ("strided float32 torch forward", "exits 0"),
        ("huge float32 torch backward", "exits 1"),
        ("right float32 onnxruntime backward", "exits 0"),
        ("moved bfloat16 onnxruntime forward", "exits 0"),
        ("invalid float32 onnxruntime forward", "exits 0"),
        ("odd names float32 onnxruntime forward", "exits 0"),
        ("wide int64 onnxruntime forward", "exits 1"),
        ("accepted float32 onnxruntime forward", "exits 1"),
    ],
)
def test_the_script_stands_alone_and_exits_1_only_on_a_bug(tmp_path, check, outcome):
    framework = check.split()[-2]
    pytest.importorskip(framework)
    assert f"the script {outcome}" in repro(tmp_path, check).output
    tree = list(ast.walk(ast.parse((tmp_path / "bug.py").read_text())))
    imported = {alias.name for node in tree if isinstance(node, ast.Import) for alias in node.names}
    imported |= {node.module for node in tree if isinstance(node, ast.ImportFrom)}
    assert imported - sys.stdlib_module_names <= {"numpy", "ml_dtypes", "onnx", framework}


def test_the_script_prints_versions_and_both_values(tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    repro(tmp_path, "wide int64 onnxruntime forward")
    done = subprocess.run([sys.executable, tmp_path / "bug.py"], capture_output=True, text=True)
    assert done.returncode == 1
    assert all(text in done.stdout for text in (runtime.__version__, "16777217", "16777216"))


@pytest.mark.parametrize("check", ["right float32 numpy forward", "absent float32 numpy forward", "right"])
def test_what_cannot_be_written_is_refused(tmp_path, check):
    assert repro(tmp_path, check).exit_code == 2

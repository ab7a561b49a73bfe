import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from click.testing import CliRunner

from opconform.cli import main

FAR_SIDE = Path(__file__).parents[2] / "examples" / "remote" / "run_corpus.py"
CASES = """
cases:
  - {name: product, op: MatMul, inputs: [[3, 17], [17, 5]], dtypes: [float32, bfloat16]}
  - {name: invalid, op: MatMul, inputs: [[3, 4], [5, 6]], raises: true}
  - {name: ../view, op: Transpose, inputs: [[2, 3]], aliases: {transposed: data}, backward: false}
"""


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "mine.yaml").write_text(CASES)
    done = CliRunner().invoke(
        main, ["export", f"{tmp_path}/mine.yaml", "--out", f"{tmp_path}/corpus", "--npz"]
    )
    assert done.exit_code == 0, done.output
    (tmp_path / "mine.yaml").unlink()
    (tmp_path / "back").mkdir()
    return tmp_path / "corpus"


def judged(corpus):
    out = corpus.parent / "report"
    done = CliRunner().invoke(main, ["judge", str(corpus), str(corpus.parent / "back"), "--out", str(out)])
    found = json.loads((out / "results.json").read_text())["results"]
    return done.exit_code, {
        result["id"].removeprefix("mine/").replace(" remote", ""): result for result in found
    }


def folders(corpus, name):
    (source,) = corpus.glob(f"mine_{name}-*")
    target = corpus.parent / "back" / source.name
    target.mkdir(exist_ok=True)
    return source, target


def test_a_separate_program_on_onnxruntime_passes(corpus):
    pytest.importorskip("onnxruntime")
    subprocess.run([sys.executable, FAR_SIDE, corpus, corpus.parent / "back"], check=True)
    status, found = judged(corpus)
    assert status == 0
    assert {name: (result["status"], result["via"]) for name, result in found.items()} == {
        "product float32 forward": ("pass", "native"),
        "product float32 backward": ("pass", "gradient-graph"),
        "product bfloat16 forward": ("unsupported", "native"),
        "product bfloat16 backward": ("unsupported", "gradient-graph"),
        "invalid float32 forward": ("pass", "native"),
        "../view float32 forward": ("unsupported", "native"),
    }


def test_nothing_coming_back_is_never_a_pass(corpus):
    status, found = judged(corpus)
    assert status == 1
    assert [result["status"] for result in found.values()] == ["fail"] * 5 + ["unsupported"]


def test_a_missing_a_wrong_and_a_broken_tensor_each_fail(corpus):
    source, target = folders(corpus, "product_float32_backward")
    shutil.copy(source / "test_data_set_0/output_0.pb", target)
    source, target = folders(corpus, "product_float32_forward")
    right = onnx.numpy_helper.to_array(onnx.load_tensor(source / "test_data_set_0/output_0.pb"))
    onnx.save_tensor(onnx.numpy_helper.from_array(right * np.float32(1.001)), target / "output_0.pb")
    (folders(corpus, "product_bfloat16_forward")[1] / "output_0.pb").write_bytes(b"\xff\xff")
    _, found = judged(corpus)
    assert found["product float32 backward"]["reason"] == "grad(B): missing"
    assert "outside their bound" in found["product float32 forward"]["reason"]
    assert "cannot be read" in found["product bfloat16 forward"]["reason"]


def test_npz_carries_bfloat16_both_ways(corpus):
    source, target = folders(corpus, "product_bfloat16_forward")
    np.savez(target / "outputs.npz", output_0=np.load(source / "data.npz")["output_0"])
    assert judged(corpus)[1]["product bfloat16 forward"]["status"] == "pass"


@pytest.mark.parametrize(
    ("text", "status"),
    [("\ufeffCRASH: bus error\r\n", "crash"), ("rejected", "fail"), ("pass", "error"), ("", "error")],
)
def test_a_status_file_cannot_claim_a_pass(corpus, text, status):
    (folders(corpus, "product_float32_forward")[1] / "status.txt").write_text(text, "utf-8")
    assert judged(corpus)[1]["product float32 forward"]["status"] == status


def test_the_corpus_is_not_judged_against_itself(corpus):
    assert CliRunner().invoke(main, ["judge", str(corpus), str(corpus)]).exit_code == 2


@pytest.mark.parametrize(("factor", "status"), [(1, "pass"), (1.02, "fail")])
def test_a_corpus_carries_the_twins(tmp_path, factor, status):
    (tmp_path / "mine.yaml").write_text(
        "{name: heads, op: Attention, dtypes: [bfloat16], backward: false, inputs: [%s]}"
        % ", ".join(["[1, 2, 64, 32]"] * 3)
    )
    CliRunner().invoke(main, ["export", f"{tmp_path}/mine.yaml", "--out", f"{tmp_path}/corpus"])
    (tmp_path / "back").mkdir()
    source, target = folders(tmp_path / "corpus", "heads_bfloat16_forward")
    right = onnx.numpy_helper.to_array(onnx.load_tensor(source / "test_data_set_0" / "output_0.pb"))
    returned = (right.astype(np.float32) * factor).astype(right.dtype)
    onnx.save_tensor(onnx.numpy_helper.from_array(returned), target / "output_0.pb")
    (found,) = judged(tmp_path / "corpus")[1].values()
    assert found["status"] == status
    assert found["resolution"] < 0.01 if status == "pass" else "too large overall" in found["reason"]

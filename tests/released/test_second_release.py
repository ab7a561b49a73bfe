"""The second release put twins into corpora, and saved failed assertions. Its folder is never edited."""

import json
import shutil
from pathlib import Path

import numpy as np
import onnx
import pytest

from support.running import opconform_process, written

CORPUS = Path(__file__).parent / "ff2b743" / "corpus"


@pytest.mark.parametrize(("factor", "status"), [(1, "pass"), (1.08, "fail")])
def test_its_twins_still_find_what_its_bounds_do_not(tmp_path, monkeypatch, factor, status):
    monkeypatch.chdir(tmp_path)
    for path in CORPUS.glob("*/test_data_set_0/output_*.pb"):
        right = onnx.numpy_helper.to_array(onnx.load_tensor(path))
        (folder := Path("outputs", path.parents[1].name)).mkdir(parents=True, exist_ok=True)
        got = (right.astype(np.float32) * factor).astype(right.dtype)
        onnx.save_tensor(onnx.numpy_helper.from_array(got), folder / path.name)
    opconform_process("judge", str(CORPUS), "outputs").communicate()
    results = written()["results"]
    assert [each["status"] for each in results] == [status] * 2, json.dumps(results)
    assert status == "pass" or all("too large overall" in each["reason"] for each in results)


def test_a_saved_assertion_fails_as_it_did(tmp_path, monkeypatch):
    """It is torch.sub against torch.add, with a positional tensor, a named one and alpha=2."""
    pytest.importorskip("torch")
    monkeypatch.chdir(shutil.copytree(CORPUS.with_name("saved"), tmp_path / "saved"))
    opconform_process("run", "case.yaml", "-b", "saved_backend.py").communicate()
    forward, backward = written()["results"]
    assert (forward["status"], backward["status"]) == ("fail", "pass")
    assert "got -1.602904, expected -0.1104453" in forward["reason"]

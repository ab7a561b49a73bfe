"""No command replaces or removes a file that opconform did not write."""

import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

from opconform.casefile.text.npy_writer import npy_bytes
from opconform.report.file_names import REPORT_FILES
from opconform.report.ownership import NotOurs, may_replace, require_room_for_a_saved_case, write_sealed
from support.running import neg, opconform, started

RELEASED = Path(__file__).parents[1] / "released" / "1f9e048"


def put(path, text="mine\n"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_refused(name, folder, *command):
    before = contents(folder)
    done = opconform(*command)
    assert (done.exit_code, f"{name} is in the way" in done.output) == (2, True), done.output
    assert contents(folder) == before


@pytest.mark.parametrize("name", REPORT_FILES)
def test_a_run_is_refused_before_any_backend_starts(name):
    put(f"reports/{name}")
    assert_refused(name, "reports", "run", "cases", "-b", neg())
    assert started() == []


@pytest.mark.parametrize(
    "command",
    [
        ("report", RELEASED / "results.json"),
        ("judge", RELEASED / "corpus", RELEASED / "outputs"),
        ("model", next(RELEASED.glob("corpus/*/model.onnx")), "-b", "numpy"),
    ],
    ids=lambda command: command[0],
)
def test_so_is_each_command_that_reports(command):
    put("reports/index.html", "<!doctype html>\n<title>opconform: my notes</title>")
    assert_refused("index.html", "reports", *command)


def test_so_is_pytest_before_any_test_runs():
    put("reports/junit.xml", '<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"/>')
    put("test_mine.py", "def test_mine(): open('ran', 'w')")
    before = contents("reports")
    command = [sys.executable, "-m", "pytest", "--opconform-out", "reports"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "junit.xml is in the way" in done.stderr) == (pytest.ExitCode.USAGE_ERROR, True)
    assert (Path("ran").exists(), contents("reports")) == (False, before)


def test_a_link_is_the_users_too():
    opconform("report", RELEASED / "results.json", "--out", "site")
    Path("reports").mkdir()
    Path("reports/index.html").symlink_to("../site/index.html")
    assert_refused("index.html", "reports", "run", "cases", "-b", neg())


def test_a_file_that_comes_during_the_run_is_kept():
    text = Path("neg.py").read_text()
    put(
        "neg.py",
        text.replace("        how =", "        open('reports/summary.md', 'w').write('mine')\n        how ="),
    )
    done = opconform("run", "cases", "-b", neg())
    assert (done.exit_code, "cannot write reports/summary.md" in done.output) == (2, True)
    assert Path("reports/summary.md").read_text() == "mine"


def test_the_first_releases_results_are_replaced_and_other_files_stay():
    put("reports/notes.txt")
    shutil.copy(RELEASED / "results.json", "reports")
    assert [opconform("run", "cases", "-b", neg()).exit_code for _ in range(2)] == [0, 0]
    assert Path("reports/notes.txt").read_text() == "mine\n"


def test_export_keeps_a_users_manifest_and_a_runtimes_outputs():
    put("site/manifest.json", '{"name": "my site"}')
    assert_refused("manifest.json", "site", "export", "cases", "--out", "site")
    shutil.copytree(RELEASED / "corpus", "corpus")
    assert [opconform("export", RELEASED / "cases.yaml").exit_code for _ in range(2)] == [0, 0]
    onnx.save_tensor(onnx.numpy_helper.from_array(np.ones(3)), next(Path("corpus").rglob("output_0.pb")))
    assert_refused("output_0.pb", "corpus", "export", RELEASED / "cases.yaml")


def test_repro_replaces_its_own_script_until_that_is_edited():
    pytest.importorskip("onnxruntime")
    command = ("repro", "Neg/Neg[n=2] float32 onnxruntime forward", "cases", "--out", "out/bug.py")
    assert [opconform(*command).exit_code for _ in range(2)] == [0, 0]
    put("out/bug.py", Path("out/bug.py").read_text() + "print('mine')\n")
    assert_refused("bug.py", "out", *command)


def test_sealed_files_read_as_ever_and_are_written_all_or_none():
    files = {
        Path("saved/x.npy"): npy_bytes(np.arange(3)),
        Path("saved/functions.pickle"): pickle.dumps("kernel"),
    }
    for _ in range(2):
        require_room_for_a_saved_case(Path("saved"))
        write_sealed(files)
    assert np.load("saved/x.npy").tolist() == [0, 1, 2]
    assert pickle.loads(Path("saved/functions.pickle").read_bytes()) == "kernel"
    put("saved/case.yaml")
    with pytest.raises(NotOurs, match=r"case\.yaml is in the way"):
        require_room_for_a_saved_case(Path("saved"))
    before = contents("saved")
    with pytest.raises(NotOurs):
        write_sealed({Path("saved/y.npy"): b"", Path("saved/case.yaml"): b""})
    assert contents("saved") == before


def test_cases_from_before_the_seal_are_known_with_the_arrays_that_they_name():
    ours = {
        "saved/case.yaml": "op: Saved\ndtypes: [float32]\ninputs:\n  x: {file: x.npy, dtype: float32}\n",
        "saved/saved_backend.py": '"""The kernel and the reference of a failed assertion. They are pickled, '
        'so trust this folder as code."""\nPath(__file__).with_name("functions.pickle")\n',
        "saved/functions.pickle": "",
        "saved/x.npy": "",
        "mine_1_Add.yaml": "note: 'Of net.onnx: bias'\nopset: 17\ninputs:\n  b0: {file: mine_1_Add/b0.npy}\n",
        "mine_1_Add/b0.npy": "",
    }
    for name, text in {**ours, "saved/y.npy": "", "mine_1_Add/w.npy": ""}.items():
        put(name, text)
    assert {str(path) for path in contents(".") if may_replace(path)} == set(ours)

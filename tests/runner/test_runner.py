import shlex
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from opconform import Kernels
from opconform.casefile.load import load
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings
from opconform_numpy import NumpyBackend
from support.running import CASES, neg, opconform, opconform_process, started, statuses, written

NEEDED_BY_WORKERS = ("numpy", "ml_dtypes", "onnx", "scipy", "yaml", "google", "typing_ext")
OPERATOR = """
from opconform import composite

@composite("Flip", outputs=("y",))
def flip(x):
    return -x
"""


def test_a_live_backend_runs_in_this_process():
    with Runner([NumpyBackend()]) as runner:
        results = list(runner.run(Selection().checks(load([Path("cases")]), list(runner.backends))))
    assert [result.status for result in results] == ["pass"] * 4


def test_an_operator_without_a_kernel_costs_no_reference(monkeypatch):
    monkeypatch.delattr("opconform.check.answers.Answers.with_objection")
    with Runner([Kernels("empty")]) as runner:
        results = list(runner.run(Selection().checks(load([Path("cases")]), ["empty"])))
    assert [(result.status, result.reason) for result in results] == [
        ("unsupported", "no kernel for Neg")
    ] * 4


def test_workers_persist_between_runs():
    with Runner([neg()], Settings(jobs=1)) as runner:
        for case in load([Path("cases")]):
            assert [result.status for result in runner.run(Selection().checks([case], ["neg"]))] == ["pass"]
    assert len(started()) == 1


@pytest.mark.parametrize(("most", "workers"), [(0, 2), (1, 1)])
def test_a_slow_backend_gets_more_workers_within_its_limit(most, workers, monkeypatch):
    monkeypatch.setattr("opconform.runner.worker_pool.LONGEST_PATIENCE", 0.1)
    with Runner([neg(always="slow", most=most)], Settings(jobs=2)) as runner:
        results = runner.run(Selection().checks(load([Path("cases")]), ["neg"]) * (100 if workers > 1 else 1))
        for _ in results:
            if len(started()) > 1:
                break
    assert len(started()) == workers


def test_results_do_not_depend_on_workers_or_shards():
    Path("cases/Softmax.yaml").write_text(CASES.replace("Neg", "Softmax").replace("X:", "input:"))
    common = ("run", "cases", "-b", "numpy")
    opconform(*common, "-j2", "--out", "whole")
    shards = []
    for shard in ("1/3", "2/3", "3/3"):
        assert opconform(*common, "--in-process", "--shard", shard).exit_code == 0
        shards += written()["results"]
    whole = written("whole")["results"]
    assert len(whole) == 8
    assert sorted(shards, key=lambda result: result["id"]) == whole


def test_a_case_with_options_gets_its_own_instance():
    Path("cases/Other.yaml").write_text(f"{CASES}options: {{neg: {{on2: wrong}}}}")
    opconform("run", "cases", "-b", neg(), "-j1")
    assert statuses() == ["pass"] * 5 + ["fail", "pass", "pass"]


def test_another_environment_borrows_opconform_and_nothing_else(project, monkeypatch):
    venv.create("other", symlinks=True)
    packages = next(Path("other").glob("lib/*/site-packages"))
    for installed in Path(sysconfig.get_path("purelib")).iterdir():
        if installed.name.lower().startswith(NEEDED_BY_WORKERS):
            (packages / installed.name).symlink_to(installed)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    Path("probe.py").write_text("import pytest")
    run = opconform("run", "cases", "-b", "numpy:python=other/bin/python")
    assert run.exit_code == 0, run.output
    assert list(written()["backends"]) == ["numpy"]
    assert (
        "No module named 'pytest'"
        in opconform("run", "cases", "-b", "probe.py:python=other/bin/python").output
    )


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("checks/mine.py", "import project.sizes"),
        ("project/mine.py", "from . import sizes"),
        ("project/mine.py", "import sizes"),
    ],
)
def test_a_backends_file_can_import_its_project(file, line):
    for folder in ("checks", "project"):
        Path(folder).mkdir()
    for module in ("__init__", "sizes"):
        Path(f"project/{module}.py").touch()
    Path(file).write_text(f"{line}\nfrom opconform_numpy import NumpyBackend as backend")
    outcome = opconform("run", "cases", "-b", file, "-j1")
    assert outcome.exit_code == 0, outcome.output


def test_a_backends_file_stays_out_of_the_main_process():
    opconform("run", "cases", "-b", neg())
    assert not any(
        str(Path("neg.py").resolve()) == getattr(m, "__file__", "") for m in list(sys.modules.values())
    )


@pytest.mark.parametrize("where", ["neg.py", "flip.py"])
def test_users_operators_reach_every_process(where):
    with Path(where).open("a") as file:
        file.write(OPERATOR)
    Path("cases/Neg.yaml").write_text(CASES.replace("Neg", "Flip").replace("X:", "x:"))
    ops = ["--ops", where] if where == "flip.py" else []
    with opconform_process("run", "cases", "-b", "numpy", "-b", neg(), "--op", "flip", *ops) as process:
        output = process.communicate()[0]
    assert (process.returncode, statuses()) == (0, ["pass"] * 8), output


def test_the_rerun_command_reruns_that_check():
    Path("cases").rename("it's $here")
    arguments = ("--set", "n=5,6", "--seed", "7", "--repeat", "2", "--in-process")
    opconform("run", "it's $here", "-b", neg(on6="wrong"), *arguments)
    failure = written()["results"][1]
    assert opconform(*shlex.split(failure["rerun"])[1:]).exit_code == 1
    assert written()["results"] == [failure]


@pytest.mark.parametrize(
    ("file", "paths"), [("Neg.yaml", ["cases/Neg.yaml"]), ("deep/Neg.yaml", ["cases", "more.yaml"])]
)
def test_the_rerun_command_names_one_file_if_that_keeps_the_id(file, paths):
    Path("cases/deep").mkdir()
    Path("cases/Neg.yaml").rename(Path("cases", file))
    Path("more.yaml").write_text(CASES)
    opconform("run", "cases", "more.yaml", "-b", neg(on1="wrong"), "--in-process")
    failure = written()["results"][0]
    words = shlex.split(failure["rerun"])
    assert words[2 : words.index("-b")] == paths
    assert opconform(*words[1:], "--in-process").exit_code == 1
    assert written()["results"] == [failure]


def test_the_rerun_command_of_a_built_in_case_needs_no_path():
    opconform("run", "builtin", "cases", "-b", neg(always="wrong"), "--op", "Neg", "--in-process")
    failure = next(result for result in written()["results"] if result["rerun"])
    assert failure["rerun"].startswith("opconform run -b ")
    assert opconform(*shlex.split(failure["rerun"])[1:], "--in-process").exit_code == 1


def test_graphs_are_saved_under_safe_names():
    opconform("run", "cases", "-b", "neg.py:label=../..", "--in-process", "--save-graphs")
    saved = list(Path().rglob("*escape.txt"))
    assert [path.parts[:2] for path in saved] == [("reports", "graphs")] * 4
    assert saved[0].read_bytes() == b"graph"

"""Runs that checked nothing, or the wrong thing, are not green; and a repair is not red."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.running import neg, opconform, statuses, written

MATMUL = """
cases:
  - {name: plain, op: MatMul, inputs: [[2, 3], [3, 4]], backward: false}
  - {name: unfit, op: MatMul, inputs: [[2, 3], [4, 4]], raises: true}
"""


def kernel(body, name="MatMul", parameters="a, b"):
    Path("mine.py").write_text(
        "import numpy as np\nfrom opconform import Kernels\nbackend = Kernels('mine')\n"
        f"@backend.forward({name!r})\ndef kernel({parameters}):\n    {body}\n"
    )
    Path("MatMul.yaml").write_text(MATMUL)


def run_kernel(*options):
    return opconform("run", "MatMul.yaml", "-b", "mine.py", *options)


def by_pytest(*options, cases="MatMul.yaml", backend="mine.py"):
    Path("pytest.ini").write_text(f"[pytest]\nopconform_cases = {cases}\nopconform_backends = {backend}\n")
    return subprocess.run([sys.executable, "-m", "pytest", *options], capture_output=True, text=True)


def test_a_kernel_that_forgets_to_return_has_run_no_check():
    kernel("a @ b")
    done = run_kernel("--require", "MatMul:forward", "--strict")
    assert (done.exit_code, statuses()) == (2, ["unsupported", "pass"])
    assert "no MatMul:forward check ran" in done.output
    summary = Path("reports/summary.md").read_text()
    assert "the kernel returned None" in done.output and "the kernel returned None" in summary
    assert "100%" not in summary and "no check ran" in Path("reports/junit.xml").read_text()


def test_invalid_input_alone_is_a_run_but_meets_no_requirement():
    kernel("return a @ b")
    assert [run_kernel("-k", "unfit", *more).exit_code for more in ([], ["--require", "MatMul"])] == [0, 1]


@pytest.mark.parametrize(
    "slip", ["raise ValueEror", "a.shap", "np.matmul(a, b, bogus=1)", "import nothing_such"]
)
def test_a_programming_error_is_no_rejection(slip):
    kernel(f"if a.shape[1] != b.shape[0]:\n        {slip}\n    return a @ b")
    assert "programming error" in run_kernel().output
    assert statuses() == ["pass", "fail"]


def test_a_kernel_that_rejects_everything_earns_nothing_by_it():
    kernel("raise ValueError('no')")
    run_kernel()
    assert [(each["status"], each["weak"]) for each in written()["results"]] == [
        ("fail", False),
        ("pass", True),
    ]
    assert "| 0% |" in Path("reports/summary.md").read_text()


@pytest.mark.parametrize("more", [[], ["-n", "2"]])
def test_pytest_fails_if_a_backend_ran_nothing_unless_the_run_was_narrowed(more):
    kernel("a @ b")
    done = by_pytest(*more)
    assert (done.returncode, "no check ran on mine" in done.stdout) == (1, True)
    assert by_pytest("-k", "plain", *more).returncode == 0
    assert by_pytest("-k", "plain", "--opconform-require", "matmul:forward", *more).returncode == 1


def test_pytest_counts_weak_passes_and_has_the_other_gates():
    kernel("return a @ b")
    Path("MatMul.yaml").write_text(
        MATMUL.replace("backward: false", "backward: false, tolerance: {rtol: 0.2}")
    )
    done = by_pytest("--opconform-require", "MatMul", "--opconform-out", "before")
    assert (done.returncode, "mine: 1 weak pass" in done.stdout) == (0, True)
    assert by_pytest("--opconform-max-resolution", "2%").returncode == 1
    assert "did you mean MatMul" in by_pytest("--opconform-require", "MatMull").stdout
    Path("MatMul.yaml").write_text(MATMUL.replace("unfit", "renamed"))
    assert (
        "lost coverage" in (done := by_pytest("--opconform-baseline", "before")).stdout
        and done.returncode == 1
    )


def test_under_pytest_a_baseline_forgives_what_it_holds():
    kernel("return a @ b * 2")
    assert by_pytest("--opconform-out", "before").returncode == 1
    assert by_pytest("--opconform-baseline", "before").returncode == 0


def test_a_backend_that_lacks_a_shard_makes_the_report_incomplete():
    for label, shard in [("a", 1), ("a", 2), ("b", 1), ("b", 2)]:
        opconform(
            "run", "cases", "-b", f"numpy:label={label}", "--shard", f"{shard}/2", "--out", f"{label}{shard}"
        )
    done = opconform("report", "a1", "a2", "b1")
    assert (done.exit_code, written()["complete"]) == (1, False)
    assert "b has only shard 1/2" in done.output and "shard 1/2" in Path("reports/junit.xml").read_text()
    assert opconform("report", "a1", "a2", "b1", "--partial").exit_code == 0
    assert "<error" not in Path("reports/junit.xml").read_text()
    assert (opconform("report", "reports", "b2", "--out", "all").exit_code, written("all")["complete"]) == (
        0,
        True,
    )


def test_a_copy_of_the_corpus_is_not_judged_as_a_runtimes_outputs():
    opconform("export", "cases", "--out", "corpus")
    shutil.copytree("corpus", "copy")
    done = opconform("judge", "corpus", "copy")
    assert (done.exit_code, "a copy of the corpus" in done.output) == (2, True)
    answered = sorted(Path("copy").glob("Neg*"))[0]
    shutil.copy(answered / "test_data_set_0" / "output_0.pb", answered)
    assert opconform("judge", "corpus", "copy").exit_code == 1
    assert sorted(statuses()) == ["error", "error", "error", "pass"]


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ("lowered: {onnxruntme: {Neg: 1}}", 2, "did you mean onnxruntime?"),
        ("options: {nunpy: {level: 1}}", 2, "did you mean numpy?"),
        ("options: {judges: {level: 1}}", 0, "names judges, which is neither installed nor running"),
        ("options: {numpy2: {level: 1}}", 0, "names numpy2"),
    ],
)
def test_a_backend_that_a_case_names_and_nobody_has_is_said(line, status, said):
    Path("cases/Neg.yaml").write_text(f"op: Neg\ninputs: [[2]]\n{line}\n")
    for command in (["run", "cases", "-b", "numpy"], ["check", "cases"]):
        done = opconform(*command)
        assert (done.exit_code, said in done.output, "Neg.yaml:" in done.output) == (status, True, True)


def test_linked_folders_of_cases_are_read_once():
    Path("elsewhere").mkdir()
    Path("elsewhere/Abs.yaml").write_text("{op: Abs, inputs: [[2]], backward: false}")
    for link, target in {"cases/more": "../elsewhere", "cases/a": ".", "elsewhere/back": "../cases"}.items():
        Path(link).symlink_to(target)
    opconform("run", "cases", "-b", "numpy")
    assert [each["file"] for each in written()["results"]] == ["Neg.yaml"] * 4 + ["more/Abs.yaml"]
    Path("cases/gone.yaml").symlink_to("nowhere.yaml")
    assert "gone.yaml" in opconform("run", "cases", "-b", "numpy").output


@pytest.mark.parametrize("front", ["command", "pytest"])
def test_a_run_that_cannot_begin_replaces_the_green_reports_and_keeps_their_results(front):
    assert opconform("run", "cases", "-b", neg()).exit_code == 0
    before = Path("reports/results.json").read_bytes()
    Path("spoilt").touch()
    if front == "command":
        opconform("run", "cases", "-b", neg())
    else:
        by_pytest("--opconform-out", "reports", cases="cases", backend="neg.py")
    for name in ("junit.xml", "summary.md", "index.html", "results.json"):
        assert "the device is gone" in Path("reports", name).read_text()
    assert Path("reports/results.earlier.json").read_bytes() == before


def test_a_repair_is_no_loss_but_a_failure_that_becomes_a_skip_is():
    Path("Abs.yaml").write_text(
        "{inputs: {x: [4]}, backward: false, graph: [{op: Abs, in: [x], out: y}],"
        " equivalent: [{op: Neg, in: [x], out: n}, {op: Max, in: [x, n], out: y}]}"
    )
    Path("Other.yaml").write_text("{op: Abs, inputs: {X: {values: [1]}}, backward: false}")

    def run(body, *options):
        kernel(body, "Abs", "x")
        os.utime("mine.py", (len(body), len(body)))  # or a cached .pyc could stand in for it
        return opconform("run", "Abs.yaml", "Other.yaml", "-b", "mine.py", *options)

    assert run("return x", "--out", "before").exit_code == 1
    assert run("return abs(x)", "--baseline", "before").exit_code == 0
    assert run("return x if x.size == 1 else None", "--baseline", "before").exit_code == 1

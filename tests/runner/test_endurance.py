"""The harness stands up to kernels and machines that misbehave, and loses no result."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from support.running import eventually, neg, opconform, opconform_process, statuses, written

KERNEL = """
import os, sys
import numpy as np
from opconform import Kernels
backend = Kernels("mine", thorough=False)
{set_up}
@backend.forward("Neg")
def neg(x):
    if x.size == 2:
        {trouble}
    return -x
"""


def run(trouble="pass", *options, set_up=""):
    Path("mine.py").write_text(KERNEL.format(trouble=trouble, set_up=set_up))
    return opconform("run", "cases", "-b", "mine.py", *options)


@pytest.mark.parametrize("child", ["1 / 0", "None"], ids=["raises", "returns"])
def test_a_forked_child_does_not_answer_in_the_workers_place(child):
    run(f"os.wait() if os.fork() else {child}")
    assert statuses() == ["pass"] * 4


def test_a_kernels_own_log_is_left_alone():
    Path("kernel.log").write_text("earlier\n")
    run("print('later', file=sys.stderr)", set_up="log = open('kernel.log', 'a')\nos.dup2(log.fileno(), 2)")
    assert (Path("kernel.log").read_text(), statuses()) == ("earlier\nlater\n", ["pass"] * 4)


def test_stderr_may_be_a_pipe_and_a_crash_still_shows_its_stack():
    done = run("os.abort()", set_up="os.dup2(os.pipe()[1], 2)")
    assert statuses() == ["pass", "crash", "pass", "pass"]
    assert "mine.py" in done.output.partition("Fatal Python error")[2]


def test_a_worker_that_outgrows_its_memory_costs_one_check():
    done = run("import time; big = np.ones(100_000_000); time.sleep(30)", "--memory", "500M")
    assert statuses() == ["pass", "crash", "pass", "pass"]
    assert "--memory sets the limit" in done.output


def test_a_size_needs_its_unit():
    done = run("pass", "--memory", "4")
    assert (done.exit_code, "such as 4G" in done.output) == (2, True)


def test_a_crash_keeps_the_line_that_names_its_cause():
    panic = "thread 'main' panicked at src/ops.rs:7:5:\\nindex out of bounds\\n"
    done = run(
        f"print({panic!r} + '  12: core::frame\\n' * 200, file=sys.stderr); os.abort()".replace("\\\\", "\\")
    )
    assert "panicked at src/ops.rs:7:5:" in done.output and "index out of bounds" in done.output


def results_in_the_journal():
    return Path("reports/progress.jsonl").read_text().count('\n{"id"')


def killed_at_the_third(number, *options):
    with opconform_process("run", "cases", "-j", "1", "-b", neg(on3="hang"), *options) as process:
        assert eventually(lambda: Path("hanging").exists() and results_in_the_journal() == 2)
        process.send_signal(number)
        process.communicate()
    return process.returncode


def test_sighup_writes_the_results_so_far():
    assert killed_at_the_third(signal.SIGHUP) == 129
    assert (statuses(), written()["complete"]) == (["pass"] * 2, False)


def test_a_killed_run_is_not_green_and_can_be_reported_and_resumed():
    opconform("run", "cases", "-b", neg())
    killed_at_the_third(signal.SIGKILL)
    assert "it was killed" in Path("reports/junit.xml").read_text()
    with Path("reports/progress.jsonl").open("a") as journal:
        journal.write('{"id": "Neg/cut sho')
    assert (opconform("report", "reports", "--out", "so-far").exit_code, statuses("so-far")) == (
        1,
        ["pass"] * 2,
    )

    done = opconform("run", "cases", "-b", neg(on3="hang"), "--resume", "--timeout", "1")
    assert "2 of 4 checks are done" in done.output
    assert (statuses(), written()["complete"]) == (["pass", "pass", "timeout", "pass"], True)
    assert not Path("reports/progress.jsonl").exists()


@pytest.mark.parametrize("changed", ["neg.py", "cases/Neg.yaml"])
def test_results_of_other_code_are_not_resumed(changed):
    killed_at_the_third(signal.SIGKILL)
    Path(changed).write_text(Path(changed).read_text() + "# edited\n")
    done = opconform("run", "cases", "-b", neg(on3="hang"), "--resume")
    assert (done.exit_code, "cannot resume" in done.output) == (2, True)
    assert results_in_the_journal() == 2


def resumed():
    return opconform("run", "cases", "-b", neg(on3="hang"), "--resume", "--timeout", "1")


def add_to_the_backend(statement, late=False):
    """`late`: it runs only in the second check, so a resumed run would never come to it."""
    text = Path("neg.py").read_text()
    if late:
        text = text.replace("        how =", f"        if x.size == 2: {statement}\n        how =")
    Path("neg.py").write_text(text if late else f"{text}\n{statement}\n")


@pytest.mark.parametrize("importer", ["backend", "kernel", "operators"])
def test_results_are_not_resumed_after_an_imported_module_has_changed(importer):
    Path("tuning.py").write_text("BLOCK = 1\n")
    Path("my_ops.py").write_text("import tuning" if importer == "operators" else "")
    if importer != "operators":
        add_to_the_backend("import tuning", late=importer == "kernel")
    killed_at_the_third(signal.SIGKILL, "--ops", "my_ops.py")
    Path("tuning.py").write_text("BLOCK = 2\n")
    with opconform_process(
        "run", "cases", "-b", neg(on3="hang"), "--resume", "--ops", "my_ops.py"
    ) as process:
        assert "tuning.py has changed since" in process.communicate()[0]
    assert process.returncode == 2


def test_a_module_that_was_only_checked_out_again_has_not_changed():
    Path("tuning.py").write_text("BLOCK = 1\n")
    add_to_the_backend("import tuning", late=True)
    killed_at_the_third(signal.SIGKILL)
    os.utime("tuning.py", (1, 1))
    assert "2 of 4 checks are done" in resumed().output


def test_results_are_not_resumed_once_another_file_stands_for_a_module():
    Path("installed").mkdir()
    Path("installed/tuning.py").write_text("BLOCK = 1\n")
    add_to_the_backend("sys.path.append('installed'); import tuning")
    killed_at_the_third(signal.SIGKILL)
    Path("tuning.py").write_text("BLOCK = 2\n")
    assert f"{Path('tuning.py').absolute()} has changed since" in resumed().output


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("cc"), reason="needs Linux and a C compiler")
def test_results_are_not_resumed_after_a_library_was_built_again():
    def build(block):
        Path("tuning.c").write_text(f"int block(void) {{ return {block}; }}")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", "libtuning.so", "tuning.c"], check=True)

    build(1)
    add_to_the_backend("ctypes.CDLL('./libtuning.so')", late=True)
    killed_at_the_third(signal.SIGKILL)
    build(2)
    assert "libtuning.so has changed since" in resumed().output


def test_results_are_not_resumed_after_a_cases_array_has_changed():
    np.save("cases/x.npy", np.ones(1, np.float32))
    Path("cases/Stored.yaml").write_text("{op: Neg, inputs: {X: {file: x.npy}}, backward: false}")
    killed_at_the_third(signal.SIGKILL)
    np.save("cases/x.npy", np.zeros(1, np.float32))
    assert "cannot resume" in resumed().output


@pytest.mark.parametrize("name", ["results.json", "index.html"])
def test_a_failed_write_names_its_file_and_the_verdict_is_still_printed(name):
    add_to_the_backend(f"os.makedirs('reports/{name}/in the way', exist_ok=True)", late=True)
    done = opconform("run", "cases", "-b", neg(on2="wrong"))
    assert (done.exit_code, f"cannot write reports/{name}" in done.output) == (2, True)
    assert "3 pass, 1 fail" in done.output and Path("reports/junit.xml").exists()

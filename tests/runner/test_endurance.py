"""The harness stands up to kernels and machines that misbehave, and loses no result."""

import signal
from pathlib import Path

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


def killed_at_the_third(number):
    with opconform_process("run", "cases", "-j", "1", "-b", neg(on3="hang")) as process:
        journal = Path("reports/progress.jsonl")
        assert eventually(lambda: Path("hanging").exists() and journal.read_text().count("\n") == 3)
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
    assert Path("reports/progress.jsonl").read_text().count("\n") == 3


@pytest.mark.parametrize("name", ["results.json", "index.html"])
def test_a_failed_write_names_its_file_and_the_verdict_is_still_printed(name):
    Path("reports", name, "in the way").mkdir(parents=True)
    done = opconform("run", "cases", "-b", neg(on2="wrong"))
    assert (done.exit_code, f"cannot write reports/{name}" in done.output) == (2, True)
    assert "3 pass, 1 fail" in done.output and Path("reports/junit.xml").exists()

"""Whatever a backend does, it costs one check."""

import signal
import time
from pathlib import Path

import pytest

from opconform.casefile.load import load
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings
from support.running import (
    eventually,
    is_alive,
    neg,
    opconform,
    opconform_process,
    started,
    statuses,
    written,
)


def checks():
    return Selection().checks(load([Path("cases")]), ["neg"])


def test_each_way_of_dying_costs_one_check():
    ways = {"segv": "SIGSEGV", "abort": "SIGABRT", "fpe": "SIGFPE", "kill": "SIGKILL", "exit": "status 0"}
    backend = neg(**{f"on{n}": way for n, way in enumerate(ways, 2)}, on7="print")
    run = opconform("run", "cases", "-b", backend, "--set", "n=1,2,3,4,5,6,7,8", "-j1")
    assert run.exit_code == 1
    assert statuses() == ["pass", *["crash"] * 5, "pass", "pass"]
    for result, cause in zip(written()["results"][1:], ways.values()):
        assert cause in result["reason"].splitlines()[0]
    assert "last words from C" in run.output
    assert 'neg.py", line' in run.output
    assert "noise" not in run.output


def test_a_device_side_assert_is_a_crash_after_which_a_new_worker_goes_on():
    opconform("run", "cases", "-b", neg(on2="lose_the_device"), "-j1")
    assert statuses() == ["pass", "crash", "pass", "pass"]
    assert "device-side assert triggered" in written()["results"][1]["reason"]


def test_a_device_side_assert_is_no_way_to_reject_invalid_input():
    Path("invalid.yaml").write_text("{op: Softmax, attrs: {axis: 3}, inputs: [[2]], raises: true}")
    opconform("run", "invalid.yaml", "-b", neg(always="lose_the_device"))
    assert statuses() == ["crash"]


def test_a_hang_is_a_timeout_and_leaves_no_process():
    run = opconform("run", "cases", "-b", neg(on2="hang"), "--timeout", "0.5", "-j1")
    assert statuses() == ["pass", "timeout", "pass", "pass"]
    assert "still running after 0.5 s" in run.output
    assert "in hang" in run.output
    assert eventually(lambda: not any(map(is_alive, started())))


def test_compiling_has_its_own_limit():
    arguments = ("run", "cases", "--set", "n=1", "-b", neg(compiling=0.5), "--timeout", "0.3")
    assert opconform(*arguments).exit_code == 0
    assert "still compiling after 0.2 s" in opconform(*arguments, "--compile-timeout", "0.2").output


def test_a_busy_main_process_neither_causes_nor_hides_a_timeout():
    with Runner([neg(on6="slow")], Settings(timeout=0.3, jobs=1)) as runner:
        list(runner.run(checks()))  # so that the worker is known to be quick, and is given many at once
        cases = load([Path("cases")], overrides={"n": ["1", "1000000", "6", "4"]})
        seen = []
        for result in runner.run(Selection().checks(cases, ["neg"])):
            time.sleep(0.45 * (len(seen) < 2))
            seen.append(result.status)
    assert seen == ["pass", "pass", "timeout", "pass"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("import ctypes; ctypes.string_at(0)", "SIGSEGV"),
        ("\nraise RuntimeError('no device')", "bad.py:2: RuntimeError: no device"),
        ("x = 1", "must define `backend`"),
    ],
)
def test_a_backend_that_cannot_start_is_reported_once(text, said):
    Path("bad.py").write_text(text)
    run = opconform("run", "cases", "-b", "bad.py")
    assert run.exit_code == 2
    assert run.output.count(said) == 1
    assert not Path("reports/results.json").exists()


def test_a_backend_that_cannot_start_again_keeps_the_results_so_far():
    run = opconform("run", "cases", "-b", neg(on2="spoil"), "-j1")
    assert run.exit_code == 2
    assert run.output.count("the device is gone") == 1
    assert (statuses(), written()["complete"]) == (["pass", "crash"], False)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_worker(number):
    with opconform_process("run", "cases", "-b", neg(on3="hang"), "-j1") as process:
        assert eventually(Path("hanging").exists)
        time.sleep(0.3)  # for the answers before the hang to be judged
        process.send_signal(number)
        output = process.communicate()[0]
    assert eventually(lambda: not any(map(is_alive, started())), seconds=10)
    if number != signal.SIGKILL:
        assert process.returncode == 128 + number
        assert (statuses(), written()["complete"]) == (["pass", "pass"], False)
        assert "incomplete" in output


def test_an_abandoned_run_does_not_leak_into_the_next():
    with Runner([neg(on2="wrong")], Settings(jobs=1)) as runner:
        abandoned = runner.as_completed(checks() * 50)
        next(abandoned)
        abandoned.close()
        assert [result.status for result in runner.run(checks())] == ["pass", "fail", "pass", "pass"]

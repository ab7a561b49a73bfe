"""A kernel that spoils its process is blamed, and the checks after it are not."""

import shlex
from pathlib import Path

import pytest

from opconform import load_cases
from opconform.runner.runner import Runner
from opconform.runner.selection import Selection
from opconform.runner.settings import Settings
from support.running import eventually, opconform, started, written

# Neg, with one way to go wrong. `state` lives as long as the worker does, and each check calls it once.
KERNEL = """
import ctypes, os, pathlib, sys, threading, time
from opconform import Kernels

pathlib.Path(f"started-{{os.getpid()}}").touch()
backend, state, cache = Kernels("mine", max_workers={most}, thorough=False), [], dict()

@backend.forward("Neg")
def neg(x):
    n = x.size
{trouble}
    return -x
"""
ASSERT = """
    if n in {at} or state:
        state.append(n)
        raise RuntimeError("the device is in a bad state")
"""
OVERRUN = """
    if state:
        return x
    if {when}:
        state.append(n)
"""


def prepare(trouble, count=24, most=None):
    Path("mine.py").write_text(KERNEL.format(trouble=trouble, most=most))
    Path("cases/Neg.yaml").write_text(
        f"op: Neg\nbackward: false\nmatrix: {{n: {list(range(1, count + 1))}}}\ninputs: {{X: [$n]}}\n"
    )


def run(*options):
    done = opconform("run", "cases", "-b", "mine.py", "-j", "1", *options)
    failures = {each["params"].get("n"): each for each in written()["results"] if each["status"] != "pass"}
    return done.exit_code, failures


def again(command):
    return opconform(*shlex.split(command)[1:])


@pytest.mark.parametrize("most", [None, 1])
@pytest.mark.parametrize("at", [{1}, {4}, {4, 11, 24}, {1, 24}])
def test_a_check_that_fails_and_spoils_its_worker_fails_alone(at, most):
    prepare(ASSERT.format(at=at), most=most)
    status, failures = run()
    assert (status, failures.keys()) == (1, at)
    assert again(failures[min(at)]["rerun"]).exit_code == 1


def test_a_device_that_asserts_on_invalid_input_fails_nothing():
    Path("mine.py").write_text(
        KERNEL.format(most=None, trouble="    if state:\n        raise RuntimeError('assert')")
        + "@backend.forward('Gather')\ndef gather(x, i):\n    state.append(1)\n    raise OSError('assert')"
    )
    Path("cases/Gather.yaml").write_text("{op: Gather, inputs: [[3], {values: [7]}], raises: true}")
    assert run() == (0, {})
    assert "Gather/Gather float32 mine forward had spoilt" in written()["results"][-1]["remarks"][0]


def test_a_check_that_passes_and_spoils_its_worker_is_named_and_the_rerun_fails():
    prepare(OVERRUN.format(when="n == 5"))
    status, failures = run()
    assert (status, list(failures)) == (1, [6])
    assert failures[6]["after"] == ["Neg/Neg[n=5] float32 mine forward"]
    assert "fails only after Neg/Neg[n=5] float32 mine forward" in failures[6]["reason"]
    assert "fails only after" in again(failures[6]["rerun"]).output


def test_a_cache_with_too_short_a_key_is_traced_to_the_check_that_filled_it():
    prepare("    x = x[: cache.setdefault(n % 16, n)]", count=19)
    Path("cases/Neg.yaml").write_text(Path("cases/Neg.yaml").read_text().replace("17, 18, ", ""))
    _, failures = run()
    assert {n: each["after"] for n, each in failures.items()} == {19: ["Neg/Neg[n=3] float32 mine forward"]}


def test_a_leak_is_traced_to_all_the_checks_that_it_takes():
    prepare(
        "    state.append(n)\n    if len(state) > 12:\n        raise RuntimeError('out of memory')", count=16
    )
    _, failures = run()
    assert (list(failures), len(failures[13]["after"])) == ([13], 12)
    assert again(failures[13]["rerun"]).exit_code == 1


def test_a_failure_that_does_not_repeat_says_how_often_it_shows():
    prepare(
        "    if n == 3 and not os.path.exists('once'):\n        open('once', 'w').close()\n        return x"
    )
    status, failures = run()
    assert (status, list(failures)) == (1, [3])
    assert "does not always repeat: it failed 1 of 10 runs" in failures[3]["reason"]


def test_a_thread_that_keeps_the_gil_between_checks_is_timed_out():
    prepare(
        """
    if n == 2:
        main, idle = threading.get_ident(), lambda: sys._current_frames()[main].f_code.co_name == "readinto"
        def hog():
            while not idle():
                time.sleep(0.0001)
            ctypes.PyDLL(None).sleep(600)
        threading.Thread(target=hog, daemon=True).start()
""",
        count=2,
    )

    first, second = Selection().checks(load_cases("cases"), ["mine"])
    with Runner(["mine.py"], Settings(timeout=1, jobs=1)) as runner:
        assert [result.status for result in runner.run([second])] == ["pass"]
        found = []

        def timed_out():
            found.extend(result for result in runner.run([first]) if result.status == "timeout")
            return found

        assert eventually(timed_out, 30)
    assert "a thread may be holding the GIL" in found[-1].reason


@pytest.mark.parametrize(("trouble", "workers"), [("", 1), ("    if n % 2:\n        return x", 2)])
def test_green_costs_no_worker_and_honest_failures_cost_one(trouble, workers, monkeypatch):
    monkeypatch.setattr("opconform.runner.vetting._LEAST_PATIENCE", 600)
    prepare(trouble, count=60)
    _, failures = run()
    assert (len(failures), len(started())) == (30 * bool(trouble), workers)
    assert not any("after" in each or "repeat" in each["reason"] for each in failures.values())


def test_shrink_makes_both_of_a_pair_smaller():
    prepare(OVERRUN.format(when="n >= 3"), count=1)
    Path("cases/Neg.yaml").write_text("{op: Neg, backward: false, matrix: {n: [6, 7]}, inputs: {X: [$n]}}")
    done = opconform("shrink", "cases", "-b", "mine.py", "--attempts", "400")
    assert done.exit_code == 0, done.output
    rerun = again(done.output.splitlines()[-1].removeprefix("rerun: "))
    assert "fails only after" in rerun.output

    sizes = [case.inputs["X"].shape for case in load_cases(*sorted(Path("findings").iterdir()))]
    assert sizes[0] == (3,) and sizes[1] in ((), (1,))


def test_a_rejection_by_a_spoilt_worker_is_not_believed():
    prepare(ASSERT.format(at={2}), count=4)
    accepts = "@backend.forward('Gather')\ndef gather(x, i):\n    assert not state\n    return x\n"
    Path("mine.py").write_text(Path("mine.py").read_text() + accepts)
    Path("cases/Next.yaml").write_text("{op: Gather, inputs: [[3], {values: [7]}], raises: true}")
    _, failures = run()
    assert {n: each["symptom"] for n, each in failures.items()} == {2: "rejected", None: "accepted"}

import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from support.running import CASES, eventually, is_alive, neg, started, statuses, written

PYTEST = [sys.executable, "-m", "pytest", "-p", "opconform.pytest_plugin", "-q", "-rA"]


@pytest.fixture(autouse=True)
def plain_pytest(monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    Path("test_own.py").write_text("def test_own(): pass")


def configure(*backends, cases="cases", more=""):
    Path("pytest.ini").write_text(
        f"[pytest]\nopconform_cases = {cases}\nopconform_backends = {' '.join(backends)}\n{more}"
    )


def run(*arguments, cwd=None):
    return subprocess.run([*PYTEST, *arguments], capture_output=True, text=True, cwd=cwd)


def collected(*arguments, cwd=None):
    return [line for line in run("--collect-only", *arguments, cwd=cwd).stdout.splitlines() if "::" in line]


def outcomes(ran):
    return {
        word: int(count)
        for count, word in re.findall(r"(\d+) (\w+)", ran.stdout.splitlines()[-1].split(" in ")[0])
    }


def test_backends_without_cases_are_refused():
    configure(neg(), cases="")
    ran = run()
    assert ran.returncode == pytest.ExitCode.USAGE_ERROR
    assert "set opconform_cases" in ran.stderr


def test_entries_may_have_commas_between_them():
    configure("numpy,", neg())
    assert len(collected("-m", "opconform")) == 8


def test_it_costs_nothing_until_there_are_cases():
    Path("conftest.py").write_text("def pytest_addoption(parser): parser.addoption('--backend')")
    Path("test_own.py").write_text("import sys\ndef test_own(): assert 'numpy' not in sys.modules")
    assert outcomes(run("--backend", "theirs")) == {"passed": 1}


def test_statuses_become_outcomes():
    Path("cases/Neg.yaml").write_text(CASES.replace("4]", "4, 5, 6, 7]"))
    Path("known.yaml").write_text(
        "known:\n"
        "  - {op: Neg, params: {n: [5, 6]}, reason: a bug, versions: '*'}\n"
        "  - {op: Neg, params: {n: 4}, reason: an old bug, versions: [1.0]}\n"
    )
    backend = neg(on1="segv", on2="wrong", on3="unsupported", on5="wrong", on7="hang")
    configure(backend, more="opconform_known = known.yaml")
    ran = run("--opconform-out", "reports", "--opconform-timeout", "0.5", "--opconform-jobs", "1")
    assert outcomes(ran) == {"failed": 4, "passed": 2, "skipped": 1, "xfailed": 1}
    for text in (
        "CRASH Neg/Neg[n=1]",
        "FIXED Neg/Neg[n=6]",
        "neg: 1 check with known failures that do not list its version",
        "rerun: opconform run cases/Neg.yaml -b",
        "SKIPPED [1] cases/Neg.yaml:",
    ):
        assert text in ran.stdout
    assert statuses() == ["crash", "fail", "unsupported", "pass", "fail", "pass", "timeout"]


def test_arguments_choose_the_items():
    Path("cases/deeper").mkdir()
    Path("cases/deeper/Abs.yaml").write_text("op: Abs\ninputs: [[2]]")
    configure("numpy")
    assert collected("test_own.py") == ["test_own.py::test_own"]
    assert (
        collected("cases/deeper/Abs.yaml")
        == collected(cwd="cases/deeper")
        == [
            "cases/deeper/Abs.yaml::Abs[Abs-float32-numpy-forward]",
            "cases/deeper/Abs.yaml::Abs[Abs-float32-numpy-backward]",
        ]
    )
    one = "cases/Neg.yaml::Neg[Neg[n=2]-float32-numpy-forward]"
    assert collected(one) == [one]
    assert run(one.replace("n=2", "n=9")).returncode == pytest.ExitCode.INTERRUPTED


def test_the_built_in_suite_is_selected_by_its_own_names_alone(project):
    configure("numpy", "numpy:label=other", cases="builtin")
    found = collected("--opconform-op", "Shrink", "-m", "opconform", "-k", "backward and other and not cases")
    assert found
    assert all(re.fullmatch(r"builtin/.*::.*Shrink.*-other-backward\]", line) for line in found)
    assert outcomes(run(found[0])) == {"passed": 1}


def test_a_backend_is_chosen_exactly_and_no_other_starts():
    configure("neg.py", "numpy", "numpy:label=numpy2,python=absent/python")
    assert outcomes(run("--opconform-backend", "numpy", "cases")) == {"passed": 4}
    assert not started()
    assert outcomes(run("-k", "not numpy2", "cases")) == {"passed": 8, "deselected": 4}
    assert len(collected("--opconform-backend", "neg", "cases")) == 4


@pytest.mark.parametrize("arguments", [[], ["-p", "xdist.plugin", "-n2"]])
def test_a_backend_that_cannot_start_fails_once(arguments):
    if arguments:
        pytest.importorskip("xdist")
    configure("numpy:speed=high", "numpy")
    assert outcomes(run("cases", *arguments)) == {"failed": 1, "skipped": 3, "passed": 4}


def test_a_bad_case_file_is_a_collection_error():
    Path("cases/Neg.yaml").write_text("op: Neg\ninputz: [[2]]")
    configure("numpy")
    ran = run()
    assert ran.returncode == pytest.ExitCode.INTERRUPTED
    assert "Neg.yaml:2: " in ran.stdout
    assert "Traceback" not in ran.stdout


def test_sigterm_keeps_the_results_so_far():
    configure(neg(on3="hang"))
    command = [*PYTEST, "cases", "-vv", "--opconform-out", "reports", "--opconform-jobs", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        next(line for line in process.stdout if "n=2" in line)
        assert eventually(Path("hanging").exists)
        process.send_signal(signal.SIGTERM)
        process.communicate()
    assert (statuses(), written()["complete"]) == (["pass", "pass"], False)
    assert eventually(lambda: not any(map(is_alive, started())), seconds=10)


def test_a_remote_xdist_worker(project):
    pytest.importorskip("xdist")
    configure(neg(on2="segv"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        serve = (
            "import socket, sys, execnet.gateway_base as base, execnet.script.socketserver as server\n"
            "server.execmodel = base.get_execmodel('thread')\n"
            "server.startserver(socket.socket(fileno=int(sys.argv[1])), loop=False)"
        )
        server = subprocess.Popen(
            [sys.executable, "-c", serve, str(listener.fileno())], pass_fds=[listener.fileno()]
        )
    try:
        remote = f"socket=127.0.0.1:{port}//chdir={project}"
        ran = run("-p", "xdist.plugin", "-d", "--tx", remote, "-m", "opconform", "--opconform-out", "reports")
    finally:
        server.kill()
        server.wait()
    assert outcomes(ran) == {"failed": 1, "passed": 3}, ran.stdout + ran.stderr
    assert statuses() == ["pass", "crash", "pass", "pass"]

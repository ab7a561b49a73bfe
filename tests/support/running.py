"""Cases, and a backend that misbehaves on request, for tests of the runner and its front ends."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from opconform.cli import main

# A forward-only Neg. The option `on3=segv` makes it segfault on three elements, and so on. Each process
# that starts it leaves a file `started-PID`.
BACKEND = """
import ctypes, os, pathlib, signal, subprocess, sys, time
from opconform import Backend, Compiled, Outcome, Unsupported

libc = ctypes.CDLL(None)


def hang():
    child = subprocess.Popen(["sleep", "60"])
    pathlib.Path(f"started-{child.pid}").touch()
    pathlib.Path("hanging").touch()
    ctypes.PyDLL(None).sleep(60)  # holds the GIL


def refuse():
    raise Unsupported("not this size")


def lose_the_device():
    # As with CUDA, every later call in the process fails too.
    Neg.run = lambda self, inputs: lose_the_device()
    raise RuntimeError("CUDA error: device-side assert triggered")


TROUBLE = {
    "segv": lambda: (libc.printf(b"last words from C\\n"), ctypes.string_at(0)),
    "abort": os.abort,
    "fpe": lambda: os.kill(os.getpid(), signal.SIGFPE),
    "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "exit": lambda: os._exit(0),
    "quit": lambda: sys.exit(3),
    "hang": hang,
    "slow": lambda: time.sleep(0.4),
    "print": lambda: libc.printf(b"noise " * 50000),
    "spoil": lambda: (pathlib.Path("spoilt").touch(), os.abort()),
    "unsupported": refuse,
    "lose_the_device": lose_the_device,
}


class Neg(Compiled):
    graphs = {"../../escape.txt": b"graph"}

    def __init__(self, program, options):
        self.program, self.options = program, options

    def run(self, inputs):
        (x,) = inputs.values()
        how = self.options.get(f"on{x.size}") or self.options.get("always")
        if how in TROUBLE:
            TROUBLE[how]()
        return Outcome({self.program.outputs[0]: x if how == "wrong" else -x})


class backend(Backend):
    name, version, directions = "neg", "2.10+cpu", ("forward",)

    def __init__(self, **options):
        if os.path.exists("spoilt"):
            raise RuntimeError("the device is gone")
        pathlib.Path(f"started-{os.getpid()}").touch()
        self.options = options
        self.max_workers = int(options.get("most", 0)) or None

    def compile(self, program):
        time.sleep(float(self.options.get("compiling", 0)))
        return Neg(program, self.options)
"""

CASES = """
op: Neg
backward: false
matrix: {n: [1, 2, 3, 4]}
inputs: {X: [$n]}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))  # loading a backend's file adds its folder
    monkeypatch.delitem(sys.modules, "neg", raising=False)  # another test's
    populate(tmp_path)
    return tmp_path


def populate(folder):
    (folder / "neg.py").write_text(BACKEND)
    (folder / "cases").mkdir()
    (folder / "cases" / "Neg.yaml").write_text(CASES)


def neg(**options):
    return ",".join(["neg.py:label=neg", *(f"{key}={value}" for key, value in options.items())])


def opconform(*arguments):
    """The command line in this process, which saves starting one."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def opconform_process(*arguments):
    command = [sys.executable, "-m", "opconform", *arguments]
    # A background job ignores SIGINT, and nohup SIGHUP. A child inherits that, but not a handler.
    inherited = {n: signal.signal(n, signal.default_int_handler) for n in (signal.SIGINT, signal.SIGHUP)}
    try:
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    finally:
        for number, handler in inherited.items():
            signal.signal(number, handler)


def written(folder="reports"):
    return json.loads(Path(folder, "results.json").read_text())


def statuses(folder="reports"):
    return [result["status"] for result in written(folder)["results"]]


def started():
    return [int(path.name.removeprefix("started-")) for path in Path().glob("started-*")]


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return bool(state.strip()) and not state.strip().startswith("Z")


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()

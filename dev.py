#!/usr/bin/env python3
"""Sets up .venv if need be, then runs the main job or the tests.

python3 dev.py run [ARGUMENT…]    opconform run, by default the built-in suite on three backends
python3 dev.py test [ARGUMENT…]   lint, types, pytest and the built-in suite; with arguments, just pytest
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
CHECKS = (
    "ruff check",
    "ruff format --check",
    "mypy",
    "lint-imports",
    # The whole suite takes pytest more than twice as long as it takes the command, so pytest gets a sample.
    "pytest -q -n auto --maxprocesses 4 --dist worksteal --opconform-sample 1",
    "opconform run --strict --out reports/test",
)


def set_up() -> None:
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = VENV / f"installed-{hashlib.sha256(recipe + bytes(ROOT)).hexdigest()[:16]}"
    if not stamp.exists():
        print(f"Setting up {VENV}, which takes a few minutes the first time.", flush=True)
        if not all((VENV / "bin" / name).exists() for name in ("python", "pip")):
            # Never over one that is there, since its Python cannot be replaced while it runs.
            venv.create(VENV, clear=True, symlinks=True, with_pip=True)
        call(
            "python", "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", ".[torch,onnxruntime,dev]"
        )
        for older in VENV.glob("installed-*"):
            older.unlink()
        stamp.touch()


def call(program: str, *arguments: str) -> None:
    environment = {**os.environ, "PATH": f"{VENV / 'bin'}{os.pathsep}{os.environ.get('PATH', '')}"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of many workers would compile all sources anew
    if status := subprocess.call([VENV / "bin" / program, *arguments], cwd=ROOT, env=environment):
        sys.exit(status)


def main(task: str = "", *arguments: str) -> None:
    if task not in ("run", "test"):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 - this script may be started by any Python
        sys.exit("opconform needs Python 3.11 or later")
    set_up()
    if task == "run":
        call("opconform", "run", *arguments)
        return
    for command in [("pytest", "-q", *arguments)] if arguments else map(str.split, CHECKS):
        call(*command)


if __name__ == "__main__":
    main(*sys.argv[1:])

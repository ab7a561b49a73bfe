"""Backends with planted faults, for tests of the fuzzer and the shrinker."""

import functools
import textwrap
from pathlib import Path

import yaml

from opconform.casefile.load import load


@functools.cache
def builtin_cases():
    return load([Path("builtin")])


def planted(text):
    """The name of a new file of kernels. Each folder's has its own, since modules stay imported."""
    path = Path(f"planted_{Path.cwd().name}.py")
    header = "import numpy as np\nimport opconform\nbackend = opconform.Kernels('mine')\n"
    path.write_text(header + textwrap.dedent(text))
    return str(path)


def findings(folder="findings"):
    return {path.name: yaml.safe_load(path.read_text()) for path in sorted(Path(folder).glob("*.yaml"))}

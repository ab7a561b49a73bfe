"""The problems and their candidates as files in KernelBench's form."""

import ast
import copy
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

HEADER = "import math\n\nimport torch\nimport torch.nn.functional as F\nfrom torch import nn\n\n\n"
RIGHT = ("first", "second")


class Problem(NamedTuple):
    name: str
    methods: dict[str, ast.FunctionDef]

    @property
    def source(self) -> str:
        inputs = ast.unparse(_renamed(self.methods["inputs"], "get_inputs"))
        model = self._module("Model", self.methods["forward"])
        return f"{model}\n\n{inputs}\n\n\ndef get_init_inputs():\n    return []\n"

    def candidate(self, forward: ast.FunctionDef) -> str:
        return self._module("ModelNew", forward)

    def _module(self, name: str, forward: ast.FunctionDef) -> str:
        methods = [self.methods["__init__"]] if "__init__" in self.methods else []
        (kind,) = ast.parse(f"class {name}(nn.Module): ...").body
        assert isinstance(kind, ast.ClassDef)
        kind.body = [*methods, _renamed(forward, "forward")]
        return f"{HEADER}{ast.unparse(ast.fix_missing_locations(kind))}\n"


def problems() -> Iterator[Problem]:
    for name in ("operators", "fusions"):
        for kind in ast.parse((Path(__file__).parent / "problems" / f"{name}.py").read_text()).body:
            if isinstance(kind, ast.ClassDef):
                yield Problem(
                    kind.name, {each.name: each for each in kind.body if isinstance(each, ast.FunctionDef)}
                )


def loaded(source: str) -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(source, names)
    return names


def _renamed(function: ast.FunctionDef, name: str) -> ast.FunctionDef:
    other = copy.copy(function)
    other.name = name
    return other

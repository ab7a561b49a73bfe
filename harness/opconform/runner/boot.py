"""The script that starts a worker or a judge, perhaps in an environment where opconform is not installed.

It makes the main process's own harness and adapters importable, and nothing else that lies beside them.
"""

import gc
import importlib
import json
import sys
from collections.abc import Mapping
from importlib.machinery import ModuleSpec, PathFinder


class Borrowed:
    def __init__(self, folders: Mapping[str, str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [self._folders[name]]) if name in self._folders else None


if __name__ == "__main__":
    gc.disable()  # until the backend is up: importing a framework makes many objects, and little garbage
    plan = json.loads(sys.argv.pop())
    sys.path[:] = plan["path"] or sys.path
    sys.meta_path.insert(0, Borrowed(plan["packages"]))

    importlib.import_module(plan["role"]).serve(*plan["descriptors"])

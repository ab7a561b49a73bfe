"""Finding backends, and users' Python files, without importing any framework."""

import functools
import importlib.metadata
import importlib.util
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from opconform.common.backend_name import BackendName

GROUP = "opconform.backends"
DEFAULTS = ("numpy", "torch", "onnxruntime")  # each is also the name of its framework's module
# For every backend; none sees them.
RUNNERS_OPTIONS = ("label", "python", "constants", "views", "thorough", "protect")
# These frameworks report home unless told not to, and opconform makes no network call.
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "OPENVINO_TELEMETRY_OPTOUT": "1"}


class CannotStart(Exception):
    """A backend, or a Python file that it needs, cannot be used as asked."""

    def __init__(self, message: str, backend: str = "") -> None:
        super().__init__(message)
        self.backend = backend  # as it was given


@functools.cache
def entry_points() -> Mapping[str, importlib.metadata.EntryPoint]:
    return {entry.name.lower(): entry for entry in importlib.metadata.entry_points(group=GROUP)}


@functools.cache
def bundled() -> Mapping[str, str]:
    """Name -> `module:class` for the adapters that come with opconform."""
    entries = entry_points().items()
    return {name: entry.value for name, entry in entries if entry.dist and entry.dist.name == "opconform"}


def default_backends() -> list[str]:
    return [name for name in DEFAULTS if importlib.util.find_spec(name)]


def install_command(*names: str) -> str | None:
    """How to install the first of `names` that is one of the package's extras."""
    extras = importlib.metadata.metadata("opconform").get_all("Provides-Extra", [])
    return next((f'pip install ".[{name}]"' for name in names if name in extras), None)


def is_file(name: BackendName) -> bool:
    return name.base.lower().endswith(".py")


def parse_name(text: str) -> BackendName:
    try:
        name = BackendName.parse(text)
    except ValueError as error:
        raise CannotStart(str(error)) from None
    return name if is_file(name) else BackendName(name.base.lower(), name.options)


def is_bundled(text: str) -> bool:
    return parse_name(text).base in bundled()


def own_options(name: BackendName) -> dict[str, str]:
    return {key: value for key, value in name.options.items() if key not in RUNNERS_OPTIONS}


def label_of(name: BackendName) -> str:
    return name.options.get("label") or str(BackendName(name.base, own_options(name)))


def import_file(given: Path) -> ModuleType:
    """Run a user's file once, as the module that the rest of their project would get by importing it.

    It can import the files beside it, its own package, and what lies in the current folder.
    """
    path = given.expanduser().resolve()
    if not path.is_file():
        raise CannotStart(f"there is no file {given}")
    if path.suffix != ".py":
        raise CannotStart(f"{given} is not a Python file")
    root = next(folder for folder in path.parents if not (folder / "__init__.py").is_file())
    if str(root) not in sys.path:
        sys.path.insert(0, str(root))
    sys.path += [str(folder) for folder in (path.parent, Path.cwd()) if str(folder) not in sys.path]
    dotted = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
    try:
        return _import_alone(path) if root == path.parent else importlib.import_module(dotted)
    except (Exception, SystemExit) as error:
        raise CannotStart(_located(error, path, given)) from error


def _import_alone(path: Path) -> ModuleType:
    """Under its path, if another module has its name."""
    for name in (path.stem, str(path)):
        module = sys.modules.get(name)
        if module is None:
            break
        if Path(getattr(module, "__file__", None) or "").resolve() == path:
            return module
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _located(error: BaseException, path: Path, given: Path) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    place = f"{given}:{lines[-1]}" if lines else given
    return f"{place}: {type(error).__name__}: {error}"

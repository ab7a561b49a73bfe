"""A live backend, in whichever process runs it."""

import contextlib
import inspect
import os
import pkgutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from opconform.adapter.backend import Backend
from opconform.adapter.execution import COMPILING, Job, execute
from opconform.adapter.kernels.registry import operators_of
from opconform.adapter.limits import Limits
from opconform.check.target import Target
from opconform.common.backend_name import BackendName
from opconform.common.observation import Observation
from opconform.common.result import CRASH, ERROR
from opconform.common.suggest import did_you_mean
from opconform.ops.accuracy.precision import Declared, Precision, filled
from opconform.ops.core.catalogue import added_names
from opconform.runner import discovery
from opconform.runner.discovery import RUNNERS_OPTIONS, CannotStart
from opconform.runner.loaded import Loaded


@dataclass(frozen=True)
class BackendInfo:
    """What a backend says of itself once it has started."""

    label: str  # as results name it
    name: BackendName  # as cases and known failures name it, with its options' defaults
    version: str
    device: str
    directions: tuple[str, ...]
    max_workers: int | None
    precision: Declared
    known_failures: Path | None
    operators: frozenset[str]  # those that loading it added to the catalogue
    source: str  # what to `load` for them
    limited_to: frozenset[str] | None  # the only operators that it can run, if it knows
    control: str = ""
    engine: str | None = None
    loaded: tuple[Loaded, ...] = field(default=(), repr=False)  # by its worker, while it started

    @property
    def target(self) -> Target:
        return Target(self.label, self.name, self.precision, self.version, self.device, self.engine)

    def as_json(self) -> dict[str, Any]:
        declared = {"*": self.precision} if isinstance(self.precision, Precision) else self.precision
        precision = {op: str(each) for op, each in declared.items() if str(each)}
        return {"version": self.version, "device": self.device, "precision": precision}


@contextlib.contextmanager
def only_this_process() -> Iterator[None]:
    """A child that a backend forks, and that comes back from its code, must not go on in our place."""
    ours = os.getpid()
    try:
        yield
    finally:
        _end_unless(ours)


def _end_unless(ours: int) -> None:
    if os.getpid() != ours:
        os._exit(1)


def load(source: str) -> Any:
    """The `backend` of a Python file, or the object at an entry point's `module:class`."""
    if not source.lower().endswith(".py"):
        return pkgutil.resolve_name(source)
    found = getattr(discovery.import_file(Path(source)), "backend", None)
    if not (isinstance(found, Backend) or (isinstance(found, type) and issubclass(found, Backend))):
        raise CannotStart(f'{source} must define `backend`, as in backend = opconform.Kernels("mine")')
    return found


class Host:
    """A backend, and the further instances of it that cases with `options` ask for."""

    def __init__(self, name: BackendName, *, entry: str | None = None, live: Backend | None = None) -> None:
        """`entry` stands in for an entry point that this environment may lack."""
        for variable, value in discovery.NO_TELEMETRY.items():
            os.environ.setdefault(variable, value)
        self._options = discovery.own_options(name)
        self._instances: dict[tuple[tuple[str, str], ...], Backend] = {}
        before = added_names()
        source = "" if live else entry or _source(name)
        try:
            self._maker = live or load(source)
            backend = self.instance({})
            self.limits = Limits.of(backend, name.options)
        except CannotStart:
            raise
        except Exception as error:
            raise CannotStart(f"{type(error).__name__}: {error}") from error
        own = BackendName(backend.name or name.base, {**_defaults(self._maker), **self._options})
        called = own.base if discovery.is_file(name) else name.base
        self.info = BackendInfo(
            label=discovery.label_of(BackendName(called, name.options)),
            name=own,
            version=str(backend.version),
            device=str(backend.device),
            directions=tuple(backend.directions),
            max_workers=backend.max_workers,
            precision=filled(backend.precision, Precision(hardware=backend.hardware)),
            known_failures=Path(backend.known_failures).absolute() if backend.known_failures else None,
            operators=added_names() - before,
            source=source,
            engine=backend.engine,
            limited_to=operators_of(backend),
            control=backend.control,
        )

    def execute(
        self, job: Job, sources: Sequence[str] = (), entering: Callable[[str], None] = lambda phase: None
    ) -> Observation:
        """`sources` are the other backends that define operators which the job uses."""
        entering(COMPILING)
        try:
            for source in sources:
                load(source)
            backend = self.instance(job.options)
        except Exception as error:
            return Observation(stopped=ERROR, message=f"cannot set up the backend for this case: {error}")
        began, ours = time.monotonic(), os.getpid()

        def entering_here(phase: str) -> None:
            _end_unless(ours)
            entering(phase)

        with only_this_process():
            seen = execute(backend, job, entering_here, self.limits)
            if seen.stopped != CRASH:
                backend.release()
        return replace(seen, seconds=time.monotonic() - began)

    def instance(self, extra: Mapping[str, str]) -> Backend:
        key = tuple(sorted(extra.items()))
        if key not in self._instances:
            self._instances[key] = _build(self._maker, {**self._options, **extra})
        return self._instances[key]


def in_this_process(backend: str | Backend) -> Host:
    if not isinstance(backend, str):
        return Host(BackendName(backend.name or type(backend).__name__), live=backend)
    name = discovery.parse_name(backend)
    try:
        if "python" in name.options:
            raise CannotStart("python= needs a worker, so it cannot go with --in-process")
        return Host(name)
    except CannotStart as error:
        raise CannotStart(f"backend {backend} cannot start: {error}", backend) from error


def _source(name: BackendName) -> str:
    if discovery.is_file(name):
        return name.base
    entries = discovery.entry_points()
    if name.base not in entries:
        raise CannotStart(f"it is neither installed nor a .py file{did_you_mean(name.base, sorted(entries))}")
    return entries[name.base].value


def _parameters(maker: Any) -> Mapping[str, inspect.Parameter]:
    return {} if isinstance(maker, Backend) else inspect.signature(maker).parameters


def _defaults(maker: Any) -> dict[str, str]:
    return {name: each.default for name, each in _parameters(maker).items() if isinstance(each.default, str)}


def _build(maker: Any, options: Mapping[str, str]) -> Backend:
    parameters = _parameters(maker)
    if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        for option in options:
            if option not in parameters:
                raise CannotStart(
                    f"it has no option {option!r}; it takes {', '.join([*parameters, *RUNNERS_OPTIONS])}"
                )
    return maker if isinstance(maker, Backend) else maker(**options)

"""The one way from checks to results, for both front ends and for tools.

This module imports no NumPy, so that workers can be importing their frameworks while the main process
does its own imports and reads the cases.
"""

from __future__ import annotations

import contextlib
import platform
import tempfile
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import opconform
from opconform.common.result import Result
from opconform.common.run import Run
from opconform.runner import discovery
from opconform.runner.control import as_control
from opconform.runner.discovery import CannotStart
from opconform.runner.loaded import Loaded, Tracker
from opconform.runner.selection import PlannedCheck
from opconform.runner.settings import Settings
from opconform.runner.worker_pool import WorkerPool, close, exchange

if TYPE_CHECKING:
    from opconform.adapter.backend import Backend
    from opconform.adapter.execution import Job
    from opconform.casefile.case import Problem
    from opconform.common.observation import Observation
    from opconform.known.entries import Entry
    from opconform.known.marking import KnownFailures
    from opconform.runner.client import Client
    from opconform.runner.host import BackendInfo
    from opconform.runner.judge_pool import JudgePool
    from opconform.runner.schedule import Schedule
    from opconform.runner.vetting import Vetting

NEEDS_POSIX = (
    "opconform runs backends only on Linux and macOS. On Windows, run it under WSL; or use "
    "`opconform export` and `opconform judge`, which start no backend."
)


class Runner:
    """Backends that stay up from `with` to its end, for any number of calls to `run`.

    A backend is the text of a `-b` option, or a live `Backend`, which runs in this process. Whatever needs
    a backend that cannot start raises CannotStart.
    """

    def __init__(self, backends: Iterable[str | Backend] = (), settings: Settings | None = None) -> None:
        if platform.system() == "Windows":
            raise CannotStart(NEEDS_POSIX)
        self.settings = settings or Settings()
        self.began = now()
        self.problems: list[Problem] = []  # faults in cases that showed only when they were run
        self._first = list(backends)
        self._pools: dict[str | Backend, WorkerPool | None] = {}  # None for one that runs in this process
        self._clients: dict[str | Backend, Client] = {}
        self._controls: set[str] = set()  # those of `_pools` that are not under test
        self._loaded: set[Loaded] = set()
        self._told: set[Loaded] = set()  # what `newly_loaded` has returned
        self._tracker = Tracker()
        self._resources = contextlib.ExitStack()

    def __enter__(self) -> Self:
        try:
            for backend in self._first:
                self.start(backend)
            for path in self.settings.ops:
                discovery.import_file(path)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        with self._resources:
            close([pool for pool in self._pools.values() if pool])

    def start(self, backend: str | Backend) -> None:
        """Add a backend, without waiting for it."""
        if backend not in self._pools:
            pool = (
                WorkerPool(backend, self.settings, self._loaded)
                if isinstance(backend, str) and not self.settings.in_process
                else None
            )
            if pool:
                pool.grow()
            self._pools[backend] = pool

    @property
    def started(self) -> set[str | Backend]:
        return set(self._pools) - self._controls

    def drop(self, backend: str | Backend) -> None:
        self._clients.pop(backend, None)
        if pool := self._pools.pop(backend, None):
            close([pool])

    def info(self, backend: str | Backend) -> BackendInfo:
        """Waits until it has started."""
        if backend not in self._clients:
            self.start(backend)
            self._clients[backend] = client = self._open_client(backend)
            if backend not in self._controls and (control := self.settings.control or client.info.control):
                self._controls.add(text := as_control(control))
                self.info(text)
                client.control = self._clients[text]
        return self._clients[backend].info

    @property
    def backends(self) -> Mapping[str, BackendInfo]:
        """By label, in the order given. Waits until all have started."""
        return {info.label: info for info in map(self.info, self._tested)}

    @property
    def _tested(self) -> list[str | Backend]:
        return [backend for backend in self._pools if backend not in self._controls]

    def learn_operators(self) -> None:
        """Add the backends' own operators to this process's catalogue. Call it before loading cases."""
        for backend in self._tested:
            if not (isinstance(backend, str) and discovery.is_bundled(backend)):  # those define none
                self.info(backend)

    def run(self, checks: Iterable[PlannedCheck], *, vetted: bool = False) -> Iterator[Result]:
        """One result for each check, in their order."""
        return _in_order(self.as_completed(checks, vetted=vetted))

    def as_completed(
        self, checks: Iterable[PlannedCheck], *, vetted: bool = False
    ) -> Generator[tuple[int, Result], None, None]:
        """Each check's position and result, as soon as it is known. One call at a time may be under way.

        `checks` is read somewhat ahead. Neighbouring checks of one case share its inputs and reference.
        With `vetted`, a failure comes only once it is known not to be another check's doing.
        """
        clients = {self.info(backend).label: self._clients[backend] for backend in self._tested}
        clients |= {
            client.control.info.label: client.control for client in clients.values() if client.control
        }
        with contextlib.closing(self._schedule.results(checks, clients)) as judged:
            if vetted:
                yield from self._vetting.results(judged, clients)
            else:
                yield from ((each.place, each.result) for each in judged)

    def unvetted(self) -> list[tuple[int, Result]]:
        """The results that were still held back when `as_completed` was cut short."""
        return self._vetting.unvetted()

    def afresh(self, checks: Sequence[PlannedCheck]) -> Generator[Result, None, None]:
        """Checks on one backend, run in their order in a worker that has run nothing else."""
        from opconform.runner.schedule import Schedule

        client = next(client for client in self._clients.values() if client.info.label == checks[0].backend)
        schedule = Schedule(self.settings, self._judge_pool(0), [], calls_witnesses=False)
        with client.with_a_fresh_worker() as fresh:
            clients = {other.info.label: other.aside() for other in self._clients.values()}
            with contextlib.closing(
                schedule.results(checks, {**clients, client.info.label: fresh})
            ) as judged:
                yield from _in_order((each.place, each.result) for each in judged)

    def observe(self, backend: str | Backend, job: Job) -> Observation:
        """For a tool that judges the job itself. No call to `run` may be under way."""
        self.info(backend)
        client = self._clients[backend]
        return client.observe(job, self._folder if client.pool else "")

    def newly_loaded(self) -> list[Loaded]:
        """The code that this process and the workers have loaded since the last call."""
        self._loaded.update(self._tracker.news())
        if len(self._loaded) == len(self._told):
            return []
        news = sorted(self._loaded - self._told)
        self._told.update(news)
        return news

    def known(self, label: str) -> KnownFailures:
        return next(client.known for client in self._clients.values() if client.info.label == label)

    def record(self, results: Sequence[Result], complete: bool = True) -> Run:
        described = {label: info.as_json() for label, info in self.backends.items()}
        for client in (client for client in self._clients.values() if client.info.label in described):
            described[client.info.label] |= {"rerun": command} if (command := client.rerun([])) else {}
        return recorded(results, described, began=self.began, seed=self.settings.seed, complete=complete)

    @cached_property
    def _schedule(self) -> Schedule:
        from opconform.known.reading import check_witnesses
        from opconform.runner.schedule import Schedule

        check_witnesses(self._users_known)
        jobs = self.settings.jobs
        return Schedule(self.settings, self._judge_pool(jobs if jobs > 1 else 0), self.problems)

    def _judge_pool(self, processes: int) -> JudgePool:
        from opconform.runner.judge_pool import JudgePool

        if self.settings.in_process:
            return JudgePool(self.settings, folder=None, most=0)
        judges = JudgePool(self.settings, self._folder, processes if all(self._pools.values()) else 0)
        if processes:
            self._resources.callback(judges.shut_down)
        return judges

    @cached_property
    def _folder(self) -> str:
        """For large arrays on their way between processes."""
        return self._resources.enter_context(tempfile.TemporaryDirectory(prefix="opconform-"))

    @cached_property
    def _vetting(self) -> Vetting:
        from opconform.runner.vetting import Vetting

        return Vetting(self.afresh)

    @cached_property
    def _users_known(self) -> Sequence[Entry]:
        from opconform.known.reading import read_known

        return read_known(self.settings.known) if self.settings.use_known else []

    def _open_client(self, backend: str | Backend) -> Client:
        from opconform.runner.client import Client
        from opconform.runner.host import in_this_process, load

        known, pool = self._users_known, self._pools[backend]
        while pool and not pool.info:
            exchange([each for each in self._pools.values() if each], wait=True)
        client = Client(pool or in_this_process(backend), backend, self.settings, known)
        if any(other.info.label == client.info.label for other in self._clients.values()):
            raise CannotStart(f"two backends are called {client.info.label}; give one label=NAME")
        if client.info.operators:
            load(client.info.source)
        return client


def _in_order(results: Iterable[tuple[int, Result]]) -> Iterator[Result]:
    early: dict[int, Result] = {}
    due = 0
    for index, result in results:
        early[index] = result
        while due in early:
            yield early.pop(due)
            due += 1


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def recorded(
    results: Sequence[Result],
    backends: Mapping[str, Mapping[str, Any]],
    *,
    began: str = "",
    seed: int = 0,
    complete: bool = True,
) -> Run:
    """`results` as a run on this machine."""
    from importlib.metadata import version

    versions = {"opconform": opconform.__version__, "python": platform.python_version()}
    versions |= {package: version(package) for package in ("numpy", "onnx")}
    machine = f"{platform.system()} {platform.release()} {platform.machine()}"
    return Run(results, backends, began or now(), seed, machine, versions, complete)

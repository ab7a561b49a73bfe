"""One started backend within a run: how a check reaches it, and how its result is completed."""

import contextlib
import copy
import shlex
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from opconform.adapter.execution import Job
from opconform.casefile.case import Case
from opconform.casefile.files import builtin_suite
from opconform.common.observation import Observation
from opconform.common.result import FAILURES, Result
from opconform.known.entries import Entry
from opconform.known.marking import KnownFailures
from opconform.known.reading import read_adapters
from opconform.runner import wire
from opconform.runner.host import Host
from opconform.runner.payload import Payload, packed
from opconform.runner.selection import PlannedCheck
from opconform.runner.settings import Settings
from opconform.runner.worker_pool import Answered, Request, WorkerPool, close, exchange


class Client:
    def __init__(
        self, executor: WorkerPool | Host, given: object, settings: Settings, known: Sequence[Entry]
    ) -> None:
        assert executor.info
        self.info = info = executor.info
        self.target = info.target
        self.pool = executor if isinstance(executor, WorkerPool) else None
        self.answers: deque[Answered] = self.pool.answers if self.pool else deque()
        self._executor, self._settings = executor, settings
        own = read_adapters(info.known_failures) if settings.use_known else []
        self.known = KnownFailures([*known, *own], self.target)
        self.control: Client | None = None
        self._given = given

    def lacks(self, case: Case) -> str | None:
        """An operator of `case` that the backend is known not to have."""
        has = self.info.limited_to
        return None if has is None else next((node.op for node in case.nodes if node.op not in has), None)

    def submit(self, ticket: Any, check: PlannedCheck, job: Job | Payload, sources: Sequence[str]) -> None:
        """The observation will appear in `answers`."""
        if isinstance(self._executor, Host):
            seen = self._executor.execute(job.opened() if isinstance(job, Payload) else job)
            self.answers.append(Answered(ticket, seen))
        else:
            self._executor.backlog.append(Request(ticket, wire.frame((job, sources)), check))

    def observe(self, job: Job, folder: str) -> Observation:
        """Waits for it. `folder` is for large arrays on their way."""
        if isinstance(self._executor, Host):
            return self._executor.execute(job)
        payload = packed(job, folder)
        self._executor.backlog.append(Request(ticket=None, data=wire.frame((payload, ())), check=None))
        while not self.answers:
            exchange([self._executor], wait=True)
        payload.discard()
        if not isinstance(seen := self.answers.popleft().seen, Payload):
            return seen
        opened: Observation = seen.opened()
        seen.discard()
        return opened

    def complete(self, result: Result, case: Case, sources: Sequence[str]) -> Result:
        """Add what the verdict cannot know: whether the outcome is expected, and how to see it again."""
        result = self.known.mark(result)
        if result.status in FAILURES or result.unexpected:
            result = replace(result, rerun=self.rerun([(case, result.id)], sources))
        return result

    def rerun(self, checks: Sequence[tuple[Case, str]], sources: Sequence[str] = ()) -> str:
        """The command that runs these cases' checks, by id, in one worker. Empty if no command would do."""
        given = self._settings.case_arguments
        if given is None or not isinstance(self._given, str):
            return ""
        loading = {tuple(_loading(case, given)) for case, _ in checks}
        borrowed = [word for source in sources if source.endswith(".py") for word in ("--ops", source)]
        words = [*(loading.pop() if len(loading) == 1 else given), "-b", self._given]
        words += [*self._settings.arguments(), *borrowed]
        if len(checks) > 1:
            words += ["-j", "1"]
        return f"opconform run {shlex.join([*words, *(w for _, check in checks for w in ('--id', check))])}"

    def aside(self) -> "Client":
        """For a second schedule, which must leave this client's workers and answers to the first."""
        other = copy.copy(self)
        other.pool, other.answers, other.control = None, deque(), None
        return other

    @contextlib.contextmanager
    def with_a_fresh_worker(self) -> Iterator["Client"]:
        """A client like this one, with one worker that has run nothing. Raises CannotStart."""
        assert self.pool
        pool = self.pool.spare()
        try:
            while not pool.info:
                exchange([pool], wait=True)
            fresh = self.aside()
            fresh.pool, fresh.answers, fresh._executor = pool, pool.answers, pool
            yield fresh
        finally:
            close([pool])


def _loading(case: Case, given: Sequence[str]) -> Sequence[str]:
    """The shortest arguments that load `case` under the same id. `--set` may need the other files."""
    if "--set" in given:
        return given
    if case.path == builtin_suite() / case.file:
        return []
    return [str(case.path)] if case.file == case.path.name else given

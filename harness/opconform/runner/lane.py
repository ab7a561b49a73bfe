"""One started backend within a run: how a check reaches it, and how its result is completed."""

import contextlib
import copy
import shlex
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from opconform.adapter.execution import Job
from opconform.casefile.files import builtin_suite
from opconform.casefile.model import Case
from opconform.known.entries import Entry
from opconform.known.marking import KnownFailures
from opconform.known.reading import read_adapters
from opconform.model.observation import Observation
from opconform.model.result import FAILURES, Result
from opconform.runner import wire
from opconform.runner.host import Host
from opconform.runner.parcel import Parcel, packed
from opconform.runner.pool import Answered, Pool, Request, close, exchange
from opconform.runner.selection import PlannedCheck
from opconform.runner.settings import Settings


class Lane:
    def __init__(
        self, runner: Pool | Host, given: object, settings: Settings, known: Sequence[Entry]
    ) -> None:
        assert runner.info
        self.info = info = runner.info
        self.target = info.target
        self.pool = runner if isinstance(runner, Pool) else None
        self.answers: deque[Answered] = self.pool.answers if self.pool else deque()
        self._runner, self._settings = runner, settings
        own = read_adapters(info.known_failures) if settings.use_known else []
        self.known = KnownFailures([*known, *own], self.target)
        self.control: Lane | None = None
        self._given = given

    def lacks(self, case: Case) -> str | None:
        """An operator of `case` that the backend is known not to have."""
        has = self.info.limited_to
        return None if has is None else next((node.op for node in case.nodes if node.op not in has), None)

    def submit(self, ticket: Any, check: PlannedCheck, job: Job | Parcel, sources: Sequence[str]) -> None:
        """The observation will appear in `answers`."""
        if isinstance(self._runner, Host):
            seen = self._runner.execute(job.opened() if isinstance(job, Parcel) else job)
            self.answers.append(Answered(ticket, seen))
        else:
            self._runner.backlog.append(Request(ticket, wire.frame((job, sources)), check))

    def observe(self, job: Job, folder: str) -> Observation:
        """Waits for it. `folder` is for large arrays on their way."""
        if isinstance(self._runner, Host):
            return self._runner.execute(job)
        parcel = packed(job, folder)
        self._runner.backlog.append(Request(None, wire.frame((parcel, ())), None))
        while not self.answers:
            exchange([self._runner], wait=True)
        parcel.discard()
        if not isinstance(seen := self.answers.popleft().seen, Parcel):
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
        words += [*self._settings.arguments(), *borrowed, *["-j", "1"] * (len(checks) > 1)]
        return f"opconform run {shlex.join([*words, *(w for _, check in checks for w in ('--id', check))])}"

    def aside(self) -> "Lane":
        """For a second schedule, which must leave this lane's workers and answers to the first."""
        other = copy.copy(self)
        other.pool, other.answers, other.control = None, deque(), None
        return other

    @contextlib.contextmanager
    def with_a_fresh_worker(self) -> Iterator["Lane"]:
        """A lane like this one, with one worker that has run nothing. Raises CannotStart."""
        assert self.pool
        pool = self.pool.spare()
        try:
            while not pool.info:
                exchange([pool], wait=True)
            fresh = self.aside()
            fresh.pool, fresh.answers, fresh._runner = pool, pool.answers, pool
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

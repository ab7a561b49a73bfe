"""The main process's loop: pass each check from a judge to a worker and back."""

import time
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from opconform.casefile.case import Problem
from opconform.check.results import about
from opconform.common.observation import Observation
from opconform.common.result import CRASH, FAILURES, TIMEOUT, UNSUPPORTED, Result
from opconform.known.entries import Entry
from opconform.known.marking import WITNESS_SEED, witness_directions
from opconform.runner.client import Client
from opconform.runner.control import controlled
from opconform.runner.judge import Reply, SeededCase
from opconform.runner.judge_pool import JudgePool, OpenCase
from opconform.runner.payload import Payload
from opconform.runner.selection import PlannedCheck
from opconform.runner.settings import Settings
from opconform.runner.worker_pool import History, exchange

# The most that may be prepared and not yet judged, for each judge. A check's reference takes several times
# its job's bytes, and those are not known until the job is made.
WINDOW_CHECKS, WINDOW_BYTES, UNPREPARED = 512, 32 << 20, 96
SLICE = 0.02  # seconds of preparing between two looks at the workers
NAP = 0.004  # seconds in which news gathers, since waking for each piece would cost more than handling it


@dataclass(slots=True)
class Ticket:
    place: "Place"
    client: Client
    opened: OpenCase
    check: PlannedCheck
    sources: tuple[str, ...]
    witnesses: list[Entry]  # that must be heard before its result is complete
    size: int | None = None  # once its job is made
    payload: Payload | None = None  # that is on its way
    history: History | None = None


class AwaitingControl(NamedTuple):
    """A failure that waits for its control."""

    ticket: Ticket
    result: Result


# What a check is run for: its position among the checks, the entry whose witness it is, or as a control.
Place = int | Entry | AwaitingControl


class Judged(NamedTuple):
    place: int
    check: PlannedCheck
    result: Result
    history: History | None  # what its worker had run before


class Schedule:
    def __init__(
        self, settings: Settings, judges: JudgePool, problems: list[Problem], calls_witnesses: bool = True
    ) -> None:
        self._settings, self._judges = settings, judges
        self._problems, self._calls_witnesses = problems, calls_witnesses
        self._begin({})

    def _begin(self, clients: Mapping[str, Client]) -> None:
        self._clients = clients
        self._targets = {label: client.target for label, client in clients.items()}
        self._latest: OpenCase | None = None  # kept, since the next check is often of the same case
        self._holders = Counter[OpenCase]()
        self._open = self._unprepared = self._bytes = 0
        self._witness_results: dict[tuple[Client, Entry], list[Result]] = {}  # so far
        self._held: list[tuple[Ticket, Result]] = []

    def results(
        self, checks: Iterable[PlannedCheck], clients: Mapping[str, Client]
    ) -> Generator[Judged, None, None]:
        self._begin(clients)
        judges, pools = self._judges, [client.pool for client in clients.values() if client.pool]
        waiting = enumerate(checks)
        more = True
        try:
            while more or self._open:
                more = more and self._prepare_some(waiting)
                if more:
                    judges.grow_if_busy()
                if self._open:
                    has_news = judges.replies or any(client.answers for client in clients.values())
                    is_idle = not (has_news or (more and self._has_room))
                    judges.flush()
                    if is_idle and judges.processes and self._open > UNPREPARED:
                        time.sleep(NAP)
                    exchange(pools, wait=is_idle, others=judges.processes)
                    judges.poll()
                yield from self._take_replies()
                for client in clients.values():
                    while client.answers:
                        ticket, seen, history = client.answers.popleft()
                        ticket.history = history
                        self._ask(ticket, seen)
                        yield from self._take_replies()
        finally:
            for client in clients.values():
                client.answers.clear()
            for pool in pools:
                pool.abandon()
            judges.abandon()

    @property
    def _has_room(self) -> bool:
        # However large the checks, each backend may have two under way.
        if self._open < 2 * len(self._clients):
            return True
        judges = len(self._judges.processes) + 1
        return (
            self._open < WINDOW_CHECKS * judges
            and self._bytes < WINDOW_BYTES * judges
            and self._unprepared < UNPREPARED * judges
        )

    def _prepare_some(self, waiting: Iterator[tuple[int, PlannedCheck]]) -> bool:
        """False once there are no more."""
        until = time.monotonic() + SLICE
        while self._has_room and time.monotonic() < until:
            if (entry := next(waiting, None)) is None:
                return False
            index, check = entry
            client = self._clients[check.backend]
            witnesses = self._call_witnesses(client, check) if self._calls_witnesses else []
            self._prepare(client, index, check, witnesses)
            while self._judges.replies and not self._judges.replies[0][1].result:
                self._submit(*self._judges.replies.popleft())
            if not client.pool:  # in this process a crash or a debugger must find nothing else under way
                break
        return True

    def _call_witnesses(self, client: Client, check: PlannedCheck) -> list[Entry]:
        """Of the known failures that name this check. One that kills its process needs a worker."""
        unheard = client.known.unheard(Result(**about(check.case, check.backend, check.direction), status=""))
        entries = [entry for entry in unheard if client.pool or {CRASH, TIMEOUT}.isdisjoint(entry.statuses)]
        for entry in entries:
            if entry.witness and (client, entry) not in self._witness_results:
                self._witness_results[client, entry] = []
                for direction in witness_directions(entry):
                    self._prepare(
                        client,
                        entry,
                        PlannedCheck(entry.witness(), check.backend, direction, WITNESS_SEED),
                        [],
                    )
        return entries

    def _prepare(self, client: Client, place: Place, check: PlannedCheck, witnesses: list[Entry]) -> None:
        case = check.case
        sources = tuple(
            other.info.source
            for other in self._clients.values()
            if other.info.operators
            and other is not client
            and any(node.op in other.info.operators for node in case.nodes + case.equivalent)
        )
        ticket = Ticket(place, client, self._opened_for(check), check, sources, witnesses)
        self._open += 1
        self._unprepared += 1
        lacking = client.lacks(case)  # so that a few kernels do not pay for the whole suite's inputs
        self._ask(
            ticket, Observation(stopped=UNSUPPORTED, message=f"no kernel for {lacking}") if lacking else None
        )

    def _opened_for(self, check: PlannedCheck) -> OpenCase:
        case, seed = check.case, self._settings.seed if check.seed is None else check.seed
        if self._latest is None or self._latest.seeded[:2] != (case, seed):
            if self._latest:
                self._let_go(self._latest)
            is_trivial = all(client.lacks(case) for client in self._clients.values())
            self._latest = self._judges.open(SeededCase(case, seed, self._targets), is_trivial)
            self._holders[self._latest] += 1
        self._holders[self._latest] += 1
        return self._latest

    def _let_go(self, opened: OpenCase) -> None:
        self._holders[opened] -= 1
        if not self._holders[opened]:
            del self._holders[opened]
            self._judges.close(opened)

    def _ask(self, ticket: Ticket, seen: Observation | Payload | None) -> None:
        _hand_over(ticket, seen)
        self._judges.ask(ticket, ticket.opened, ticket.check.backend, ticket.check.direction, seen)

    def _take_replies(self) -> Iterator[Judged]:
        while self._judges.replies:
            ticket, reply = self._judges.replies.popleft()
            if reply.result:
                self._problems += reply.problems
                self._conclude(ticket, reply.result)
                yield from self._completed()
            else:
                self._submit(ticket, reply)

    def _submit(self, ticket: Ticket, reply: Reply) -> None:
        assert reply.job
        ticket.size = reply.size
        self._bytes += reply.size
        self._unprepared -= 1
        _hand_over(ticket, reply.job)
        ticket.client.submit(ticket, ticket.check, reply.job, ticket.sources)

    def _conclude(self, ticket: Ticket, result: Result) -> None:
        self._open -= 1
        self._unprepared -= ticket.size is None
        self._bytes -= ticket.size or 0
        _hand_over(ticket, None)
        self._let_go(ticket.opened)
        if isinstance(entry := ticket.place, AwaitingControl):
            self._held.append((entry.ticket, controlled(entry.result, result)))
            return
        if isinstance(entry, int):
            if (control := ticket.client.control) and result.status in FAILURES:
                check = ticket.check._replace(backend=control.info.label)
                self._prepare(control, AwaitingControl(ticket, result), check, [])
            else:
                self._held.append((ticket, result))
            return
        self._witness_results[ticket.client, entry].append(result)
        if len(self._witness_results[ticket.client, entry]) == len(witness_directions(entry)):
            ticket.client.known.hear(entry, self._witness_results.pop((ticket.client, entry)))

    def _completed(self) -> Iterator[Judged]:
        """The results that wait for no witness."""
        held, self._held = self._held, []
        for ticket, result in held:
            if any((ticket.client, entry) in self._witness_results for entry in ticket.witnesses):
                self._held.append((ticket, result))
            elif isinstance(ticket.place, int):
                result = ticket.client.complete(result, ticket.check.case, ticket.sources)
                yield Judged(ticket.place, ticket.check, result, ticket.history)


def _hand_over(ticket: Ticket, following: object) -> None:
    """A check's payload has served once the next is there."""
    if ticket.payload:
        ticket.payload.discard()
    ticket.payload = following if isinstance(following, Payload) else None

"""Whether failures are their checks' own. A kernel can spoil its process, and fail every check after it.

Right values are always believed, so a green run pays nothing. Unexpected failures are held back, and a sample
of them is run again in one fresh worker, the latest first: one that spoilt the others then comes after them.
If they all fail again, and a check that had passed still does, all are let through. If not, `culprits.py`
finds out the truth of each.
"""

import contextlib
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from opconform.common.result import CRASH, PASS, TIMEOUT, Result
from opconform.runner.client import Client
from opconform.runner.culprits import Afresh, CulpritSearch, fails
from opconform.runner.discovery import CannotStart
from opconform.runner.schedule import Judged
from opconform.runner.selection import PlannedCheck

_SHARE = 0.1  # of the time that starting workers may take, and of the failures that are run again
_FEW, _FEW_SECONDS = 16, 1.0  # so many cost too little to matter
_LEAST_PATIENCE = 3.0  # seconds for which failures are gathered
_STREAK = 8  # failures in a row, which are looked into at once on a backend that has just spoilt a worker


@dataclass
class _Backend:
    failures: list[Judged] = field(default_factory=list)
    rejections: list[Judged] = field(default_factory=list)  # right ones, but a spoilt worker rejects all
    since: float | None = None  # when the first of either came
    canary: Judged | None = None  # the quickest check that has passed, to ask a worker whether it is sound
    streak: int = 0
    is_unsteady: bool = False
    looked: float | None = None  # when it last cost a fresh worker

    def holds(self, each: Judged) -> bool:
        """Takes note of a result, and says whether it must wait."""
        result = each.result
        if fails(result) and not result.known:
            self.failures.append(each)
            self.streak += 1
        elif result.status == PASS and result.invalid:
            self.rejections.append(each)
        else:
            if result.status == PASS and result.used is not None:
                self.streak = 0
                if not self.canary or result.seconds < self.canary.result.seconds:
                    self.canary = each
            return False
        self.since = self.since or time.monotonic()
        return True

    def emptied(self) -> list[Judged]:
        held = sorted(self.failures + self.rejections, key=lambda each: each.place)
        self.failures, self.rejections, self.since, self.streak = [], [], None, 0
        return held


class Vetting:
    def __init__(self, afresh: Afresh) -> None:
        self._afresh = afresh
        self._backends: dict[Client, _Backend] = defaultdict(_Backend)

    def results(
        self, judged: Iterator[Judged], clients: Mapping[str, Client]
    ) -> Iterator[tuple[int, Result]]:
        self.unvetted()
        count = 0
        for count, each in enumerate(judged, 1):
            client = clients[each.check.backend]
            backend = self._backends[client]
            if not (client.pool and backend.holds(each)):
                yield each.place, each.result
            if client.pool and backend.failures and count > 1:
                client.pool.start_a_spare()
            is_streak = backend.is_unsteady and backend.streak >= _STREAK
            if backend.since and (is_streak or time.monotonic() - backend.since > _patience(client)):
                yield from self._released(client, backend)
        for client, backend in self._backends.items():
            if count > 1 or _can_afford_a_worker(client, backend):
                yield from self._released(client, backend)
        yield from self.unvetted()

    def unvetted(self) -> list[tuple[int, Result]]:
        """The results that are still held, as they were seen."""
        return [
            (each.place, each.result) for backend in self._backends.values() for each in backend.emptied()
        ]

    def _released(self, client: Client, backend: _Backend) -> list[tuple[int, Result]]:
        true: Mapping[int, Result] = {}
        if backend.failures:
            with contextlib.suppress(CannotStart):  # the run's own next worker will say so
                true = self._vetted(client, backend)
            backend.looked = time.monotonic()
        return [(each.place, true.get(each.place, each.result)) for each in backend.emptied()]

    def _vetted(self, client: Client, backend: _Backend) -> Mapping[int, Result]:
        """The results that differ from what was seen, by place."""
        assert client.pool
        canary = backend.canary.check if backend.canary else None
        gone = {} if backend.is_unsteady else self._not_repeating(client, backend.failures, canary)
        if gone is None:
            return {}
        search = CulpritSearch(client, self._afresh, backend.failures, gone, canary)
        true = search.true_results()
        backend.is_unsteady = bool(true)
        if true:
            client.pool.replace_workers()
        return true | search.rejections_anew(backend.rejections)

    def _not_repeating(
        self, client: Client, failures: Sequence[Judged], canary: PlannedCheck | None
    ) -> dict[int, Result] | None:
        """The results of those in a sample that do not fail again. None if all do, in a sound worker."""
        assert client.pool
        sample = _sample(failures, client.pool.start_seconds)
        after = [canary] if canary and len(sample) > 1 else []
        # The first may itself spoil the worker. With no canary to tell, a second worker begins elsewhere.
        for tried in [sample] if canary or len(sample) < 2 else [sample, sample[len(sample) // 2 :]]:
            again = list(self._afresh([*(each.check for each in tried), *after]))
            gone = {each.place: result for each, result in zip(tried, again) if not fails(result)}
            if gone or any(map(fails, again[len(tried) :])):
                return gone
        return None


def _patience(client: Client) -> float:
    assert client.pool
    return max(_LEAST_PATIENCE, client.pool.start_seconds / _SHARE)


def _can_afford_a_worker(client: Client, backend: _Backend) -> bool:
    """For a lone check, as under xdist, which cannot pay for one each time."""
    if not any(each.history for each in backend.failures):
        return False
    return backend.is_unsteady or not backend.looked or time.monotonic() - backend.looked > _patience(client)


def _sample(failures: Sequence[Judged], start_seconds: float) -> list[Judged]:
    """The latest first. One of each kind is chosen before a second of any."""

    def cost(each: Judged) -> float:
        return each.result.seconds + start_seconds * (each.result.status in (CRASH, TIMEOUT))

    seen: Counter[tuple[str, ...]] = Counter()
    turns = {}
    for each in reversed(failures):
        kind = each.result.op, each.result.direction, each.result.status, each.result.symptom
        # One that came first in its worker can only be flaky, which is rarer than being spoilt. The rest are
        # taken at doubling distances from the end, so as to spread them.
        turns[each.place] = (each.history is None, seen[kind].bit_count() > 1, seen[kind])
        seen[kind] += 1
    chosen, seconds = set[int](), max(_FEW_SECONDS, _SHARE * sum(map(cost, failures)))
    for each in sorted(failures, key=lambda each: turns[each.place]):
        if len(chosen) < max(_FEW, _SHARE * len(failures)) and (cost(each) <= seconds or not chosen):
            chosen.add(each.place)
            seconds -= cost(each)
    return [each for each in reversed(failures) if each.place in chosen]

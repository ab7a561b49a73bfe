"""Running generated cases, and turning their failures into one finding for each cause."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass

from opconform.common.result import CRASH, FAILURES, TIMEOUT
from opconform.tools.fuzz.causes import Cause, cause_of
from opconform.tools.fuzz.generator import Generator
from opconform.tools.fuzz.known import KnownCauses
from opconform.tools.shrink.failure import Bench, Failure, manner_of
from opconform.tools.shrink.shrinker import Shrinker

_BATCH = 32  # cases; fixed, since the generator learns between batches


@dataclass(frozen=True)
class Finding:
    failure: Failure
    remark: str = ""


class Campaign:
    def __init__(
        self,
        bench: Bench,
        generator: Generator,
        known: KnownCauses,
        directions: Collection[str],
        found: Callable[[Finding], None],
    ) -> None:
        """`found` is called with each finding as soon as there is one."""
        self.cases = 0
        self.statuses = Counter[str]()
        self.known_skipped = 0  # causes
        self.unrepeated = 0  # failures that passed when they were run again
        self._bench, self._generator, self._known = bench, generator, known
        self._directions, self._found = directions, found
        self._causes: list[Cause] = []
        self._sightings = Counter[object]()

    def run(self, most: float) -> None:
        """Until `most` cases have run, or a KeyboardInterrupt."""
        while self.cases < most:
            batch = [self._generator.next() for _ in range(int(min(_BATCH, most - self.cases)))]
            checks = [
                (seen, direction)
                for seen in batch
                for direction in seen.case.directions
                if direction in self._directions
            ]
            results = self._bench.run([(seen.case, direction) for seen, direction in checks])
            self.cases += len(batch)
            self.statuses.update(result.status for result in results)
            failures: dict[int, Failure] = {}  # a wrong forward pass explains its backward one
            learnt = None
            for (seen, _), result in zip(checks, results):
                if seen is not learnt:
                    self._generator.learn(learnt := seen, result)
                if result.status in FAILURES:
                    failures.setdefault(id(seen), Failure(seen, result))
            for failure in failures.values():
                self._investigate(failure)

    def _investigate(self, failure: Failure) -> None:
        shrinker = Shrinker(self._bench, failure)
        try:
            # Finding the guilty nodes is cheap, unless each attempt costs a worker.
            if failure.result.status not in (CRASH, TIMEOUT) and len(failure.case.nodes) > 1:
                shrinker.trace_back()
                shrinker.isolate()
            if not self._is_worth_shrinking(shrinker.best) or not self._repeats(shrinker.best):
                return
            shrinker.shrink()
            self._conclude(shrinker.best)
        except KeyboardInterrupt:
            if not (self._suspect(shrinker.best) or self._known.may_cover(shrinker.best)):
                self._found(Finding(shrinker.best, "The run ended before this was fully shrunk."))
            raise

    def _suspect(self, failure: Failure) -> Cause | None:
        """An earlier cause that may be behind this failure, which is not shrunk."""
        own = cause_of(failure)
        for cause in self._causes:
            if cause.manner.resembles(own.manner) and set(cause.operators) <= set(own.operators):
                return cause
        return None

    def _is_worth_shrinking(self, failure: Failure) -> bool:
        """Ever more rarely as the like of it comes again, but never not at all: it may have another cause."""
        own = cause_of(failure)
        if failure.result.status in (CRASH, TIMEOUT):
            earlier = self._suspect(failure)
        else:
            earlier = next((cause for cause in self._causes if cause.explains(own)), None)
        key = earlier or (own.operators, own.direction, own.manner)
        self._sightings[key] += 1
        count = self._sightings[key]
        return count.bit_count() == 1 and (not earlier or count.bit_length() % 4 == 1 < count)

    def _repeats(self, failure: Failure) -> bool:
        for _ in range(2):
            (again,) = self._bench.run([(failure.case, failure.result.direction)])
            if again.status in FAILURES and manner_of(again).symptom == failure.manner.symptom:
                return True
        self.unrepeated += 1
        return False

    def _conclude(self, failure: Failure) -> None:
        own = cause_of(failure)
        if any(cause.explains(own) or own.explains(cause) for cause in self._causes):
            return
        if self._known.covers(failure):
            self.known_skipped += 1
        else:
            self._found(Finding(failure, self._bench.optimiser_remark(failure)))
        self._causes.append(own)

"""Which checks of the loaded cases are run."""

from __future__ import annotations

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from opconform.runner.keywords import keyword_test

if TYPE_CHECKING:
    from opconform.casefile.case import Case

SHARED = "shared/"  # the folder of the built-in cases that one definition gives to many operators


class PlannedCheck(NamedTuple):
    case: Case
    backend: str  # its label
    direction: str
    seed: int | None = None  # if not the run's

    @property
    def id(self) -> str:
        return self.case.check_id(self.backend, self.direction)


class Shard(NamedTuple):
    number: int  # from 1
    total: int

    @classmethod
    def parse(cls, text: str) -> Shard:
        number, _, total = (part.strip() for part in text.partition("/"))
        if not (number.isdecimal() and total.isdecimal() and 1 <= int(number) <= int(total)):
            raise ValueError(f"{text!r} is not I/N with I from 1 to N")
        return cls(int(number), int(total))

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Each field that is set narrows the checks."""

    ops: tuple[str, ...] = ()  # each is an operator that a case must use, or a whole graph's `A+B`
    dtypes: tuple[str, ...] = ()
    directions: tuple[str, ...] = ()
    tiers: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()  # of checks, or of cases
    keywords: str = ""
    sample: int | None = None
    shard: Shard | None = None

    @property
    def operators(self) -> set[str]:
        """For the loader, which then reads only the files that mention one."""
        return {part for op in self.ops for part in op.split("+")}

    def checks(self, cases: Iterable[Case], backends: Sequence[str]) -> list[PlannedCheck]:
        """In case order. The sample is taken before the shard, so that shards add up to the whole."""
        checks = list(self._matching(cases, backends))
        if self.sample:
            checks = _sample(checks, self.sample)
        if self.shard:
            # Dealt in turn, which evens out costly neighbours and leaves no shard empty without need.
            turns = {case: turn for turn, case in enumerate(dict.fromkeys(check.case for check in checks))}
            checks = [
                check for check in checks if turns[check.case] % self.shard.total == self.shard.number - 1
            ]
        return checks

    def terms(self) -> tuple[str, ...]:
        """What narrows the run, the shard apart, as a command line would say it."""
        named = {"--op": self.ops, "--dtype": self.dtypes, "--direction": self.directions, "--id": self.ids}
        named["--tier"] = self.tiers
        terms = [f"{option} {','.join(sorted(values))}" for option, values in named.items() if values]
        terms += [
            f"{option} {value}"
            for option, value in (("-k", self.keywords), ("--sample", self.sample))
            if value
        ]
        return tuple(terms)

    def _matching(self, cases: Iterable[Case], backends: Sequence[str]) -> Iterator[PlannedCheck]:
        wanted, ids = keyword_test(self.keywords), set(self.ids)
        for case in cases:
            if self.ops and not any(covers(op, case.op) for op in self.ops):
                continue
            if (self.dtypes and case.dtype not in self.dtypes) or (
                self.tiers and case.tier not in self.tiers
            ):
                continue
            directions = [each for each in case.directions if not self.directions or each in self.directions]
            for check in (
                PlannedCheck(case, backend, direction) for backend in backends for direction in directions
            ):
                if ids and check.id not in ids and case.id not in ids:
                    continue
                if not self.keywords or wanted(f"{check.id} {case.op}"):
                    yield check


def covers(wanted: str, op: str) -> bool:
    return wanted == op or wanted in op.split("+")


def _sample(checks: Sequence[PlannedCheck], count: int) -> list[PlannedCheck]:
    """`count` checks for each operator and backend; the same ones on every backend and every machine."""
    groups: dict[tuple[str, str], list[PlannedCheck]] = defaultdict(list)
    for check in checks:
        # Nearly every graph has an `op` of its own, so a file's graphs count as one operator.
        kind = check.case.op if len(check.case.nodes) == 1 else check.case.file
        groups[kind, check.backend].append(check)
    chosen = set[PlannedCheck]()
    for group in groups.values():
        # The shared cases are large, and would also push out of the sample what baselines hold.
        own = [check for check in group if not check.case.file.startswith(SHARED)]
        chosen.update(_spread(own or group, count))
    return [check for check in checks if check in chosen]


def _spread(checks: Sequence[PlannedCheck], count: int) -> Iterator[PlannedCheck]:
    """Each pick is of the dtype, then the direction, then the case that has been picked least so far.

    Among equals float32 goes first, as the dtype that every backend has.
    """
    left = sorted(checks, key=lambda check: zlib.crc32(f"{check.case.id} {check.direction}".encode()))
    left.sort(key=lambda check: (check.case.dtype != "float32", "float" not in check.case.dtype))
    picked: Counter[object] = Counter()

    def traits(check: PlannedCheck) -> tuple[object, ...]:
        return check.case.dtype, check.direction, (check.case.file, check.case.name)

    for _ in range(min(count, len(left))):
        best = min(left, key=lambda check: [picked[trait] for trait in traits(check)])
        left.remove(best)
        picked.update(traits(best))
        yield best

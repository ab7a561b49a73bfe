"""Failures in groups that seem to have one cause each, the worst first."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from opconform.common import result as words
from opconform.common.result import CORE, INVALID, PASS, SYMPTOMS, TIERS, UNSUPPORTED, Result
from opconform.common.run import Run
from opconform.common.variants import words_of
from opconform.report.causes import DTYPE, MESSAGE, VARIANT, Blame, causes, is_alike, is_failure, operators_of
from opconform.report.conditions import elements, what_sets_apart
from opconform.report.text import counted, first_line

# In the order of their rank within a tier. A wrong answer does harm in silence, and so comes before a crash.
IN_WORDS = {
    words.WRONG: "wrong values",
    words.NON_FINITE: "NaN or infinity",
    words.SHAPE: "wrong shape",
    words.DTYPE: "wrong dtype",
    words.MEMORY: "wrong use of memory",
    words.CRASH: "crash",
    words.TIMEOUT: "timeout",
    words.REJECTED: "valid input rejected",
    words.IMPRECISE: "imprecise values",
    words.LOWERING: "not optimised as expected",
    words.ACCEPTED: "invalid input accepted",
}
_RANKS = {symptom: rank for rank, symptom in enumerate(IN_WORDS)}
_NAMED_OPERATORS, _LONGEST_REASON = 3, 160


@dataclass(frozen=True)
class FailureGroup:
    key: str
    cause: Blame | None  # None for the failures that one entry expects
    members: Sequence[Result]
    ran: Sequence[Result]  # all that its backend ran

    @property
    def backend(self) -> str:
        return self.members[0].backend

    @cached_property
    def worst(self) -> list[Result]:
        """The members of its most ordinary tier that show its gravest symptom there."""
        best = min(map(_rank, self.members))
        return [each for each in self.members if _rank(each) == best]

    @property
    def tier(self) -> str:
        return tier_of(self.worst[0])

    @property
    def smallest(self) -> Result:
        return min(
            self.worst,
            key=lambda each: (len(operators_of(each)), each.direction != "forward", elements(each), each.id),
        )

    @property
    def title(self) -> str:
        first = self.smallest
        if self.cause is None:
            return f"{first.known_kind or 'known'}: {first.known_reason}"
        how = IN_WORDS.get(first.symptom, first.status)
        if self.cause.kind == VARIANT:
            return f"{how} {words_of(self.cause.subject)}"
        if self.cause.kind != MESSAGE:
            return f"{how} in {self.cause.subject}"
        message = first_line(first.reason).removeprefix(f"{how}: ")
        if len(message) > _LONGEST_REASON:
            message = f"{message[:_LONGEST_REASON]}…"
        return f"{how}: {message}"

    @property
    def extent(self) -> str:
        """Such as `14 checks of Add, Mul and 3 more, 12 of them core`."""
        ops = [op for op, _ in Counter(each.op for each in self.members).most_common()]
        more = f" and {len(ops) - _NAMED_OPERATORS} more" if len(ops) > _NAMED_OPERATORS else ""
        checks = f"{counted(len(self.members), 'check')} of {', '.join(ops[:_NAMED_OPERATORS])}{more}"
        if not self.worst[0].tier:  # an assertion has none, and nor has a result of the first release
            return checks
        count = sum(tier_of(each) == self.tier for each in self.members)
        tier = self.tier if count == len(self.members) else f"{count:,} of them {self.tier}"
        return f"{checks}; {tier}"

    @cached_property
    def condition(self) -> str:
        """Of the members of the operator that is to blame, where it fails alone."""
        subject = self.cause.subject if self.cause else ""
        failures = [each for each in self.members if each.op == subject] or self.members
        ops, is_invalid = {each.op for each in failures}, all(each.invalid for each in failures)
        passes = [
            each for each in self.ran if each.op in ops and each.status == PASS and each.invalid == is_invalid
        ]
        if self.cause and self.cause.kind in (DTYPE, VARIANT):
            return ""
        return what_sets_apart(failures, passes) if failures[0].shapes else ""

    def admits(self, result: Result) -> bool:
        """Whether the failure of another case, such as a smaller one, would belong here."""
        if self.cause is None:
            return result.known or result.symptom in {each.symptom for each in self.members}
        subject = self.cause.subject
        is_culprit = any(subject in operators_of(each) for each in self.members)
        return is_alike(result, self.cause) and (subject in operators_of(result) or not is_culprit)

    @property
    def description(self) -> str:
        return "; ".join(filter(None, [self.extent, self.condition]))


def tier_of(result: Result) -> str:
    """A result from before there were tiers counts as core, unless its input was invalid."""
    return result.tier if result.tier in TIERS else INVALID if result.invalid else CORE


def _rank(result: Result) -> tuple[int, int]:
    return TIERS.index(tier_of(result)), _RANKS.get(result.symptom, len(SYMPTOMS))


def groups_of(results: Sequence[Result]) -> list[FailureGroup]:
    """The unexpected failures' groups by rank, and then the known ones."""
    by_backend = defaultdict(list)
    for result in results:
        if result.status != UNSUPPORTED:
            by_backend[result.backend].append(result)
    found = (group for ran in by_backend.values() for group in _of_one_backend(ran))
    return sorted(found, key=lambda g: (g.cause is None, _rank(g.worst[0]), -len(g.worst), g.key, g.backend))


def _of_one_backend(ran: Sequence[Result]) -> Iterator[FailureGroup]:
    failures, by_entry = list(filter(is_failure, ran)), defaultdict(list)
    for cause, members in causes([each for each in failures if not each.known], ran).items():
        subject = (
            _digest(cause.subject) if cause.kind == MESSAGE or len(cause.subject) > 30 else cause.subject
        )
        yield FailureGroup(key=f"{cause.symptom}/{subject}", cause=cause, members=members, ran=ran)
    for result in (each for each in failures if each.known):
        by_entry[result.known_kind, result.known_reason].append(result)
    for (kind, reason), members in by_entry.items():
        yield FailureGroup(key=f"{kind or 'known'}/{_digest(reason)}", cause=None, members=members, ran=ran)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]


def with_groups(results: Sequence[Result]) -> list[Result]:
    keys = {id(each): group.key for group in groups_of(results) for each in group.members}
    return [replace(each, group=keys[id(each)]) if id(each) in keys else each for each in results]


def grouped(run: Run) -> Run:
    return replace(run, results=with_groups(run.results))


def group_of(failure: Result, results: Sequence[Result]) -> FailureGroup:
    return next(group for group in groups_of(results) if any(each is failure for each in group.members))

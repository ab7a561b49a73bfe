"""A user's kernel as the subject of variants, and the result of each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from opconform import dtypes
from opconform.adapter.backend import Unsupported
from opconform.adapter.variants.engine import trials
from opconform.adapter.variants.subject import Arrays, Subject
from opconform.common import variants as ways
from opconform.common.graph import FORWARD, upstream_name
from opconform.common.result import CRASH, FAILURES, PASS, Result
from opconform.common.variants import Variant
from opconform.frontends.conforms import hints
from opconform.frontends.conforms.caller import Attempt
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.neighbours import Neighbours
from opconform.frontends.conforms.neighbours.sizes import holds_indices
from opconform.ops import Operator

__tracebackhide__ = True

_MOST_FAILURES = 4  # after which the rest would mostly repeat them
_NEED_ROWS_OR_FLOATS = (ways.BATCH_INVARIANT, ways.KEEPS_NAN)


class Function(Subject[Attempt]):
    """A kernel whose usual call has passed. With no `search`, only its promises count."""

    def __init__(
        self,
        comparison: Comparison,
        search: Neighbours | None,
        promises: frozenset[str],
        requires: frozenset[str],
    ) -> None:
        self._comparison, self._search, problem = comparison, search, comparison.problem
        self.usual, self.promises, self.requires = comparison.usual, promises, requires
        backward, arguments = problem.backward, problem.movable
        upstream = {y: backward.inputs[y] for y in map(upstream_name, backward.sources)} if backward else {}
        self.upstream, self.inputs = upstream, {**arguments, **upstream}
        self.free = [
            n for n, x in self.inputs.items() if dtypes.is_float(dtypes.name_of(x)) or holds_indices(x)
        ]
        self.written = {*comparison.may_modify, *problem.followed.updates.values()}.intersection(arguments)

    def call(self, variant: Variant, values: Arrays) -> Attempt:
        if not values or variant.name in ways.PROMISES:
            return self._comparison.call(variant, values=values)
        return self._on(values).call(variant)

    def reference(self, values: Arrays) -> Arrays:
        return self._comparison.problem.plain_results(values)

    def neighbours(self) -> Iterable[tuple[Variant, Arrays]]:
        return self._search or ()

    def results(self, passes: Sequence[Result]) -> Iterator[Result]:
        """`passes` are those of the usual call."""
        failures, untested = 0, set(self.promises.intersection(_NEED_ROWS_OR_FLOATS))
        for call in trials(self, is_thorough=self._search is not None):
            untested.discard(call.variant.name)
            for result in self._results_of(call, passes):
                yield result
                if result.status in FAILURES:
                    failures += 1
                    if self._search:
                        self._search.note_failure(call.variant)
                if failures == _MOST_FAILURES or result.status == CRASH:
                    return
        for promise in sorted(untested):
            about = self._comparison.named(Variant(promise), FORWARD)
            yield Result(**about, status=PASS, weak=True, blind=True, weak_reason=hints.untested(promise))

    def _on(self, values: Arrays) -> Comparison:
        if not (other := self._comparison.problem.on(values)):
            raise Unsupported("the reference does not take those values")
        return replace(self._comparison, problem=other)

    def _results_of(self, call: Attempt, passes: Sequence[Result]) -> list[Result]:
        comparison = self._comparison
        if not call.needs_verdict(self.usual):
            alike = [] if call.control else [each for each in passes if each.direction in call.samples]
            return [replace(each, **comparison.named(call.variant, each.direction)) for each in alike]
        if call.variant.name in ways.PROMISES and call.refusal:
            return [comparison.refused(call)]
        if not call.changed_inputs:
            return list(comparison.results(_with_broken(call)))
        # The values are not the user's own, so a failure that another call has on them counts for nothing.
        other = self._on(call.changed_inputs)
        results = [result for result in other.results(call) if not result.weak]
        if _fails(results) and not call.refusal:
            if call.control and _fails(other.results(call.control)):
                return []
            if not isinstance(other.problem.reference, Operator) and _fails_itself(other):
                return []
        return results


def _with_broken(call: Attempt) -> Attempt:
    samples = {
        direction: replace(sample, broken={y: how for y, how in call.broken.items() if y in sample.values})
        for direction, sample in call.samples.items()
    }
    return replace(call, samples=samples)


def _fails_itself(other: Comparison) -> bool:
    itself, variant = other.of_the_reference(), Variant(ways.OTHER_VALUES)
    return other.problem.once(_fails_itself, lambda: _fails(itself.results(itself.call(variant))))


def _fails(results: Iterable[Result]) -> bool:
    return any(result.status in FAILURES for result in results)

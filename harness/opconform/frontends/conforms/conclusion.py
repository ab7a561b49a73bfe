"""All the results of one kernel, in the order in which they are worth having."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from opconform.common import variants as ways
from opconform.common.graph import BACKWARD, Program
from opconform.common.result import FAILURES, PASS, Result
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.layers import by_layers
from opconform.frontends.conforms.neighbours import Neighbours
from opconform.frontends.conforms.neighbours.unseen import remarks
from opconform.frontends.conforms.other_upstreams import under_other_upstreams
from opconform.frontends.conforms.self_check import self_checked
from opconform.frontends.conforms.thorough import Function

__tracebackhide__ = True

# Given the failures of the usual call and the backward program that they are of, it returns them anew.
Saving = Callable[[Sequence[Result], Program | None], Sequence[Result]]
_PROMISES = tuple(each for each in ways.PROMISES if each != ways.UNUSED_CACHE)


@dataclass(frozen=True)
class Terms:
    thorough: bool
    requires: frozenset[str]
    promises: frozenset[str]

    @classmethod
    def of(cls, thorough: bool, requires: Iterable[str] | str, promises: Iterable[str] | str) -> "Terms":
        """Raises ValueError."""
        required = ways.declared("requires", requires, ways.REQUIREMENTS)
        return cls(thorough, required, ways.declared("promises", promises, _PROMISES))


def results_of(comparison: Comparison, terms: Terms, saving: Saving | None = None) -> Iterator[Result]:
    """Only a kernel that passes as usual is called in variants."""
    usual = comparison.usual
    if usual.refusal:
        yield comparison.refused(usual)
        return
    results, backward = (
        list(self_checked(comparison, list(comparison.results(usual)), usual)),
        usual.backward,
    )
    if results[-1].direction == BACKWARD and results[0].status == PASS:
        results[-1], backward = under_other_upstreams(comparison, results[-1])
    if not any(result.status in FAILURES for result in results):
        saving = None  # a case of the whole would pass, whatever a layer shows
    results, has_a_wrong_layer = by_layers(comparison, results)
    if failures := [result for result in results if result.status in FAILURES]:
        yield from (result for result in results if result.status not in FAILURES)
        for failure in saving(failures, backward) if saving else failures:
            yield failure if has_a_wrong_layer else comparison.diagnosed(failure, backward)
        return
    neighbours = Neighbours(comparison, terms.requires) if terms.thorough else None
    unseen = neighbours.unseen if neighbours else remarks(comparison.problem)
    yield replace(results[0], remarks=(*results[0].remarks, *unseen))
    yield from results[1:]
    if neighbours or terms.promises:
        yield from Function(comparison, neighbours, terms.promises, terms.requires).results(results)

"""A user's kernel as the subject of variants, and the result of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from opconform import dtypes
from opconform.adapter.backend import Unsupported
from opconform.adapter.variants.engine import trials
from opconform.adapter.variants.subject import Arrays, Subject, Trial
from opconform.frontends.conforms import hints
from opconform.frontends.conforms.caller import Attempt
from opconform.frontends.conforms.examination import Examination
from opconform.frontends.conforms.neighbours import Neighbours
from opconform.frontends.conforms.neighbours.sizes import holds_indices
from opconform.frontends.conforms.problem import Problem
from opconform.model import variants as ways
from opconform.model.graph import FORWARD, upstream_name
from opconform.model.observation import Breach
from opconform.model.result import CRASH, FAILURES, PASS, Result
from opconform.model.variants import Variant
from opconform.ops import Operator

__tracebackhide__ = True

_MOST_FAILURES = 4  # after which the rest would mostly repeat them
_NEED_ROWS_OR_FLOATS = (ways.BATCH_INVARIANT, ways.KEEPS_NAN)


def in_variants(
    examination: Examination,
    passes: Sequence[Result],
    neighbours: Neighbours | None,
    promises: frozenset[str],
    requires: frozenset[str],
) -> Iterator[Result]:
    """Of a kernel whose usual call has given `passes`. With no `neighbours`, only promises count."""
    failures, untested = 0, set(promises.intersection(_NEED_ROWS_OR_FLOATS))
    subject = _subject(examination, neighbours, requires, promises)
    for trial in trials(subject, is_thorough=neighbours is not None):
        untested.discard(trial.variant.name)
        for result in _results(examination, passes, trial):
            yield result
            if result.status in FAILURES:
                failures += 1
                if neighbours:
                    neighbours.note_failure(trial.variant)
            if failures == _MOST_FAILURES or result.status == CRASH:
                return
    for promise in sorted(untested):
        about = examination.named(Variant(promise), FORWARD)
        yield Result(**about, status=PASS, weak=True, blind=True, weak_reason=hints.untested(promise))


def _subject(
    examination: Examination,
    neighbours: Neighbours | None,
    requires: frozenset[str],
    promises: frozenset[str],
) -> Subject[Attempt]:
    problem = examination.problem
    backward, arguments = problem.backward, problem.movable
    upstream = {y: backward.inputs[y] for y in map(upstream_name, backward.sources)} if backward else {}
    inputs = {**arguments, **upstream}

    def call(variant: Variant, values: Arrays) -> Attempt:
        if not values or variant.name in ways.PROMISES:
            return examination.call(variant, values=values)
        return replace(examination, problem=_on(problem, values)).call(variant)

    return Subject(
        usual=examination.usual,
        inputs=inputs,
        free=[name for name, x in inputs.items() if dtypes.is_float(dtypes.name_of(x)) or holds_indices(x)],
        written={*examination.may_modify, *problem.followed.updates.values()}.intersection(arguments),
        upstream=upstream,
        requires=requires,
        promises=promises,
        call=call,
        reference=problem.plain_results,
        neighbours=neighbours.__iter__ if neighbours else tuple,
    )


def _on(problem: Problem, values: Arrays) -> Problem:
    if not (other := problem.on(values)):
        raise Unsupported("the reference does not take those values")
    return other


def _results(examination: Examination, passes: Sequence[Result], trial: Trial[Attempt]) -> list[Result]:
    call, variant = replace(trial.seen, variant=trial.variant), trial.variant
    if trial.is_like(examination.usual):
        alike = [] if trial.control else [each for each in passes if each.direction in call.samples]
        return [replace(each, **examination.named(variant, each.direction)) for each in alike]
    if variant.name in ways.PROMISES and call.refusal:
        return [examination.refused(call)]
    if not trial.values:
        return list(examination.results(_with_broken(call, trial.broken)))
    # The values are not the user's own, so a failure that another call has on them too counts for nothing.
    other = replace(examination, problem=_on(examination.problem, trial.values))
    results = [result for result in other.results(call) if not result.weak]
    if _fails(results) and not call.refusal:
        if trial.control and _fails(list(other.results(trial.control))):
            return []
        if not isinstance(other.problem.reference, Operator) and _fails_itself(other):
            return []
    return results


def _with_broken(call: Attempt, broken: Mapping[str, Breach]) -> Attempt:
    samples = {
        direction: replace(
            sample, broken={name: how for name, how in broken.items() if name in sample.values}
        )
        for direction, sample in call.samples.items()
    }
    return replace(call, samples=samples)


def _fails_itself(other: Examination) -> bool:
    itself = other.of_the_reference()
    return other.problem.once(
        _fails_itself, lambda: _fails(list(itself.results(itself.call(Variant(ways.OTHER_VALUES)))))
    )


def _fails(results: Sequence[Result]) -> bool:
    return any(result.status in FAILURES for result in results)

"""A witness for a known failure: a failing check, made as small as it can be without changing its symptom."""

from collections.abc import Callable
from dataclasses import replace

from opconform.casefile.case import Case
from opconform.common.result import Result
from opconform.known.drafts import Witness
from opconform.known.marking import WITNESS_SEED, wrong_elements
from opconform.runner.selection import PlannedCheck
from opconform.tools.shrink.document import readable
from opconform.tools.shrink.failure import Bench, Failure
from opconform.tools.shrink.oracle import as_it_is
from opconform.tools.shrink.shrinker import Shrinker


def witness_for(
    bench: Bench, case: Case, result: Result, belongs: Callable[[Result], bool] = bool
) -> Witness | None:
    """None if the small case does not fail again in the same way."""

    def is_alike(other: Result) -> bool:
        symptoms = {other.symptom, *other.other_symptoms}
        same = other.symptom == result.symptom and symptoms <= {result.symptom, *result.other_symptoms}
        return same and belongs(other)

    shrinker = Shrinker(bench, Failure(as_it_is(case, bench.runner.settings.seed), result), keeps=is_alike)
    shrinker.shrink()
    small, direction = replace(shrinker.best.case, note=""), shrinker.best.result.direction
    first, second = bench.runner.run([PlannedCheck(small, bench.label, direction, WITNESS_SEED)] * 2)
    if not (is_alike(first) and is_alike(second)):
        return None
    repeats = repr(wrong_elements(first)) == repr(wrong_elements(second))
    return Witness(readable(small), wrong_elements(first) if repeats else [])

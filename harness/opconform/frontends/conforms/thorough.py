"""The further calls of a kernel that has passed, and their results."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from opconform import dtypes
from opconform.dtypes import Array
from opconform.frontends.conforms.calling import USUAL
from opconform.frontends.conforms.examination import Attempt, Examination
from opconform.frontends.conforms.neighbours import other_sizes, other_values
from opconform.model import variants as ways
from opconform.model.graph import upstream_name
from opconform.model.layouts import REPEATING, fitted
from opconform.model.observation import modified
from opconform.model.pages import far_placement
from opconform.model.placement import placed
from opconform.model.result import FAIL, FAILURES, IMPRECISE, Result
from opconform.model.variants import Variant, layout_variants, unmet
from opconform.ops import Operator

__tracebackhide__ = True

GIVEN_SIZES, GIVEN_VALUES = "given_sizes", "given_values"
REQUIREMENTS = (*ways.REQUIREMENTS, GIVEN_SIZES, GIVEN_VALUES)
PROMISES = (ways.DETERMINISTIC, ways.LARGE_OFFSETS)
_MOST_FAILURES, _REPETITIONS = 4, 8


class Further:
    def __init__(self, examination: Examination, passes: list[Result], about: Mapping[str, Any]) -> None:
        self._examination, self._passes, self._about = examination, list(passes), about
        self._usual = examination.usual
        framework, backward = examination.arguments.framework, examination.backward
        tensors = {
            n: x
            for n, x in examination.arguments.tensors.items()
            if not framework.is_complex(x) and n not in examination.followed.pinned
        }
        self._arguments = {name: framework.array(x) for name, x in tensors.items()}
        upstream = {y: backward.inputs[y] for y in map(upstream_name, backward.sources)} if backward else {}
        self._arrays: dict[str, Array] = self._arguments | upstream

    def results(
        self, is_thorough: bool, requires: frozenset[str], promises: frozenset[str]
    ) -> Iterator[Result]:
        """After a few failures the rest would mostly repeat them."""
        failures = 0
        yield from self._promised(promises)
        for result in self._thorough(requires) if is_thorough else ():
            yield result
            if (failures := failures + (result.status in FAILURES)) == _MOST_FAILURES:
                return

    def _promised(self, promises: frozenset[str]) -> Iterator[Result]:
        for _ in range(_REPETITIONS if ways.DETERMINISTIC in promises else 0):
            if unsteady := list(self._unsteady(self._examination.call())):
                yield from unsteady
                break
        for name, array in self._arrays.items() if ways.LARGE_OFFSETS in promises else ():
            if far_placement(array.shape):
                yield from self._called(Variant(ways.LARGE_OFFSETS, name))

    def _unsteady(self, again: Attempt) -> Iterator[Result]:
        for result in self._passes:
            first, second = (call.samples[result.direction].values for call in (self._usual, again))
            if differing := modified(first, second):
                about = self._examination.named(self._about, Variant(ways.DETERMINISTIC), result.direction)
                reason = "\n".join(f"{name}: its bits differ from one call to the next" for name in differing)
                yield Result(
                    **about, status=FAIL, reason=reason, symptom=IMPRECISE, variant=ways.DETERMINISTIC
                )

    def _thorough(self, requires: frozenset[str]) -> Iterator[Result]:
        examination = self._examination
        names = [ways.GUARDED, ways.GUARDED_HUGE, ways.REUSED]
        if examination.backward:
            names += [ways.NO_GRAD, *[ways.BACKWARD_TWICE] * (ways.ONE_BACKWARD not in requires)]
        for name in names:
            yield from self._called(Variant(name))
        followed = examination.followed
        written = {*examination.may_modify, *followed.updates.values()}.intersection(self._arguments)
        floats = [
            x
            for x, array in self._arrays.items()
            if dtypes.is_float(dtypes.name_of(array)) and x not in written
        ]
        for variant in layout_variants({name: x.shape for name, x in self._arrays.items()}, floats):
            chosen = [self._arrays[variant.tensor]] if variant.tensor else self._arrays.values()
            if not requires or not any(unmet(placed(x, variant.name), requires) for x in chosen):
                yield from self._repeated(variant) if variant.name in REPEATING else self._called(variant)
        for requirement, neighbours in ((GIVEN_VALUES, other_values), (GIVEN_SIZES, other_sizes)):
            if requirement in requires:
                continue
            for variant, other in neighbours(examination, self._arguments):
                yield from self._beside(other, variant)

    def _called(self, variant: Variant) -> Iterator[Result]:
        """The same bits get the same verdict."""
        call = self._examination.call(variant)
        if not call.is_like(self._usual):
            yield from self._examination.results(call, self._about)
            return
        for result in (each for each in self._passes if each.direction in call.samples):
            yield replace(result, **self._examination.named(self._about, variant, result.direction))

    def _repeated(self, variant: Variant) -> Iterator[Result]:
        """Beside a contiguous call on the same values, so that only the stride can be to blame."""
        try:
            other = self._examination.on({variant.tensor: fitted(self._arrays[variant.tensor], variant.name)})
            control = other.call(USUAL)
        except Exception:  # those values need not be valid
            return
        if not (call := other.call(variant)).is_like(control):
            results = [result for result in other.results(call, self._about) if not result.weak]
            if not _fails(results) or not _fails(list(other.results(control, self._about))):
                yield from results

    def _beside(self, other: Examination, variant: Variant) -> Iterator[Result]:
        """The input is not the user's own, so a failure that the reference has too counts for nothing."""
        results = [result for result in other.results(other.call(variant), self._about) if not result.weak]
        if _fails(results) and not isinstance(other.reference, Operator):
            itself = other.on({}, other.reference)
            if _fails(list(itself.results(itself.call(variant), self._about))):
                return
        yield from results


def _fails(results: list[Result]) -> bool:
    return any(result.status in FAILURES for result in results)

"""The test of each promise. One that cannot be put to this kernel gives no trial."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.variants.batches import batch_invariant
from opconform.adapter.variants.subject import Arrays, S, Subject
from opconform.common import variants as ways
from opconform.common.graph import differentiated
from opconform.common.observation import Breach, modified
from opconform.common.pages import far_placement
from opconform.common.result import IMPRECISE, WRONG
from opconform.common.variants import Variant
from opconform.dtypes import Array

__tracebackhide__ = True

_REPETITIONS = 8


def _deterministic(subject: Subject[S]) -> Iterator[S]:
    variant = Variant(ways.DETERMINISTIC)
    for _ in range(_REPETITIONS):
        if not (seen := subject.call(variant, {})).is_like(subject.usual):
            differing = () if seen.refusal else modified(subject.usual.values, seen.values)
            breach = Breach(IMPRECISE, "its bits differ from one call to the next")
            yield replace(seen, broken=dict.fromkeys(differing, breach))
            return
    yield seen


def _unused_cache(subject: Subject[S]) -> Iterator[S]:
    if values := subject.unused():
        yield subject.call(Variant(ways.UNUSED_CACHE), values)


def _large_offsets(subject: Subject[S]) -> Iterator[S]:
    for name, x in subject.inputs.items():
        if far_placement(x.shape):
            yield subject.call(Variant(ways.LARGE_OFFSETS, name), {})


def _keeps_nan(subject: Subject[S]) -> Iterator[S]:
    """One element at a time, since a maximum may keep a NaN that comes first and lose a later one."""
    is_tested = False
    for words, values, reached in _poisoned(subject):
        variant = Variant(ways.KEEPS_NAN, words)
        if (seen := subject.call(variant, values)).refusal:
            yield seen
            return
        kept = {name: seen.values[name] for name in reached if name in seen.values}
        lost = {
            name: reached[name] & _is_finite(y) for name, y in kept.items() if y.shape == reached[name].shape
        }
        if broken := {
            name: Breach(WRONG, _loss(kept[name], where)) for name, where in lost.items() if where.any()
        }:
            yield subject.as_usual(variant, broken=broken)
            return
        is_tested |= bool(lost)
    if is_tested:
        yield subject.as_usual(Variant(ways.KEEPS_NAN))


def _poisoned(subject: Subject[S]) -> Iterator[tuple[str, Arrays, Arrays]]:
    """With each input come the elements of the results that it must reach.

    Those depend on it for finite values too. A kernel that skips a masked block, where the reference
    multiplies by zero, has lost nothing. Gradients must keep only what comes from upstream, since their
    formulas differ.
    """
    usual = subject.reference({})
    for name, x in subject.floats.items():
        if not (x.size and dtypes.has_nan(dtype := dtypes.name_of(x))):
            continue
        results = [y for y in usual if bool(differentiated(y)) == (name in subject.upstream)]
        far = min(256 * (1 + _largest(x)), dtypes.FORMATS[dtype].largest)
        for place in dict.fromkeys((0, x.size * 4 // 7, x.size - 1)):
            index = [int(each) for each in np.unravel_index(place, x.shape)]
            others = [subject.reference({name: _with(x, index, value)}) for value in (far, -far)]
            for value in (np.nan, np.inf, -np.inf):
                own = subject.reference(values := {name: _with(x, index, value)})
                reached = {
                    y: where
                    for y in results
                    if all(y in each and each[y].shape == usual[y].shape for each in (own, *others))
                    and (where := _reached(usual[y], own[y], [each[y] for each in others])).any()
                }
                if reached:
                    yield f"{name}{index or ''} is {'NaN' if np.isnan(value) else value}", values, reached


def _reached(usual: Array, poisoned: Array, others: list[Array]) -> Array:
    depends = np.logical_or(*(dtypes.plain(y) != dtypes.plain(usual) for y in others))
    return np.asarray(depends & _is_finite(usual) & ~_is_finite(poisoned))


def _with(x: Array, index: list[int], value: float) -> Array:
    changed = x.copy()
    changed[tuple(index)] = dtypes.convert(value, dtypes.name_of(x))
    return changed


def _largest(x: Array) -> float:
    return float(np.abs(dtypes.widest(x)).max(initial=0, where=_is_finite(x)))


def _is_finite(x: Array) -> Array:
    return np.asarray(np.isfinite(dtypes.plain(x)))


def _loss(got: Array, where: Array) -> str:
    index = [int(each) for each in np.argwhere(where)[0]]
    first = f"at {index} it is {float(got[tuple(index)]):.4g}"
    return f"{np.count_nonzero(where):,} element(s) are finite where the reference's are not; {first}"


TESTS: dict[str, Callable[[Subject[Any]], Iterator[Any]]] = {
    ways.BATCH_INVARIANT: batch_invariant,
    ways.DETERMINISTIC: _deterministic,
    ways.KEEPS_NAN: _keeps_nan,
    ways.LARGE_OFFSETS: _large_offsets,
    ways.UNUSED_CACHE: _unused_cache,
}

"""Which variants a kernel is called in. Each is tried unless a word of its `requires` rules it out."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.adapter.backend import Unsupported
from opconform.adapter.variants.promises import TESTS
from opconform.adapter.variants.subject import Arrays, S, Subject
from opconform.common import variants as ways
from opconform.common.layouts import LAYOUTS, REPEATING, differs, fitted
from opconform.common.placement import placement
from opconform.common.variants import USUAL, Variant, unmet
from opconform.dtypes import Array

__tracebackhide__ = True


def trials(subject: Subject[S], is_thorough: bool, protects: bool = False) -> Iterator[S]:
    for promise in sorted(subject.promises):
        with contextlib.suppress(Unsupported):
            yield from TESTS[promise](subject)
    for name in (ways.PROTECTED_END, ways.PROTECTED_START):
        if protects:
            yield from _tried(subject, Variant(name), {})
    if is_thorough:
        for variant, values in _thorough(subject):
            yield from _tried(subject, variant, values)


def _tried(subject: Subject[S], variant: Variant, values: Arrays) -> Iterator[S]:
    if not subject.requires.isdisjoint(variant.unless):
        return
    with contextlib.suppress(Unsupported):
        # A stride of 0 repeats values, which need not be valid and may be to blame themselves.
        control = subject.call(USUAL, values) if variant.name in REPEATING else None
        if not (control and control.refusal):
            yield replace(subject.call(variant, values), changed_inputs=values, control=control)


def _thorough(subject: Subject[S]) -> Iterator[tuple[Variant, Arrays]]:
    for name in (ways.GUARDED, ways.GUARDED_HUGE, ways.REUSED):
        yield Variant(name), {}
    if subject.upstream:
        yield Variant(ways.NO_GRAD), {}
        yield Variant(ways.BACKWARD_TWICE, unless=(ways.ONE_BACKWARD,)), {}
    if new := {name: other_values(subject.inputs[name]) for name in subject.free}:
        yield Variant(ways.NEW_BUFFERS, unless=(ways.GIVEN_VALUES,)), new
    yield from _layouts(subject)
    yield from subject.neighbours()


def other_values(x: Array) -> Array:
    """Its rows in other places and floats a little smaller, which keeps most inputs valid."""
    moved = np.roll(x, 1, next((axis for axis, size in enumerate(x.shape) if size > 1), None))
    is_float = dtypes.is_float(dtype := dtypes.name_of(x))
    return dtypes.convert(0.75 * dtypes.widest(moved), dtype) if is_float and not is_discrete(x) else moved


def is_discrete(x: Array) -> bool:
    """Whether a kernel may read it as a count or as flags: one whole number, or two values among many."""
    values = dtypes.plain(x)
    if x.size == 1:
        return float(values.item()).is_integer()
    if x.size <= 4 or not (low := values.min()) < (high := values.max()):
        return False
    return bool(((values == low) | (values == high)).all())


def _layouts(subject: Subject[S]) -> Iterator[tuple[Variant, Arrays]]:
    """One tensor at a time, or a kernel that reads one with another's strides would pass."""
    repeatable = {name: x for name, x in subject.floats.items() if name not in subject.written}
    for layout in LAYOUTS:
        offered = repeatable if layout in REPEATING else subject.inputs
        tensors = {name: x for name, x in offered.items() if differs(x.shape, layout)}
        for name, x in tensors.items():
            repeated = {name: fitted(x, layout)} if layout in REPEATING else {}
            yield Variant(layout, name, _ruling_out(layout, x)), repeated
        if layout == "padded" and len(tensors) > 1:  # as slices of one packed tensor are
            yield Variant(layout, unless=_ruling_out(layout, *tensors.values())), {}


def _ruling_out(layout: str, *tensors: Array) -> tuple[str, ...]:
    places = [(placement(x.shape, x.itemsize, layout), x.dtype) for x in tensors]
    stored = [place.within(np.empty(place.size, dtype)) for place, dtype in places]
    return tuple(word for word in ways.REQUIREMENTS if any(unmet(x, [word]) for x in stored))

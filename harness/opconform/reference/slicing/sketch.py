"""Evaluation that computes only what is small, and notes how the rest would be computed."""

import contextlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.common.graph import Program
from opconform.dtypes import Array
from opconform.ops.core import Tensor
from opconform.ops.core.axes import Axes
from opconform.ops.core.tensor import Evaluation, present
from opconform.ops.core.validation import MAX_AT_ONCE, MAX_ELEMENTS, TooLarge, limit_size, size_limit
from opconform.reference.evaluator import Evaluator, compute, unrounded
from opconform.reference.slicing import sizes
from opconform.reference.slicing.footprint import require_room_at_once
from opconform.reference.slicing.shapes import axes_of, result_shapes
from opconform.reference.tape import Operands, Use


@dataclass(eq=False)
class Value:
    """A tensor of the whole computation."""

    shape: tuple[int, ...]
    dtype: str
    array: Array | None = None  # of a given tensor or a constant, and of what is small and made of small ones
    source: "Event | None" = None
    name: str | None = None  # of a given tensor
    read: Array | None = (
        None  # kept by `forced` if it is small, so that a deep graph is not computed over and over
    )

    def __post_init__(self) -> None:
        self.size = math.prod(self.shape)

    @property
    def is_at_hand(self) -> bool:
        return self.array is not None and self.size <= sizes.PIECE


@dataclass(eq=False)
class Event:
    """A step that makes values. With no `use`, it changes only the error of its first operand."""

    operands: Sequence[Value | None]
    axes: Axes | str | None
    use: Use | None = None  # without its inputs
    revise: Any = None  # a hint's rule
    amend: Any = None  # for `Reference.amended`
    op: str = ""  # of the program's node that it is a part of
    number: int = 0  # among all events
    outputs: list[Value] = field(default_factory=list)


class Symbol(Tensor):
    """A `Value` as the definitions see it. Its elements are computed only if they are read."""

    __slots__ = ("value",)

    def __init__(self, sketch: Evaluation, value: Value, name: str = "") -> None:
        self.evaluator, self.value, self.error = sketch, value, None
        self.dtype, self.name, self.is_optional = value.dtype, name, False

    array = property(lambda x: forced(x.value))
    shape = property(lambda x: x.value.shape)
    size = property(lambda x: x.value.size)
    ndim = property(lambda x: len(x.value.shape))

    def alias(self) -> Tensor:
        return Symbol(self.evaluator, self.value, self.name)


def value_of(x: Tensor) -> Value:
    assert isinstance(x, Symbol)
    return x.value


def forced(wanted: Value) -> Array:
    """For a definition that reads elements, such as labels to check. Computed floats are float64."""
    if wanted.array is not None:
        return wanted.array
    found: dict[Value, Array] = {}

    def of(x: Value) -> Array:
        return dtypes.widest(x.array) if x.array is not None else found[x] if x.read is None else x.read

    def is_there(x: Value) -> bool:
        return x.array is not None or x.read is not None

    if is_there(wanted):
        return of(wanted)
    with size_limit(MAX_AT_ONCE):
        for event in events_for([wanted], is_there):
            arrays = present_values(of, event.operands)
            if event.use is None or event.use.operator.is_composite:
                found[event.outputs[0]] = arrays[-1 if event.use else 0]
            else:
                found.update(zip(event.outputs, _computed(event.use, arrays)))
    for value in (value for value in found if value.size <= sizes.PIECE):
        value.read = found[value]
    return of(wanted)


def present_values(function: Any, values: Sequence[Value | None]) -> list[Any]:
    return [None if x is None else function(x) for x in values]


def events_for(values: Sequence[Value], is_there: Any) -> list[Event]:
    """In their order, the events that make `values` and whatever those need that is not there."""
    waiting, events = [x.source for x in values], set()
    while waiting:
        if (event := waiting.pop()) and event not in events:
            events.add(event)
            waiting += (x.source for x in event.operands if x and not is_there(x))
    return sorted(events, key=lambda event: event.number)


def _computed(use: Use, arrays: Sequence[Array | None]) -> list[Array]:
    with np.errstate(all="ignore"):
        return list(map(unrounded, compute(use, arrays), use.dtypes))


class Sketch(Evaluator):
    """Every tensor's shape and dtype is known, however large it is."""

    count = 0  # of its events

    def forward(self, program: Program, inputs: Mapping[str, Array] | None = None) -> dict[str, Tensor]:
        with size_limit(MAX_ELEMENTS):
            return super().forward(program, inputs)

    def backward(self, program: Program, values: Mapping[str, Tensor]) -> dict[str, Tensor]:
        with size_limit(MAX_ELEMENTS):
            return super().backward(program, values)

    def given(self, name: str, array: Array) -> Tensor:
        return Symbol(self, Value(array.shape, dtypes.name_of(array), array, name=name))

    def constant(self, value: Any, dtype: str) -> Tensor:
        return Symbol(self, Value((array := unrounded(value, dtype)).shape, dtype, array))

    def primitive(self, use: Use) -> Sequence[Tensor]:
        operands = present(value_of, use.inputs)
        event = Event(operands, None, use._replace(inputs=()))
        if all(x is None or x.is_at_hand for x in operands):
            with contextlib.suppress(TooLarge), size_limit(sizes.PIECE):
                arrays = _computed(use, present_values(lambda x: dtypes.widest(x.array), operands))
                return self.noted(event, [Value(y.shape, dtype, y) for y, dtype in zip(arrays, use.dtypes)])
        axes = event.axes = axes_of(use)
        if use.operator.axes is None:
            require_room_at_once(use.operator.name, max((x.size for x in operands if x), default=0))
        with np.errstate(all="ignore"), size_limit(MAX_ELEMENTS if axes else MAX_AT_ONCE):
            shapes = result_shapes(use, axes)
        for shape in shapes:
            limit_size(shape)
        return self.noted(event, list(map(Value, shapes, use.dtypes)))

    def noted(self, event: Event, outputs: list[Value]) -> list[Tensor]:
        self.count += 1
        event.outputs, event.number = outputs, self.count
        for value in outputs:
            value.source = event
        return [Symbol(self, value) for value in outputs]

    def for_a_trial(self, inputs: Operands) -> tuple[Evaluator, Operands]:
        trial = Sketch()
        trial.count = self.count
        return trial, present(lambda x: Symbol(trial, value_of(x)), inputs)

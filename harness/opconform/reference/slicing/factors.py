"""Which axes of a stage's tensors are one and the same, and which of those can be cut.

An axis is a product of factors, since a reshape may join a batch and a sequence into rows.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import dataclass

from opconform import dtypes
from opconform.ops.accuracy.surveys import Adding
from opconform.ops.core.axes import EXPANDS, RESHAPES, Axes, broadcasting
from opconform.reference.slicing.sketch import Event, Value


@dataclass(eq=False)
class Extent:
    size: int
    parts: "Sequence[Extent] | None" = None  # what it has turned out to be: another, or a product of two


Layout = Sequence[Sequence[Extent]]  # for each axis, its factors, the slowest first


def _resolved(factors: Iterable[Extent]) -> list[Extent]:
    waiting, found = list(factors)[::-1], []
    while waiting:
        if (factor := waiting.pop()).parts is not None:
            waiting += factor.parts[::-1]
        elif factor.size != 1:
            found.append(factor)
    return found


def factors_in(layout: Layout) -> list[Extent]:
    return [factor for axis in layout for factor in axis]


class Factors:
    """Values that `events` do not make are read from storage, each time along axes of their own."""

    def __init__(self, events: Sequence[Event], stored: Container[Value]) -> None:
        self._whole: list[tuple[Extent, Event]] = []
        self._summed: list[tuple[Extent, Event]] = []
        made: dict[Value, list[Extent]] = {}
        read: dict[Event, list[list[Extent]]] = {}
        for event in events:
            read[event] = [made.get(x) or fresh(x) if x else [] for x in event.operands]
            outputs = [fresh(y) for y in event.outputs]
            self._link(event, read[event], outputs)
            made.update((y, axes) for y, axes in zip(event.outputs, outputs) if y not in stored)
            read[event] += outputs
        # For each event, its operands and then its outputs.
        self.layouts: dict[Event, list[Layout]] = {
            e: [[_resolved([axis]) for axis in port] for port in ports] for e, ports in read.items()
        }
        self.summed: dict[Event, set[Extent]] = defaultdict(set)
        self.obstacles: dict[Extent, set[Value]] = defaultdict(set)  # and what to store, to get past them
        self._find_obstacles(stored)

    def _find_obstacles(self, stored: Container[Value]) -> None:
        for axis, event in self._summed:
            self.summed[event].update(factors := _resolved([axis]))
            if event.outputs[0] not in stored:
                for factor in factors:
                    self.obstacles[factor].add(event.outputs[0])
        for axis, event in self._whole:
            for factor in _resolved([axis]):
                self.obstacles[factor].update(filter(None, [*event.operands, *event.outputs]))
        for layouts in self.layouts.values():
            for layout in layouts:
                if len(factors := factors_in(layout)) > len(set(factors)):
                    for factor in (factor for factor, count in Counter(factors).items() if count > 1):
                        self.obstacles.setdefault(factor, set())

    def _link(self, event: Event, operands: list[list[Extent]], outputs: list[list[Extent]]) -> None:
        axes = event.axes
        if axes == EXPANDS:
            axes = Axes([broadcasting([axis.size for axis in operands[0]])], range(-len(outputs[0]), 0))
        if not isinstance(axes, Axes):
            is_linked = axes == RESHAPES
            self._whole += (
                (axis, event) for port in (operands[1:] if is_linked else operands + outputs) for axis in port
            )
            if is_linked:
                self._unify(operands[0], outputs[0], event)
            return
        named: dict[Hashable, Extent] = {}
        ports = [
            *zip(operands, [*axes.inputs, *[None] * len(operands)]),
            *((y, axes.output) for y in outputs),
        ]
        for port, labels in ports:
            for axis, label in zip(port, labels or [None] * len(port)):
                if label is None:
                    self._whole.append((axis, event))
                elif named.setdefault(label, axis) is not axis:
                    self._unify([named[label]], [axis], event)
        adds = (
            event.use
            and isinstance(event.use.operator.error, Adding)
            and dtypes.is_float(event.use.dtypes[0])
        )
        lost = (axis for label, axis in named.items() if label not in axes.output)
        (self._summed if adds else self._whole).extend((axis, event) for axis in lost)

    def _unify(self, left: Sequence[Extent], right: Sequence[Extent], event: Event) -> None:
        """Their products are equal. Factors that do not line up, as 6·4 and 4·6 do not, stay whole."""
        while (left := _resolved(left)) and (right := _resolved(right)):
            small, large = sorted((left[0], right[0]), key=lambda factor: factor.size)
            if not small.size or large.size % small.size:
                self._whole += ((factor, event) for factor in (*left, *right))
                return
            if large.size > small.size:
                large.parts = [Extent(small.size), Extent(large.size // small.size)]
                continue
            if large is not small:
                large.parts = [small]
            left, right = left[1:], right[1:]


def fresh(value: Value) -> list[Extent]:
    return [Extent(size) for size in value.shape]

"""Computing one piece of a stage, by the evaluator that would have computed the whole."""

import copy
import functools
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from opconform.common.graph import Program
from opconform.common.regions import Region, shape_of, taken
from opconform.ops import lookup
from opconform.ops.core import Tensor
from opconform.ops.core.axes import EXPANDS, RESHAPES
from opconform.ops.core.disputes import read_as
from opconform.reference.bounded import Reference, Subtotal
from opconform.reference.slicing.factors import Layout, factors_in
from opconform.reference.slicing.pieces import Piece
from opconform.reference.slicing.plan import Goal, Stage
from opconform.reference.slicing.sketch import Event, Value, events_for
from opconform.reference.slicing.storage import Stored

Found = Mapping[Goal, Tensor | Subtotal]


class Replay:
    """Any thread may `compute`. What comes of it must be kept in the pieces' order."""

    def __init__(self, program: Program, evaluator: Reference, needed: Collection[str | Value]) -> None:
        """It computes only the results and the stored values that are `needed`."""
        self._evaluator, self._opset, self.needed = evaluator, program.nodes[0].opset, needed
        evaluator.begin(program)
        self.stored: dict[Value, Stored] = {}
        self._unfinished: dict[object, tuple[Subtotal, float]] = {}  # with its share of all terms
        self._steps = functools.cache(_steps)

    def compute(self, stage: Stage, piece: Piece) -> Found:
        evaluator = copy.copy(self._evaluator)
        piece = piece._replace(goals=tuple(g for g in piece.goals if (g.result or g.value) in self.needed))
        summed = {goal.value.source: factors for goal in piece.goals if (factors := stage.summed(goal))}
        made: dict[Value, Tensor | Subtotal] = {}
        with np.errstate(all="ignore"), read_as(evaluator.reading, self._opset):
            for event, finished in self._steps(stage, piece.goals):
                layouts = stage.factors.layouts[event]
                operands: list[Any] = [
                    x
                    and (
                        made[x]
                        if x in made and x not in stage.stored
                        else self._read(x, piece.region(layout), evaluator)
                    )
                    for x, layout in zip(event.operands, layouts)
                ]
                evaluator.begin_step(event.op)
                if event.use and event in summed:
                    within = piece.region(layouts[0]), _whole_shape(layouts[0])
                    made[event.outputs[0]] = evaluator.surveyed(
                        event.use._replace(inputs=operands, within=within), piece.share(summed[event])
                    )
                else:
                    made.update(zip(event.outputs, _applied(event, operands, layouts, piece, evaluator)))
                for value in finished:
                    del made[value]
            for goal in filter(stage.is_read, piece.goals):
                made[goal.value] = self._read(goal.value, piece.region(stage.layouts[goal]), evaluator)
        evaluator.forget()
        return {goal: made[goal.value] for goal in piece.goals}

    def can_read(self, stage: Stage, piece: Piece) -> bool:
        """False if it reads a part of a stored value that a sample has left unwritten."""
        if not any(self.stored[x].gaps for x in stage.reads if x in self.stored):
            return True
        ports = [pair for event in stage.events for pair in zip(event.operands, stage.factors.layouts[event])]
        ports += [(goal.value, layout) for goal, layout in stage.layouts.items() if stage.is_read(goal)]
        return all(
            self.stored[x].is_written(piece.region(layout))
            for x, layout in ports
            if x and x in stage.reads and x in self.stored
        )

    def begin(self, stage: Stage, later: Sequence[Stage]) -> None:
        """Makes room for what `stage` stores, and lets go of what no stage reads any more."""
        needed = {x for each in (stage, *later) for x in each.reads}
        self.stored = {x: kept for x, kept in self.stored.items() if x in needed}
        self.stored |= {
            goal.value: Stored(goal.value)
            for goal in stage.goals
            if not goal.result and goal.value in self.needed
        }

    def keep(self, stage: Stage, piece: Piece, found: Found) -> None:
        for goal, part in found.items():
            if isinstance(part, Subtotal):
                self._add(stage, piece, goal, part)
            elif not goal.result:
                self.stored[goal.value].write(piece.region(stage.layouts[goal]), part)

    def _add(self, stage: Stage, piece: Piece, goal: Goal, part: Subtotal) -> None:
        layout, share, event = stage.layouts[goal], piece.share(stage.summed(goal)), goal.value.source
        key = goal, *(piece.positions[f].start for f in factors_in(layout) if f in piece.positions)  # type: ignore[union-attr]
        with np.errstate(all="ignore"):
            if earlier := self._unfinished.pop(key, None):
                part, share = earlier[0].plus(part), earlier[1] + share
            if share < 1 - 1e-9:
                self._unfinished[key] = part, share
                return
            assert event and event.use
            (evaluator := copy.copy(self._evaluator)).begin_step(event.op)
            self.stored[goal.value].write(piece.region(layout), evaluator.totalled(event.use, part))

    def _read(self, x: Value, region: Region, evaluator: Reference) -> Tensor:
        if x.source:
            return self.stored[x].read(region, evaluator)
        assert x.array is not None
        part = taken(x.array, region)
        evaluator.begin_step("")
        return evaluator.constant(part, x.dtype) if x.name is None else evaluator.given(x.name, part)


def _whole_shape(layout: Layout) -> tuple[int, ...]:
    return tuple(math.prod(factor.size for factor in axis) for axis in layout)


def _steps(stage: Stage, goals: tuple[Goal, ...]) -> list[tuple[Event, list[Value]]]:
    """The events that `goals` need, each with the values that nothing after it does."""
    events = events_for([goal.value for goal in goals if not stage.is_read(goal)], stage.stored.__contains__)
    last = {y: event for event in events for y in event.outputs}
    last |= {x: event for event in events for x in event.operands if x in last}
    finished: dict[Event, list[Value]] = {event: [] for event in events}
    for value in last.keys() - {goal.value for goal in goals}:
        finished[last[value]].append(value)
    return list(finished.items())


def _applied(
    event: Event, operands: Sequence[Any], layouts: Sequence[Layout], piece: Piece, evaluator: Reference
) -> Sequence[Tensor]:
    use = event.use
    if use is None:
        x, *others = operands
        if event.amend:
            return [evaluator.amended(x, event.amend, *others)]
        return [evaluator.annotate(x, event.revise, others)]
    cut = piece.positions.keys() & factors_in(layouts[-1])
    repeated = [
        i
        for i, layout in enumerate(layouts[: len(operands)])
        if operands[i] is not None and not cut <= set(factors_in(layout))
    ]
    sizes = [math.prod(_whole_shape(layout)) for layout in (*layouts[: len(operands)], layouts[-1])]
    use = use._replace(inputs=operands, repeated=repeated, sizes=sizes)
    if use.operator.is_composite:
        return evaluator.composed(use._replace(inputs=operands[:-1]), operands[-1:])
    if event.axes in (RESHAPES, EXPANDS):
        shape = evaluator.constant(shape_of(piece.region(layouts[-1])), "int64")
        use = use._replace(inputs=[operands[0], shape])
        if event.axes == RESHAPES:
            use = use._replace(operator=lookup("Reshape"), settings={"allowzero": 1})
    return evaluator.primitive(use)

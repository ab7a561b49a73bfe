"""Stages: which values are stored whole, so that all between them can be computed in pieces."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from opconform.reference.slicing.factors import Extent, Factors, Layout, factors_in, fresh
from opconform.reference.slicing.sketch import Event, Value, events_for
from opconform.reference.slicing.tiling import cost_of, tiling

_STORING, _SUMMING = 3, 2  # the further steps that it costs to store or judge a value, and to bound a sum
_ROUNDS, _STAGES_TRIED, _GAIN = 24, 3, 0.98


class Goal(NamedTuple):
    value: Value
    result: str = ""  # its name; none if it is to be stored


class Stage:
    """Events that are computed together, piece by piece."""

    def __init__(
        self, goals: Sequence[Goal], events: Sequence[Event], stored: frozenset[Value], piece: int
    ) -> None:
        self.goals, self.events, self.stored = goals, events, stored
        self.reads = {x for event in events for x in event.operands if x in stored}
        self.reads |= {goal.value for goal in goals if goal.result}
        self.factors = factors = Factors(events, stored)
        self.layouts = {goal: self._layout(goal) for goal in goals}
        self.ports = [layout for layouts in factors.layouts.values() for layout in layouts if layout]
        self.ports += [layout for event in factors.summed for layout in factors.layouts[event]] * _SUMMING
        self.ports += list(self.layouts.values()) * _STORING
        every = dict.fromkeys(factor for layout in self.ports for factor in factors_in(layout))
        self.tiles, cost = tiling(
            self.ports, [f for f in every if f.size and f not in factors.obstacles], piece
        )
        self.cost = cost + sum(
            _STORING * cost_of(goal.value.size, piece) for goal in goals if not goal.result
        )

    def is_read(self, goal: Goal) -> bool:
        """Whether it is a result that is there already."""
        return bool(goal.result) and (goal.value in self.stored or not goal.value.source)

    def summed(self, goal: Goal) -> set[Extent]:
        """The factors that are cut, and along which its pieces add up."""
        event = None if goal.result else goal.value.source
        return self.factors.summed.get(event, set()) & self.tiles.keys() if event else set()

    @property
    def largest_piece(self) -> int:
        return max(
            (math.prod(self.tiles.get(f, f.size) for f in factors_in(each)) for each in self.ports), default=1
        )

    def ways_on(self) -> Iterator[set[Value]]:
        """Values whose storing may let it be cut further."""
        largest = sorted(self.ports, key=lambda layout: -math.prod(f.size for f in factors_in(layout)))
        blocked = dict.fromkeys(
            f for layout in largest for f in factors_in(layout) if self.factors.obstacles.get(f)
        )
        yield from (self.factors.obstacles[factor] for factor in list(blocked)[:4])
        # It is at a product that one large axis gives way to another.
        ports = (
            [*filter(None, e.operands), *e.outputs]
            for e in self.factors.summed
            if e.use and e.use.operator.name == "MatMul"
        )
        yield {value for each in ports for value in sorted(each, key=lambda value: value.size)[:-1]}

    def _layout(self, goal: Goal) -> Layout:
        if self.is_read(goal):
            return [[] if axis.size == 1 else [axis] for axis in fresh(goal.value)]
        event = goal.value.source
        assert event
        return self.factors.layouts[event][len(event.operands) + event.outputs.index(goal.value)]


def planned(results: Mapping[str, Value], piece: int) -> list[Stage]:
    """In their order. Storing more is tried for as long as that lowers the cost."""
    planner = _Planner(results, piece)
    stored = planner.at_hand
    stages = planner.stages(stored)
    for _ in range(_ROUNDS):
        costly = sorted((s for s in stages if s.largest_piece > piece), key=lambda stage: -stage.cost)
        ways = (
            stored | {x for x in way if x.source}
            for stage in costly[:_STAGES_TRIED]
            for way in stage.ways_on()
        )
        options = {way: planner.stages(way) for way in dict.fromkeys(ways) if way != stored}
        best = min(options, key=lambda way: _cost(options[way]), default=None)
        if best is None or _cost(options[best]) > _GAIN * _cost(stages):
            break
        stored, stages = best, options[best]
    return stages


def _cost(stages: Sequence[Stage]) -> float:
    return sum(stage.cost for stage in stages)


class _Planner:
    def __init__(self, results: Mapping[str, Value], piece: int) -> None:
        self._piece = piece
        self._results = [Goal(value, name) for name, value in results.items()]
        self._events = events_for(list(results.values()), lambda x: False)
        later = (event for event in self._events if event.outputs[0].array is None)
        self.at_hand = frozenset(
            x for event in later for x in event.operands if x and x.source and x.array is not None
        )
        self._known: dict[object, Stage] = {}

    def stages(self, stored: frozenset[Value]) -> list[Stage]:
        """Goals share a stage if they share an event, and wait for equally many stages before them."""
        level: dict[Event | None, int] = {None: -1}
        for event in self._events:
            reached = (level[x.source] + (x in stored) for x in event.operands if x)
            level[event] = -1 if event.outputs[0].array is not None else max(0, *reached)
        made = (y for event in self._events for y in event.outputs if y in stored)
        by_level = defaultdict(list)
        for goal in (*map(Goal, made), *self._results):
            by_level[level[goal.value.source] + (bool(goal.result) and goal.value in stored)].append(goal)
        return [stage for _, goals in sorted(by_level.items()) for stage in self._grouped(goals, stored)]

    def _grouped(self, goals: Sequence[Goal], stored: frozenset[Value]) -> Iterator[Stage]:
        groups: list[tuple[list[Goal], set[Event]]] = []
        for goal in goals:
            is_there = goal.result and goal.value in stored
            own, events = [goal], set([] if is_there else events_for([goal.value], stored.__contains__))
            # What is at hand may wait for other such values, so it stays apart and in its order.
            for other in [g for g in groups if not g[1].isdisjoint(events) and goal.value.array is None]:
                groups.remove(other)
                own, events = other[0] + own, events | other[1]
            groups.append((own, events))
        for own, events in groups:
            key = (
                tuple(own),
                frozenset(events),
                frozenset(x for e in events for x in (*e.operands, *e.outputs) if x in stored),
            )
            if key not in self._known:
                self._known[key] = Stage(
                    own, sorted(events, key=lambda event: event.number), stored, self._piece
                )
            yield self._known[key]

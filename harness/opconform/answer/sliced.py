"""The answer for large tensors, which is computed in pieces. Unless they are few, anew for each walk."""

import contextlib
import functools
import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from opconform.answer.expected import Expected, stated
from opconform.answer.finishing import Finishing
from opconform.answer.threads import sharing
from opconform.common.graph import Program, TensorType
from opconform.common.regions import Region
from opconform.common.tolerance import Tolerance
from opconform.dtypes import Array
from opconform.ops.core import Tensor
from opconform.reference.bounded import Reference
from opconform.reference.engines import NUMPY, Engine
from opconform.reference.slicing import sizes
from opconform.reference.slicing.outline import Outline
from opconform.reference.slicing.pieces import Piece, Rows, pieces_of
from opconform.reference.slicing.plan import Stage, planned
from opconform.reference.slicing.replay import Found, Replay
from opconform.reference.slicing.sketch import events_for, value_of
from opconform.reference.twins import Twins

_KEPT = 1 << 22  # elements of all results, which then take about 300 MiB


class Receiver(Protocol):
    def measure(self, region: Region, expected: Expected) -> Any:
        """In any thread."""

    def merge(self, measured: Any) -> None:
        """In the pieces' order."""


R = TypeVar("R", bound=Receiver)


class Pieces(list[tuple[Region, Expected]]):
    def measure(self, region: Region, expected: Expected) -> tuple[Region, Expected]:
        return region, expected

    def merge(self, measured: tuple[Region, Expected]) -> None:
        self.append(measured)


class Effort(NamedTuple):
    threads: int = 1
    rows: int | None = None  # how many positions are judged along each axis that is cut, if not all
    engine: Callable[[bool], Engine] = lambda is_large: NUMPY


class _OnceMore(Exception):
    """What has been computed so far rests on a wrong guess."""


def can_be_kept(results: Iterable[TensorType]) -> bool:
    return sum(math.prod(kind.shape) for kind in results) <= _KEPT


class Sliced:
    def __init__(
        self, program: Program, results: Mapping[str, Tensor], outline: Outline, effort: Effort
    ) -> None:
        self.kinds = {name: TensorType(x.dtype, x.shape) for name, x in results.items()}
        self._values = {name: value_of(x) for name, x in results.items()}
        self.effort, self._engine = effort, effort.engine(True)
        self.stages = planned(self._values, self._engine.piece(sizes.PIECE))
        self._program, self._precision, self._taken = program, outline.declared, outline.reading.taken
        self.finishing = Finishing(program, self.kinds, outline.declared, outline.longest_sum)
        self._kept: Mapping[str, Pieces] = {}

    @property
    def keeps_its_pieces(self) -> bool:
        return not self.effort.rows and can_be_kept(self.kinds.values())

    def walk(
        self,
        receiver_for: Callable[[str], R],
        names: Collection[str],
        tolerances: Sequence[Tolerance] = (),
        rows: Rows | None = None,
    ) -> dict[str, R]:
        """Each piece of those results goes to its receiver."""
        try:
            with self._engine.in_use():
                return self._walked(receiver_for, names, tolerances, rows)
        except MemoryError:
            if self._engine is NUMPY:
                raise
        self._engine, self.stages, self._kept = NUMPY, planned(self._values, NUMPY.piece(sizes.PIECE)), {}
        return self._walked(receiver_for, names, tolerances, rows)

    def _walked(
        self,
        receiver_for: Callable[[str], R],
        names: Collection[str],
        tolerances: Sequence[Tolerance],
        rows: Rows | None,
    ) -> dict[str, R]:
        # Another engine shares out each step by itself.
        with (
            sharing(self.effort.threads) if self._engine is NUMPY else contextlib.nullcontext(map) as in_order
        ):
            if rows or not can_be_kept(self.kinds.values()):
                return self._computed(receiver_for, names, tolerances, rows, in_order)
            self._kept = self._kept or self._computed(lambda name: Pieces(), self.kinds, (), None, in_order)
            receivers = {name: receiver_for(name) for name in names}

            @np.errstate(all="ignore")
            def measured(named: tuple[str, tuple[Region, Expected]]) -> tuple[str, Any]:
                name, (region, expected) = named
                return name, receivers[name].measure(region, stated(expected, tolerances))

            kept = ((name, each) for name in names for each in self._kept[name])
            for name, part in in_order(measured, kept):
                receivers[name].merge(part)
            return receivers

    def _computed(
        self,
        receiver_for: Callable[[str], R],
        names: Collection[str],
        tolerances: Sequence[Tolerance],
        rows: Rows | None,
        in_order: Any,
    ) -> dict[str, R]:
        while True:
            receivers = {name: receiver_for(name) for name in names}
            bounds = self._replay(Reference, set(names) - self.finishing.unbounded)
            twins = self._replay(Twins, names if any(self.finishing.twinned.values()) else ())
            walk = _Walk(self.finishing, bounds, twins, receivers, tolerances)
            with contextlib.suppress(_OnceMore):
                for place, stage in enumerate(self.stages):
                    walk.through(stage, self.stages[place + 1 :], rows, in_order)
                if walk.has_guessed_right():
                    return receivers

    def _replay(self, kind: type[Reference], names: Collection[str]) -> Replay:
        events = events_for([self._values[name] for name in names], lambda x: False)
        needed: set[Any] = {*names, *(y for event in events for y in event.outputs)}
        return Replay(self._program, kind(self._precision, self._taken, self._engine), needed)


class _Walk:
    def __init__(
        self,
        finishing: Finishing,
        bounds: Replay,
        twins: Replay,
        receivers: Mapping[str, Receiver],
        tolerances: Sequence[Tolerance],
    ) -> None:
        self._finishing, self._receivers, self._tolerances = finishing, receivers, tolerances
        self._bounds, self._twins = bounds, twins
        self._dullness = defaultdict[str, Array](lambda: np.zeros(2, int))
        self._for_room = defaultdict[str, list[Any]](list)

    def through(self, stage: Stage, later: list[Stage], rows: Rows | None, in_order: Any) -> None:
        replays = self._bounds, self._twins
        for replay in replays:
            replay.begin(stage, later)
        pieces = (piece for piece in pieces_of(stage, rows) if all(r.can_read(stage, piece) for r in replays))
        if (first := next(pieces, None)) is None:
            return
        measured = functools.partial(self._measured, stage)
        # The first comes by itself, since guesses are made from it.
        for piece, *stored, parts in itertools.chain([measured(first)], in_order(measured, pieces)):
            for replay, found in zip(replays, stored):
                replay.keep(stage, piece, found)
            for name, dullness, for_room, part in parts:
                self._dullness[name] += dullness
                if self._finishing.drops_bounds(name, self._dullness[name][0]):
                    raise _OnceMore
                if for_room:
                    self._for_room[name].append(for_room)
                self._receivers[name].merge(part)

    def has_guessed_right(self) -> bool:
        finishing = self._finishing
        changes = [finishing.decide_on_twins(*each) for each in self._dullness.items()]
        changes += [finishing.decide_on_room(*each) for each in self._for_room.items()]
        return not any(changes)

    @np.errstate(all="ignore")
    def _measured(self, stage: Stage, piece: Piece) -> tuple[Piece, Found, Found, list[Any]]:
        finishing, found, parts = self._finishing, self._bounds.compute(stage, piece), []
        bounded = {
            g: finishing.bounded(g.result, x) for g, x in found.items() if g.result and isinstance(x, Tensor)
        }
        for name, each in ((goal.result, each) for goal, each in bounded.items()):
            if name not in finishing.twinned:
                finishing.decide_on_twins(name, finishing.dullness(each))
            if finishing.twinned[name] and not self._twins.needed:
                raise _OnceMore
        twinned = tuple(goal for goal in piece.goals if not goal.result or finishing.twinned.get(goal.result))
        shaken: Any = self._twins.compute(stage, piece._replace(goals=twinned))
        for goal in (goal for goal in piece.goals if goal.result in self._receivers):
            name, region = goal.result, piece.region(stage.layouts[goal])
            dullness = finishing.dullness(bounded[goal], region) if goal in bounded else 0
            expected, for_room = finishing.final(name, region, bounded.get(goal), shaken.get(goal))
            part = self._receivers[name].measure(region, stated(expected, self._tolerances))
            parts.append((name, dullness, for_room, part))
        found, shaken = ({g: x for g, x in each.items() if not g.result} for each in (found, shaken))
        return piece, found, shaken, parts

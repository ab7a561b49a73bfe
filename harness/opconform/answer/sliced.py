"""The answer for large tensors, which is computed in pieces each time that it is walked."""

import itertools
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from opconform.answer.expected import Expected, stated
from opconform.answer.finishing import Finishing
from opconform.answer.threads import sharing
from opconform.model.graph import Program, TensorType
from opconform.model.regions import Region
from opconform.model.tolerance import Tolerance
from opconform.ops.core import Tensor
from opconform.reference.bounded import Reference
from opconform.reference.slicing.outline import Outline
from opconform.reference.slicing.pieces import Piece, Rows, pieces_of
from opconform.reference.slicing.plan import Stage, planned
from opconform.reference.slicing.replay import Found, Replay
from opconform.reference.slicing.sketch import value_of
from opconform.reference.twins import Twins

_COUNTED_EVERY = 8  # pieces: the others are not looked at for how dull they are


class Receiver(Protocol):
    def examine(self, region: Region, expected: Expected) -> Any:
        """In any thread."""

    def absorb(self, examined: Any) -> None:
        """In the pieces' order."""


R = TypeVar("R", bound=Receiver)


class Effort(NamedTuple):
    threads: int = 1
    rows: int | None = None  # how many positions are judged along each axis that is cut, if not all


@dataclass
class _Twinning:
    """Which results need twins. A tensor's first piece decides that, until the whole of it has been seen."""

    wanted: dict[str, bool] = field(default_factory=dict)


class _OnceMore(Exception):
    """Twins are needed that earlier stages have not computed."""


class Sliced:
    def __init__(
        self, program: Program, results: Mapping[str, Tensor], outline: Outline, effort: Effort
    ) -> None:
        self.kinds = {name: TensorType(x.dtype, x.shape) for name, x in results.items()}
        self.effort, self.stages = effort, planned({name: value_of(x) for name, x in results.items()})
        self._program, self._precision, self._taken = program, outline.declared, outline.reading.taken
        self.finishing, self._twinning = (
            Finishing(program, outline.declared, outline.longest_sum),
            _Twinning(),
        )

    def walk(
        self,
        receiver_for: Callable[[str], R],
        names: Collection[str],
        tolerances: Sequence[Tolerance] = (),
        rows: Rows | None = None,
    ) -> dict[str, R]:
        """Each piece of those results goes to its receiver. The walk may begin again, with new receivers."""
        twinning = self._twinning
        with sharing(self.effort.threads) as in_order:
            while True:
                twins = Twins(self._precision, self._taken)
                walk = _Walk(self, Reference(self._precision, self._taken), twins, twinning, tolerances)
                receivers = {name: receiver_for(name) for name in names}
                try:
                    for place, stage in enumerate(self.stages):
                        walk.through(stage, self.stages[place + 1 :], rows, receivers, in_order)
                except _OnceMore:
                    continue
                seen = {name: count > 0 for name, count in walk.dull.items()}
                if seen.items() <= twinning.wanted.items():
                    return receivers
                twinning.wanted |= seen

    def replay(self, evaluator: Reference) -> Replay:
        return Replay(self._program, evaluator)


class _Walk:
    def __init__(
        self,
        sliced: Sliced,
        reference: Reference,
        twins: Twins,
        twinning: _Twinning,
        tolerances: Sequence[Tolerance],
    ) -> None:
        self._tolerances = tolerances
        self._sliced, self._finishing, self._twinning = sliced, sliced.finishing, twinning
        self._bounds, self._twins = sliced.replay(reference), sliced.replay(twins)
        self._has_twins = any(twinning.wanted.values())
        self.dull = Counter[str]()

    def through(
        self,
        stage: Stage,
        later: list[Stage],
        rows: Rows | None,
        receivers: Mapping[str, Receiver],
        in_order: Any,
    ) -> None:
        for replay in (self._bounds, self._twins):
            replay.begin(stage, later)
        pieces = (
            wanted
            for piece in pieces_of(stage, rows)
            if (wanted := self._wanted(stage, piece, receivers)).goals
        )
        if (first := next(pieces, None)) is None:
            return
        pilot = [self._bounds.compute(stage, first)] if any(goal.result for goal in first.goals) else []
        for found in pilot:
            self._decide(found)

        def examined(numbered: tuple[int, Piece]) -> Any:
            number, piece = numbered
            found = pilot.pop() if pilot and not number else self._bounds.compute(stage, piece)
            twinned = tuple(
                g
                for g in piece.goals
                if self._has_twins and self._twinning.wanted.get(g.result, not g.result)
            )
            shaken = self._twins.compute(stage, piece._replace(goals=twinned)) if twinned else {}
            with np.errstate(all="ignore"):
                parts = list(
                    self._results(stage, piece, found, shaken, receivers, number % _COUNTED_EVERY == 0)
                )
            return (
                piece,
                *({g: x for g, x in each.items() if not g.result} for each in (found, shaken)),
                parts,
            )

        for piece, found, shaken, parts in in_order(examined, enumerate(itertools.chain([first], pieces))):
            self._bounds.keep(stage, piece, found)
            self._twins.keep(stage, piece, shaken)
            for name, dull, part in parts:
                self.dull[name] += dull
                receivers[name].absorb(part)

    def _wanted(self, stage: Stage, piece: Piece, receivers: Mapping[str, Receiver]) -> Piece:
        """Without results that nobody receives, and those that a sample has left nothing to compute from."""
        goals = tuple(goal for goal in piece.goals if not goal.result or goal.result in receivers)
        return piece._replace(goals=goals if self._bounds.can_read(stage, piece) else ())

    def _decide(self, found: Found) -> None:
        twinning = self._twinning
        for goal, tensor in found.items():
            if isinstance(tensor, Tensor) and goal.result and goal.result not in twinning.wanted:
                with np.errstate(all="ignore"):
                    expected = self._finishing.bounded(goal.result, tensor)
                    is_dull = self._finishing.dullness(expected, goal.value.size) > 0
                twinning.wanted[goal.result] = is_dull
        if any(twinning.wanted.values()) != self._has_twins:
            raise _OnceMore

    def _results(
        self,
        stage: Stage,
        piece: Piece,
        found: Found,
        shaken: Found,
        receivers: Mapping[str, Receiver],
        counts: bool,
    ) -> Iterator[tuple[str, int, Any]]:
        for goal, tensor in found.items():
            if goal.result and isinstance(tensor, Tensor):
                bounded, twin = self._finishing.bounded(goal.result, tensor), shaken.get(goal)
                dull = self._finishing.dullness(bounded, goal.value.size) if counts else 0
                expected = self._finishing.final(bounded, twin.error if isinstance(twin, Tensor) else None)
                yield (
                    goal.result,
                    dull,
                    receivers[goal.result].examine(
                        piece.region(stage.layouts[goal]), stated(expected, self._tolerances)
                    ),
                )

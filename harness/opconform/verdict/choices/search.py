"""Looking for how a kernel has decided the close calls that it does not show.

Plain evaluations are cheap beside an answer. A few of them tell which elements belong to which row of a
choice. Each further one then tries another move in all rows at once, and each row keeps what fits it better.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.answer.ways import Trace, Ways
from opconform.dtypes import Array
from opconform.ops.accuracy.error import SIGMAS
from opconform.ops.core.choices import Key, Made, Way
from opconform.ops.core.validation import CannotFollow
from opconform.verdict.choices.options import Options, as_rows, from_rows

_MOST_MOVES = 96  # evaluations, for one choice
_FEW_ROWS = 8  # that can be tried one at a time
_RANDOM_WAYS = 3
_FEW_LEFT = 0.25  # of the contested rows
# In σ. A right kernel's mean square is near 0.2, since σ is near the largest error.
_LOOSE_FIT, _NOTICEABLE, _FAR = 0.5, 0.25, 1e4
_NOBODY = -1


class Target:
    """The kernel's results as one vector, with how far off each element may be."""

    def __init__(
        self,
        values: Mapping[str, Array],
        tensors: Mapping[str, Expected],
        results_of: Callable[[Trace], Mapping[str, Array]] = lambda trace: trace.values,
    ) -> None:
        self.results_of = results_of
        self.shapes = {name: each.value.shape for name, each in tensors.items()}
        self._stored = {name: each.dtype for name, each in tensors.items() if each.bound is None}
        self.got = self.vector(values)
        self._limits = self.vector({name: each.limits() for name, each in tensors.items()}, as_stored=False)
        sigmas = {n: 0 * x.value if x.sigma is None else x.sigma for n, x in tensors.items()}
        sigma = self.vector(sigmas, as_stored=False)
        self._sigma = np.where(sigma > 0, sigma, self._limits / SIGMAS)

    def vector(self, values: Mapping[str, Array], as_stored: bool = True) -> Array:
        def one(name: str) -> Array:
            is_rounded = as_stored and name in self._stored
            return dtypes.widest(
                dtypes.convert(values[name], self._stored[name]) if is_rounded else values[name]
            )

        return np.concatenate([np.ravel(one(name)) * 1.0 for name in self.shapes])

    def tensors(self, vector: Array) -> dict[str, Array]:
        parts = np.split(vector, np.cumsum([math.prod(shape) for shape in self.shapes.values()])[:-1])
        return {name: part.reshape(shape) for (name, shape), part in zip(self.shapes.items(), parts)}

    def apart(self, a: Array, b: Array) -> Array:
        """In σ."""
        gaps = distance(a, b)
        return np.where((gaps == 0) | np.isinf(self._limits), 0, np.fmin(gaps / self._sigma, _FAR))

    def misfits(self, vector: Array) -> Array:
        return np.asarray(distance(self.got, vector) > self._limits)

    def excess(self, trace: Trace) -> float:
        """How badly a way fits. A count of misfits would say less, since the bounds are another way's."""
        vector = self.vector(self.results_of(trace))
        return float(np.square(self.apart(self.got, vector)[self.misfits(vector)]).sum())


def distance(a: Array, b: Array) -> Array:
    same = (a == b) | (np.isnan(a) & np.isnan(b))
    return np.where(same, 0, np.nan_to_num(np.abs(a * 1.0 - b), nan=np.inf, posinf=np.inf))


class Found(NamedTuple):
    trace: Trace
    untried: Array  # a mask of the elements that a way which was not tried might explain


class Search:
    """Of one choice. Those after it are made as usual, but for the ones in `kept`."""

    def __init__(
        self, ways: Ways, trace: Trace, key: Key, kept: Way, options: Options, target: Target
    ) -> None:
        self._ways, self._key, self._options, self._target = ways, key, options, target
        self._before = {**dict(itertools.takewhile(lambda each: each[0] != key, trace.way.items())), **kept}
        self._first, self._like = trace, trace.way[key].values
        self._chosen = as_rows(self._like, options.axis).copy()
        self._vector = target.vector(target.results_of(trace))
        self._start = self._chosen.copy()
        self._change = np.zeros(len(self._vector))  # the most that any right choice has changed each element
        self._moves_left = _MOST_MOVES

    def kicked(self, is_free: Array, start: Made, number: int) -> Trace | None:
        """With that move from `start` in each row that does not fit, though it may fit no better alone."""
        first = as_rows(start.values, self._options.axis)
        if not (rows := np.flatnonzero(self._options.contested(first) & is_free)).size:
            return None
        for row in self._unfit(rows, self._owners(rows)):
            self._chosen[row] = self._move(row, first[row], number)
        return None if np.array_equal(self._chosen, self._start) else self._trace(self._chosen)

    def found(self, is_free: Array, is_last: bool) -> Found:
        """`is_free` marks the rows that may change. Only the last choice can be tried in all its ways."""
        nothing = Found(self._first, np.zeros(len(self._vector), bool))
        rows = np.flatnonzero(self._options.contested(self._chosen) & is_free)
        if not rows.size:
            return nothing
        is_off, far_ways = self._errors(self._vector) > 1, self._far_ways(rows)
        if not any(self._change[is_off].any() for _ in far_ways):
            return nothing
        self._push_misfits(rows)
        owners = self._owners(rows)
        is_owning = np.isin(rows, owners)
        unfinished = self._improve(rows[is_owning], owners)
        # A few rows may need a later choice to move too. Many are no matter of close calls.
        unfit = self._unfit(rows, owners)
        may_need_more = not is_last and len(unfit) <= max(2, _FEW_LEFT * len(rows))
        untried = np.isin(owners, unfit if may_need_more else unfinished)
        if self._target.misfits(self._vector).any():
            list(far_ways)
        is_shared = (owners == _NOBODY) & (self._change > 0)
        if untried.any() or not self._improve_one_by_one(rows[~is_owning], is_shared):
            untried |= is_shared
        untried &= self._is_within_reach(is_shared, len(rows)) & ((self._change > 0) | may_need_more)
        is_new = not np.array_equal(self._chosen, self._start)
        return Found((is_new and self._trace(self._chosen)) or self._first, untried)

    def _improve_one_by_one(self, rows: Array, is_shared: Array) -> bool:
        """For rows that show only in what several add to. Returns whether all their moves were tried."""
        if len(rows) > _FEW_ROWS:
            return False
        return not sum(self._improve(row[None], np.where(is_shared, row, _NOBODY)).size for row in rows)

    def _is_within_reach(self, is_shared: Array, rows: int) -> Array:
        """Many rows may each move a sum by a little, and a row's own elements may change places."""
        farthest = self._change[np.isfinite(self._change) & ~is_shared].max(initial=0)
        reach = np.where(
            is_shared, self._change * (2 + math.sqrt(rows)), 2 * np.maximum(self._change, farthest)
        )
        return np.asarray(
            (distance(self._target.got, self._vector) <= reach) | ~self._target.misfits(self._vector)
        )

    def _trace(self, chosen: Array) -> Trace | None:
        made = Made(from_rows(chosen, self._like, self._options.axis))
        try:
            return self._ways.trace({**self._before, self._key: made})
        except (ValueError, IndexError, RuntimeError, CannotFollow):  # the reference cannot go that way
            return None

    def _evaluated(self, rows: Array, choice: Array, is_right: bool = True) -> Array:
        """With that choice in those rows."""
        chosen = self._chosen.copy()
        chosen[rows] = choice
        trace = self._trace(chosen)
        results = self._target.results_of(trace) if trace else {}
        if not results or any(results[name].shape != shape for name, shape in self._target.shapes.items()):
            return self._vector
        vector = self._target.vector(results)
        if is_right:
            is_noticed = self._target.apart(vector, self._vector) > _NOTICEABLE
            self._change = np.maximum(self._change, np.where(is_noticed, distance(vector, self._vector), 0))
        return vector

    def _errors(self, vector: Array) -> Array:
        return self._target.apart(self._target.got, vector)

    def _far_ways(self, rows: Array) -> Iterator[Array]:
        """Each is evaluated when it is asked for, to learn what the close calls can change at all."""
        options, random = self._options, np.random.default_rng(0)
        shape = (len(self._chosen), options.shape[options.axis])
        for push in (random.uniform(-1, 1, shape) for _ in range(_RANDOM_WAYS)):
            yield self._evaluated(rows, options.pushed(self._chosen, np.sign(push))[rows])
        for number in range(2):
            yield self._evaluated(
                rows, np.array([self._move(row, self._chosen[row], number) for row in rows])
            )

    def _move(self, row: int, chosen: Array, number: int) -> Array:
        """The row stays as it is if it has fewer."""
        return next(itertools.islice(self._options.moves(row, chosen), number, None), chosen)

    def _push_misfits(self, rows: Array) -> None:
        """A result that is shaped like the operand, as masked logits are, says what the kernel favours."""
        target, options = self._target, self._options
        for name in (name for name, shape in target.shapes.items() if shape == options.shape):

            def own(vector: Array, name: str = name) -> Array:
                return as_rows(target.tensors(vector)[name], options.axis)

            owners = np.full(len(self._vector), _NOBODY)
            numbers = np.broadcast_to(np.arange(len(self._chosen))[:, None], own(owners).shape)
            target.tensors(owners)[name][...] = from_rows(numbers, np.empty(options.shape), options.axis)
            for by_size, sign in itertools.product((False, True), (1, -1)):
                got, value = (np.abs(own(x)) if by_size else own(x) for x in (target.got, self._vector))
                push = np.where(own(target.misfits(self._vector)), np.where(got > value, sign, -sign), 0)
                if push.any():
                    self._keep_better(rows, options.pushed(self._chosen, push)[rows], owners)

    def _owners(self, rows: Array) -> Array:
        """For each element, the row that it mostly depends on. Each is upset in its own half of some ways."""
        count = next(n for n in itertools.count(2) if math.comb(n, n // 2) >= len(rows))
        halves = itertools.islice(itertools.combinations(range(count), count // 2), len(rows))
        codes = np.array([sum(1 << bit for bit in half) for half in halves])
        upset = self._options.upset(self._chosen)
        members = (rows[codes >> bit & 1 == 1] for bit in range(count))
        changes = [
            self._target.apart(self._evaluated(each, upset[each], False), self._vector).astype(np.float32)
            for each in members
        ]
        least = np.maximum(np.max(changes, 0) / 2, _NOTICEABLE)
        patterns = sum((change > least) << bit for bit, change in enumerate(changes))
        by_code = np.full(1 << count, _NOBODY)
        by_code[codes] = rows
        owners = np.asarray(by_code[patterns])
        # An element that no way has changed goes with its neighbours, as an expert that none has chosen.
        for part, is_still in zip(
            *(self._target.tensors(x).values() for x in (owners, np.equal(patterns, 0)))
        ):
            if part.ndim > 1 and part.size:
                highest = part.max(-1, keepdims=True)
                is_agreed = ((part == highest) | is_still).all(-1, keepdims=True)
                np.copyto(part, highest, where=is_agreed & is_still)
        return owners

    def _keep_better(self, rows: Array, choice: Array, owners: Array) -> Array:
        """Returns the rows that have taken it."""
        vector = self._evaluated(rows, choice)
        gain = np.square(self._errors(self._vector)) - np.square(self._errors(vector))
        is_better = np.bincount(owners + 1, gain, len(self._chosen) + 1)[1:][rows] > _NOTICEABLE
        if is_better.any():
            self._chosen[rows[is_better]] = choice[is_better]
            self._vector = vector if is_better.all() else self._evaluated(rows[:0], choice[:0])
        return rows[is_better]

    def _unfit(self, rows: Array, owners: Array) -> Array:
        def total(values: Array | None) -> Array:
            return np.bincount(owners + 1, values, len(self._chosen) + 1)[1:][rows]

        is_loose = total(np.square(self._errors(self._vector))) > _LOOSE_FIT * total(None)
        return rows[is_loose | (total(self._target.misfits(self._vector)) > 0)]

    def _improve(self, rows: Array, owners: Array) -> Array:
        """Returns the rows that still do not fit, and have moves left."""
        moves: dict[int, Iterator[Array]] = {}
        while (rows := self._unfit(rows, owners)).size and self._moves_left:
            for row in (row for row in rows if row not in moves):
                moves[row] = self._options.moves(row, self._chosen[row].copy())
            if not (tried := {row: x for row in rows if (x := next(moves[row], None)) is not None}):
                return rows[:0]
            rows, self._moves_left = np.array(list(tried)), self._moves_left - 1
            for row in self._keep_better(rows, np.array(list(tried.values())), owners):
                del moves[row]
        return rows

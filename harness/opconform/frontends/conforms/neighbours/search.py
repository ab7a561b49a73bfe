"""Inputs that show each site of the followed program, by the mildest change of the given ones.

Every candidate is evaluated in float64 before it is used. It is valid if nothing comes nearer to an overflow
or a NaN than with the given inputs. The search is bounded by work and never by time, so it finds the same
inputs on every machine.
"""

import contextlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import astuple
from itertools import islice
from typing import NamedTuple

from opconform import dtypes
from opconform.adapter.variants.engine import is_discrete
from opconform.adapter.variants.subject import Arrays
from opconform.common.graph import Node, needed_for
from opconform.common.variants import STACKED
from opconform.dtypes import Array
from opconform.frontends.conforms.neighbours import moves
from opconform.frontends.conforms.neighbours.moves import Move
from opconform.frontends.conforms.neighbours.sizes import holds_indices
from opconform.frontends.conforms.neighbours.unseen import level_inputs
from opconform.frontends.conforms.problem import Problem
from opconform.ops.core import InvalidInput
from opconform.ops.core.validation import CannotFollow, TooLarge
from opconform.ops.users.followed import OPAQUE
from opconform.reference.sites import SMALLER, Key, Reach, Site, Survey, survey

_MOST_ELEMENTS = 1 << 24  # of one tensor
_WORK, _FEWEST, _MOST = 1 << 30, 32, 600  # in elements, and in evaluations
_SHOWN = 0.05  # the change of an output that a site must make
_FAINT = 1e-3  # the least that is worth an input of its own, if none makes more
_SHARE, _TRIES = 0.02, 4  # of a site's elements that must reach it, and of the moves that do so
# Powers of two. A kernel has branches and ranges of its own, so these two kinds are tried for any reference.
# The last scale is past float16's range, and a spread is the widest of these that is valid.
_SCALES, _SPREADS = (4, -7, 18), ((-16, 10), (-16, 3))
_UNSURVEYED = (8, -14)
_LADDERS = {1: (2, 4, 7, 10, 14, 18), -1: (-4, -7, -10, -14, -20, -28, -44)}
_MILD_RUNGS, _SHIFTS = 4, (8, 64, 1024, 1 << 18)


class Found(NamedTuple):
    inputs: Mapping[str, Arrays]  # by what they are like
    shown: frozenset[Key | str]  # sites, and inputs that are no longer level


def derived_inputs(problem: Problem, kept: Collection[str]) -> Found:
    """The inputs that are `kept` stay as they are."""
    return _Search(problem, kept).found()


class _Search:
    def __init__(self, problem: Problem, kept: Collection[str]) -> None:
        self._problem, self._program = problem, problem.followed.program
        parameters = [n for n, x in problem.followed.captured.items() if problem.framework.is_parameter(x)]
        floats = [
            name for name, x in self._program.inputs.items() if x.size and dtypes.name_of(x) in dtypes.FLOATS
        ]
        free = [name for name in floats if name not in kept and not is_discrete(self._program.inputs[name])]
        self._arguments = [name for name in free if name in problem.movable]
        self._level = [name for name in level_inputs(problem) if name not in kept]
        self._free = {*self._arguments, *(name for name in floats if name in (*parameters, *self._level))} - {
            *kept
        }
        # A kernel that declares float16 anywhere inside has its range.
        self._range = "float16" if "float16" in astuple(problem.settings.precision) else "float64"
        self._start: Arrays = {}  # what all later inputs build on
        self._start_words: list[str] = []
        self._inputs: dict[str, Arrays] = {}
        self._chosen: dict[Move, list[str]] = {}  # with the sites that each is for
        self._open: set[Key] | None = None
        self._surveys: dict[Move | None, Survey | None] = {}
        self._given: Survey | None = None
        with contextlib.suppress(TooLarge):
            self._given = survey(self._program, {}, _MOST_ELEMENTS, within=self._range)
        self._left = min(max(_WORK // self._given.work, _FEWEST), _MOST) if self._given else 0

    def found(self) -> Found:
        inputs, shown = self._program.inputs, set[Key | str]()
        for keeps_sign in (False, True):
            if self._level and self._starts_with(moves.varied(self._level, inputs, keeps_sign)):
                shown.update(self._level)
                break
        one_sided = [
            name for name in self._arguments if _has_one_sign(inputs[name]) and name not in self._level
        ]
        if one_sided and not self._starts_with(moves.of_both_signs(one_sided)):
            for name in one_sided:
                self._starts_with(moves.of_both_signs([name]))
        start = self._given and self._survey(None)
        reached = start.reached if start else {}
        is_affordable = 3 * len(reached) < self._left
        effects = {key: self._effect(None, key, each, is_affordable) for key, each in reached.items()}
        self._open = {key for key, effect in effects.items() if effect < _SHOWN}
        is_opaque = not start or any(node.op == OPAQUE.name for node in self._problem.followed.steps.nodes)
        if self._arguments:
            scales = (
                moves.scaled(self._arguments, n) for n in (_SCALES + _UNSURVEYED if is_opaque else _SCALES)
            )
            spreads = filter(self._is_valid, (moves.spread(self._arguments, *ends) for ends in _SPREADS))
            self._chosen = {move: [] for move in (*islice(spreads, 1), *filter(self._is_valid, scales))}
        # The reference's own branches come first, in case the work runs out.
        for key in sorted(self._open, key=lambda key: (not reached[key].site.is_branch, key)):
            if move := self._move_for(key, reached[key], effects[key]):
                self._chosen.setdefault(move, []).append(reached[key].site.words)
                shown.add(key)
        for move, sites in self._chosen.items():
            purpose = f", which reaches {' and '.join(list(dict.fromkeys(sites))[:2])}" if sites else ""
            self._inputs[STACKED.join([*self._start_words, move.words]) + purpose] = self._values(move)
        return Found(self._inputs, frozenset(shown | (reached.keys() - self._open)))

    def _values(self, move: Move | None) -> Arrays:
        if not move:
            return self._start
        return {
            **self._start,
            **move.applied({**self._program.inputs, **self._start}, self._problem.settings.seed),
        }

    def _evaluated(self, move: Move | None, without: Collection[Key] = ()) -> Survey | None:
        def is_watched(key: Key, site: Site) -> bool:
            return not without and (self._open is None or key in self._open)

        self._left -= 1
        try:
            return survey(self._program, self._values(move), _MOST_ELEMENTS, is_watched, without, self._range)
        except (InvalidInput, CannotFollow, TooLarge):
            return None

    def _survey(self, move: Move | None) -> Survey | None:
        """None if the move is not valid."""
        if move not in self._surveys:
            found = self._evaluated(move)
            self._surveys[move] = found if found and self._given and found.wild <= self._given.wild else None
        return self._surveys[move]

    def _is_valid(self, move: Move) -> bool:
        """Of a program that is too large to be surveyed, only the outputs can tell."""
        return bool(self._survey(move) if self._given else self._problem.on(self._values(move)))

    def _starts_with(self, move: Move) -> bool:
        if is_valid := self._is_valid(move):
            self._start, self._surveys = self._values(move), {None: self._surveys.get(move)}
            self._start_words.append(move.words)
            self._inputs[STACKED.join(self._start_words)] = self._start
        return is_valid

    def _effect(self, move: Move | None, key: Key, reach: Reach, is_affordable: bool = True) -> float:
        """On the outputs, if the site were lacking."""
        if reach.site.is_range or not is_affordable:
            return float(reach.share > 0)
        if not reach.change or not (own := self._survey(move)):
            return 0.0
        return own.effect_on(other) if (other := self._evaluated(move, [key])) else 1.0

    def _move_for(self, key: Key, reach: Reach, usual: float) -> Move | None:
        """A site may be reached and still be hidden, as behind a maximum. More of it is then tried."""
        best, most, least_share, tries = None, max(4 * usual, _FAINT), _SHARE, 0
        for move in (*self._chosen, *self._moves(reach)):
            if tries == _TRIES or (self._left <= 0 and move not in self._surveys):
                break
            found = self._survey(move)
            if not found or (now := found.reached[key]).share < least_share:
                continue
            if (effect := self._effect(move, key, now, self._left > 0)) >= _SHOWN:
                return move
            if effect > most:
                best, most = move, effect
            least_share, tries = min(4 * now.share, (1 + now.share) / 2), tries + 1
        return best

    def _moves(self, reach: Reach) -> Iterator[Move]:
        """The mildest first. A norm undoes any change before it, so the nearest inputs are moved too."""
        nodes, site = self._problem.followed.steps.nodes, reach.site
        step = nodes[reach.step]
        sources = _sources(nodes, step.inputs)
        if site.value is not None:
            for name in (name for name in sources if name in self._problem.movable):
                if _can_hold(self._program.inputs[name], site.value):
                    yield moves.partly([name], site.value)
            return
        near = [name for name in _sources(nodes, step.inputs[:1]) or sources if name in self._free]
        arguments = [name for name in self._arguments if name in sources]
        groups = (arguments, near[-2:], near[-1:], [name for name in sources if name in self._free])
        handles = list({frozenset(group): sorted(group) for group in groups if group}.values())
        for rung in range(max(map(len, _LADDERS.values()))):
            for way in site.needs:
                for power in _LADDERS[way][rung : rung + 1]:
                    yield from (moves.scaled(names, power) for names in handles)
            if near and site.needs != SMALLER and rung + 1 == _MILD_RUNGS:
                for sizes in _SHIFTS:
                    yield from (moves.shifted(near[-1:], sign * sizes) for sign in (-1, 1))


def _sources(nodes: Sequence[Node], values: Sequence[str]) -> list[str]:
    """All that those are computed from, the last to be read last."""
    read = [*(name for node in needed_for(nodes, values) for name in node.inputs), *values]
    return list(dict.fromkeys(reversed(read)))[::-1]


def _has_one_sign(x: Array) -> bool:
    wide = dtypes.plain(x)
    return x.size > 1 and bool((wide >= 0).all() or (wide <= 0).all())


def _can_hold(x: Array, value: float) -> bool:
    """An integer is planted among integers, and a float among floats.

    A negative index, such as the label that torch's losses ignore by default, would crash a kernel whose
    callers never asked for that. It stays unseen.
    """
    dtype = dtypes.name_of(x)
    if isinstance(value, float):
        return x.size > 1 and dtype in dtypes.FLOATS
    return holds_indices(x) and 0 <= value <= dtypes.integer_range(dtype)[1]

"""Reading a kernel's random flags from its results, as a dropout mask shows in what it has dropped."""

import math
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy import special

from opconform import dtypes
from opconform.answer.ways import Trace, Ways
from opconform.dtypes import Array
from opconform.ops.core.choices import Choice, Coin, Key, Made
from opconform.verdict.choices.search import distance

_MOST_ROUNDS = 12
_LARGEST, _FRESH_STARTS = 12, 48  # tries
_SHORT, _FEW_ROWS = 64, 0.05
_MOST_STUCK = 0.5  # of the flags; where more do not fit, the kernel is wrong
_REAL_SIGMAS = 12  # a limit is at least this many times a right kernel's usual error
# As a share of the jump: the σ of a flag that is not certain, whose bound must still hold the other side.
_LEAST_DOUBT = 0.3


class Evidence(NamedTuple):
    """Of the elements of one result that one choice's flags reach through no sum."""

    name: str
    places: Array  # of their flags
    got: Array
    value: Array
    flipped: Array
    elements: Array  # a mask


class Votes(NamedTuple):
    """For each flag, from all the elements that it reaches."""

    tells: Array  # its two sides are so far apart that any result rules one out
    excludes: Array  # the result at hand does
    objects: Array  # some element wants it the other way
    misfits: Array  # some element fits badly as it is
    firm: Array  # by how many more of those that rule a side out, than want it as it is
    evidence: Array  # the logarithm of how much likelier the results are if it is the other way
    gap: Array  # between its two sides
    error: Array  # squared, as it is


class Read(NamedTuple):
    trace: Trace
    # Of each choice, where its flags are known. That does not depend on how they fell.
    sure: Mapping[Key, Array]
    disputed: float  # the share of the flags from an earlier reading that some result has otherwise
    is_stuck: bool  # a few short rows do not fit, and the reading may be to blame


def can_be_read(trace: Trace, key: Key, values: Mapping[str, Array]) -> bool:
    return any(_evidence(trace, key, values))


def odds_of(choice: Choice) -> Array:
    """That a flag is set."""
    assert isinstance(choice.law, Coin)
    odds = np.array(0.5) if choice.operand is None else choice.operand.array
    return 1 - odds if choice.law.of_unset else odds


def read(ways: Ways, trace: Trace, values: Mapping[str, Array]) -> Read:
    """Flags that an earlier reading has left in no doubt stay as they are."""
    reading = _Reading(ways, trace, values)
    reading.converge(reading.settled)
    is_stuck = sum(map(reading.free_stuck_rows, reading.settled)) > 0
    objections = [each.objects[each.tells & reading.settled[key]] for key, each in reading.votes.items()]
    disputed = np.concatenate(objections)
    sure = {key: each.tells for key, each in reading.votes.items()}
    return Read(reading.trace, sure, float(disputed.mean()) if disputed.size else 0.0, is_stuck)


class _Reading:
    def __init__(self, ways: Ways, trace: Trace, values: Mapping[str, Array]) -> None:
        self._ways, self.trace, self._values = ways, trace, values
        made = {key: trace.way[key] for key in trace.of_law(Coin)}
        self.settled = {
            key: np.zeros(flags.shape, bool) if doubt is None else doubt == 0
            for key, (flags, doubt) in made.items()
        }
        self._limits = _limits(ways, trace, made, values)
        self.votes: dict[Key, Votes] = {}

    def converge(self, held: Mapping[Key, Array], rounds: int = _MOST_ROUNDS) -> None:
        """A norm after the mask makes each element depend a little on all the flags of its row."""
        for _ in range(rounds):
            way, has_changed = dict(self.trace.way), False
            for key in held:
                flags, votes = way[key].values, _votes(self.trace, key, self._values, self._limits)
                odds = np.clip(odds_of(self.trace.choices[key]), 1e-30, 1 - 1e-15)
                turning = np.where(flags, -1, 1) * special.logit(odds) + votes.evidence
                turns = np.where(votes.firm != 0, votes.firm > 0, turning > 0) & ~held[key]
                doubt = np.maximum(2 * np.sqrt(special.expit(-np.abs(turning))), _LEAST_DOUBT)
                way[key] = Made(flags ^ turns, np.where(self.settled[key] | votes.excludes, 0, doubt))
                self.votes[key], has_changed = votes, has_changed or bool((turns & votes.excludes).any())
            self.trace = self._ways.trace(way)
            if not has_changed:
                return

    def free_stuck_rows(self, key: Key) -> bool:
        """In a short row of a norm, a few wrong flags can hold each other in place, and so fit nearly.

        So can the flag of an element that dominates its row, which shows in the others more than in it.
        Such rows start again, with one of their largest turned or from random flags, and keep what fits
        better. Returns whether a few short ones are left.
        """
        shape, random = self.settled[key].shape, np.random.default_rng(0)
        is_coupled = any(
            self.trace.origins[x.name].is_coupled for x in _evidence(self.trace, key, self._values)
        )
        if not (is_coupled and shape and math.prod(shape)):
            return False
        for done in range(_LARGEST + _FRESH_STARTS * (shape[-1] < _SHORT)):
            votes, flags = self.votes[key], self.trace.way[key].values
            is_stuck = (votes.misfits & ~self.settled[key]).any(-1, keepdims=True)
            if not is_stuck.any() or votes.misfits.mean() > _MOST_STUCK:
                break
            held = self.settled[key] | ~is_stuck
            if done < _LARGEST:
                place = done % min(_LARGEST // 2, shape[-1])
                turned = ~held & (np.arange(shape[-1]) == np.argsort(-votes.gap, -1)[..., place, None])
                held |= turned
            else:
                turned = ~held & (random.random(shape) < 0.5)
            self._set(key, flags ^ turned)
            self.converge({**self.settled, key: held}, _MOST_ROUNDS // 2)
            now = _votes(self.trace, key, self._values, self._limits)
            is_better = now.error.sum(-1, keepdims=True) < votes.error.sum(-1, keepdims=True)
            self._set(key, np.where(is_better, self.trace.way[key].values, flags))
            self.converge({**self.settled, key: np.ones(shape, bool)}, 1)
        return shape[-1] < _SHORT and bool(0 < self.votes[key].misfits.any(-1).mean() < _FEW_ROWS)

    def _set(self, key: Key, flags: Array) -> None:
        self.trace = self._ways.trace({**self.trace.way, key: Made(flags)})


def _evidence(trace: Trace, key: Key, values: Mapping[str, Array]) -> Iterator[Evidence]:
    block = next(each for each in trace.blocks if each.key == key)
    for name, got in values.items():
        origin = trace.origins[name]
        if origin.coin is not None and origin.flipped is not None:
            own, places = block.places(origin.coin)
            if places.size:
                value, flipped = trace.values[name][own], origin.flipped[own]
                yield Evidence(name, places, dtypes.widest(got)[own], value, flipped, own)


def _limits(ways: Ways, trace: Trace, keys: Collection[Key], values: Mapping[str, Array]) -> dict[str, Array]:
    """With every flag on the side that keeps its element, since a dropped one has no error to go by."""
    way, names = dict(trace.way), set()
    for key in keys:
        flags, gain = trace.way[key].values, 0.0
        for each in _evidence(trace, key, values):
            names.add(each.name)
            if trace.values[each.name].dtype.kind == "f":
                more = np.nan_to_num(np.abs(each.value) - np.abs(each.flipped), posinf=0, neginf=0)
                gain += np.sum(np.where(flags.ravel()[each.places], more, -more))
        way[key] = Made(np.full(flags.shape, gain >= 0))
    tensors = ways.answer(way, sorted(names)).tensors if names else {}
    return {name: tensors[name].limits() for name in names}


def _votes(trace: Trace, key: Key, values: Mapping[str, Array], limits: Mapping[str, Array]) -> Votes:
    shape = trace.way[key].values.shape
    sums = np.zeros((len(Votes._fields), math.prod(shape)))
    for each in _evidence(trace, key, values):
        limit, dtype = limits[each.name][each.elements], dtypes.name_of(values[each.name])
        if dtypes.is_float(dtype):
            larger = np.nan_to_num(np.fmax(np.abs(each.value), np.abs(each.flipped)), posinf=0)
            limit = limit + dtypes.ulp(larger, dtype)
        # A mask that multiplies leaves a NaN as it is, and turns an infinity that it drops into one.
        gap = np.where(np.isnan(each.value) | np.isnan(each.flipped), 0, distance(each.value, each.flipped))
        got = np.where(np.isnan(each.got) & np.isinf(gap), 0, each.got)
        here, there = distance(got, each.value), distance(got, each.flipped)
        tells, excludes = gap > 2 * limit, (gap > limit) & (np.maximum(here, there) > limit)
        firm = ((there < here) * 1.0 - (here < there)) * excludes
        evidence = np.nan_to_num((here - there) * (here + there) / np.square(limit / _REAL_SIGMAS) / 2)
        error = np.square(np.nan_to_num(here / limit, posinf=1e9))
        marks = tells, excludes, tells & (there <= limit), here > limit / 3
        parts = *marks, firm, np.clip(evidence, -100, 100), np.nan_to_num(gap, posinf=0), error
        sums += [np.bincount(each.places, part, math.prod(shape)) for part in parts]
    tells, excludes, objects, misfits, *others = sums.reshape(len(sums), *shape)
    return Votes(tells > 0, excludes > 0, objects > 0, misfits > 0, *others)

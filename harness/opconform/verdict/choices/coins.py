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

_MOST_ROUNDS, _FRESH_STARTS = 12, 8
_FEW = 0.1  # of the flags; where more fit neither way, the kernel is wrong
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
    misfits: Array  # some element fits neither way
    firm: Array  # by how many more of those that rule a side out, than want it as it is
    evidence: Array  # the logarithm of how much likelier the results are if it is the other way


class Read(NamedTuple):
    trace: Trace
    # Of each choice, where its flags are known. That does not depend on how they fell.
    sure: Mapping[Key, Array]
    misfits: Mapping[Key, Array]
    disputed: float  # the share of the flags from an earlier reading that some result has otherwise


def can_be_read(trace: Trace, key: Key, values: Mapping[str, Array]) -> bool:
    return not trace.way[key].values.size or any(_evidence(trace, key, values))


def odds_of(choice: Choice) -> Array:
    """That a flag is set."""
    assert isinstance(choice.law, Coin)
    odds = np.array(0.5) if choice.operand is None else choice.operand.array
    return 1 - odds if choice.law.of_unset else odds


def read(ways: Ways, trace: Trace, values: Mapping[str, Array]) -> Read:
    """Flags that an earlier reading has left in no doubt stay as they are."""
    keys = list(trace.of_law(Coin))
    settled = {key: False if (doubt := trace.way[key].doubt) is None else doubt == 0 for key in keys}
    limits, random = _limits(ways, trace, keys, values), np.random.default_rng(0)
    found = _read(ways, trace, values, limits, settled)
    # In a short row of a norm, some wrong flags may hold each other in place. Those start anew.
    for _ in range(_FRESH_STARTS):
        way, count = dict(found.trace.way), 0
        for key, is_stuck in found.misfits.items():
            if (is_stuck := is_stuck & ~np.asarray(settled[key])).any() and is_stuck.mean() < _FEW:
                drawn = random.random(is_stuck.shape) < odds_of(trace.choices[key])
                way[key], count = Made(np.where(is_stuck, drawn, way[key].values)), count + 1
        if not count:
            break
        found = _read(ways, ways.trace(way), values, limits, settled)
    return found


def _read(
    ways: Ways,
    trace: Trace,
    values: Mapping[str, Array],
    limits: Mapping[str, Array],
    settled: Mapping[Key, Array | bool],
) -> Read:
    sure, misfits = {}, {}
    for _ in range(_MOST_ROUNDS):
        way, has_changed, disputes = dict(trace.way), False, list[Array]()
        for key in settled:
            flags, votes = trace.way[key].values, _votes(trace, key, values, limits)
            odds = np.clip(odds_of(trace.choices[key]), 1e-30, 1 - 1e-15)
            turning = np.where(flags, -1, 1) * special.logit(odds) + votes.evidence
            turns = np.where(votes.firm != 0, votes.firm > 0, turning > 0) & ~np.asarray(settled[key])
            doubt = np.maximum(2 * np.sqrt(special.expit(-np.abs(turning))), _LEAST_DOUBT)
            way[key] = Made(flags ^ turns, np.where(settled[key] | votes.excludes, 0, doubt))
            sure[key], misfits[key] = votes.tells, votes.misfits
            disputes.append(votes.objects[votes.tells & settled[key]])
            has_changed |= bool((turns & votes.excludes).any())
        # A norm after the mask makes each element depend a little on all flags of its row.
        trace = ways.trace(way)
        if not has_changed:
            break
    disputed = np.concatenate(disputes)
    return Read(trace, sure, misfits, float(disputed.mean()) if disputed.size else 0.0)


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
        gap = distance(each.value, each.flipped)
        here, there = distance(each.got, each.value), distance(each.got, each.flipped)
        tells, excludes = gap > 2 * limit, (gap > limit) & (np.maximum(here, there) > limit)
        firm = ((there < here) * 1.0 - (here < there)) * excludes
        evidence = np.nan_to_num((here - there) * (here + there) / np.square(limit / _REAL_SIGMAS) / 2)
        parts = (
            tells,
            excludes,
            tells & (there <= limit),
            np.minimum(here, there) > limit,
            firm,
            np.clip(evidence, -100, 100),
        )
        sums += [np.bincount(each.places, part, math.prod(shape)) for part in parts]
    tells, excludes, objects, misfits, firm, evidence = sums.reshape(len(sums), *shape)
    return Votes(tells > 0, excludes > 0, objects > 0, misfits > 0, firm, evidence)

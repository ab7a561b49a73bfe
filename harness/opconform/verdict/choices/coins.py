"""Reading a kernel's random flags from its results, as a dropout mask shows in what it has dropped."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer.ways import Trace, Ways
from opconform.dtypes import Array
from opconform.ops.core.choices import Coin, Key, Made
from opconform.verdict.choices.search import distance

_MOST_ROUNDS = 24


class Evidence(NamedTuple):
    """Of the elements of one result that one choice's flags reach through no sum."""

    name: str
    places: Array  # of their flags
    got: Array
    value: Array
    flipped: Array
    elements: Array  # a mask


class Read(NamedTuple):
    trace: Trace
    # Of each choice, where its flags are known. That does not depend on how they fell.
    sure: Mapping[Key, Array]
    disputed: float  # the share of the flags in `settled` that the results have otherwise


def can_be_read(trace: Trace, key: Key, values: Mapping[str, Array]) -> bool:
    return not trace.way[key].values.size or any(_evidence(trace, key, values))


def read(ways: Ways, trace: Trace, values: Mapping[str, Array], settled: Mapping[Key, Array]) -> Read:
    """`settled` marks the flags that are known already, and must stay as they are in `trace`."""
    keys = list(trace.of_law(Coin))
    limits = _limits(ways, trace, keys, values)
    sure = {}
    for _ in range(_MOST_ROUNDS):
        way, has_changed, disputes = dict(trace.way), False, list[Array]()
        for key in keys:
            flags = trace.way[key].values
            locked = settled.get(key, np.zeros(flags.shape, bool))
            tells, turns, objects = (x.reshape(flags.shape) for x in _votes(trace, key, values, limits))
            sure[key] = tells | locked
            disputes += [objects[tells & locked]]
            way[key] = Made(flags ^ (turns & ~locked), ~sure[key])
            has_changed |= bool((turns & tells & ~locked).any())
        # A norm after the mask makes each element depend a little on all flags of its row.
        trace = ways.trace(way)
        if not has_changed:
            break
    disputed = np.concatenate(disputes)
    return Read(trace, sure, float(disputed.mean()) if disputed.size else 0.0)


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


def _votes(
    trace: Trace, key: Key, values: Mapping[str, Array], limits: Mapping[str, Array]
) -> tuple[Array, Array, Array]:
    """Which flags the results tell, which they would rather have the other way, and which any would."""
    size = trace.way[key].values.size
    tells, firm, faint, objections = np.zeros((4, size))
    for each in _evidence(trace, key, values):
        limit, dtype = limits[each.name][each.elements], dtypes.name_of(values[each.name])
        if dtypes.is_float(dtype):
            larger = np.nan_to_num(np.fmax(np.abs(each.value), np.abs(each.flipped)), posinf=0)
            limit = limit + dtypes.ulp(larger, dtype)
        is_telling = distance(each.value, each.flipped) > 2 * limit
        here, there = distance(each.got, each.value), distance(each.got, each.flipped)
        vote = (there < here) * 1.0 - (here < there)
        tells += np.bincount(each.places, is_telling, size)
        firm += np.bincount(each.places, vote * is_telling, size)
        faint += np.bincount(each.places, vote, size)
        objections += np.bincount(each.places, is_telling & (there <= limit), size)
    return tells > 0, np.where(tells > 0, firm, faint) > 0, objections > 0

"""A tensor's errors, each in its own σ, and the two statistics that are taken of them over every part.

One is their root mean square. The other is their slope on the value, which is a scale error. Errors within a
part are not independent, since a row or equal values share their roundings. The twins' errors are related
just as a kernel's are, so they tell by how much.
"""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from opconform import dtypes
from opconform.answer import chance
from opconform.answer.expected import Expected
from opconform.common.percent import percent
from opconform.common.regions import LARGE_PART
from opconform.dtypes import Array
from opconform.ops.accuracy.error import SIGMAS, underflow
from opconform.reference.shaking import TWINS, waves
from opconform.verdict.parts import Family, Sums

# In roundings: a kernel may store two factors that the definition does not, such as a count and a reciprocal.
_ANY_SCALE = 2.0
_NAMED = 4  # parts
# The channels after the twins': a subnormal's rounding, the value, the error as it counts for the slope and
# for the mean square, and the value's square, which is its weight in the slope.
_UNDERFLOW, _VALUE, _ERROR, _TRIMMED, _WEIGHT = range(TWINS, TWINS + 5)
_CHANNELS = TWINS + 5
PRODUCTS = {
    **{twin: range(twin, TWINS) for twin in range(TWINS)},
    _VALUE: range(_ERROR + 1),
    _TRIMMED: range(_TRIMMED, _WEIGHT),
    _WEIGHT: range(_WEIGHT, _CHANNELS),
}
# Of those products, the two that depend on the kernel, for channels of the value, the error and that trimmed.
OF_ERRORS = {0: range(1, 2), 2: range(2, 3)}
_IS_SQUARE = np.array([a == b for a in range(TWINS) for b in PRODUCTS[a]])


def channels(errors: Array, expected: Expected, largest: float) -> Array:
    """Of a piece. No error counts for more than `largest` σ; the test of each element sees to the rest."""
    found, sigma = np.empty_like(errors, np.float32, "C", shape=(_CHANNELS, *errors.shape)), expected.sigma
    assert sigma is not None
    weights = np.where(sigma > 0, 1 / sigma, 0)
    if expected.twins is None:  # only equal values are then known to err alike
        np.multiply(
            waves(dtypes.widest(expected.rounded), expected.dtype),
            (sigma > 0) * math.sqrt(2),
            out=found[:TWINS],
        )
    else:
        np.multiply(expected.twins, weights, out=found[:TWINS], casting="unsafe")
    found[_VALUE] = weighted_values(expected, weights)
    np.square(found[_VALUE], out=found[_WEIGHT, ...])
    lost = underflow("float16")  # other types have room to spare
    found[_UNDERFLOW] = np.clip(expected.value, -lost, lost) * weights if expected.dtype == "float16" else 0
    clip_errors(errors * weights, largest, expected.twins is not None, found[_ERROR:_WEIGHT])
    if not math.isfinite(found.sum()):
        np.nan_to_num(found, copy=False, posinf=0, neginf=0)
    return found


def weighted_values(expected: Expected, weights: Array) -> Array:
    """In roundings, which float32 holds."""
    found: Array = np.clip(expected.value * weights * dtypes.FORMATS[expected.dtype].roundoff, -1, 1)
    return found


def clip_errors(weighted: Array, largest: float, by_twins: bool, into: Array) -> None:
    """As they count for the slope, and for the mean square."""
    # A σ from a few twins may be far too small, and one such element must not decide a mean.
    for place, most in enumerate((largest, SIGMAS / 2 if by_twins else largest)):
        into[place] = np.clip(weighted, -most, most)


class Offence(NamedTuple):
    text: str
    error: float  # relative, of the part of the tensor that it is about


class _Parts(NamedTuple):
    """Of one family, with an entry for each part. Scales are in roundings."""

    family: Family
    elements: Array  # that can be judged
    power: Array  # Σ (value / σ)²
    squares: Array  # Σ (error / σ)²
    slope: Array
    independent: Array  # errors
    size_limit: Array
    scale_limit: Array  # infinite where it is not judged

    def with_errors(self, sums: Array, roundoff: float) -> "_Parts":
        """Given those of `OF_ERRORS`."""
        along, squares = sums
        slope = np.where(self.power > 0, along / self.power, 0)
        # An error that only turns a tensor, as crossing kinks does, lowers its slope by its square.
        turned = np.fmax(squares / np.fmax(self.power, 1e-30) - np.square(slope), 0) * roundoff
        return self._replace(squares=squares, slope=np.where(slope < 0, np.minimum(slope + turned, 0), slope))

    @property
    def size_share(self) -> Array:
        return np.sqrt(self.squares / np.maximum(self.elements, 1)) / self.size_limit

    @property
    def scale_share(self) -> Array:
        return np.asarray(np.abs(self.slope) / self.scale_limit)


def _has_values(power: Array, count: Array) -> Array:
    """Elsewhere the values are zero but for roundings."""
    return np.asarray(power > 1e-12 * np.maximum(count, 1))


def _usual_sharing(sums: Array) -> float:
    """How many times the variance of independent errors the twins' slopes have, in the parts of a family."""
    pairs, along, (_, power, *_) = np.split(sums, [len(_IS_SQUARE), -5])
    seen = _has_values(power, pairs[_IS_SQUARE].sum(0) / TWINS)
    return float((np.square(along).mean(0)[seen] / power[seen]).mean()) if seen.any() else 1.0


def _inherited(family: Family, sharing: Mapping[Family, float]) -> float:
    """An error that a part's elements share is shared by those of them that lie in another part."""
    overlaps = (math.prod(map(min, family.block, other.block)) / math.prod(other.block) for other in sharing)
    return max([1.0, *(1 + (shared - 1) * overlap for shared, overlap in zip(sharing.values(), overlaps))])


class Statistics:
    def __init__(self, sums: Sums, dtype: str, by_twins: bool) -> None:
        self._sums, self._by_twins, self._roundoff = sums, by_twins, dtypes.FORMATS[dtype].roundoff
        # A narrow float is rounded from a wider one, and only that may have such a factor.
        self._any_scale = _ANY_SCALE * min(dtypes.FORMATS["bfloat16"].roundoff / self._roundoff, 1)

    @cached_property
    def _all(self) -> list[_Parts]:
        families = sorted(self._sums.families, key=lambda family: math.prod(family.block))
        sums = {family: self._sums.of(family) for family in families}
        parts = 1 << (sum(each.shape[1] for each in sums.values()) - 1).bit_length()
        sharing = {
            f: _usual_sharing(each) for f, each in sums.items() if self._by_twins and each.shape[1] > 1
        }
        return [self._of_family(f, each, parts, _inherited(f, sharing)) for f, each in sums.items()]

    def _of_family(self, family: Family, sums: Array, parts: int, sharing: float) -> _Parts:
        pairs, along, (lost, power, slope, squares, weights) = np.split(sums, [len(_IS_SQUARE), -5])
        count = pairs[_IS_SQUARE].sum(0) / TWINS
        # Two twins point the same way as often as chance has it in as many dimensions as there are errors.
        strays = (2.0 - _IS_SQUARE) @ np.square(pairs / np.fmax(count, 1e-30) - _IS_SQUARE[:, None])
        independent = np.clip(TWINS * (TWINS - 1) / np.fmax(strays, 1e-30), 1, np.maximum(count, 1))
        size_limit = chance.of_a_root_mean_square(independent, parts, self._by_twins)
        if self._by_twins and family.cell == family.block and (full := count > 1).any():
            # A row or column may share one error, as that of a sum. Its own twins may miss that; all do not.
            excess = np.mean(strays[full] / (TWINS * (TWINS - 1)) - 1 / count[full])
            size_limit = np.maximum(size_limit, chance.with_a_shared_error(math.sqrt(max(excess, 0)), parts))
        seen = _has_values(power, count)
        power, scale_limit = np.where(seen, power, 0), np.full(len(count), np.inf)
        if self._by_twins and seen.any() and (len(count) == 1 or math.prod(family.block) >= LARGE_PART):
            shared = np.maximum(np.square(along).mean(0)[seen] / power[seen], sharing)
            # Where a few rows carry the slope, so do the few errors that they share.
            carrying = np.square(power[seen]) / np.fmax(weights[seen], 1e-30) / shared
            limit = chance.of_a_slope(np.clip(carrying, 1, independent[seen]), parts)
            spread = np.sqrt(shared / power[seen])
            # Values that an earlier rounding made equal share the last, which is large if subnormal.
            scale_limit[seen] = np.hypot(self._any_scale + lost[seen] / power[seen], limit * spread)
        found = _Parts(family, count, power, squares, slope, independent, size_limit, scale_limit)
        return found.with_errors(np.array([slope, squares]), self._roundoff)

    def largest_share(self, errors: Sums) -> float:
        """Of any limit, for another kernel's sums of `OF_ERRORS`."""
        found = [each.with_errors(errors.of(each.family), self._roundoff) for each in self._all]
        return float(np.max([share.max() for each in found for share in (each.size_share, each.scale_share)]))

    def shares(self) -> tuple[Array, Array]:
        """Of its limit, for each part's root mean square and for its slope."""
        sizes, scales = zip(*((each.size_share, each.scale_share) for each in self._all))
        return np.concatenate(sizes), np.concatenate(scales)

    def resolutions(self) -> tuple[float, float | None]:
        """The least scale error that fails in the whole tensor, and in its least sharp large part."""
        least, worst = math.inf, None
        for each in self._all:
            by_size = each.size_limit * np.sqrt(np.maximum(each.elements, 1) / each.power)
            own = (each.scale_limit if self._by_twins else by_size) * self._roundoff
            least = min(least, float(own.min()))
            if (
                math.prod(each.family.block) >= LARGE_PART
                and (large := (each.elements > LARGE_PART / 2) & (each.power > 0)).any()
            ):
                worst = max(worst or 0.0, float(own[large].max()))
        return least, worst

    def offence(self) -> Offence | None:
        """Of the part that explains most of what is wrong."""
        found = max(self._offences(), key=lambda each: each[0], default=None)
        return found and found[1]

    def _offences(self) -> Iterator[tuple[float, Offence]]:
        """Each with twice its log-likelihood ratio."""
        for each in reversed(self._all):
            if (scaled := np.flatnonzero(each.scale_share > 1)).size:
                evidence = np.square(each.slope[scaled]) * each.power[scaled]
                yield evidence.max(), self._of_scale(each, scaled[np.argsort(-evidence, kind="stable")])
            if (noisy := np.flatnonzero(each.size_share > 1)).size:
                count = np.maximum(each.elements[noisy], 1)
                mean = np.maximum(each.squares[noisy] / count, 1)
                evidence = count * (mean - 1 - np.log(mean))
                yield evidence.sum(), self._of_size(each, noisy[np.argsort(-evidence, kind="stable")])

    def _of_scale(self, each: _Parts, parts: Array) -> Offence:
        slope, limit = (x[parts[0]] * self._roundoff for x in (each.slope, each.scale_limit))
        how = f"{percent(abs(slope))} too {'large' if slope > 0 else 'small'}"
        where = (
            f"{how} overall"
            if len(each.elements) == 1
            else f"{self._sums.name(each.family, parts[0])} is {how}"
        )
        others = f", and so is {self._named(each, parts[1:])}" if len(parts) > 1 else ""
        return Offence(f"{where}{others}; right kernels are within {percent(limit)}", abs(slope))

    def _of_size(self, each: _Parts, parts: Array) -> Offence:
        worst, total = parts[0], len(each.elements)
        error = (
            math.sqrt(each.squares[worst] / each.power[worst]) * self._roundoff if each.power[worst] else 0.0
        )
        if total > 1:
            which = f"{len(parts):,} of {total:,} {self._sums.kind(each.family)}s"
            verb = "stands" if len(parts) == 1 else "stand"
            return Offence(
                f"{which} {verb} out, further off than rounding explains: {self._named(each, parts)}", error
            )
        if self._by_twins and error:
            within = percent(error / each.size_share[0])
            return Offence(f"{percent(error)} off on average; right kernels are within {within}", error)
        times = math.sqrt(each.squares[0] / max(each.elements[0], 1))
        how = f"on average {times:.1f} times as far off as rounding explains"
        return Offence(f"each element is within its bound, but {how}", 0.0)

    def _named(self, each: _Parts, parts: Array) -> str:
        names = [self._sums.name(each.family, part) for part in parts[:_NAMED]]
        return ", ".join([*names, "…"] if len(parts) > _NAMED else names)

"""Holding a tensor's error against its twins': its scale, its size, and its size by row and by column."""

import math
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.dtypes import Array
from opconform.model.percent import percent
from opconform.ops.accuracy.error import underflow
from opconform.verdict.moments import LINE_LIMIT, Crossings, Errors, Matrices, Spread

# In roundings: a kernel may have a factor that the definition does not, such as a stored reciprocal.
_ANY_SCALE = 1.5
_LINES_NAMED = 4


class Offence(NamedTuple):
    text: str
    error: float  # relative, of the part of the tensor that it is about


class Yardstick:
    """What the twins of one tensor allow."""

    def __init__(self, spread: Spread, dtype: str, shape: tuple[int, ...]) -> None:
        self._spread, self._shape, self._roundoff = spread, shape, dtypes.FORMATS[dtype].roundoff
        power = float(spread.powers[0].sum())
        # Values that may all be lost to underflow show no scale, and ratios to them can overflow.
        self._power = power if math.sqrt(power) > underflow(dtype) else 0.0

    @cached_property
    def scale_limit(self) -> float:
        """The largest slope of the error on the value.

        The twins' own slopes are too few to tell their spread. Their parts by row and by column tell it well,
        so far as those are independent, and whatever the whole slopes have beyond that is shared.
        """
        spread, power = self._spread, self._power
        by_line = (np.square(slopes / power).mean(0) for slopes in spread.slopes)
        by_element = spread.weighed / power / power, (spread.weighed_norm / power / power) ** 2
        total, squares = max(
            *((parts.sum(), np.square(parts).sum()) for parts in by_line),
            by_element,
            key=lambda pair: pair[0],
        )
        independent = total**2 / (squares or 1)
        shared = math.sqrt(max(np.square(spread.slopes[0].sum(1) / power).mean() - 1.5 * total, 0))
        return math.hypot(
            _ANY_SCALE * self._roundoff,
            (2 + 2 / max(independent, 1)) * math.sqrt(total),
            # One rounding cannot exceed its σ. Several can, and may have cancelled in these twins.
            shared * min(max(3 * shared / self._roundoff, 3), 4),
        )

    @cached_property
    def size_limit(self) -> float:
        """The largest sum of squared errors."""
        return _luck(self._spread.crossings) ** 2 * float(self._spread.variances[0].sum())

    @property
    def resolution(self) -> float:
        return min(self.scale_limit, math.sqrt(self.size_limit / self._power)) if self._power else math.inf

    def offence(self, errors: Errors) -> Offence | None:
        if not self._power or not math.isfinite(errors.total):
            return None
        scale = self._of_scale(errors)
        if scale and self._is_mostly(scale, errors):
            return scale
        return self._of_lines(errors, 0) or self._of_lines(errors, 1) or self._of_size(errors.total) or scale

    def scale_error(self, errors: Errors) -> str:
        """In words, if that is most of what is wrong."""
        scale = self._of_scale(errors) if self._power and math.isfinite(errors.total) else None
        return scale.text if scale and scale.error < 0.5 and self._is_mostly(scale, errors) else ""

    def _is_mostly(self, scale: Offence, errors: Errors) -> bool:
        return scale.error**2 * self._power > errors.total / 3

    def _of_scale(self, errors: Errors) -> Offence | None:
        slope = errors.along_value / self._power
        # An error that only turns the tensor, as crossing kinks does, lowers the slope by half its square.
        turned = errors.total / self._power - slope**2
        if -self.scale_limit - turned <= slope <= self.scale_limit:
            return None
        how = f"{percent(abs(slope))} too {'large' if slope > 0 else 'small'} overall"
        return Offence(f"{how}; right kernels are within {percent(self.scale_limit)}", abs(slope))

    def _of_size(self, total: float) -> Offence | None:
        if total <= self.size_limit:
            return None
        error, limit = (math.sqrt(squares / self._power) for squares in (total, self.size_limit))
        return Offence(f"{percent(error)} off on average; right kernels are within {percent(limit)}", error)

    def _of_lines(self, errors: Errors, axis: int) -> Offence | None:
        """Rows or columns. Each is allowed the average line's variance beside its own, for rare events."""
        variances, squares = self._spread.variances[axis], errors.squares[axis]
        if min(map(len, errors.squares)) == 1:
            return None
        excess = np.sqrt(squares / (variances + variances.sum() / self._spread.lines_seen(axis)))
        suspects = (
            line for line in np.flatnonzero(excess > LINE_LIMIT).tolist() if line in errors.suspects[axis]
        )
        lines = [line for line in suspects if excess[line] > _luck(errors.suspects[axis][line])]
        if not lines or len(lines) > self._spread.lines_seen(axis) / 2:
            return None
        lines.sort(key=lambda line: -excess[line])
        worst = lines[0]
        error = math.sqrt(squares[worst] / max(self._spread.powers[axis][worst], self._power / len(excess)))
        names = ", ".join(self._name(line, axis) for line in lines[:_LINES_NAMED])
        which = f"{len(lines):,} of {len(excess):,} {'columns' if axis else 'rows'}"
        return Offence(
            f"{which} {'stands' if len(lines) == 1 else 'stand'} out, by up to {excess[worst]:.0f} times the "
            f"error of right kernels: {names}{', …' * (len(lines) > _LINES_NAMED)}",
            error,
        )

    def _name(self, line: int, axis: int) -> str:
        index = ["…", line] if axis else [*np.unravel_index(line, self._shape[:-1]), ":"]
        return f"[{', '.join(map(str, index))}]"


def _luck(crossings: Crossings) -> float:
    """How many times the twins' root mean square a right kernel's may be, for these elements.

    That depends on how many independent errors they hold. Two twins point the same way as often as chance
    has it in that many dimensions. The formula lies above the F distribution's one-in-a-million point.
    """
    products, count = crossings.products, len(crossings.products)
    if not (own := np.trace(products) / count):
        return 1.0
    products = products / own
    alike = (np.square(products).sum() - np.square(products.diagonal()).sum()) / (count * (count - 1))
    independent = min(max(1 / max(alike, 1e-12), 1), crossings.elements or 1)
    return float(1 + 1.5 / math.sqrt(independent) + 8 / independent)


_MADE = WeakKeyDictionary[
    Expected, tuple[Yardstick, Matrices]
]()  # since several backends are judged by one tensor


def yardstick(expected: Expected) -> Yardstick | None:
    if expected.twins is not None and expected not in _MADE:
        matrices = Matrices(expected)
        _MADE[expected] = Yardstick(matrices.spread(), expected.dtype, expected.value.shape), matrices
    return _MADE[expected][0] if expected in _MADE else None


def errors_of(got: Array, expected: Expected) -> Errors:
    """Once it has a yardstick."""
    return _MADE[expected][1].errors(got)

"""Holding a tensor's error against its twins': its scale, its size, and its size by row and by column."""

import math
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.answer.sharpen import as_matrix, variance
from opconform.dtypes import Array
from opconform.model.percent import percent

# In roundings: a kernel may have a factor that the definition does not, such as a stored reciprocal.
_ANY_SCALE = 1.5
# A tensor has thousands of rows, and each of them may be unlucky.
_LINE_LIMIT = 2.5
_LINES_NAMED = 4


class Offence(NamedTuple):
    text: str
    error: float  # relative, of the part of the tensor that it is about


class Yardstick:
    """What the twins of one tensor allow. Its arrays are matrices, with zeros where nothing is judged."""

    def __init__(self, expected: Expected) -> None:
        assert expected.twins is not None
        form = dtypes.FORMATS[expected.dtype]
        self._shape, self._roundoff = expected.value.shape, form.roundoff
        variances = as_matrix(variance(expected))
        may_overflow = np.abs(expected.value) + expected.limits() > form.largest
        self._judged = (variances > 0) & ~as_matrix(may_overflow)
        self._variance = np.where(self._judged, variances, 0)
        self._value = np.where(self._judged, as_matrix(expected.value), 0)
        self._twins = np.where(self._judged, expected.twins.reshape(-1, *variances.shape), np.float32(0))
        self._power = float(np.square(self._value).sum())

    @cached_property
    def scale_limit(self) -> float:
        """The largest slope of the error on the value.

        The twins' own slopes are too few to tell their spread. Their parts by row and by column tell it well,
        so far as those are independent, and whatever the whole slopes have beyond that is shared.
        """
        by_row, by_column = (np.einsum(f"trc,rc->t{kept}", self._twins, self._value) for kept in "rc")
        parts = [np.square(part).mean(0) for part in (by_row, by_column)]
        parts = max(*parts, self._variance * np.square(self._value), key=np.sum) / self._power / self._power
        independent = parts.sum() ** 2 / (np.square(parts).sum() or 1)
        shared = math.sqrt(max(np.square(by_row.sum(1) / self._power).mean() - 1.5 * parts.sum(), 0))
        return math.hypot(
            _ANY_SCALE * self._roundoff,
            (2 + 2 / max(independent, 1)) * math.sqrt(parts.sum()),
            # One rounding cannot exceed its σ. Several can, and may have cancelled in these twins.
            shared * min(max(3 * shared / self._roundoff, 3), 4),
        )

    @cached_property
    def size_limit(self) -> float:
        """The largest sum of squared errors."""
        return _luck(self._twins.reshape(len(self._twins), -1)) ** 2 * float(self._variance.sum())

    @property
    def resolution(self) -> float:
        return min(self.scale_limit, math.sqrt(self.size_limit / self._power)) if self._power else math.inf

    def offence(self, got: Array) -> Offence | None:
        errors = self._errors(got)
        squares = np.square(errors)
        if not self._power or not math.isfinite(total := float(squares.sum())):
            return None
        scale = self._of_scale(errors, total)
        if scale and self._is_mostly(scale, total):
            return scale
        return self._of_lines(squares, 1) or self._of_lines(squares, 0) or self._of_size(total) or scale

    def scale_error(self, got: Array) -> str:
        """In words, if that is most of what is wrong."""
        errors = self._errors(got)
        total = float(np.square(errors).sum())
        scale = self._of_scale(errors, total) if self._power and math.isfinite(total) else None
        return scale.text if scale and scale.error < 0.5 and self._is_mostly(scale, total) else ""

    def _errors(self, got: Array) -> Array:
        return np.where(self._judged, as_matrix(got) - self._value, 0)

    def _is_mostly(self, scale: Offence, total: float) -> bool:
        return scale.error**2 * self._power > total / 3

    def _of_scale(self, errors: Array, total: float) -> Offence | None:
        slope = float(np.sum(errors * self._value)) / self._power
        # An error that only turns the tensor, as crossing kinks does, lowers the slope by half its square.
        turned = total / self._power - slope**2
        if -self.scale_limit - turned <= slope <= self.scale_limit:
            return None
        how = f"{percent(abs(slope))} too {'large' if slope > 0 else 'small'} overall"
        return Offence(f"{how}; right kernels are within {percent(self.scale_limit)}", abs(slope))

    def _of_size(self, total: float) -> Offence | None:
        if total <= self.size_limit:
            return None
        error, limit = (math.sqrt(squares / self._power) for squares in (total, self.size_limit))
        return Offence(f"{percent(error)} off on average; right kernels are within {percent(limit)}", error)

    def _of_lines(self, squares: Array, along: int) -> Offence | None:
        """Rows or columns. Each is allowed the average line's variance beside its own, for rare events."""
        if min(squares.shape) == 1:
            return None
        variances = self._variance.sum(along)
        excess = np.sqrt(squares.sum(along) / (variances + variances.mean()))
        suspects = np.flatnonzero(excess > _LINE_LIMIT).tolist()
        lines = [i for i in suspects if excess[i] > _luck(self._twins.take(i, 2 - along))]
        if not lines or len(lines) > len(excess) / 2:
            return None
        lines.sort(key=lambda line: -excess[line])
        worst = lines[0]
        size = max(np.square(self._value.take(worst, 1 - along)).sum(), self._power / len(excess))
        error = math.sqrt(squares.take(worst, 1 - along).sum() / size)
        names = ", ".join(self._name(line, along) for line in lines[:_LINES_NAMED])
        which = f"{len(lines):,} of {len(excess):,} {'rows' if along else 'columns'}"
        return Offence(
            f"{which} {'stands' if len(lines) == 1 else 'stand'} out, by up to {excess[worst]:.0f} times the "
            f"error of right kernels: {names}{', …' * (len(lines) > _LINES_NAMED)}",
            error,
        )

    def _name(self, line: int, along: int) -> str:
        index = [*np.unravel_index(line, self._shape[:-1]), ":"] if along else ["…", line]
        return f"[{', '.join(map(str, index))}]"


def _luck(twins: Array) -> float:
    """How many times the twins' root mean square a right kernel's may be, for these elements.

    That depends on how many independent errors they hold. Two twins point the same way as often as chance
    has it in that many dimensions. The formula lies above the F distribution's one-in-a-million point.
    """
    twins = twins.astype(np.float64)
    products = twins @ twins.T
    own, count = np.trace(products) / len(twins), len(twins)
    if not own:
        return 1.0
    products = products / own
    alike = (np.square(products).sum() - np.square(products.diagonal()).sum()) / (count * (count - 1))
    independent = min(max(1 / max(alike, 1e-12), 1), np.count_nonzero(twins[0]) or 1)
    return float(1 + 1.5 / math.sqrt(independent) + 8 / independent)


_MADE = WeakKeyDictionary[Expected, Yardstick]()  # since several backends are judged by one tensor


def yardstick(expected: Expected) -> Yardstick | None:
    if expected.twins is not None and expected not in _MADE:
        _MADE[expected] = Yardstick(expected)
    return _MADE.get(expected)

"""How far a right implementation's value may lie from the reference's."""

import contextlib
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform import dtypes
from opconform.common.regions import Region, flattened, listed, whole
from opconform.dtypes import Array
from opconform.ops.accuracy.precision import Precision
from opconform.ops.core.tensor import Tensor

# Each σ below is near the largest error of its step, not the typical one, so six of them leave room for
# a handful of steps that the model does not know of and for the tails of a billion elements.
SIGMAS = 6.0
# The share of a constant's true rounding that counts as its σ. All elements have that one error, and the
# limits for such a one are several σ wide.
KNOWN_ERROR = 0.75
_MANY = 2000  # elements


class Error(NamedTuple):
    """Per element, within `SIGMAS * noise + slack`. Arrays have the value's shape; None means zero."""

    noise: Array | None = None  # σ of errors that are independent between elements: adds in squares
    slack: Array | None = None  # the most that errors which may all point one way can be: adds linearly
    open: Array | None = None  # where any value at all is right
    rounded_once: bool = False  # the only error is one correct rounding of the value
    signed_zero: bool = False  # even the sign of a zero is determined
    # For a float32 value that is correctly or stochastically rounded: the error before that rounding.
    unrounded: "Error | None" = None
    # Of a sum that a kernel may go on adding to: its number of terms, and how far they agree in sign.
    terms: tuple[Any, Any] | None = None
    falls: Array | None = None  # where the slack is a jump to a lower value; twins take it that way
    # Of a code: how far each other right one is from it, along a first axis that zeros fill up. An element
    # that has a slack and no others may be anywhere within that. An empty list marks whole numbers.
    others: Array | None = None
    remainder: Array | None = None  # of a narrow float that is rounded by chance: the real value, less it
    twins: Array | None = None  # among twins only: how far each is from the value, along a first axis

    @property
    def parts(self) -> tuple[Array | None, Array | None, Array | None]:
        return self.noise, self.slack, self.open

    @property
    def exact(self) -> bool:
        return self.noise is None and self.slack is None and self.open is None

    @property
    def reach(self) -> Any:
        """The bound: an array, or 0.0 if there is no error."""
        if self.noise is None:
            return 0.0 if self.slack is None else self.slack
        return SIGMAS * self.noise if self.slack is None else SIGMAS * self.noise + self.slack

    @property
    def largest_reach(self) -> float:
        """No less than the largest bound."""
        noise, slack = (0.0 if part is None else part.max(initial=0) for part in self.parts[:2])
        return float(SIGMAS * noise + slack)

    def plus(self, other: "Error") -> "Error":
        """With another, independent error."""
        return Error(
            _combine(hypot, self.noise, other.noise),
            _combine(np.add, self.slack, other.slack),
            _combine(np.logical_or, self.open, other.open),
            falls=self.falls if other.slack is None else other.falls,
            others=self.others if other.noise is None and other.slack is None else None,
            twins=self.twins,
        )

    def shared(self) -> "Error":
        """For an error that many elements will have in common."""
        if self.noise is None:
            return self
        # One rounding is never off by more than its σ; twice that lets an optimiser regroup the steps.
        return Error(None, 2 * self.noise if self.rounded_once else self.reach, self.open)

    def map(self, function: Callable[[Array], Array]) -> "Error":
        noise, slack, opened = (None if part is None else function(part) for part in self.parts)
        return Error(noise, slack, opened)


EXACT = Error()
GIVEN = Error(signed_zero=True)


def hypot(a: Array, b: Array) -> Array:
    """NumPy's guards against overflow at every element, and takes several times as long."""
    if isinstance(a, np.ndarray) and isinstance(b, np.ndarray) and a.size + b.size > _MANY:
        with contextlib.suppress(FloatingPointError), np.errstate(over="raise", under="raise"):
            squares = np.square(a, dtype=np.float64) + np.square(b, dtype=np.float64)
            return np.sqrt(squares, out=squares)
    return np.hypot(a, b)


def _combine(how: Callable[[Array, Array], Array], a: Array | None, b: Array | None) -> Array | None:
    return b if a is None else a if b is None else how(a, b)


class Call(NamedTuple):
    """One output of one operator in the reference, as an error rule sees it. Floats are float64."""

    operands: Sequence[Tensor | None]
    result: Array
    dtype: str
    attrs: Mapping[str, Any]
    precision: Precision
    forward: Callable[..., Array]  # this output for other arrays
    repeated: Sequence[int] = ()  # of a slice: the operands that other slices of the result read too
    # Of a slice of a sum's terms: where the first operand lies in its whole, and the shape of that.
    within: tuple[Region, tuple[int, ...]] | None = None

    def positions(self, axes: Sequence[int]) -> tuple[Array, int]:
        """With these axes of the first operand as one: its positions in the whole, and the whole's length."""
        region, shape = self.within or (whole(self.arrays[0].shape), self.arrays[0].shape)
        sizes = tuple(shape[axis] for axis in axes)
        return listed(flattened(tuple(region[axis] for axis in axes), sizes)), math.prod(sizes)

    def is_broadcast(self, index: int) -> bool:
        x = self.operands[index]
        return x is not None and (x.size < self.result.size or index in self.repeated)

    @property
    def arrays(self) -> list[Any]:
        return [None if operand is None else operand.array for operand in self.operands]

    def replacing(self, changes: Mapping[int, Array]) -> Array:
        """The result with other arrays for some of the operands."""
        return self.forward(*[changes.get(index, array) for index, array in enumerate(self.arrays)])

    def inexact(self) -> list[tuple[int, Tensor]]:
        return [(i, x) for i, x in enumerate(self.operands) if x is not None and not x.error.exact]

    def roundoff(self) -> float:
        """Of the arithmetic inside the operator: float32 for 16-bit types, unless less was declared."""
        return coarser(dtypes.working(self.dtype), self.precision.intermediates)


# A rule gives the whole error of a result: what its operands bring, what it adds, and its rounding.
Rule = Callable[[Call], Error]


def coarser(dtype: str, declared: str | None) -> float:
    return max(dtypes.FORMATS[dtype].roundoff, dtypes.FORMATS[declared or dtype].roundoff)


def underflow(dtype: str) -> float:
    """What a tiny result can lose. Vector units often flush subnormals, though never float16's,
    which are computed as normal float32s.
    """
    form = dtypes.FORMATS[dtype]
    return form.smallest / 2 if dtype == "float16" else form.smallest_normal


def rounding(values: Array, dtype: str, declared: str | None = None) -> Array:
    """The largest error of storing `values` as `dtype`."""
    magnitude = np.abs(values)
    floor = max(underflow(dtype), underflow(declared or dtype))
    lost = np.minimum(magnitude, floor)
    magnitude = magnitude * coarser(dtype, declared)
    magnitude += lost
    return magnitude


def stored(call: Call) -> Error:
    if not dtypes.is_float(call.dtype):
        return EXACT
    return Error(rounding(call.result, call.dtype, call.precision.intermediates))


def open_if_inexact(call: Call, handled: Sequence[int]) -> Error:
    """All is open if an operand that the rule does not handle, such as an index, is itself uncertain."""
    for index, operand in call.inexact():
        if index not in handled and (operand.error.open is not None or np.any(operand.error.reach)):
            return Error(open=np.ones(call.result.shape, bool))
    return EXACT

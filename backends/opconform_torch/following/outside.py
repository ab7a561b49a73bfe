"""Floats that leave torch, as by `.item()`, and what Python makes of them.

What leaves has torch's rounding errors, and nothing shows what is then done with it. So the function is run
again with other values for what leaves, and whatever then comes in changed depends on them. That is
followed to first order, which carries their bounds along.
"""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from opconform import CannotFollow, Tensor, dtypes, op
from opconform.dtypes import Array

T = TypeVar("T")
_MOST_NUMBERS = 64  # each takes another run
# Relative. The first survives being stored in 16 bits. The others are for where it turns a branch.
_NUDGES = (2.0**-6, -(2.0**-6), 2.0**-20, 2.0**-40)
_ADVICE = "keep it in a tensor, or write that part of the reference in torch"


class Leaving(NamedTuple):
    value: Tensor
    real: Array  # as torch has it
    line: str
    is_traced: bool  # else it is an integer, or an exact float with which Python computes in float64


class Outside:
    """Of one run."""

    def __init__(
        self,
        nudges: Mapping[int, float] | None = None,
        slopes: Mapping[int, Mapping[int, Array]] | None = None,
    ) -> None:
        """`nudges` and the inner keys of `slopes` are by the order of leaving, the outer keys of entering."""
        self._nudges, self._slopes = nudges or {}, slopes or {}
        self.left: list[Leaving] = []
        self.entered: list[Array] = []
        self._handed_out: list[Array] = []

    def leaving(self, leaving: Leaving) -> Array | None:
        """Other values to hand out in its place, if any."""
        nudge, real = self._nudges.get(len(self.left), 0), dtypes.widest(leaving.real)
        # Each by another share, or a quotient or a softmax of them would stay as it is.
        shares = np.random.default_rng(len(self.left)).uniform(1, 2, real.shape)
        self._handed_out.append(real + nudge * shares * np.where(real == 0, 1, real) if nudge else real)
        self.left.append(leaving)
        return self._handed_out[-1] if nudge else None

    def shift_of(self, index: int) -> float:
        return float((self._handed_out[index] - dtypes.widest(self.left[index].real)).sum())

    def as_it_left(self, values: Array) -> Tensor | None:
        """For a result that is just what has left, a copy in another dtype, or one float of it."""
        is_float = dtypes.is_float(dtypes.name_of(values))
        for leaving, handed_out in zip(reversed(self.left), reversed(self._handed_out)):
            if dtypes.is_float(leaving.value.dtype) != is_float:
                continue
            for flat in (handed_out.ravel(), dtypes.convert(handed_out, leaving.value.dtype).ravel()):
                if np.array_equal(flat, values.ravel(), equal_nan=True):
                    return leaving.value.reshape(values.shape)
                if is_float and not values.ndim and (places := np.flatnonzero(flat == values)).size:
                    element: Tensor = op.Gather(leaving.value.reshape([flat.size]), places[0])
                    return element
        return None

    def entering(self, values: Array) -> Tensor | None:
        """As float64, if they depend on what has left."""
        slopes = self._slopes.get(len(self.entered), {})
        self.entered.append(values := dtypes.widest(values))
        result: Any = None
        for index, slope in slopes.items():
            x = self.left[index].value.to("float64").reshape(())
            start = x.constant(values) if result is None else result
            result = start + (x - self.left[index].real.item()) * x.constant(slope)
        found: Tensor | None = result
        return found


def followed(attempt: Callable[[Outside], T]) -> T:
    """`attempt` follows the function anew each time, and leaves no trace. Raises CannotFollow."""
    first = attempt(usual := Outside())
    traced = [index for index, each in enumerate(usual.left) if each.is_traced]
    if not traced or not _changes(attempt, usual, traced)[1]:
        return first
    arrays = [index for index in traced if usual.left[index].real.size > 1]
    if arrays and _changes(attempt, usual, arrays)[1]:
        line = usual.left[arrays[0]].line
        raise CannotFollow(
            f"{line}: an array leaves torch here, and what is computed from it comes back; {_ADVICE}"
        )
    if len(numbers := [index for index in traced if index not in arrays]) > _MOST_NUMBERS:
        line = usual.left[numbers[0]].line
        raise CannotFollow(
            f"{line}: {len(numbers)} rounded floats leave torch from here on, and come back; {_ADVICE}"
        )
    slopes: dict[int, dict[int, Array]] = {}
    for index in numbers:
        nudged, changes = _changes(attempt, usual, [index])
        for place, change in changes.items():
            slopes.setdefault(place, {})[index] = change / nudged.shift_of(index)
    return attempt(Outside(slopes=slopes))


def _changes(
    attempt: Callable[[Outside], Any], usual: Outside, nudged: Sequence[int]
) -> tuple[Outside, dict[int, Array]]:
    """Of what enters, by its place in the order."""
    for nudge in _NUDGES:
        with contextlib.suppress(Exception), np.errstate(all="ignore"):
            attempt(other := Outside(dict.fromkeys(nudged, nudge)))
            if [x.shape for x in other.entered] == [x.shape for x in usual.entered]:
                return other, {
                    place: np.where(np.isfinite(old), new - old, 0)
                    for place, (old, new) in enumerate(zip(usual.entered, other.entered))
                    if not np.array_equal(old, new, equal_nan=True)
                }
    line = usual.left[nudged[0]].line
    raise CannotFollow(f"{line}: what the reference does next turns on the last digit of a rounded float")

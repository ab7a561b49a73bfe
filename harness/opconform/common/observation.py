"""What a backend did with a job."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple, Self

import numpy as np

from opconform.common.result import NATIVE
from opconform.common.variants import USUAL, Variant
from opconform.dtypes import Array

_MANY = 1 << 14  # elements, from which on a copy costs more than a comparison


class Breach(NamedTuple):
    """Of a promise."""

    symptom: str
    how: str


@dataclass(frozen=True)
class Sample:
    """One run of one program."""

    values: Mapping[str, Array] = field(default_factory=dict)
    _: KW_ONLY
    program: int = 0
    step: int = 0
    repetition: int = 0
    # What this step ran on, where that is not the program's own.
    changed_inputs: Mapping[str, Array] = field(default_factory=dict)
    modified: tuple[str, ...] = ()
    shared: tuple[str, ...] = ()  # the outputs in `Program.aliases` that do share their input's memory
    faults: tuple[str, ...] = ()
    waived: tuple[str, ...] = ()  # the results that are not to be judged
    variant: Variant = USUAL  # how it was called
    refusal: str = ""  # what it raised there
    control: Self | None = None  # a usual call on the same changed inputs, which must be right to blame this
    broken: Mapping[str, Breach] = field(default_factory=dict)  # by result
    more: tuple[Mapping[str, Array], ...] = ()  # the `picks` of further runs, for `Program.repeats`
    has_same_draws: bool = False  # it is known to draw the very numbers that the reference has drawn

    def is_like(self, other: Self) -> bool:
        """Whether it has the same bits, and did the same to memory."""
        return (
            not self.refusal
            and self.values.keys() == other.values.keys()
            and (self.modified, self.shared, self.faults) == (other.modified, other.shared, other.faults)
            and not modified(other.values, self.values)
        )

    def needs_verdict(self, usual: Self) -> bool:
        """A variant needs none if it has the bits of a usual call on the same values."""
        other = self.control or (None if self.changed_inputs else usual)
        return other is None or bool(self.broken) or not self.is_like(other)


@dataclass(frozen=True)
class Observation:
    samples: tuple[Sample, ...] = ()
    # Why the backend did not finish: rejected, or the status unsupported, error, crash or timeout.
    stopped: str = ""
    message: str = ""
    notes: tuple[str, ...] = ()  # of the exception, kept apart so that no `raises` pattern matches them
    via: str = NATIVE
    remarks: tuple[str, ...] = ()
    node_counts: Mapping[str, int] | None = None
    graphs: Mapping[str, bytes] = field(default_factory=dict)
    seconds: float = 0.0
    parts: tuple[str, ...] = ()  # the operators of the graph that it ran, if not the program's own
    by_mistake: bool = False  # the exception is of a kind that nobody raises to reject an input


def picks(values: Mapping[str, Array]) -> dict[str, Array]:
    """Copies of the results that are about as small as the smallest integer one, such as a token's score."""
    arrays = {name: np.asarray(x) for name, x in values.items()}
    least = min((x.size for x in arrays.values() if x.dtype.kind in "iu" and x.size), default=0)
    return {name: x.copy() for name, x in arrays.items() if x.size <= 16 * least}


def modified(before: Mapping[str, Array], after: Mapping[str, Array]) -> tuple[str, ...]:
    return tuple(name for name, array in before.items() if not _same_bits(array, after[name]))


def _same_bits(a: Array, b: Array) -> bool:
    if (a.shape, a.dtype) != (b.shape, b.dtype):
        return False
    if a.size < _MANY:
        return a.tobytes() == b.tobytes()
    if a.flags.c_contiguous and b.flags.c_contiguous and not a.nbytes % 8:
        a, b = (x.reshape(-1).view(np.uint64) for x in (a, b))  # which is several times as fast
    return np.array_equal(a.view(f"u{a.itemsize}"), b.view(f"u{b.itemsize}"))

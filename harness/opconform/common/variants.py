"""The further ways in which a kernel is called, each of which gives one kind of fault away."""

from collections.abc import Iterable
from typing import NamedTuple

from opconform.common.layouts import LAYOUTS
from opconform.common.suggest import did_you_mean, spelled
from opconform.dtypes import Array

GUARDED, GUARDED_HUGE, REUSED, BACKWARD_TWICE = "guarded", "guarded_huge", "reused", "backward_twice"
PROTECTED_END, PROTECTED_START = "protected_end", "protected_start"
NO_GRAD, NEW_BUFFERS, OTHER_SIZES, OTHER_VALUES = "no_grad", "new_buffers", "other_sizes", "other_values"
DETERMINISTIC, UNUSED_CACHE, LARGE_OFFSETS = "deterministic", "unused_cache", "large_offsets"
BATCH_INVARIANT, KEEPS_NAN = "batch_invariant", "keeps_nan"
PROMISES = (DETERMINISTIC, BATCH_INVARIANT, KEEPS_NAN, UNUSED_CACHE, LARGE_OFFSETS)
CONTIGUOUS, CONTIGUOUS_ROWS, ALIGNED = "contiguous", "contiguous_rows", "aligned"
ONE_BACKWARD, GIVEN_SIZES, GIVEN_VALUES = "one_backward", "given_sizes", "given_values"
REQUIREMENTS = (CONTIGUOUS, CONTIGUOUS_ROWS, ALIGNED, ONE_BACKWARD, GIVEN_SIZES, GIVEN_VALUES)
WORDS = {
    GUARDED: "with NaN around its tensors",
    GUARDED_HUGE: "with huge numbers around its tensors",
    "transposed": "when {} is stored with its axes reversed",
    "strided": "when {} has gaps between its elements",
    "channels_last": "when {} is stored with its channels last",
    "padded": "when {} has gaps between its rows",
    "unaligned": "when {} starts one element past an aligned address",
    "odd_strides": "when {} has an arbitrary stride on an axis of size 1",
    "broadcast": "when {} has a stride of 0 on every axis",
    "broadcast_rows": "when {} is one row with a stride of 0",
    "broadcast_columns": "when {} has a stride of 0 on its last axis",
    REUSED: "on buffers that held other values in an earlier call",
    BACKWARD_TWICE: "in a second backward pass from one forward pass",
    PROTECTED_END: "with a protected page after each tensor",
    PROTECTED_START: "with a protected page before each tensor",
    DETERMINISTIC: "when it is called again",
    UNUSED_CACHE: "with NaN in the unused part of the cache",
    LARGE_OFFSETS: "when {} reaches past 2³¹ elements",
    NO_GRAD: "under no_grad",
    NEW_BUFFERS: "in a later call, on other values in new buffers",
    **dict.fromkeys((OTHER_SIZES, OTHER_VALUES, BATCH_INVARIANT, KEEPS_NAN), "when {}"),
}
_ANY_DETAIL = {
    OTHER_SIZES: "its inputs have other sizes",
    OTHER_VALUES: "its inputs have other values",
    BATCH_INVARIANT: "the batch is another",
    KEEPS_NAN: "an input is not finite",
}
STACKED = "; and "  # joins a change of values to those that it builds on
_ALIGNMENT = 16  # bytes


class Variant(NamedTuple):
    name: str
    detail: str = ""  # the tensor that has another layout, or none if all have; or what its inputs are like
    unless: tuple[str, ...] = ()  # the words of `requires` that rule it out

    @property
    def dependence(self) -> str:
        """What a failure in this variant says of itself."""
        usual = "when called as usual"
        if self.name in (*LAYOUTS, LARGE_OFFSETS) and self.name not in ("unaligned", "odd_strides"):
            usual = f"with a contiguous {self.detail}" if self.detail else "with contiguous tensors"
        lines = [f"it passes {usual}, and fails {words_of(self.name, self.detail)}"]
        if self.unless:
            words = " or ".join(f'"{word}"' for word in self.unless)
            lines.append(f"if it is never called so, add {words} to its requires")
        return "\n".join(lines)


USUAL = Variant("")


def words_of(name: str, detail: str = "") -> str:
    """A stored result may name a variant that this release lacks."""
    if name not in WORDS:
        return f"in the variant {name}"
    return WORDS[name].format(detail or _ANY_DETAIL.get(name, "a tensor"))


def unmet(array: Array, requirements: Iterable[str]) -> str:
    """The first of those requirements that the array does not meet."""
    is_met = {
        CONTIGUOUS: array.flags.c_contiguous,
        CONTIGUOUS_ROWS: array.shape[-1:] <= (1,) or array.strides[-1] == array.itemsize,
        ALIGNED: array.ctypes.data % _ALIGNMENT == 0,
    }
    return next((each for each in sorted(requirements) if array.size and not is_met.get(each, True)), "")


def declared(keyword: str, given: str | Iterable[str], choices: tuple[str, ...]) -> frozenset[str]:
    """The words of `requires=` or `promises=`. Raises ValueError."""
    found = set()
    for word in [given] if isinstance(given, str) else given:
        if not (name := spelled(str(word), choices)):
            hint = did_you_mean(str(word), choices) or f"; it takes {', '.join(choices)}"
            raise ValueError(f"{keyword}: there is no {word}{hint}")
        found.add(name)
    return frozenset(found)

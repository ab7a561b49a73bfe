"""The further ways in which a kernel is called, each of which gives one kind of fault away."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from opconform.dtypes import Array
from opconform.model.layouts import LAYOUTS, REPEATING
from opconform.model.suggest import did_you_mean, spelled

GUARDED, GUARDED_HUGE, REUSED, BACKWARD_TWICE = "guarded", "guarded_huge", "reused", "backward_twice"
PROTECTED_END, PROTECTED_START = "protected_end", "protected_start"
NO_GRAD, OTHER_SIZES, OTHER_VALUES = "no_grad", "other_sizes", "other_values"
PROMISES = DETERMINISTIC, UNUSED_CACHE, LARGE_OFFSETS = "deterministic", "unused_cache", "large_offsets"
REQUIREMENTS = CONTIGUOUS, CONTIGUOUS_ROWS, ALIGNED, ONE_BACKWARD = (
    "contiguous",
    "contiguous_rows",
    "aligned",
    "one_backward",
)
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
    OTHER_SIZES: "when {}",
    OTHER_VALUES: "when {}",
}
_ALIGNMENT = 16  # bytes


class Variant(NamedTuple):
    name: str
    tensor: str = (
        ""  # the one that has another layout, or all if none; of other sizes or values, what they are
    )

    @property
    def words(self) -> str:
        return words_of(self.name, self.tensor)

    @property
    def dependence(self) -> str:
        """What a failure in this variant says of itself."""
        if self.name in (*LAYOUTS, LARGE_OFFSETS) and self.name not in ("unaligned", "odd_strides"):
            usual = f"a contiguous {self.tensor}" if self.tensor else "contiguous tensors"
            return f"it passes with {usual}, and fails {self.words}"
        return f"it passes when called as usual, and fails {self.words}"


def words_of(name: str, tensor: str = "") -> str:
    """A stored result may name a variant that this release lacks."""
    return WORDS[name].format(tensor or "a tensor") if name in WORDS else f"in the variant {name}"


def layout_variants(tensors: Mapping[str, tuple[int, ...]], repeatable: Iterable[str]) -> Iterator[Variant]:
    """One tensor at a time, or a kernel that reads one with another's strides would pass.

    `tensors` are shapes. Only those that are `repeatable` may have their values changed.
    """
    for layout in LAYOUTS:
        names = [x for x in (repeatable if layout in REPEATING else tensors) if differs(tensors[x], layout)]
        yield from (Variant(layout, name) for name in names)
        if layout == "padded" and len(names) > 1:  # as slices of one packed tensor are
            yield Variant(layout)


def differs(shape: tuple[int, ...], layout: str) -> bool:
    """Whether a tensor of that shape lies otherwise in that layout than in the plain one."""
    if len(shape) < LAYOUTS[layout] or 0 in shape:
        return False
    if layout in REPEATING:
        return max(shape[REPEATING[layout]]) > 1
    return layout == "unaligned" or (max(shape) > 1 and (layout != "odd_strides" or 1 in shape))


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

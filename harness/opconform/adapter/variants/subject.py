"""What a way in tells the variants of its kernel, and what they tell it in turn."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from opconform import dtypes
from opconform.dtypes import Array
from opconform.model.observation import Breach
from opconform.model.variants import Variant

Arrays = Mapping[str, Array]


class Seen(Protocol):
    """What one call did."""

    @property
    def values(self) -> Arrays: ...

    @property
    def refusal(self) -> str: ...

    def is_like(self, other: Any) -> bool: ...


S = TypeVar("S", bound=Seen)


@dataclass(frozen=True, kw_only=True)
class Subject(Generic[S]):
    usual: S
    inputs: Arrays  # those that may be stored in another way
    free: Collection[str]  # of them, those that may have other values
    written: Collection[str]  # that the kernel may change
    upstream: Collection[str]
    requires: frozenset[str]
    promises: frozenset[str]
    # With those arrays in place of some inputs. Raises Unsupported if it cannot be called so.
    call: Callable[[Variant, Arrays], S]
    # The reference's results for the same, with no bound. Empty if it refuses them.
    reference: Callable[[Arrays], Arrays]
    neighbours: Callable[[], Iterable[tuple[Variant, Arrays]]] = tuple  # further inputs to be judged on
    unused: Arrays = field(default_factory=dict)  # inputs with NaN wherever the reference does not read

    @property
    def floats(self) -> dict[str, Array]:
        """Of the free inputs."""
        return {x: self.inputs[x] for x in self.free if dtypes.is_float(dtypes.name_of(self.inputs[x]))}


@dataclass(frozen=True)
class Trial(Generic[S]):
    variant: Variant
    seen: S
    values: Arrays = field(default_factory=dict)  # that it is to be judged on, in place of the given inputs
    control: S | None = None  # a usual call on those, which must be right for the variant to be blamed
    broken: Mapping[str, Breach] = field(default_factory=dict)  # by result

    def is_like(self, usual: S) -> bool:
        """Whether it has the bits of a call on the same values, and so needs no verdict of its own."""
        other = self.control or (None if self.values else usual)
        return other is not None and not self.broken and self.seen.is_like(other)

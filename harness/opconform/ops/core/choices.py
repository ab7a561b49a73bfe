"""Steps whose result their operands do not settle: a ranking with close calls, a cut, a random draw.

An operator states its `Choice`. The verdict finds out how the kernel chose, holds that to the choice's law,
and judges all that follows for that very choice.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from opconform.dtypes import Array
from opconform.ops.core.tensor import Tensor


@dataclass(frozen=True)
class Ranking:
    """Indices along `axis`, the best first. The operand holds the scores."""

    axis: int
    largest: bool = True
    is_sorted: bool = True
    orders_equals: bool = True  # its definition says which of two equal elements comes first


@dataclass(frozen=True)
class Cut:
    """A condition that puts one number in the place of elements, as a mask does. It is its own operand."""

    masks_where: bool
    is_steep: bool  # the number is so large that no bound could hold the jump to it


@dataclass(frozen=True)
class Coin:
    """Independent flags. The operand holds the odds that one is set, or with `of_unset` that it is not."""

    of_unset: bool = False
    grain: float = 0.0  # how far off the odds may be, where they are those of a coarse uniform number
    may_repeat: bool = False  # another step may rightly draw the same, as with a fixed seed


@dataclass(frozen=True)
class Spread:
    """Independent real numbers."""

    name: str  # "uniform" or "normal"
    start: float  # the lower end, or the mean
    width: float  # the range, or the standard deviation


@dataclass(frozen=True)
class Pick:
    """Independent positions along the operand's last axis, which holds their weights."""

    as_logarithms: bool = False
    may_repeat: bool = False  # every call may rightly give the same, as with a fixed seed


@dataclass(frozen=True)
class Unknown:
    """A draw that can be judged only in a kernel which draws the very same numbers."""

    follows_operands: bool = False  # a rounding in them may turn it, even then


Draw = Coin | Spread | Pick | Unknown
Law = Ranking | Cut | Draw


class Choice(NamedTuple):
    law: Law
    operand: Tensor | None
    dtype: str
    shape: tuple[int, ...]
    usual: Callable[[], Array]  # one right way to choose, from the operands' elements
    results: Callable[[Tensor], Any]  # the step's, given what was chosen
    ranks: Tensor | None = None  # of a cut: the elements, of which the lowest are likeliest to go
    is_frameworks: bool = False  # `usual` is what the reference drew from its framework's generator


class Key(NamedTuple):
    """Names a step's result alike in every evaluation of a program."""

    scope: int  # counts the program's nodes, and the followed references in them
    op: str
    number: int
    output: int = 0

    @property
    def operand_name(self) -> str:
        return f"operand of {self.op} {self.scope}.{self.number}"


class Made(NamedTuple):
    values: Array
    doubt: Array | None = (
        None  # for each flag that may have fallen the other way, a σ as a share of that jump
    )


Way = Mapping[Key, Made]

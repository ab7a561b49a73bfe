"""How much memory a large check will take, so that one which cannot fit is refused before it begins."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from opconform import dtypes
from opconform.common import machine
from opconform.common.graph import TensorType
from opconform.ops.core.validation import TooLarge

if TYPE_CHECKING:
    from opconform.reference.slicing.plan import Stage

# A tensor lies in the judge, in a file, and twice in the worker.
_COPIES = 4
# Bytes for each element, with twins and without: of a stored value, and of a piece's largest tensor.
_STORED, _IN_A_PIECE = {True: 72, False: 32}, {True: 600, False: 300}
_GIB = 1 << 30
_UNSLICED = "{} cannot be computed in slices, so make the tensors smaller"


def require_memory(needed: float, purpose: str, advice: str) -> None:
    if needed > _GIB and needed > (limit := machine.memory()):
        needs = f"it needs about {needed / _GIB:,.0f} GiB {purpose}"
        raise TooLarge(f"{needs}, and this machine has {limit / _GIB:,.0f}; {advice}")


def bytes_of(kinds: Iterable[TensorType]) -> int:
    return _COPIES * sum(math.prod(kind.shape) * dtypes.NUMPY[kind.dtype].itemsize for kind in kinds)


def require_room_for_tensors(kinds: Iterable[TensorType]) -> None:
    require_memory(
        bytes_of(kinds), f"for {_COPIES} copies of its tensors", "use fewer rows, or a narrower dtype"
    )


def require_room_at_once(operator: str, elements: int) -> None:
    require_memory(elements * _IN_A_PIECE[False], "for its reference", _UNSLICED.format(operator))


def require_room_for_stages(stages: Sequence["Stage"], tensors: int, threads: int, has_twins: bool) -> None:
    """`tensors` is the bytes that the inputs and results take beside them."""
    for place, stage in enumerate(stages):
        made = {goal.value for each in stages[: place + 1] for goal in each.goals if not goal.result}
        kept = made & {x for each in stages[place:] for x in each.reads} | {
            g.value for g in stage.goals if not g.result
        }
        piece = stage.largest_piece * _IN_A_PIECE[has_twins] * (threads if stage.tiles else 1)
        stored = sum(value.size for value in kept) * _STORED[has_twins]
        if piece > stored:
            whole = sorted({e.use.operator.name for e in stage.events if e.use and not e.axes})
            advice = (
                _UNSLICED.format(", ".join(whole)) if whole else "its slices are too large, so shorten them"
            )
        else:
            advice = "it keeps whole tensors between its steps, so test fewer steps at once, or fewer rows"
        require_memory(tensors + piece + stored, "for its reference", advice)

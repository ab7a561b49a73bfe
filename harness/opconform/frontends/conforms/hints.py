"""What to tell a user whose kernel has other state or other gradients than the reference."""

from collections.abc import Sequence

from opconform.common.variants import BATCH_INVARIANT
from opconform.frontends.conforms.arguments import OUTPUT, updated_name
from opconform.report import text

UNSEEN = "unseen: "  # how a remark on what the inputs leave untested begins
NOT_JUDGED, _MOST_NAMED = "is not judged", 3


def lacking_state(names: Sequence[str]) -> list[str]:
    """One reason for all of them, or none."""
    if not names:
        return []
    return [
        f"{updated_name(names[0])} {NOT_JUDGED}: the kernel has no state of that name. Pass the state as an "
        f"argument; or, if the kernel needs none, pass may_modify={list(names)}"
    ]


def only_wraps(name: str) -> str:
    return f"grad({name}) {NOT_JUDGED}: it only wraps other tensors. Give the reference a plain one"


def lost(name: str) -> str:
    return (
        f"grad({name}) {NOT_JUDGED}: the kernel has tensors of its own, but none with that name and shape, "
        "or with those values. Pass the weights as arguments"
    )


def untested(promise: str) -> str:
    if promise == BATCH_INVARIANT:
        return f"{promise} {NOT_JUDGED}: the reference computes no result row by row along the first axis"
    return f"{promise} {NOT_JUDGED}: no NaN in an argument reaches a result of the reference"


def carried(variables: Sequence[str]) -> str:
    return (
        f"the kernel keeps {listed(variables)} from one call to the next; if that is state which is meant to "
        f"advance, pass may_modify={list(variables)}"
    )


def unread(reason: str) -> str:
    return (
        f"{reason}. Have both functions return what they draw, such as a dropout mask, or pass it in as a "
        "tensor. Write a sampler's reference with torch.multinomial"
    )


def against_blindness(reasons: Sequence[str]) -> str:
    """Other inputs cannot help where nothing was compared."""
    if all(NOT_JUDGED in reason for reason in reasons):
        return "or accept this with allow_weak=True"
    return "use inputs on which a wrong result would show, or accept this with allow_weak=True"


def cut_off(cut: Sequence[str], sources: Sequence[str], returned: Sequence[str]) -> str:
    """`cut` are those of the `sources` of gradients that autograd does not record for the kernel."""
    if len(cut) == len(sources):
        remedy = "pass backward=False"
    elif list(returned) == [f"{OUTPUT}[{index}]" for index in range(len(returned))]:
        parts = ("…" if y in sources and y not in cut else "None" for y in returned)
        remedy = f"pass upstream=({', '.join(parts)})"
    else:
        remedy = "pass upstream= with None for each, as in upstream=(…, None)"
    return f"no gradient passes through the kernel's {listed(cut)}; if none should, {remedy}"


def listed(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return text.listed(names)

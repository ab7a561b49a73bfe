"""What a kernel has drawn, by the first of three ways that tells, and whether it drew fairly."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from opconform.answer.expected import Expected
from opconform.answer.ways import Trace
from opconform.common.percent import percent
from opconform.common.result import NON_FINITE, WRONG
from opconform.dtypes import Array
from opconform.ops.core.choices import Coin, Draw, Key, Made, Pick, Spread, Unknown
from opconform.reference.origins import Block
from opconform.verdict.choices import coins, laws, samplers
from opconform.verdict.choices.close_calls import searched
from opconform.verdict.choices.inquiry import Inquiry
from opconform.verdict.choices.options import as_rows
from opconform.verdict.findings import Findings
from opconform.verdict.frequencies import Outcome
from opconform.verdict.sharpness import WEAK_RESOLUTION

UNREAD = "the reference draws random numbers, and the kernel neither draws the same nor shows its own"
_SAME = "it draws the same random numbers as the reference, and is judged for those"
_READ = "its own random draws were read from its results"
_STUCK = "the mask of so short a row may have been misread; return the mask too, or use longer rows"
_GROSS = 0.5  # a relative error, beside which what was read means nothing


def with_draws(inquiry: Inquiry, weighs: bool) -> Findings:
    draws = {key: each for key, each in inquiry.trace.of_law(Draw).items() if math.prod(each.shape)}
    if not draws:
        return searched(inquiry)
    # Picks can be pooled over calls only if their odds are the same in each. The same few picks say little.
    if (
        len(draws) == 1
        and draws.keys() <= inquiry.trace.of_law(Pick).keys()
        and (block := inquiry.block_showing(*draws))
    ):
        return _by_frequencies(inquiry, block, weighs)
    if inquiry.has_same_draws is not False and all(each.is_frameworks for each in draws.values()):
        may_turn = any(isinstance(x.law, Pick) or x.law == Unknown(True) for x in draws.values())
        found = inquiry.compared()
        if not found.lines or (inquiry.has_same_draws and not may_turn):
            found, inquiry.has_same_draws = searched(inquiry, found), True
            inquiry.notes.remarks += (_SAME,)
            inquiry.hints.append(_SAME)
            return found
    if all(_can_be_read(inquiry, key) for key in draws):
        return _by_reading(inquiry, weighs)
    inquiry.notes.weaken(UNREAD, blind=True)
    return inquiry.nothing()


def _can_be_read(inquiry: Inquiry, key: Key) -> bool:
    if isinstance(law := inquiry.trace.choices[key].law, Coin):
        return coins.can_be_read(inquiry.trace, key, inquiry.values)
    return isinstance(law, Spread) and bool(inquiry.block_showing(key))


def _by_reading(inquiry: Inquiry, weighs: bool) -> Findings:
    inquiry.has_same_draws = False
    sure: Mapping[Key, Array] = {}
    is_stuck = False
    blocks = filter(None, map(inquiry.block_showing, inquiry.trace.of_law(Spread)))
    inquiry.go({block.key: Made(inquiry.trace.shown(block, inquiry.values)[0]) for block in blocks})
    if inquiry.trace.of_law(Coin):
        inquiry.trace, sure, disputed, is_stuck = coins.read(inquiry.ways, inquiry.trace, inquiry.values)
        if disputed > 0.01:
            inquiry.hints.append(
                f"the gradients have another mask than the outputs, in {percent(disputed)} of it"
            )
    found = searched(inquiry)
    inquiry.notes.remarks += (_READ,)
    if found.lines and is_stuck:
        inquiry.give_up(found, _STUCK)
        found = inquiry.nothing()
    if (found.error or 0) < _GROSS:
        for outcome in _by_their_laws(inquiry, sure):
            _note(inquiry, outcome, "its draws", weighs)
    return found


def _by_their_laws(inquiry: Inquiry, sure: Mapping[Key, Array]) -> list[Outcome]:
    trace = inquiry.trace
    operands = inquiry.ways.operands(trace.way, [k for k in sure if trace.choices[k].operand is not None])
    groups = defaultdict[Key | None, list[laws.Flags]](list)  # that must be independent of each other
    for key, each in trace.choices.items():
        if isinstance(each.law, Coin):
            groups[key if each.law.may_repeat else None].append(
                _flags(trace, key, sure[key], operands.get(key))
            )
    numbers = [
        laws.of_numbers(trace.way[key].values, each.dtype, each.law)
        for key, each in trace.choices.items()
        if isinstance(each.law, Spread)
    ]
    return [*numbers, *map(laws.of_flags, groups.values())]


def _flags(trace: Trace, key: Key, sure: Array, operand: Expected | None) -> laws.Flags:
    law, values = trace.choices[key].law, trace.way[key].values
    assert isinstance(law, Coin)
    odds, doubt = coins.odds_of(trace.choices[key]), law.grain + (0 if operand is None else operand.limits())
    least, most = (np.broadcast_to(np.clip(odds + side * doubt, 0, 1), values.shape) for side in (-1, 1))
    return laws.Flags(values, sure, least, most)


def _by_frequencies(inquiry: Inquiry, block: Block, weighs: bool) -> Findings:
    """What else the kernel returns is judged for the picks of one call."""
    trace, first = inquiry.trace, inquiry.values
    calls = [first, *({**first, **each} for each in inquiry.sample.more)]
    names = trace.shown(block, first)[2]
    if any(each[name].shape != x.shape for each in calls for name, x in first.items()):
        inquiry.notes.add(WRONG, f"{names[0]}: its shape differs from one call to the next")
        return inquiry.nothing()
    with_operands = [key for key, each in trace.choices.items() if each.operand is not None]
    operands = inquiry.ways.operands(trace.way, with_operands)
    odds = samplers.odds_of(inquiry.ways, trace, block.key, block.table, operands)
    picks = np.array([as_rows(trace.shown(block, each)[0], -1) for each in calls])
    outcome = samplers.of_picks(picks, odds)
    if names[0] in inquiry.names or outcome.problem:
        _note(inquiry, outcome, names[0], weighs)
        count = f"{len(calls):,} calls" if len(calls) > 1 else "one call"
        inquiry.notes.remarks += (f"its picks were held to their support and frequencies, in {count}",)
    if outcome.problem and len(calls) > 1 and (picks == picks[0]).all():
        inquiry.hints.append("every call gave the same picks")
    inquiry.names = [name for name in inquiry.names if name not in names]
    if outcome.problem or not inquiry.names:
        return inquiry.nothing()
    is_usual = odds.usual[np.arange(picks.shape[1])[:, None], picks].all((1, 2))
    if is_usual.any():
        tokens, inquiry.values = picks[is_usual.argmax()], calls[is_usual.argmax()]
        if block.table is not None:
            tokens = (as_rows(block.table, -1)[:, None, :] == tokens[:, :, None]).argmax(2)
        inquiry.go({block.key: Made(tokens.reshape(block.shape))})
    elif following := [name for name in inquiry.names if block.key in trace.origins[name].upstream]:
        inquiry.notes.weaken(
            f"{following[0]} is not judged: each call picks some token by a close call", True
        )
        inquiry.names = [name for name in inquiry.names if name not in following]
    return searched(inquiry) if inquiry.names else inquiry.nothing()


def _note(inquiry: Inquiry, outcome: Outcome, subject: str, weighs: bool) -> None:
    notes = inquiry.notes
    if outcome.problem:
        notes.add(WRONG if outcome.is_finite else NON_FINITE, f"{subject}: {outcome.problem}")
        notes.harmed(outcome.error, outcome.strays)
    if weighs and outcome.resolution:
        notes.resolution = max(notes.resolution or 0, outcome.resolution)
    if weighs and outcome.resolution >= WEAK_RESOLUTION:
        notes.weaken(
            f"{subject}: a frequency that is {percent(outcome.resolution)} off would pass too", False
        )

"""What a kernel has drawn, and whether that follows the reference's distributions."""

from collections.abc import Mapping, Sequence

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.answer.ways import Trace, Ways
from opconform.dtypes import Array
from opconform.ops.core.choices import Coin, Draw, Key, Made, Pick, Spread
from opconform.reference.origins import Block
from opconform.verdict.choices import coins, laws, samplers
from opconform.verdict.choices.options import as_rows
from opconform.verdict.frequencies import Outcome

Values = Mapping[str, Array]


def shown_in(trace: Trace, block: Block, values: Values) -> tuple[Array, Array, list[str]]:
    """A choice as the kernel's results have it, a mask of where they do, and those results."""
    size, names = int(np.prod(block.shape)), []
    kind = np.float64 if block.key in trace.of_law(Spread) or block.key not in trace.choices else np.int64
    found, is_shown = np.zeros(size, kind), np.zeros(size, bool)
    for name, got in reversed(list(values.items())):
        if (labels := trace.origins[name].copy_of) is not None:
            own, places = block.places(labels)
            found[places], is_shown[places] = dtypes.widest(got)[own], True
            names += [name] if places.size else []
    return found.reshape(block.shape), is_shown.reshape(block.shape), names[::-1]


def block_showing(trace: Trace, key: Key, values: Values) -> Block | None:
    """Of a draw that the results show whole."""
    own = (block for block in trace.blocks if block.key == key)
    return next((block for block in own if shown_in(trace, block, values)[1].all()), None)


def sampler_in(trace: Trace, values: Values) -> Block | None:
    """Its picks can be pooled over calls only if its odds are the same in each."""
    draws = trace.of_law(Draw)
    if len(draws) != 1 or not (picks := trace.of_law(Pick)):
        return None
    return block_showing(trace, next(iter(picks)), values)


def are_readable(trace: Trace, values: Values) -> bool:
    return all(
        coins.can_be_read(trace, key, values)
        if isinstance(each.law, Coin)
        else isinstance(each.law, Spread) and block_showing(trace, key, values)
        for key, each in trace.of_law(Draw).items()
    )


def shown_numbers(trace: Trace, values: Values) -> dict[Key, Made]:
    blocks = (block_showing(trace, key, values) for key in trace.of_law(Spread))
    return {block.key: Made(shown_in(trace, block, values)[0]) for block in blocks if block}


def by_their_laws(ways: Ways, trace: Trace, sure: Mapping[Key, Array]) -> list[Outcome]:
    """Of the numbers and the flags in `trace`."""
    flags = trace.of_law(Coin)
    operands = ways.operands(trace.way, [key for key, each in flags.items() if each.operand is not None])
    masks = [_flags(trace, key, sure[key], operands.get(key)) for key in flags]
    numbers = [
        laws.of_numbers(trace.way[key].values, each.dtype, each.law)
        for key, each in trace.choices.items()
        if isinstance(each.law, Spread)
    ]
    return [*numbers, *([laws.of_flags(masks)] if masks else [])]


def _flags(trace: Trace, key: Key, sure: Array, operand: Expected | None) -> laws.Flags:
    law, values = trace.choices[key].law, trace.way[key].values
    assert isinstance(law, Coin)
    odds, doubt = (0.5, 0.0) if operand is None else (operand.value, operand.limits())
    odds = 1 - odds if law.of_unset else odds
    least, most = (
        np.broadcast_to(np.clip(odds + x * (doubt + law.grain), 0, 1), values.shape) for x in (-1, 1)
    )
    return laws.Flags(values, sure, least, most)


def of_a_sampler(
    ways: Ways, trace: Trace, block: Block, calls: Sequence[Values]
) -> tuple[Outcome, Made | None, Values]:
    """With the positions and the results of the first call whose picks fit the way of `trace`."""
    operands = ways.operands(
        trace.way, [key for key, each in trace.choices.items() if each.operand is not None]
    )
    odds = samplers.odds_of(ways, trace, block.key, block.table, operands)
    picks = np.array([as_rows(shown_in(trace, block, each)[0], -1) for each in calls])
    outcome = samplers.of_picks(picks, odds)
    if outcome.problem:
        return outcome, None, calls[0]
    rows = np.arange(picks.shape[1])[:, None]
    for tokens, values in zip(picks, calls):
        if odds.usual[rows, tokens].all():
            if block.table is not None:
                tokens = (as_rows(block.table, -1)[:, None, :] == tokens[:, :, None]).argmax(2)
            return outcome, Made(tokens.reshape(block.shape)), values
    return outcome, None, calls[0]

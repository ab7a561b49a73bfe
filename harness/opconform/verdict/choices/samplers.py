"""Holding the many picks of a sampler to its support and its frequencies."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from opconform.answer.expected import Expected
from opconform.answer.ways import Trace, Ways
from opconform.common.percent import percent
from opconform.dtypes import Array
from opconform.ops.core.choices import Cut, Key, Made, Pick, Ranking
from opconform.verdict.choices.laws import EDGES, repeating
from opconform.verdict.choices.options import Cuts, Ranks, as_rows, from_rows
from opconform.verdict.frequencies import Counts, Outcome, resolution, surprise

_BANDS = 16  # of the tokens, by their index
_FAMILIES = 6
_NOTHING = 1e-30  # as a bound; even a zero has one, for what may have underflowed


class Odds(NamedTuple):
    """Of each token in each row. Rounding, and close calls before the draw, leave each a range."""

    usual: Array
    least: Array
    most: Array
    is_possible: Array


def odds_of(
    ways: Ways, trace: Trace, key: Key, table: Array | None, operands: Mapping[Key, Expected]
) -> Odds:
    """`table` has the token for each position that may be picked, if those are not the tokens."""
    law, expected = trace.choices[key].law, operands[key]
    assert isinstance(law, Pick)
    ranks = [Ranks(each, operands[own]) for own, each in trace.of_law(Ranking).items()]
    weights, rows = _weights(trace, key), len(as_rows(expected.value, -1))
    ranks = [
        each
        for each in ranks
        if len(each.scores) == rows and (table is None or table.max() < each.scores.shape[1])
    ]
    count = (
        weights.shape[1]
        if table is None
        else max([table.max() + 1, *(each.scores.shape[1] for each in ranks)])
    )

    def by_token(array: Array) -> Array:
        if table is None:
            return array
        places = as_rows(table, -1) + count * np.arange(rows)[:, None]
        return np.bincount(places.ravel(), array.ravel(), rows * count).reshape(rows, count)

    limit = as_rows(np.broadcast_to(expected.limits(), expected.value.shape), -1)
    sigma = limit if expected.sigma is None else as_rows(expected.sigma, -1)
    if law.as_logarithms:
        limit, sigma = (np.where(weights > 0, weights * np.expm1(2 * each), 0) for each in (limit, sigma))
    else:
        limit, sigma = (each / as_rows(expected.value, -1).sum(1, keepdims=True) for each in (limit, sigma))
    # Where a weight may be zero, that is a jump and no rounding.
    error = np.where(limit >= weights, limit, sigma) * (limit > _NOTHING)
    others = [weights, *(_weights(each, key) for each in _with_cuts_moved(ways, trace, operands))]
    least, most = by_token(np.maximum(np.min(others, 0) - error, 0)), by_token(np.max(others, 0) + error)
    for each in (each for each in ranks if each.scores.shape == least.shape):
        least, most = _among_rivals(each, least, most)
    return Odds(by_token(weights), least, np.minimum(most, 1), most > 0)


def _weights(trace: Trace, key: Key) -> Array:
    law, operand = trace.choices[key][:2]
    assert isinstance(law, Pick) and operand is not None
    weights = as_rows(operand.array, -1)
    weights = np.exp(weights - weights.max(1, keepdims=True)) if law.as_logarithms else weights
    return np.asarray(np.nan_to_num(weights / weights.sum(1, keepdims=True)))


def _with_cuts_moved(ways: Ways, trace: Trace, operands: Mapping[Key, Expected]) -> Iterator[Trace]:
    """Each cut as far as it can go either way, and then all of them. Later cuts follow from earlier ones."""
    cuts = {key: Cuts(each, operands[key]) for key, each in trace.of_law(Cut).items()}
    cuts = {key: each for key, each in cuts.items() if each.unsure.any()}
    groups = [*([key] for key in cuts), *([list(cuts)] if len(cuts) > 1 else [])]
    for group in groups:
        for push in (-1, 1):
            way = {
                key: made for key, made in trace.way.items() if not isinstance(trace.choices[key].law, Cut)
            }
            for key in group:
                flags = trace.way[key].values
                way[key] = Made(from_rows(cuts[key].pushed(as_rows(flags, -1), np.array(push)), flags, -1))
            yield ways.trace(way)


def _among_rivals(ranks: Ranks, least: Array, most: Array) -> tuple[Array, Array]:
    """Tokens that are tied at the edge of the support may stand in for each other."""
    lower, upper = ranks.scores - ranks.reach, ranks.scores + ranks.reach

    def touches(among: Array) -> Array:
        low, high = (f(x, 1, keepdims=True, initial=end, where=among) for f, x, end in ends)
        return np.asarray((upper >= low) & (lower <= high))

    ends = (np.min, lower, np.inf), (np.max, upper, -np.inf)
    may_come, may_go = (most == 0) & touches(most > 0), (least > 0) & touches(least == 0)
    best_rival = np.max(most, 1, keepdims=True, initial=0, where=may_go | (least == 0))
    return np.where(may_go, 0, least), np.where(may_come, best_rival, most)


def of_picks(picks: Array, odds: Odds) -> Outcome:
    """`picks` has an axis of calls, one of rows, and one of the picks that a call makes in a row."""
    if not picks.size:
        return Outcome()
    (rows, count), tries = odds.usual.shape, picks.shape[0] * picks.shape[2]
    row_of = np.broadcast_to(np.arange(rows)[:, None], picks.shape)
    inside = np.clip(picks, 0, count - 1)
    if (strays := (inside != picks) | ~odds.is_possible[row_of, inside]).any():
        row, token = row_of[strays][0], picks[strays][0]
        found = f"{np.count_nonzero(strays):,} of {picks.size:,} picks are outside the support"
        return Outcome(f"{found}, such as {token} in row {row}; expected none", strays=float(strays.mean()))
    seen = np.bincount((row_of * count + picks).ravel(), minlength=rows * count).reshape(rows, count)
    order = np.argsort(-odds.usual, 1, kind="stable")
    parts = seen, odds.least * tries, odds.most * tries
    ranked = [np.take_along_axis(each, order, 1) for each in (odds.usual, *parts)]
    head, tail = (_up_to(ranked[0], ranked[1:], tries, is_head) for is_head in (True, False))
    counted = surprise(list(_families(parts, head, tail, tries)))
    problem = counted.problem
    for each in (np.broadcast_to(np.arange(count), order.shape), order):
        problem = problem or _repeating(odds, each, row_of, picks)
    least, most = (float(each[len(EDGES) // 2].sum()) / max(picks.size, 1) for each in head[1:])
    blur = (most - least) / 2
    return Outcome(
        problem, resolution(picks.size, 0.5 - blur, 0.5 + blur, _FAMILIES * len(EDGES)), counted.error
    )


def _up_to(ranked: Array, parts: list[Array], tries: int, is_head: bool) -> list[Array]:
    """For each edge and row: the sums over the likeliest tokens up to that share, or over the others."""
    middle = np.cumsum(ranked, 1) - ranked / 2
    ends = np.array([row.searchsorted(EDGES) for row in middle]).reshape(len(middle), len(EDGES))
    sums = [np.pad(np.cumsum(each, 1), ((0, 0), (1, 0))) for each in parts]
    heads = [np.take_along_axis(each, ends, 1).T for each in sums]
    tails = [each[:, -1] - head for each, head in zip(sums, heads)]
    (seen, least, most), (_, others_least, others_most) = (heads, tails) if is_head else (tails, heads)
    # What one side loses, the other gains.
    return [seen, np.maximum(least, tries - others_most), np.minimum(most, tries - others_least)]


def _families(parts: tuple[Array, ...], head: list[Array], tail: list[Array], tries: int) -> Iterator[Counts]:
    (rows, count), half = parts[0].shape, len(EDGES) // 2

    def overall(name: Callable[[int], str], sums: list[Array] | tuple[Array, ...]) -> Counts:
        seen, least, most = sums
        return Counts(name, seen, tries * rows, least, most)

    yield overall(
        lambda edge: (
            f"the least likely tokens, about {percent(1 - EDGES[half + edge])} of each row, are picked"
        ),
        [each[half:].sum(1) for each in tail],
    )
    yield overall(
        lambda edge: f"the likeliest tokens, about {percent(EDGES[edge])} of each row, are picked",
        [each[:half].sum(1) for each in head],
    )
    seen, least, most = (each.ravel() for each in parts)
    yield Counts(
        lambda place: f"in row {place // count}, {place % count} is picked", seen, tries, least, most
    )
    seen, least, most = (each[half] for each in head)
    yield Counts(lambda row: f"in row {row}, the likelier half is picked", seen, tries, least, most)
    yield overall(lambda token: f"{token} is picked", [each.sum(0) for each in parts])
    ends = np.unique(np.linspace(0, count, _BANDS + 1).astype(int))
    yield overall(
        lambda band: f"{ends[band]} to {ends[band + 1] - 1} are picked",
        [np.add.reduceat(each.sum(0), ends[:-1]) for each in parts],
    )


def _repeating(odds: Odds, order: Array, row_of: Array, picks: Array) -> str:
    """Rows that share a random number pick tokens at the same share of their order."""
    ranked = np.take_along_axis(odds.usual, order, 1)
    shares = np.empty_like(ranked)
    np.put_along_axis(shares, order, np.cumsum(ranked, 1) - ranked / 2 - 0.5, 1)
    variances = (odds.usual * np.square(shares)).sum(1)
    bias = float(np.minimum(odds.most - odds.least, 1).sum(1).max(initial=0)) / 4
    return repeating("picks", shares[row_of, picks].ravel(), variances[row_of].ravel(), bias)

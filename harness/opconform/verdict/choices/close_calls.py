"""How a kernel has decided rankings and cuts: as it shows, or as a search finds."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np

from opconform import dtypes
from opconform.answer.expected import Expected
from opconform.answer.ways import Trace
from opconform.dtypes import Array
from opconform.ops.core.choices import Cut, Key, Made, Ranking
from opconform.verdict.choices.inquiry import Inquiry
from opconform.verdict.choices.options import Ranks, as_rows, from_rows, options_of
from opconform.verdict.choices.search import Search, Target
from opconform.verdict.findings import Findings

_UNTRIED = "it may follow from close calls that have too many candidates to try; return the indices too"
_OTHERWISE = "it decides some close calls otherwise than the reference, as it may"
_KICKS = 3
_FEW = 0.25  # of the elements; if more do not fit, no further search will mend that


class NoOrder(Exception):
    """Scores are NaN or open, so that only the answer for all ways can tell."""


def take_rankings(inquiry: Inquiry, weighs: bool) -> None:
    """Each is as the kernel shows it, in the rows where that is right, and otherwise as usual."""
    operands: Mapping[Key, Expected] = {}
    for key in inquiry.trace.of_law(Ranking):
        if key not in (trace := inquiry.trace).way:
            continue
        if key not in operands:
            operands = inquiry.ways.operands(trace.way, trace.of_law(Ranking))
        ranks, like = Ranks(trace.choices[key], operands[key]), trace.way[key].values
        if not ranks.has_an_order:
            raise NoOrder
        *shown, names = trace.shown(next(each for each in trace.blocks if each.key == key), inquiry.values)
        usual, (got, is_shown) = as_rows(like, ranks.axis), (as_rows(x, ranks.axis) for x in shown)
        if (is_stale := ranks.wrong(usual)).any():
            usual = np.where(is_stale[:, None], ranks.best(usual.shape[1]), usual)
        chosen = ranks.completed(np.where(is_shown, got, usual), is_shown)
        if (
            ranks.wrong(chosen).any()
            and not ranks.malformed(chosen).any()
            and _has_hidden_causes(inquiry, key)
        ):
            _explain(inquiry, key, ranks, chosen)
            operands = inquiry.ways.operands(inquiry.trace.way, inquiry.trace.of_law(Ranking))
            ranks, like = Ranks(inquiry.trace.choices[key], operands[key]), inquiry.trace.way[key].values
            usual = ranks.best(chosen.shape[1])
        if (wrong := np.flatnonzero(ranks.wrong(chosen))).size:
            where = f"in row {wrong[0]} of the ranking" if len(chosen) > 1 else "in the ranking"
            inquiry.hints.append(f"{where}, {ranks.complaint(wrong[0], chosen[wrong[0]])}")
            chosen[wrong] = usual[wrong]
        if names:
            inquiry.shown[key] = np.asarray(is_shown.any(1))
        if weighs and names and names[0] in inquiry.names and _is_all_tied(ranks, chosen):
            inquiry.notes.weaken(f"{names[0]}: any answer would pass, since all that it ranks is tied", True)
        if not np.array_equal(chosen, as_rows(like, ranks.axis)):
            inquiry.go({key: Made(from_rows(chosen, like, ranks.axis))})
            operands = {}


def _has_hidden_causes(inquiry: Inquiry, key: Key) -> bool:
    operand = inquiry.trace.choices[key].operand
    causes = operand.error.upstream if operand is not None and operand.error else frozenset()
    return any(
        cause not in inquiry.shown for cause in causes.intersection(inquiry.trace.of_law(Ranking, Cut))
    )


def _explain(inquiry: Inquiry, key: Key, ranks: Ranks, chosen: Array) -> None:
    """Looks for earlier choices, such as of a router's groups, after which the one that is shown is right."""

    def beaten(trace: Trace) -> dict[str, Array]:
        operand = trace.choices[key].operand
        assert operand is not None
        return {"": ranks.beaten(chosen, operand.array)}

    inquiry.shown[key] = np.ones(len(chosen), bool)
    inquiry.go({key: Made(from_rows(chosen, inquiry.trace.way[key].values, ranks.axis))})
    none = np.zeros(chosen.shape)
    target = Target({"": none}, {"": Expected("", "float64", none, none + 1)}, beaten)
    keys = list(inquiry.trace.of_law(Ranking, Cut))
    _search(inquiry, target, keys[: keys.index(key)])


def _is_all_tied(ranks: Ranks, chosen: Array) -> bool:
    if not chosen.size or chosen.shape[1] == ranks.scores.shape[1]:
        return False
    lower, upper = ranks.scores - ranks.reach, ranks.scores + ranks.reach
    return not ranks.is_settled and bool((lower.max(1) <= upper.min(1)).all())


def searched(inquiry: Inquiry, found: Findings | None = None) -> Findings:
    """`found` is the verdict for the way that the inquiry has come to, if that is at hand."""
    found, first = found or inquiry.compared(), inquiry.trace
    if not (found.lines and first.of_law(Ranking, Cut)) or inquiry.hints:
        return found
    for _ in range(2):  # the bounds are those of the way that a search starts from
        start = inquiry.trace
        target = Target(inquiry.values, inquiry.ways.answer(start.way, list(inquiry.values)).tensors)
        untried = _search(inquiry, target, list(start.of_law(Ranking, Cut)))
        if inquiry.trace is start or not (found := inquiry.compared()).lines:
            break
        if 2 * target.excess(inquiry.trace) > target.excess(start):
            break  # most of it is no matter of close calls
    if not found.lines and inquiry.trace is not first:
        inquiry.notes.remarks += (_OTHERWISE,)
    if not (found.lines and untried.any()):
        return found
    excused = target.tensors(np.where(untried, target.vector(inquiry.trace.values), target.got))
    kinds = {name: dtypes.name_of(got) for name, got in inquiry.values.items()}
    rest = inquiry.compared({name: dtypes.convert(x, kinds[name]) for name, x in excused.items()})
    if not rest.lines:
        inquiry.give_up(found, _UNTRIED)
    return rest


def _search(inquiry: Inquiry, target: Target, keys: Sequence[Key]) -> Array:
    """Returns a mask of the elements that a way which was not tried might explain.

    Where a row has close calls in two choices, neither move may fit better by itself. So if nothing else is
    left, earlier choices take one move after another, and the later ones are searched for each.
    """
    untried, movable = _search_each(inquiry, target, keys)
    best, start = inquiry.trace, inquiry.trace.way
    for number, key in itertools.product(range(_KICKS), movable):
        misfits = target.misfits(target.vector(target.results_of(best)))
        if not misfits.any() or np.mean(untried[misfits]) < 0.5 or misfits.mean() > _FEW:
            break
        if kicked := _search_of(inquiry, target, key).kicked(_free_rows(inquiry, key), start[key], number):
            inquiry.trace = kicked
            _search_each(inquiry, target, keys[keys.index(key) + 1 :])
            inquiry.trace = best = min(best, inquiry.trace, key=target.excess)
    return untried


def _search_each(inquiry: Inquiry, target: Target, keys: Sequence[Key]) -> tuple[Array, list[Key]]:
    """With that mask come the choices, but for the last, that could explain any of it."""
    untried, movable = np.zeros(len(target.got), bool), []
    hidden = [key for key in keys if _free_rows(inquiry, key).any()]
    for key in (key for key in hidden if key in inquiry.trace.way):
        is_last = key == hidden[-1]
        inquiry.trace, more = _search_of(inquiry, target, key).found(_free_rows(inquiry, key), is_last)
        untried |= more
        movable += [key] if more.any() and not is_last else []
    return untried, movable


def _search_of(inquiry: Inquiry, target: Target, key: Key) -> Search:
    ways, trace = inquiry.ways, inquiry.trace
    options = options_of(trace.choices[key], ways.operands(trace.way, trace.of_law(Ranking, Cut))[key])
    return Search(ways, trace, key, inquiry.kept, options, target)


def _free_rows(inquiry: Inquiry, key: Key) -> Array:
    return ~inquiry.shown.get(key, np.zeros((), bool))

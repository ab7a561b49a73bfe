"""From a kernel's results to the way in which it has chosen, and to the verdict for that way."""

import contextlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.answer.expected import Expected
from opconform.answer.ways import Ways
from opconform.dtypes import Array
from opconform.model.observation import Sample
from opconform.model.percent import percent
from opconform.model.result import WRONG
from opconform.ops.core.choices import Coin, Cut, Draw, Key, Made, Pick, Ranking, Unknown
from opconform.ops.core.validation import TooLarge
from opconform.verdict.choices import coins, draws
from opconform.verdict.choices.options import Ranks, as_rows, from_rows, options_of
from opconform.verdict.choices.search import Search, Target
from opconform.verdict.findings import Findings
from opconform.verdict.frequencies import Outcome
from opconform.verdict.sharpness import WEAK_RESOLUTION
from opconform.verdict.tally import malformed

UNREAD = "the reference draws random numbers, and the kernel neither draws the same nor shows its own"
_UNTRIED = "it may follow from close calls that have too many candidates to try; return the indices too"
_SAME_DRAWS = "it draws the same random numbers as the reference, and is judged for those"
_PASSES = 2  # over all choices, since one may have to follow another

Compare = Callable[[Findings, Answer, Sample], Findings]


class _NoOrder(Exception):
    """Scores are NaN or open, so that only the answer for all ways can tell."""


@np.errstate(all="ignore")
def in_its_own_way(
    answer: Answer, sample: Sample, before: Findings, compare: Compare, weighs: bool
) -> Findings:
    ways = answer.ways
    assert ways
    types, names = answer.program.types, [name for name in answer.tensors if name not in sample.waived]
    values = {
        name: got
        for name in ways.program.results
        if (got := sample.values.get(name)) is not None and not malformed(got, types[name])
    }
    if names and values.keys() >= set(names):
        with contextlib.suppress(_NoOrder, TooLarge):
            settling = _Settling(replace(sample, values=values), before, compare, weighs)
            outputs = [name for name in ways.program.outputs if name in values]
            if ways.program.wrt and outputs and ways.doubts:  # the backward pass must go as the forward did
                settling.settle(ways.forward, outputs, is_final=False)
            return settling.settle(ways, names)
    return compare(before, answer, sample)


class _Settling:
    def __init__(self, sample: Sample, before: Findings, compare: Compare, weighs: bool) -> None:
        self._sample, self._before, self._compare, self._weighs = sample, before, compare, weighs
        self._way: dict[Key, Made] = {}
        self._shown: dict[Key, Array] = {}  # of each ranking, the rows that the results tell
        self._sure: Mapping[Key, Array] = {}  # of each mask, the flags that they tell
        self._has_same_draws, self._has_own_draws = sample.has_same_draws, False

    def settle(self, ways: Ways, names: Collection[str], is_final: bool = True) -> Findings:
        """`names` are the results to judge. Each call goes on from the way that the last has found."""
        self._ways, self._names, self._is_final = ways, list(names), is_final
        self._values: Mapping[str, Array] = {
            name: x for name, x in self._sample.values.items() if name in ways.program.results
        }
        self._notes, self._hints = Findings(), list[str]()
        self._trace = ways.trace(self._way)
        self._take_rankings()
        found = self._with_draws() if self._trace.of_law(Draw) else self._searched()
        self._way = dict(self._trace.way)
        notes = self._notes
        found.add(WRONG, *notes.lines)
        found.lines += self._hints if found.lines else []
        found.weaken(notes.weak, notes.blind)
        found.remarks = tuple(dict.fromkeys(found.remarks + notes.remarks))
        found.resolution = max(filter(None, (found.resolution, notes.resolution)), default=None)
        return found

    def _go(self, changes: Mapping[Key, Made]) -> None:
        """Hidden choices after the first change are made anew, since their operands may differ now."""
        way, is_after = {}, False
        for key, made in self._trace.way.items():
            if key in changes or not is_after or key in self._kept:
                way[key] = changes.get(key, made)
            is_after |= key in changes
        self._trace = self._ways.trace(way)

    @property
    def _kept(self) -> dict[Key, Made]:
        keys = {*self._shown, *self._trace.of_law(Draw)}
        return {key: made for key, made in self._trace.way.items() if key in keys}

    def _take_rankings(self) -> None:
        """Each is as the kernel shows it, in the rows where that is right, and otherwise as usual."""
        operands: Mapping[Key, Expected] = {}
        for key in self._trace.of_law(Ranking):
            if key not in self._trace.way:
                continue
            if key not in operands:
                operands = self._ways.operands(self._trace.way, self._trace.of_law(Ranking))
            ranks, like = Ranks(self._trace.choices[key], operands[key]), self._trace.way[key].values
            if not ranks.has_an_order:
                raise _NoOrder
            block = next(each for each in self._trace.blocks if each.key == key)
            *shown, names = draws.shown_in(self._trace, block, self._values)
            usual, (got, is_shown) = as_rows(like, ranks.axis), (as_rows(x, ranks.axis) for x in shown)
            if (is_stale := ranks.wrong(usual)).any():
                usual = np.where(is_stale[:, None], ranks.best(usual.shape[1]), usual)
            chosen = ranks.completed(np.where(is_shown, got, usual), is_shown)
            if (wrong := np.flatnonzero(ranks.wrong(chosen))).size:
                where = f"in row {wrong[0]} of the ranking" if len(chosen) > 1 else "in the ranking"
                self._hints.append(f"{where}, {ranks.complaint(wrong[0], chosen[wrong[0]])}")
                chosen[wrong] = usual[wrong]
            if names:
                self._shown[key] = np.asarray(is_shown.any(1))
                self._weigh_ranking(ranks, chosen, names[0])
            if not np.array_equal(chosen, as_rows(like, ranks.axis)):
                self._go({key: Made(from_rows(chosen, like, ranks.axis))})
                operands = {}

    def _weigh_ranking(self, ranks: Ranks, chosen: Array, name: str) -> None:
        worst = np.argsort(ranks.scores, 1, kind="stable")[:, : chosen.shape[1]]
        is_all = chosen.shape[1] == ranks.scores.shape[1]
        if (
            self._weighs
            and name in self._names
            and chosen.size
            and not is_all
            and not ranks.wrong(worst).any()
        ):
            self._notes.weaken(f"{name}: any answer would pass, since all that it ranks are tied", blind=True)

    def _compared(self, values: Mapping[str, Array] | None = None) -> Findings:
        """Codes that the kernel shows are judged first, and then what follows from those very codes."""
        ways, way, values = self._ways, self._trace.way, values or self._values

        def compared(before: Findings, way: Mapping[Key, Made], names: Collection[str]) -> Findings:
            answer = self._answer if way is self._trace.way else ways.answer(way, names)
            waived = tuple(name for name in answer.tensors if name not in names)
            return self._compare(before, answer, replace(self._sample, values=values, waived=waived))

        codes = [name for name in ways.codes if name in values]
        rest = [name for name in self._names if name not in codes]
        self._answer = ways.answer(way, [*codes, *rest])
        if not (codes and rest and (shown := self._shown_codes(codes, rest))):
            return compared(self._before, way, self._names)
        first = compared(self._before, way, codes)
        if first.lines:
            return compared(self._before, way, self._names)
        return compared(first if codes[0] in self._names else self._before, {**way, **shown}, rest)

    def _shown_codes(self, codes: Collection[str], rest: Collection[str]) -> dict[Key, Made]:
        trace = self._ways.trace(self._trace.way, of_codes=True)
        read = frozenset().union(*(trace.origins[name].upstream for name in rest))
        found = {}
        for block in (each for each in trace.blocks if each.key in read and each.key not in trace.choices):
            values, is_shown, _ = draws.shown_in(trace, block, {name: self._values[name] for name in codes})
            if is_shown.all() and np.abs(values).max(initial=0) < 2**53:
                found[block.key] = Made(values)
        return found

    def _searched(self, found: Findings | None = None) -> Findings:
        found = found or self._compared()
        if not found.lines or self._hints or not self._trace.of_law(Ranking, Cut):
            return found
        untried, first = np.zeros(0, bool), self._trace
        for _ in range(_PASSES if len(self._trace.of_law(Ranking, Cut)) > 1 else 1):
            target = Target(self._values, self._ways.answer(self._trace.way, list(self._values)).tensors)
            start, untried = self._trace, np.zeros(len(target.got), bool)
            for key in (key for key in start.of_law(Ranking, Cut) if key in self._trace.way):
                choice = self._trace.choices[key]
                options = options_of(choice, self._ways.operands(self._trace.way, [key])[key])
                is_free = ~self._shown.get(key, np.zeros((), bool))
                self._trace, more = Search(self._ways, self._trace, key, self._kept, options, target).found(
                    is_free
                )
                untried |= more
            if self._trace is start or not (found := self._compared()).lines:
                break
        if not found.lines and self._trace is not first:
            self._notes.remarks += ("it decides some close calls otherwise than the reference, as it may",)
        if not (found.lines and untried.any()):
            return found
        excused = target.tensors(np.where(untried, target.vector(self._trace.values), target.got))
        others = {name: dtypes.convert(x, dtypes.name_of(self._values[name])) for name, x in excused.items()}
        if (rest := self._compared(others)).lines:
            return rest
        self._notes.weaken(f"{found.lines[0]}, but {_UNTRIED}", blind=True)
        return rest

    def _with_draws(self) -> Findings:
        trace, values = self._trace, self._values
        if block := draws.sampler_in(trace, values):
            return self._of_a_sampler(block)
        laws = trace.of_law(Draw).values()
        may_be_same = all(each.is_frameworks for each in laws) and not self._has_own_draws
        is_readable = draws.are_readable(trace, values)
        if may_be_same:
            found = self._compared()
            is_turned = any(isinstance(x.law, Pick) or x.law == Unknown(follows_operands=True) for x in laws)
            if not found.lines or (self._has_same_draws and not is_turned):
                found = self._searched(found)
                self._has_same_draws = True
                self._notes.remarks += (_SAME_DRAWS,)
                self._hints.append(_SAME_DRAWS)
                return found
        if not is_readable:
            self._notes.weaken(UNREAD, blind=True)
            return replace(self._before, lines=[], symptoms=set(), tensors=[])
        self._has_own_draws = True
        self._go(draws.shown_numbers(trace, values))
        if self._trace.of_law(Coin):
            self._trace, self._sure, disputed = coins.read(self._ways, self._trace, values, self._sure)
            if disputed > 0.01:
                self._hints.append(
                    f"the gradients have another mask than the outputs, in {percent(disputed)} of it"
                )
        found = self._searched()
        self._notes.remarks += ("its own random draws were read from its results",)
        if (found.error or 0) < 0.5 and self._is_final:
            for outcome in draws.by_their_laws(self._ways, self._trace, self._sure):
                self._note(outcome, "its draws")
        return found

    def _of_a_sampler(self, block: draws.Block) -> Findings:
        calls = [self._values, *({**self._values, **each} for each in self._sample.more)]
        if any(each[name].shape != x.shape for each in calls for name, x in self._values.items()):
            self._notes.add(WRONG, "the shape of its picks differs from one call to the next")
            calls = calls[:1]
        outcome, picked, self._values = draws.of_a_sampler(self._ways, self._trace, block, calls)
        names = draws.shown_in(self._trace, block, self._values)[2]
        if names[0] in self._names:
            self._note(outcome, names[0])
            self._notes.remarks += (f"its picks were held to their frequencies, in {len(calls):,} calls",)
        self._names = [name for name in self._names if name not in names]
        if picked:
            self._go({block.key: picked})
        elif not outcome.problem and (following := self._following(block.key)):
            self._notes.weaken(
                f"{following[0]} is not judged: each call picks a token that is a close call", True
            )
        self._names = [name for name in self._names if picked or name not in self._following(block.key)]
        return (
            self._searched() if self._names else replace(self._before, lines=[], symptoms=set(), tensors=[])
        )

    def _following(self, key: Key) -> list[str]:
        return [name for name in self._names if key in self._trace.origins[name].upstream]

    def _note(self, outcome: Outcome, subject: str) -> None:
        notes = self._notes
        notes.add(WRONG, *([f"{subject}: {outcome.problem}"] if outcome.problem else []))
        if self._weighs:
            notes.resolution = max(notes.resolution or 0, outcome.resolution)
            if outcome.resolution >= WEAK_RESOLUTION:
                notes.weaken(
                    f"{subject}: a frequency that is off by {percent(outcome.resolution)} would pass too",
                    False,
                )

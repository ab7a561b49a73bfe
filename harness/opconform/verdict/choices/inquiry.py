"""What is known so far of how a kernel has chosen, and its verdict for that way."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from opconform.answer.answer import Answer
from opconform.answer.ways import Ways
from opconform.common.observation import Sample
from opconform.dtypes import Array
from opconform.ops.core.choices import Draw, Key, Made, Way
from opconform.reference.origins import Block
from opconform.verdict.findings import Findings

Compare = Callable[[Findings, Answer, Sample], Findings]
Values = Mapping[str, Array]


class Known(NamedTuple):
    """What the outputs have told, which the gradients must follow."""

    way: Way
    shown: Mapping[Key, Array]  # of each ranking, the rows that the results show
    has_same_draws: bool | None  # as the reference; None while that is not known
    obstacle: str = ""  # why the way may not be the kernel's


class Inquiry:
    """`names` are the results to judge. All of the sample's may tell of its choices."""

    def __init__(
        self,
        ways: Ways,
        sample: Sample,
        names: Collection[str],
        before: Findings,
        compare: Compare,
        known: Known,
    ) -> None:
        self.ways, self.sample, self.names = ways, sample, list(names)
        self.values: Values = {name: x for name, x in sample.values.items() if name in ways.program.results}
        self._before, self._compare = before, compare
        self.trace, self.shown, self.has_same_draws = (
            ways.trace(known.way),
            dict(known.shown),
            known.has_same_draws,
        )
        self._obstacle, self._is_misled = known.obstacle, bool(known.obstacle)
        self.notes = Findings()  # about the choices themselves
        self.hints: list[str] = []  # that end the message of a failure

    @property
    def known(self) -> Known:
        return Known(self.trace.way, self.shown, self.has_same_draws, self._obstacle)

    @property
    def kept(self) -> Way:
        """The choices that do not follow from earlier ones."""
        keys = {*self.shown, *self.trace.of_law(Draw)}
        return {key: made for key, made in self.trace.way.items() if key in keys}

    def go(self, changes: Way) -> None:
        """Hidden choices after the first change are made anew, since their operands may differ now."""
        way, kept, is_after = {}, self.kept, False
        for key, made in self.trace.way.items():
            if key in changes or key in kept or not is_after:
                way[key] = changes.get(key, made)
            is_after |= key in changes
        if changes:
            self.trace = self.ways.trace(way)

    def nothing(self) -> Findings:
        return replace(self._before, lines=[], symptoms=set(), tensors=[])

    def compared(self, values: Values | None = None) -> Findings:
        """Codes that the kernel shows are judged first, and then what follows from those very codes."""
        sample, way = replace(self.sample, values=values or self.values), dict(self.trace.way)
        found, left = self._before, list(self.names)
        for names, codes in self._shown_codes():
            first = self._compare(found, self.ways.answer(way, names), sample)
            if first.lines:
                break
            found = first if set(names) <= set(left) else found
            way, left = {**way, **codes}, [name for name in left if name not in names]
        return self._compare(found, self.ways.answer(way, left), sample) if left else replace(found)

    def _shown_codes(self) -> Iterator[tuple[list[str], Way]]:
        """Results that show codes which others follow from, the earliest first; and those codes."""
        own = {name: self.values[name] for name in self.ways.codes if name in self.values}
        if not own or len(self.values) < 2:
            return
        trace, shown = self.ways.trace(self.trace.way, of_codes=True), {}
        for block in (each for each in trace.blocks if each.key not in trace.choices):
            values, is_shown, names = trace.shown(block, own)
            followed = any(block.key in trace.origins[y].upstream for y in self.names if y not in names)
            if names and followed and is_shown.all() and not np.abs(values).max() >= 2**53:
                shown[block.key] = names, Made(values)
        while shown:
            free = [
                key
                for key, (names, _) in shown.items()
                if all(trace.origins[y].upstream & shown.keys() == {key} for y in names)
            ]
            if not free:
                return
            yield (
                [*dict.fromkeys(y for key in free for y in shown[key][0])],
                {key: shown.pop(key)[1] for key in free},
            )

    def block_showing(self, key: Key) -> Block | None:
        """Of a choice that the results show whole."""
        own = (block for block in self.trace.blocks if block.key == key)
        return next((block for block in own if self.trace.shown(block, self.values)[1].all()), None)

    def give_up(self, found: Findings, obstacle: str) -> None:
        """On a failure that a way which was not found might explain."""
        self._obstacle = obstacle
        self.notes.weaken(f"{found.lines[0]}, but {obstacle}", blind=True)

    def concluded(self, found: Findings) -> Findings:
        if found.lines and self._is_misled:
            self.give_up(found, self._obstacle)
            found = self.nothing()
        notes = self.notes
        if notes.lines:
            found.lines += notes.lines
            found.symptoms |= notes.symptoms
            found.harmed(notes.error or 0.0, notes.share or 0.0)
        found.lines += self.hints if found.lines else []
        found.weaken(notes.weak, notes.blind)
        found.remarks = tuple(dict.fromkeys(found.remarks + notes.remarks))
        found.resolution = max(filter(None, (found.resolution, notes.resolution)), default=None)
        return found

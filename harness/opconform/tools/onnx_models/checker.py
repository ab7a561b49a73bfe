"""Judging a model on one backend: each node on what the backend gave it, and then the model's outputs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from opconform.answer.solve import typed
from opconform.common.graph import Node, Program
from opconform.common.observation import Observation
from opconform.common.result import FAILURES, PASS, UNSUPPORTED, Result
from opconform.report.text import counted
from opconform.tools.onnx_models.bench import Candidate, not_judged, showing
from opconform.tools.onnx_models.cuts import between, cut, cuts, only_draws, stretches
from opconform.tools.onnx_models.parts import Part, Passage, Values
from opconform.tools.onnx_models.search import smallest
from opconform.tools.onnx_models.trace import Visit, is_tensor

_MOST_NEIGHBOURS = 16
_ALONE = "run alone, since the backend does not show the values inside the model"
_ONLY_INSIDE = "it passes alone, and fails inside the model when every value there is made an output"
_NOT_NARROWED = "no part of the model fails on its own"
_NODES_JUDGED = "every node of the model was judged"
_FUSED = "each of these nodes is right alone, so the fault is in how the backend joins them"


class Located(NamedTuple):
    """A result, and for a failure the smallest part that shows it, on each of the calls that it takes."""

    result: Result
    part: Part = ()
    calls: Sequence[Program] = ()


class ModelChecker:
    def __init__(self, candidate: Candidate, passages: Sequence[Passage]) -> None:
        self._candidate, self._passages = candidate, passages
        self._inside: dict[Passage, Observation] = {}
        for path in dict.fromkeys(each.trace.path for each in passages):
            alike = [each for each in passages if each.trace.path == path]
            exposed = alike[0].tensors_among(alike[0].makers)
            self._inside |= zip(alike, candidate.each_of([each.whole(exposed) for each in alike]))
        self._shown = {each: _tensors(seen) for each, seen in self._inside.items()}
        self._values = {each: {**each.trace.values, **self._shown[each]} for each in passages}
        self._cuts = {each: cuts(each) for each in passages}
        self._outside = dict(zip(passages, self._as_it_is()))

    def _as_it_is(self) -> list[Observation]:
        repeat, passages = self._candidate.runner.settings.repeat, self._passages
        programs = [each.whole(self._cuts[each]) for each in passages]
        if len({each.trace.path for each in passages}) == 1:
            return self._candidate.each_of(programs, repeat)
        if len({program.original for program in programs}) > 1:
            return [self._candidate.last_of([program], repeat) for program in programs]
        # The calls take different branches, which only a backend that reads the model itself can follow.
        first = replace(programs[0], nodes=(Node("model with branches", inputs=(), outputs=()),))
        seen = self._candidate.each_of([first, *programs[1:]], repeat)
        return [self._candidate.last_of(programs[:1], repeat) if seen[0].stopped else seen[0], *seen[1:]]

    def of_node(self, passage: Passage, visit: Visit) -> Located:
        if visit.lacking:
            return Located(not_judged(visit.lacking))
        inside, values = self._inside[passage], self._values[passage]
        if visit.op == "Multinomial":  # one call says too little of its frequencies
            program = typed(passage.program([visit], values, visit.outputs))
            return Located(
                self._candidate.verdict(program, self._candidate.last_of([program])), [visit], [program]
            )
        if not self._shown[passage].keys() >= set(visit.outputs):
            alone = self._tried(passage, [visit], visit.outputs)
            return alone._replace(result=replace(alone.result, remarks=(*alone.result.remarks, _ALONE)))
        seen = showing(inside, values, visit.outputs)
        result = self._candidate.verdict(passage.program([visit], values, visit.outputs), seen)
        if result.status not in FAILURES:
            return Located(result)
        if (alone := self._tried(passage, [visit], visit.outputs)).result.status in FAILURES:
            return self._on_fewest_calls(passage, alone)._replace(result=result)
        # A runtime may go on from a value that is more precise than the one that it shows.
        part: Part = [visit]
        for part in _growing(passage, visit):
            if (
                wider := self._candidate.verdict(passage.program(part, values, visit.outputs), seen)
            ).status == PASS:
                remark = f"judged together with {', '.join(each.name for each in part[:-1])}"
                return Located(replace(wider, remarks=(*wider.remarks, remark)))
        return self._narrowed(passage, part, result) or Located(_with_line(result, _ONLY_INSIDE), [visit])

    def of_outputs(self, passage: Passage, first_wrong: Located | None) -> Located:
        result, part = self._of_run(passage, self._cuts[passage], self._outside[passage])
        if result.status not in FAILURES:
            return self._in_stretches(passage, result) if result.weak and not first_wrong else Located(result)
        if first_wrong:
            names = [visit.name for visit in first_wrong.part]
            return first_wrong._replace(result=_with_line(result, f"the first wrong node is {names[-1]}"))
        # The parts of a deep model may be too deep to fail, where one of its stretches is not.
        found = self._narrowed(passage, part, result) or self._in_stretches(passage, result)
        return found if found.part else Located(_with_line(result, _NOT_NARROWED))

    def _of_run(self, passage: Passage, shown: Sequence[str], seen: Observation) -> tuple[Result, Part]:
        """Of the model with those values among its outputs. With it come the nodes that were judged."""
        ends = passage.tensors_among([*passage.model.outputs, *shown])
        if not (names := [name for name in ends if not passage.makers[name].lacking]):
            return not_judged("none of its outputs comes from a node that the catalogue has"), ()
        computed = [name for name in names if not only_draws(passage.makers[name])]
        visits = [visit for visit in passage.judged if not (computed and only_draws(visit))]
        ends, names = [name for name in ends if name in computed or name not in names], computed or names
        part, values = passage.needed(visits, names), {**passage.trace.values, **_tensors(seen)}
        result = self._candidate.verdict(cut(passage.program(part, values, names), shown, values), seen)
        if shown:
            remark = f"judged in stretches, between {counted(len(shown), 'value')} that the backend showed"
            result = replace(result, remarks=(*result.remarks, remark))
        left_out = [name for name in passage.model.outputs if name in ends and name not in names]
        if result.status == PASS and left_out:
            reason = f"{', '.join(left_out)}: it comes from a node that was not judged, and was not compared"
            result = replace(result, weak=True, blind=True, weak_reason=reason)
        return result, part

    def _in_stretches(self, passage: Passage, whole: Result) -> Located:
        """A wrong part of a stretch, or the weaker pass of a pair if that says more than the whole's.

        A runtime may go on from a value that is more precise than the one that it shows. So a stretch is
        wrong only if some of it fails on its own too.
        """
        best = whole
        for pair in stretches(passage):
            results = []
            for parts in pair:
                shown = list(dict.fromkeys([*self._cuts[passage], *between(passage, parts)]))
                result, judged = self._of_run(passage, shown, self._candidate.last_of([passage.whole(shown)]))
                wrong = {passage.makers.get(tensor["name"]) for tensor in result.tensors}
                for part in (part for part in parts if not wrong.isdisjoint(part)):
                    if found := self._narrowed(passage, [visit for visit in part if visit in judged], result):
                        return found
                results.append(result)
            if all(result.status == PASS for result in results):
                best = min(best, max(results, key=_weakness), key=_weakness)
                if not any(result.weak for result in results):
                    break
        return Located(best)

    def _narrowed(self, passage: Passage, part: Part, result: Result) -> Located | None:
        found: dict[tuple[Visit, ...], Located] = {}

        def fails(smaller: Part) -> bool:
            if (key := tuple(smaller)) not in found:
                found[key] = self._tried(passage, smaller, passage.leaving(smaller))
            return found[key].result.status in FAILURES

        least = smallest(part, fails)
        if not fails(least):
            return None
        small = self._on_fewest_calls(passage, found[tuple(least)])
        listed = ", ".join(f"{visit.name} ({visit.op})" for visit in least)
        lines = [
            f"the smallest wrong part is {listed}",
            *(f"  {line}" for line in small.result.reason.splitlines()),
        ]
        if len(least) > 1:
            lines.append(_FUSED)
        return small._replace(result=_with_line(result, *lines))

    def _tried(self, passage: Passage, part: Part, outputs: Sequence[str], earlier: bool = True) -> Located:
        """That part as a model of its own, on what the backend gave it inside the whole."""
        before = self._passages[: self._passages.index(passage)] if earlier else []
        alike = [each for each in before if each.trace.path == passage.trace.path]
        made = {name for visit in part for name in visit.outputs}
        shown = [name for name in self._cuts[passage] if name in made]
        outputs = list(dict.fromkeys([*outputs, *shown]))
        calls = [each.program(part, self._values[each], outputs) for each in (*alike, passage)]
        seen = self._candidate.last_of(calls)
        values = {**self._values[passage], **_tensors(seen)}
        return Located(self._candidate.verdict(cut(calls[-1], shown, values), seen), part, calls)

    def _on_fewest_calls(self, passage: Passage, failure: Located) -> Located:
        if len(failure.calls) == 1:
            return failure
        alone = self._tried(passage, failure.part, failure.calls[-1].outputs, earlier=False)
        return alone if alone.result.status in FAILURES else failure

    def findings(
        self, passage: Passage, advance: Callable[[bool], None]
    ) -> Iterator[tuple[Visit | None, Located]]:
        """Of each node in order, and last of the outputs, which have no visit."""
        first_wrong, all_judged = None, True
        for visit in (*passage.trace.visits, None):
            finding = self.of_node(passage, visit) if visit else self.of_outputs(passage, first_wrong)
            if visit:
                all_judged &= finding.result.status != UNSUPPORTED and not finding.result.blind
            elif all_judged:
                finding = finding._replace(result=finding.result.excused(_NODES_JUDGED))
            is_wrong = finding.result.status in FAILURES
            first_wrong = first_wrong or (finding if is_wrong else None)
            advance(is_wrong)
            yield visit, finding


def _weakness(result: Result) -> tuple[bool, bool, float]:
    return result.blind, result.weak, result.resolution or 0


def _tensors(seen: Observation) -> Values:
    return {name: x for name, x in seen.samples[0].values.items() if is_tensor(x)} if seen.samples else {}


def _growing(passage: Passage, visit: Visit) -> Iterator[Part]:
    """With the nodes that feed it, and then with those that feed them."""
    members = {visit}
    while True:
        makers = (passage.makers.get(name) for each in members for name in each.inputs)
        more = {maker for maker in makers if maker and not maker.lacking} - members
        if not more or len(members := members | more) > _MOST_NEIGHBOURS:
            return
        yield [each for each in passage.judged if each in members]


def _with_line(result: Result, *lines: str) -> Result:
    return replace(result, reason="\n".join([result.reason, *lines]))

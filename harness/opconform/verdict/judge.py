"""The one way to a verdict: an answer and an observation give a result."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from opconform.answer.answer import Answer, Demands
from opconform.common.observation import Observation, Sample
from opconform.common.result import (
    ACCEPTED,
    CRASH,
    FAIL,
    LOWERING,
    MEMORY,
    PASS,
    REJECTED,
    SHAPE,
    TIMEOUT,
    UNSUPPORTED,
    WRONG,
    Result,
)
from opconform.verdict.choices import in_its_own_way
from opconform.verdict.findings import Findings

UNNAMED = {**dict.fromkeys(("id", "file", "case", "op", "dtype", "backend", "direction"), ""), "params": {}}
_SYMPTOM_OF_STOP = {CRASH: CRASH, TIMEOUT: TIMEOUT, FAIL: SHAPE}


def judge(answer: Answer, seen: Observation, about: Mapping[str, Any] = UNNAMED) -> Result:
    """`about` holds the fields that name the check."""
    if not needs_answer(seen):
        return unjudged(seen, about)
    if seen.stopped == REJECTED:
        found = _of_rejection(answer, seen)
    elif answer.invalid:
        found = Findings() if seen.stopped else _of_acceptance(seen)
    else:
        found = _of_samples(answer, seen)
    if not seen.stopped and not answer.invalid and answer.demands.node_counts:
        if seen.node_counts is not None:
            found.add(LOWERING, *_lowering_problems(answer.demands, seen.node_counts))
        elif not found.lines:
            seen = replace(seen, stopped=UNSUPPORTED, message=_NO_OPTIMISED_GRAPH)
    # A graph that ran wrong stays wrong, though its equivalent is unsupported.
    if seen.stopped == UNSUPPORTED and not found.lines:
        found.lines.append(seen.message)
        return found.result(about, UNSUPPORTED, seen)
    return found.result(about, FAIL if found.lines else PASS, seen)


_NO_OPTIMISED_GRAPH = "it does not show its optimised graph, which `lowered` needs"


def needs_answer(seen: Observation) -> bool:
    return seen.stopped in ("", REJECTED) or (seen.stopped == UNSUPPORTED and bool(seen.samples))


def unjudged(seen: Observation, about: Mapping[str, Any]) -> Result:
    """The result of a run that gave nothing to judge."""
    found = Findings()
    found.add(_SYMPTOM_OF_STOP.get(seen.stopped, ""), seen.message)
    return found.result(about, seen.stopped, seen)


def _of_rejection(answer: Answer, seen: Observation) -> Findings:
    found = Findings()
    is_invalid = answer.invalid or not answer.program.valid
    # A case may expect such an exception, by naming its type.
    is_named = any(seen.message.partition(":")[0] in pattern for pattern in answer.demands.patterns)
    if seen.by_mistake and not is_named:
        what = "this is a programming error, and no rejection" if is_invalid else "valid input rejected"
        found.add(WRONG if is_invalid else REJECTED, f"{what}: {seen.message}", *seen.notes)
    elif is_invalid:
        unmatched = (pattern for pattern in answer.demands.patterns if not re.search(pattern, seen.message))
        found.add(
            WRONG, *(f"rejected, but the message does not match {p!r}: {seen.message}" for p in unmatched)
        )
    elif answer.undefined:
        found.weaken("the result is undefined, so an error passes too", blind=True)
    elif answer.may_be_refused():
        found.weaken("by one reading of ONNX the input is invalid, so an error passes too", blind=True)
    else:
        found.add(REJECTED, f"valid input rejected: {seen.message}", *seen.notes)
    return found


def _of_acceptance(seen: Observation) -> Findings:
    returned = seen.samples[0].values if seen.samples else {}
    shapes = ", ".join(f"{name} of shape {list(value.shape)}" for name, value in returned.items())
    found = Findings()
    found.add(ACCEPTED, f"invalid input accepted: it returned {shapes or 'nothing'}")
    return found


def _of_samples(first: Answer, seen: Observation) -> Findings:
    """Stops at the first run that is wrong, since what follows may only repeat it."""
    found = Findings()
    if not seen.samples:
        found.add(SHAPE, "the backend returned nothing")
    for sample in seen.samples:
        answer = first.equivalent if sample.program else first
        assert answer
        if sample.changed_inputs and answer.on_inputs:
            answer = answer.on_inputs(sample.changed_inputs)
        if sample.variant.name and not _can_be_blamed(answer, first.demands, sample):
            continue
        found = _of_sample(found, answer, first.demands, sample)
        if found.lines:
            break
    return found


def _can_be_blamed(answer: Answer, demands: Demands, sample: Sample) -> bool:
    """Whether a failure would be the variant's. A stated tolerance holds only for the case's own values."""
    if answer.invalid or answer.undefined:
        return False
    if sample.control:
        return not _of_sample(Findings(), answer, demands, sample.control).lines
    return not (sample.changed_inputs and demands.tolerances)


def _of_sample(before: Findings, answer: Answer, demands: Demands, sample: Sample) -> Findings:
    if sample.refusal:
        found = Findings()
        found.add(REJECTED, *f"valid input rejected: {sample.refusal}".splitlines())
    else:
        found = _by_any_reading(before, answer, demands, sample)
        found.add(MEMORY, *(_where(sample) + line for line in _memory_problems(answer, demands, sample)))
    for name, (symptom, how) in sample.broken.items():
        found.add(symptom, f"{name}: {how}")
    if found.lines and sample.variant.name:
        found.lines.append(sample.variant.dependence)
        found.variant = sample.variant.name
    return found


def _by_any_reading(before: Findings, answer: Answer, demands: Demands, sample: Sample) -> Findings:
    """A failure is described by the usual reading."""
    usual = _with_values(before, answer, demands, sample)
    if not usual.lines:
        return usual
    for words, reading in answer.readings.items():
        if not reading().invalid and not (other := _with_values(before, reading(), demands, sample)).lines:
            return replace(other, remarks=(*other.remarks, f"right by another reading of ONNX: {words}"))
    return usual


def _with_values(before: Findings, answer: Answer, demands: Demands, sample: Sample) -> Findings:
    weighs = not (sample.program or sample.step or sample.repetition or sample.variant.name)

    def compared(before: Findings, answer: Answer, sample: Sample) -> Findings:
        found = replace(before, lines=[], symptoms=set(), tensors=[])
        found.judge_values(_where(sample), sample, answer, demands.tolerances, weighs)
        return found

    if answer.ways:
        return in_its_own_way(answer, sample, before, compared, weighs)
    return compared(before, answer, sample)


def _where(sample: Sample) -> str:
    parts = (
        "equivalent graph, " if sample.program else "",
        f"step {sample.step + 1}, " if sample.step else "",
        f"run {sample.repetition + 1}, " if sample.repetition else "",
    )
    return "".join(parts)


def _memory_problems(answer: Answer, demands: Demands, sample: Sample) -> Iterator[str]:
    yield from sample.faults
    for output, source in answer.program.aliases.items():
        if output not in sample.shared:
            yield f"{output} does not share memory with {source}"
    for name in sample.modified:
        if name not in demands.may_modify and name not in answer.program.aliases.values():
            yield f"input {name} was modified"


def _lowering_problems(demands: Demands, found: Mapping[str, int]) -> Iterator[str]:
    for wanted in demands.node_counts:
        wrong = [
            f"{found.get(op, 0)} {op}, expected {n}" for op, n in wanted.items() if found.get(op, 0) != n
        ]
        if wrong:
            yield f"the optimised graph has {'; '.join(wrong)}"
            yield f"it holds {', '.join(f'{n} {op}' for op, n in sorted(found.items()))}"

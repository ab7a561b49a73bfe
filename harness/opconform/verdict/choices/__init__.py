"""Judging a kernel for the way in which it has chosen and drawn, once that way is known to be allowed.

What it shows is taken from its results. Flags are read from what they have done. Close calls that it hides
are first taken to have gone as usual, and are searched only if that does not fit.
"""

import contextlib
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from opconform.answer.answer import Answer
from opconform.answer.ways import Ways
from opconform.common.observation import Sample, modified
from opconform.ops.core.choices import Draw
from opconform.ops.core.validation import TooLarge
from opconform.verdict.choices.close_calls import NoOrder, searched, take_rankings
from opconform.verdict.choices.draws import UNREAD, with_draws
from opconform.verdict.choices.inquiry import Compare, Inquiry, Known
from opconform.verdict.findings import Findings
from opconform.verdict.tally import malformed

__all__ = ["UNREAD", "in_its_own_way"]


@np.errstate(all="ignore")
def in_its_own_way(
    answer: Answer, sample: Sample, before: Findings, compare: Compare, weighs: bool
) -> Findings:
    """Where no way can be told, it is judged by the answer for all of them."""
    ways, types = answer.ways, answer.program.types
    assert ways
    names = [name for name in answer.tensors if name not in sample.waived]
    values = {
        name: got
        for name in ways.program.results
        if (got := sample.values.get(name)) is not None and not malformed(got, types[name])
    }
    outputs = {name: values[name] for name in ways.program.outputs if name in values}

    def settled(ways: Ways, names: Collection[str], known: Known) -> tuple[Findings, Known]:
        inquiry = Inquiry(ways, replace(sample, values=values), names, before, compare, known)
        take_rankings(inquiry, weighs)
        found = with_draws(inquiry, weighs) if inquiry.trace.of_law(Draw) else searched(inquiry)
        return inquiry.concluded(found), inquiry.known

    if not (names and values.keys() >= set(names)):
        return compare(before, answer, sample)
    known = Known(way={}, shown={}, has_same_draws=sample.has_same_draws or None)
    with contextlib.suppress(NoOrder, TooLarge):
        if ways.program.wrt and outputs and ways.doubts:
            last, told = ways.memory.get(known.has_same_draws, ({}, known))
            is_told = last.keys() == outputs.keys() and not modified(last, outputs)
            known = told if is_told else settled(ways.forward, outputs, known)[1]
        found, known = settled(ways, names, known)
        if not ways.program.wrt and len(names) == len(outputs):
            ways.memory[sample.has_same_draws or None] = outputs, known
        return found
    return compare(before, answer, sample)

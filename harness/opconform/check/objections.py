"""Where a case contradicts the reference: in `raises`, `expect` or `equivalent`."""

from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.answer.expected import Expected, stated
from opconform.casefile.case import Case
from opconform.dtypes import Array
from opconform.verdict.describe import worst_line
from opconform.verdict.elements import error_ratios
from opconform.verdict.tally import compare


def objection(case: Case, answer: Answer) -> str:
    """Empty if there is none."""
    if case.raises is not None:
        is_right = answer.invalid or answer.may_be_refused()
        return "" if is_right else "the case says `raises`, but the reference finds its input valid"
    if answer.invalid:
        return answer.invalid
    general = [rule for rule in case.tolerances if not rule.backends]
    for name, literal in case.expect.items():
        if name in answer.tensors and (how := _contradicts(literal, stated(answer.tensors[name], general))):
            return f"`expect` and the reference disagree on {name}: {how}"
    second = answer.equivalent.tensors if answer.equivalent else {}
    for name in second:
        if name in answer.tensors and (how := _differs(answer.tensors[name], second[name])):
            return f"the two graphs are not equivalent in {name}: {how}"
    return ""


def _contradicts(literal: Array, expected: Expected) -> str:
    literal = dtypes.convert(literal, expected.dtype)
    expected = replace(expected, typical=None, rounds_to_nearest=False, signed_zero=False)
    found = compare(literal, expected, describes=True)
    return next(found.damage.lines()) if found.damage else found.problem


def _differs(first: Expected, second: Expected) -> str:
    if (first.dtype, first.value.shape) != (second.dtype, second.value.shape):
        return compare(second.rounded, first).problem
    bounds = [one.limits() for one in (first, second) if one.bound is not None]
    opens = [one.open for one in (first, second) if one.open is not None]
    both = Expected(
        first.name,
        first.dtype,
        first.value,
        np.asarray(sum(bounds)) if bounds else None,
        np.logical_or.reduce(opens) if opens else None,
    )
    with np.errstate(all="ignore"):
        ratios = error_ratios(second.value, both) if second.value.size else np.zeros(0)
    return worst_line(second.value, both, ratios) if (ratios > 1).any() else ""

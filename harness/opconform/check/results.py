"""The result of a check, named as its case names it."""

from dataclasses import replace
from typing import Any

from opconform.casefile.case import Case
from opconform.casefile.files import is_builtin
from opconform.check.answers import Answers
from opconform.check.diagnosis import diagnosed
from opconform.check.target import Target
from opconform.common.observation import Observation
from opconform.common.result import ERROR, FAILURES, PASS, Result
from opconform.ops import lookup
from opconform.verdict.judge import judge, needs_answer, unjudged

BUILT_IN = "it is a case of the built-in suite"  # whose blind passes are not the backend's shortcoming


def result_of(answers: Answers, target: Target, direction: str, seen: Observation) -> Result:
    """The reference is computed only if the backend gave something to judge."""
    named = about(answers.case, target.label, direction)
    if not needs_answer(seen):
        return _with_earlier_calls(unjudged(seen, named), answers.case)
    answer, objected = answers.with_objection(direction, target)
    result = judge(answer, replace(seen, stopped=ERROR, message=objected) if objected else seen, named)
    if result.tensors:
        result = diagnosed(result, answer, seen.samples[0].values, target.precision, answers.effort)
    result = _blind_if_waived(result, seen, answers.case)
    if result.inconclusive and is_builtin(answers.case.path):
        result = result.excused(BUILT_IN)
    return _with_earlier_calls(result, answers.case)


def _blind_if_waived(result: Result, seen: Observation, case: Case) -> Result:
    waived = dict.fromkeys(name for sample in seen.samples for name in sample.waived)
    if result.status != PASS or result.blind or result.invalid or not waived:
        return result
    reason = f"{', '.join(waived)}: the case wants it, but the backend gives none, so it was not compared"
    return replace(result, weak=True, blind=True, weak_reason=reason, weak_explained=case.weak)


def _with_earlier_calls(result: Result, case: Case) -> Result:
    if not (case.dynamic and case.dynamic.earlier and result.status in FAILURES):
        return result
    rows = (
        ", ".join(f"{name}={row.params[name]}" for name in case.dynamic.variables)
        for row in case.dynamic.earlier
    )
    return replace(
        result, reason=f"{result.reason}\nthe same compiled graph had run with {'; then '.join(rows)}"
    )


def about(case: Case, backend: str, direction: str) -> dict[str, Any]:
    """The fields of a check's result that the case alone decides."""
    return {
        "id": case.check_id(backend, direction),
        "file": case.file,
        "case": case.name,
        "params": case.params,
        "op": case.op,
        "dtype": case.dtype,
        "backend": backend,
        "direction": direction,
        "family": lookup(case.nodes[0].op).family if len(case.nodes) == 1 else "graphs",
        "note": case.note,
        "weak_explained": case.weak,
        "invalid": case.raises is not None,
        "source": case.source,
        "tier": case.tier,
        "shapes": case.shapes,
        "attrs": case.settings,
    }

"""The followed program against torch's own run of the reference, so that no verdict rests on a misreading."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.answer.solve import Solver
from opconform.common.graph import FORWARD, Program
from opconform.common.observation import Observation, Sample, modified
from opconform.common.result import NON_FINITE, NUMERIC, PASS, Result
from opconform.dtypes import Array
from opconform.frontends.conforms.caller import Attempt
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.hints import listed
from opconform.ops.accuracy.precision import FULL, Precision
from opconform.ops.core.validation import CannotFollow
from opconform.verdict.judge import judge

__tracebackhide__ = True

_NEAR = 0.03  # of a tensor's largest element
# torch's algorithms lose more in 16 bits than the catalogue's, but not the first digit of this many elements.
_GROSS_ERROR, _GROSS_SHARE = 0.25, 0.1
_MUCH_FURTHER = 4  # times as far off as torch, for which torch's own error is no excuse


def self_checked(comparison: Comparison, results: Sequence[Result], call: Attempt) -> Iterator[Result]:
    """`results`, of that call, with what that adds to them. Raises CannotFollow."""
    problem = comparison.problem
    if not problem.followed.eager:  # it is an operator
        yield from results
        return
    for result in results:
        program = problem.followed.program if result.direction == FORWARD else call.backward
        assert program
        if result.status == PASS and result.direction in problem.confirmed:
            yield result
            continue
        got, own = call.samples[result.direction].values, _torchs_own(comparison, program, call)
        if not own or (result.status == PASS and all(_is_near(y, got.get(name)) for name, y in own.items())):
            problem.confirmed.add(result.direction)
            yield result
            continue
        found = problem.once(id(program), functools.partial(_verdict, problem.answer(program), own))
        if _is_gross(found, comparison, own):
            _require_rounding_to_explain(comparison, program)
        shared = [name for name in _wrong_tensors(result) if name in _wrong_tensors(found)]
        if shared and result.symptom in NUMERIC and comparison.problem.settings.precision == FULL:
            hint = _why_it_fails_too(comparison, program, {name: own[name] for name in shared}, got)
            result = replace(result, reason=f"{result.reason}\n{hint}".strip())
        yield result


def _wrong_tensors(result: Result) -> list[str]:
    return [tensor["name"] for tensor in result.tensors]


def _why_it_fails_too(
    comparison: Comparison, program: Program, own: Mapping[str, Array], got: Mapping[str, Array]
) -> str:
    """`own` are torch's values of the tensors in which both fail. Empty if the kernel's fault is another."""
    accurate = _rounded_once(comparison, program)
    names = [
        name
        for name, y in own.items()
        if not _distance(got[name], y) > _MUCH_FURTHER * _distance(accurate.get(name, y), y)
    ]
    if not names:
        return ""
    hint = f"the reference fails too in {listed(names)}, as torch computes it"
    if (
        accurate
        and _verdict(comparison.problem.answer(program), {n: accurate[n] for n in names}).status == PASS
    ):
        hint += ", since one of torch's own kernels is inaccurate here"
    if declared := _declaration_that_admits(comparison, program, {name: own[name] for name in names}):
        hint += (
            f"\ntorch's would pass with precision=Precision({declared}); declare that if yours does likewise"
        )
    return hint


def _declaration_that_admits(comparison: Comparison, program: Program, own: Mapping[str, Array]) -> str:
    """Many of torch's kernels for the CPU keep their sums, or their steps, in 16 bits."""
    halves = {kind.dtype for kind in comparison.problem.followed.steps.types.values()}.intersection(
        dtypes.HALVES
    )
    for dtype, field in itertools.product(sorted(halves), ("accumulator", "intermediates")):
        declared: dict[str, Any] = {field: dtype}
        solver = Solver(
            comparison.problem.precision(Precision(**declared)), effort=comparison.problem.settings.effort
        )
        if _verdict(solver.solve(program, judged=list(own)), own).status == PASS:
            return f'{field}="{dtype}"'
    return ""


def _distance(a: Array, b: Array) -> float:
    """Infinite if they differ in an element that is not finite."""
    a, b = (dtypes.plain(x).astype(np.float64) for x in (a, b))
    with np.errstate(all="ignore"):
        gaps = np.where((a == b) | (np.isnan(a) & np.isnan(b)), 0, np.abs(a - b))
        return float(np.linalg.norm(np.where(np.isnan(gaps), np.inf, gaps).ravel()))


def _torchs_own(comparison: Comparison, program: Program, call: Attempt) -> dict[str, Array]:
    """Empty if autograd has no gradient of the reference."""
    framework = comparison.problem.framework
    if not program.wrt:
        eager = comparison.problem.followed.eager.items()
        return _in_dtypes({n: framework.array(y) if framework.is_tensor(y) else y for n, y in eager}, program)
    is_itself = comparison.problem.arguments.kernel is comparison.problem.reference
    return _values_of(call if is_itself else _called(comparison, program), program)


def _called(comparison: Comparison, program: Program) -> Attempt:
    return comparison.of_the_reference().call(backward=program if program.wrt else None)


def _values_of(call: Attempt, program: Program) -> dict[str, Array]:
    if not (sample := call.samples.get(program.direction)):
        return {}
    # Where autograd finds no path, the gradient is zero.
    gradients = program.results[len(program.outputs) :]
    zeros = {name: np.zeros(program.types[name].shape) for name in gradients if name not in sample.values}
    return _in_dtypes({**sample.values, **zeros}, program)


def _in_dtypes(values: Mapping[str, Array], program: Program) -> dict[str, Array]:
    return {name: dtypes.convert(y, program.types[name].dtype) for name, y in values.items()}


def _is_near(own: Array, got: Array | None) -> bool:
    if got is None or got.shape != own.shape:
        return got is None  # then it was not judged
    if not modified({"": own}, {"": got}):
        return True
    if not dtypes.is_float(dtypes.name_of(own)):
        return False
    with np.errstate(all="ignore"):
        own, got = dtypes.plain(own), dtypes.plain(got)
        return bool(np.abs(own - got).max() <= _NEAR * np.abs(own).max() < np.inf)


def _verdict(answer: Answer, values: Mapping[str, Array]) -> Result:
    absent = tuple(name for name in answer.tensors if name not in values)
    return judge(answer, Observation((Sample(values, waived=absent),)))


def _is_gross(found: Result, comparison: Comparison, own: Mapping[str, Array]) -> bool:
    if found.status == PASS or found.symptom not in NUMERIC:
        return found.status != PASS
    if found.symptom == NON_FINITE:  # unless torch's has overflowed
        return all(np.isfinite(dtypes.plain(y)).all() for y in own.values())
    share, error = found.ruined_share or 0, found.relative_error or 0
    if any(kind.dtype in dtypes.HALVES for kind in comparison.problem.followed.steps.types.values()):
        return share >= _GROSS_SHARE and error >= _GROSS_ERROR
    return share > 0


def _rounded_once(comparison: Comparison, program: Program) -> dict[str, Array]:
    """One of torch's kernels may be at fault, so here each is computed in float64 and rounded once."""
    with comparison.problem.framework.RoundedOnce().applied():
        return _values_of(_called(comparison, program), program)


def _require_rounding_to_explain(comparison: Comparison, program: Program) -> None:
    own, answer = _rounded_once(comparison, program), comparison.problem.answer(program)
    if comparison.problem.settings.precision != FULL:  # the reference has made no promise
        solver = Solver(comparison.problem.precision(FULL), effort=comparison.problem.settings.effort)
        answer = solver.solve(program, judged=list(answer.tensors))
    found = _verdict(answer, own) if own else None
    if found and not _is_gross(found, comparison, own):
        return
    details = "".join(f"\n  {line}" for line in found.reason.splitlines()[:2]) if found else ""
    place = comparison.problem.framework.defined_at(comparison.problem.reference)
    raise CannotFollow(
        f"{place}: torch's own result of the reference is not what its operations give. It may compute "
        f"outside torch, or keep state out of sight; if not, opconform has misread it{details}"
    )

"""The followed program against torch's own run of the reference, so that no verdict rests on a misreading."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from opconform import dtypes
from opconform.answer.answer import Answer
from opconform.answer.solve import Solver
from opconform.dtypes import Array
from opconform.frontends.conforms.examination import Attempt, Examination
from opconform.model.graph import FORWARD, Program
from opconform.model.observation import Observation, Sample, modified
from opconform.model.result import NON_FINITE, NUMERIC, PASS, Result
from opconform.ops.accuracy.precision import FULL
from opconform.ops.core.validation import CannotFollow
from opconform.verdict.judge import judge

__tracebackhide__ = True

_NEAR = 0.03  # of a tensor's largest element
# torch's algorithms lose more in 16 bits than the catalogue's, but not the first digit of this many elements.
_GROSS_ERROR, _GROSS_SHARE = 0.25, 0.1
_FAILS_TOO = "the reference fails too, as torch computes it: it may overflow, or lose its digits"


def self_checked(examination: Examination, results: Sequence[Result]) -> Iterator[Result]:
    """`results`, of the usual call, with what that adds to them. Raises CannotFollow."""
    if not examination.followed.eager:  # it is an operator
        yield from results
        return
    usual = examination.usual
    for result in results:
        program = examination.followed.program if result.direction == FORWARD else usual.backward
        assert program
        got, own = usual.samples[result.direction].values, _torchs_own(examination, program)
        if not own or (result.status == PASS and all(_is_near(y, got.get(name)) for name, y in own.items())):
            yield result
            continue
        found = _verdict(examination.answer(program), own)
        if _is_gross(found, examination, own):
            _require_rounding_to_explain(examination, program)
        fails_too = (
            found.status != PASS and result.symptom in NUMERIC and examination.settings.precision == FULL
        )
        yield replace(result, reason=f"{result.reason}\n{_FAILS_TOO}") if fails_too else result


def _torchs_own(examination: Examination, program: Program) -> dict[str, Array]:
    """Empty if autograd has no gradient of the reference."""
    framework = examination.arguments.framework
    if not program.wrt:
        eager = examination.followed.eager.items()
        return _in_dtypes({n: framework.array(y) if framework.is_tensor(y) else y for n, y in eager}, program)
    is_itself = examination.kernel is examination.reference
    return _values_of(
        examination.usual if is_itself else examination.call(function=examination.reference), program
    )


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
    return judge(answer, Observation((Sample(0, 0, 0, values, {}, waived=absent),)))


def _is_gross(found: Result, examination: Examination, own: Mapping[str, Array]) -> bool:
    if found.status == PASS or found.symptom not in NUMERIC:
        return found.status != PASS
    if found.symptom == NON_FINITE:  # unless torch's has overflowed
        return all(np.isfinite(dtypes.plain(y)).all() for y in own.values())
    share, error = found.ruined_share or 0, found.relative_error or 0
    if any(kind.dtype in dtypes.HALVES for kind in examination.followed.steps.types.values()):
        return share >= _GROSS_SHARE and error >= _GROSS_ERROR
    return share > 0


def _require_rounding_to_explain(examination: Examination, program: Program) -> None:
    """One of torch's kernels may be at fault, so here each is computed in float64 and rounded once."""
    with examination.arguments.framework.RoundedOnce().applied():
        own = _values_of(examination.call(function=examination.reference), program)
    answer = examination.answer(program)
    if examination.settings.precision != FULL:  # the reference has made no promise
        answer = Solver(effort=examination.settings.effort).solve(program, judged=list(answer.tensors))
    found = _verdict(answer, own) if own else None
    if found and not _is_gross(found, examination, own):
        return
    details = "".join(f"\n  {line}" for line in found.reason.splitlines()[:2]) if found else ""
    raise CannotFollow(
        f"{examination.arguments.framework.defined_at(examination.reference)}: torch's own result of the "
        "reference is not what its operations give. It may compute outside torch, or keep state out of "
        f"sight; if not, opconform has misread it{details}"
    )

"""A model's results on one backend, named and with their cases written."""

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from opconform import dtypes, ops
from opconform.casefile.case import BadFile
from opconform.casefile.load import load
from opconform.common.graph import FORWARD
from opconform.common.result import CORE, FAILURES, Result
from opconform.report.file_names import file_name
from opconform.report.ownership import require_ours
from opconform.runner.selection import PlannedCheck
from opconform.tools.onnx_models.bench import Candidate, not_judged
from opconform.tools.onnx_models.checker import Located, ModelChecker
from opconform.tools.onnx_models.extract import write_case
from opconform.tools.onnx_models.parts import Passage
from opconform.tools.onnx_models.trace import NOT_REACHED, WHOLE, Visit

MOST_CASES = 10  # of wrong nodes, for each backend; the outputs' own comes besides
_HOW_TO_SAVE = "--save writes it out as a case, which holds the model's weights and inputs"


def require_room_for_cases(out: Path, labels: Iterable[str]) -> None:
    """Their names are not known beforehand, so no file that is named like one may be a user's."""
    for label in labels:
        stem = f"{_prefix(label)}_[0-9]*_*"
        require_ours(sorted([*out.glob(f"{stem}.yaml"), *out.glob(f"{stem}/*.npy")]))


def _prefix(label: str) -> str:
    return file_name(label[:60])


def unreached(passages: Sequence[Passage]) -> dict[str, str]:
    """Name -> operator."""
    reached = {name for each in passages for name in each.trace.path}
    return {name: op for each in passages for name, op in each.trace.passed_by.items() if name not in reached}


def judged(
    candidate: Candidate,
    passages: Sequence[Passage],
    troubles: Mapping[str, str],
    out: Path | None,
    advance: Callable[[bool], None],
) -> Iterator[Result]:
    """Wrong parts are written to `out` as cases, if there is one."""
    checker, cases = ModelChecker(candidate, passages), _Cases(candidate, out)
    for number, passage in enumerate(passages, 1):
        params = {"call": number} if len(passages) > 1 else {}
        for position, (visit, finding) in enumerate(checker.findings(passage, advance), 1):
            result = _named(finding, passage, visit, params, candidate.label)
            if visit:
                result = replace(result, position=position)
            if visit and visit.name in troubles:
                result = replace(result, remarks=(*result.remarks, f"as written, it {troubles[visit.name]}"))
            result = candidate.runner.known(candidate.label).mark(result)
            yield cases.with_rerun(result, finding) if finding.calls and result.status in FAILURES else result
    for name, op in unreached(passages).items():
        visit = Visit(name, op, inputs=(), outputs=(), nodes=())
        yield _named(Located(not_judged(NOT_REACHED)), passages[0], visit, {}, candidate.label)


def _named(
    finding: Located, passage: Passage, visit: Visit | None, params: Mapping[str, int], label: str
) -> Result:
    model, is_wrong = passage.model, finding.result.status in FAILURES
    part = finding.part if is_wrong and finding.part else [visit] if visit else []
    name, types = visit.name if visit else WHOLE, passage.types
    ends = (*visit.outputs, *visit.inputs) if visit else model.outputs
    found = [types[x].dtype for x in ends if x in types] or ["float32"]
    dtype = next(filter(dtypes.is_float, found), found[0])
    row = "".join(f"[{key}={value}]" for key, value in params.items())
    has_family = len(part) == 1 and part[0].op in ops.names()
    return replace(
        finding.result,
        id=f"{model.path.stem}/{name}{row} {dtype} {label} {FORWARD}",
        file=model.path.name,
        case=name,
        params=params,
        op="+".join(each.op for each in part) or "model",
        dtype=dtype,
        backend=label,
        direction=FORWARD,
        family=ops.lookup(part[0].op).family if has_family else "graphs",
        tier=CORE,
        shapes={x: list(types[x].shape) for x in (visit.inputs if visit else passage.inputs) if x in types},
        nodes=tuple(each.name for each in part),
    )


class _Cases:
    def __init__(self, candidate: Candidate, out: Path | None) -> None:
        self._candidate, self._out = candidate, out
        # Nodes -> a line for its reason, and its rerun.
        self._written: dict[tuple[str, ...], tuple[str, str]] = {}

    def with_rerun(self, result: Result, finding: Located) -> Result:
        if self._out is None:
            return replace(result, reason=f"{result.reason}\n{_HOW_TO_SAVE}")
        if result.nodes not in self._written:
            if len(self._written) >= MOST_CASES and result.case != WHOLE:
                return result
            self._written[result.nodes] = self._write(result, finding, self._out)
        line, rerun = self._written[result.nodes]
        return replace(result, reason=f"{result.reason}\n{line}", rerun=rerun)

    def _write(self, result: Result, finding: Located, out: Path) -> tuple[str, str]:
        candidate = self._candidate
        stem = f"{_prefix(candidate.label)}_{len(self._written) + 1}_{file_name(result.op)}"
        path = out / f"{stem[:80]}.yaml"
        write_case(finding.calls, f"Of {result.file}: {', '.join(result.nodes)}", path)
        try:
            (again,) = candidate.runner.run([PlannedCheck(load([path])[-1], candidate.label, FORWARD)])
        except BadFile as error:
            return f"{path} holds it, but cannot be loaded: {error.problems[0].message}", ""
        words = [str(path), "-b", candidate.backend, *candidate.runner.settings.arguments()]
        how = "fails too" if again.status in FAILURES else "does not fail"
        return f"{path} is a case of it, which {how}", f"opconform run {shlex.join(words)}"

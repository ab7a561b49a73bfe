"""`watch`: each ATen call of a live program against that operator's own meaning."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.adapter.following.framework import torch_functions
from opconform.check.diagnosis import diagnosed
from opconform.common.graph import FORWARD, Program, gradient_name
from opconform.common.observation import Observation, Sample, modified
from opconform.common.percent import percent
from opconform.common.result import FAILURES, UNSUPPORTED, WATCH_LABEL, Result
from opconform.frontends.conforms.arguments import is_within
from opconform.frontends.conforms.assertion import Inconclusive, saved
from opconform.frontends.conforms.caller import Caller
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.problem import Problem
from opconform.frontends.conforms.setting_up import Recording, problem_of
from opconform.ops.accuracy.precision import FULL, Precision, filled
from opconform.ops.users.followed import OPAQUE
from opconform.report.file_names import unique_file_name
from opconform.report.text import counted
from opconform.verdict.judge import UNNAMED, judge
from opconform.verdict.sharpness import sharpness

__tracebackhide__ = True

_ROWS = 256  # that are judged of a large elementwise result
_SHOWN = 5  # failures in a message


class Watched:
    """Its `results` grow as the block runs. As text, it says how much was judged, and what was not."""

    def __init__(self, recording: Recording, precision: Precision, folder: Path | None) -> None:
        self.results: list[Result] = []
        self._about, self._precision, self._folder = recording.about, precision, folder
        self._numbers, self._kinds = itertools.count(1), list[Any]()
        self._devices: dict[str, None] = {}

    @property
    def judged_share(self) -> float:
        """Of the calls that compute something: those that were judged, or are like one that was."""
        kinds = self._kinds
        return float(
            sum(each.count for each in kinds if each.is_judged) / max(sum(each.count for each in kinds), 1)
        )

    def __str__(self) -> str:
        total = counted(sum(each.count for each in self._kinds), "call")
        lines = (
            f"  {counted(count, 'call')} of {name}: {why}"
            for (name, why), count in self._unjudged().most_common()
        )
        return "\n".join([f"{percent(self.judged_share)} of {total} are like one that was judged", *lines])

    def _unjudged(self) -> Counter[tuple[str, str]]:
        found = Counter[tuple[str, str]]()
        for kind in (kind for kind in self._kinds if not kind.is_judged):
            found[kind.name, kind.why_not] += kind.count
        return found

    def _named(self, name: str, dtype: str, direction: str) -> dict[str, Any]:
        position = next(self._numbers)
        start = f"{self._about['id']}[{position}: {name}]"
        check = " ".join(filter(None, (start, dtype, self._about["backend"], direction)))
        about = {**self._about, "id": check, "op": name, "position": position}
        return {**about, "params": {}, "dtype": dtype, "direction": direction}

    @np.errstate(all="ignore")
    def _judge(self, make: Callable[[], Any], direction: str, path: str) -> str:
        """Returns why there is no verdict. Nothing that goes wrong here may disturb the program."""
        try:
            call = make()
            problem = _problem(call, self._precision)
            result = _verdict(call, problem)
        except Exception as error:
            return str(error).partition("\n")[0] or type(error).__name__
        if result.blind and not _has_a_sharp_tensor(problem):
            return result.weak_reason
        shapes = {name: list(x.shape) for name, x in problem.followed.program.inputs.items()}
        about = self._named(call.name, problem.dtype, direction)
        result = replace(
            result.excused("its other results were judged"),
            **about,
            nodes=(path,) if path else (),
            shapes=shapes,
        )
        if result.status in FAILURES:
            operands = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
            where = f"{call.name}{f' in {path}' if path else ''}, on {operands}"
            folder = self._folder and self._folder / unique_file_name(result.id)
            comparison = Comparison(problem, Caller(call.kernel, problem.arguments, problem.followed), about)
            failure = replace(result, reason=f"{where}\n{result.reason}")
            (result,) = saved(comparison, call.kernel, folder, [failure], problem.backward)
        self.results.append(result)
        self._devices[call.device] = None
        return ""


@contextlib.contextmanager
def watch(*, precision: Precision = FULL, save: str | PathLike[str] | None = None) -> Iterator[Watched]:
    """Judge each ATen call in the block on its real inputs. Raises AssertionError at its end if one fails.

    Calls that are alike are judged a few times only. `precision` is what the kernels approximate on purpose.
    `save` is a folder to write the wrong calls to, as cases. Raises Inconclusive if no call could be judged.
    """
    torch, recording = torch_functions(), Recording(watch, watch, WATCH_LABEL)
    watched = Watched(recording, precision, Path(save) if save else recording.listener.saves_to)

    def judged_apart(*call: Any) -> str:
        """A thread has none of the program's modes, autocast or hooks, nor its place in dispatch.

        One that stayed would keep a team of OpenMP's, and so slow down the program's own.
        """
        with ThreadPoolExecutor(1, initializer=torch.stand_aside) as thread:
            return thread.submit(watched._judge, *call).result()

    watcher = torch.Watcher(judged_apart)
    watched._kinds = watcher.kinds
    try:
        with watcher.watching():
            yield watched
    finally:
        for (name, why), count in watched._unjudged().items():
            reason = f"not judged in {counted(count, 'call')}: {why}"
            watched.results.append(
                Result(**watched._named(name, "", FORWARD), status=UNSUPPORTED, reason=reason)
            )
        devices = ", ".join(watched._devices)
        recording.listener.backend = {"version": torch.VERSION, "device": devices, "precision": {}}
        recording.finished(watched.results, allow_weak=False)
    if failures := [result for result in watched.results if result.status in FAILURES]:
        raise AssertionError("\n".join([*_messages(failures), str(watched)]))
    if not watched.judged_share:
        raise Inconclusive(f"no call in the block was judged\n{watched}")


def _messages(failures: list[Result]) -> Iterable[str]:
    """The first of each operator, in the order in which they came."""
    firsts = list({result.op: result for result in reversed(failures)}.values())
    firsts.sort(key=failures.index)
    yield from (result.message for result in firsts[:_SHOWN])
    if rest := len(failures) - len(firsts[:_SHOWN]):
        yield f"and {counted(rest, 'more wrong call')}, of {', '.join(result.op for result in firsts)}"


def _problem(call: Any, declared: Precision) -> Problem:
    torch = torch_functions()
    with torch.calling(call.gradients is not None):
        return problem_of(
            call.meaning,
            (),
            call.tensors,
            call.kernel,
            precision=filled(declared, call.precision),
            backward=call.gradients is not None,
            upstream=call.upstream,
            seed=0,
            judge_rows=_ROWS if call.is_pointwise else None,
        )


def _verdict(call: Any, problem: Problem) -> Result:
    """Raises whatever keeps it from one."""
    followed, arguments, torch = problem.followed, problem.arguments, problem.framework
    if _is_its_own_judge(followed.steps, call.device):
        raise ValueError("opconform has no meaning for it but torch's own result")
    shown = dict(zip(followed.returned, arguments.outputs_in(_with_blanks(call.returned)).values()))
    values = {name: torch.array(y) for name, y in shown.items() if torch.is_tensor(y)}
    if problem.backward:
        gradients = {gradient_name(name): torch.array(g) for name, g in call.gradients.items()}
        result = _judged(problem, problem.backward, Sample(gradients))
        if result.status in FAILURES and values:
            absent = tuple(y for y in followed.returned if y not in values)
            if _judged(problem, followed.program, Sample(values, waived=absent)).status in FAILURES:
                raise ValueError("what it is given of its forward pass is wrong")
        return result
    after = {name: torch.array(x) for name, x in arguments.state_of((), call.after).tensors.items()}
    values |= {output: after[name] for output, name in followed.updates.items()}
    before = {name: x for name, x in followed.program.inputs.items() if name in after}
    changed = (
        x
        for x in modified(before, after)
        if x not in followed.updates.values() and not is_within(x, call.written)
    )
    return _judged(problem, followed.program, Sample(values, modified=tuple(changed)))


def _has_a_sharp_tensor(problem: Problem) -> bool:
    """One gradient may cancel, as that of a bias before a norm does."""
    answer = problem.answer(problem.backward or problem.followed.program)
    if answer.sliced or answer.ways:
        return bool(problem.backward) and len(answer.tensors) > 1
    found = [sharpness(each).blind for each in answer.expected()]
    return any(found) and not all(found)


def _is_its_own_judge(steps: Program, device: str) -> bool:
    """An opaque step is torch's own kernel in float64 on the CPU, which may be the very one that has run."""
    inputs = map(dtypes.name_of, steps.inputs.values())
    is_narrower = any(dtypes.is_float(dtype) and dtype != "float64" for dtype in inputs)
    return device == "cpu" and not is_narrower and any(node.op == OPAQUE.name for node in steps.nodes)


def _with_blanks(returned: Any) -> Any:
    """A number keeps the place of a result that was not given."""
    return tuple(0 if y is None else y for y in returned) if isinstance(returned, tuple) else returned


def _judged(problem: Problem, program: Program, sample: Sample) -> Result:
    answer, settings = problem.answer(program), problem.settings
    result = judge(answer, Observation((sample,), remarks=problem.followed.remarks), UNNAMED)
    if result.status not in FAILURES:
        return result
    return diagnosed(result, answer, sample.values, problem.precision(settings.precision), settings.effort)

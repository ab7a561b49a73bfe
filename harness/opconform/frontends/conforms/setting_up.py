"""From what a user passes to a problem and a comparison, and from their results to the running test."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from types import TracebackType
from typing import Any

from opconform.adapter.engines import engine_name, engines
from opconform.adapter.execution import has_lost_the_device
from opconform.adapter.kernels.registry import operator_name
from opconform.answer.sliced import Effort
from opconform.common.graph import FORWARD
from opconform.common.machine import cores
from opconform.common.result import ASSERT_LABEL, CRASH, ERROR, Result
from opconform.common.variants import USUAL
from opconform.frontends.conforms.arguments import Arguments
from opconform.frontends.conforms.caller import Caller
from opconform.frontends.conforms.comparison import Comparison, named
from opconform.frontends.conforms.problem import Problem, Settings
from opconform.frontends.listening import LISTENERS, Listener
from opconform.ops import lookup
from opconform.ops.accuracy.precision import Precision

__tracebackhide__ = True


def problem_of(
    reference: Any,
    args: Sequence[Any],
    kwargs: Mapping[str, Any] | None,
    kernel: Any,
    *,
    precision: Precision,
    backward: bool | Mapping[str, int] | None,
    upstream: Any,
    seed: int,
    judge_rows: int | None = None,
    engine: str | None = None,
) -> Problem:
    """With no `kernel` it is for many, and so has its own copy of the arguments."""
    if not isinstance(precision, Precision):
        raise TypeError(f'precision must be like Precision(products="bfloat16"), not {precision!r}')
    if judge_rows is not None and judge_rows < 1:
        raise ValueError(f"judge_rows must be 1 or more, not {judge_rows}")
    known = lookup(operator_name(reference)) if isinstance(reference, str) else reference
    arguments = Arguments(args if isinstance(args, tuple | list) else [args], kwargs or {}, known, kernel)
    framework, listener = arguments.framework, LISTENERS[-1] if LISTENERS else Listener()
    devices = map(framework.device_of, arguments.tensors.values())
    offered = [f"torch:device={device}" for device in devices if device != "cpu"]
    chosen = engines(engine_name(engine) if engine else listener.engine, offered)
    settings = Settings(
        precision=precision,
        order=_order(backward, upstream, framework.is_inferring()),
        records=framework.is_recording(),
        upstream=upstream,
        seed=seed,
        effort=Effort(listener.threads or cores(), judge_rows or listener.judge_rows, chosen),
        is_reused=kernel is None,
    )
    with framework.inferring(False) if settings.order else contextlib.nullcontext():
        return Problem(known, arguments.copied() if kernel is None else arguments, settings)


def in_its_mode(problem: Problem) -> Any:
    """Gradients that are demanded are checked under `inference_mode` too."""
    return problem.framework.inferring(False) if problem.settings.order else contextlib.nullcontext()


def _order(backward: bool | Mapping[str, int] | None, upstream: Any, is_inferring: bool) -> int | None:
    """Of the derivatives that must be checked."""
    if backward is None:
        return 1 if upstream is not None else 0 if is_inferring else None
    if not isinstance(backward, Mapping):
        if upstream is not None and not backward:
            raise ValueError("upstream is given, but backward=False")
        return int(bool(backward))
    if backward not in ({}, {"order": 1}, {"order": 2}):
        raise ValueError(f'backward must be True, False, {{"order": 1}} or {{"order": 2}}, not {backward!r}')
    return backward.get("order", 1)


class Recording:
    """One kernel's results on their way to the test that is running, if there is one.

    An exception in its block is a result too, so that no report is green for a test that it has failed.
    """

    def __init__(self, kernel: Any, reference: Any, label: str = ASSERT_LABEL) -> None:
        name = operator_name(reference) if isinstance(reference, str) else _name_of(kernel, reference)
        self.listener = listener = LISTENERS[-1] if LISTENERS else Listener(test=name)
        listener.calls += 1
        case = listener.test + (f"#{listener.calls}" if listener.calls > 1 else "")
        prefix = f"{listener.file}::{case}" if listener.file else case
        self.about = {"id": prefix, "file": listener.file, "case": case, "op": name}
        self.about |= {"family": "custom", "backend": label}
        self.dtype = ""

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            status, symptom = (CRASH, CRASH) if has_lost_the_device(error) else (ERROR, "")
            check, reason = named(self.about, self.dtype, USUAL, FORWARD), f"{type(error).__name__}: {error}"
            self.listener.results.append(Result(**check, status=status, symptom=symptom, reason=reason))

    def finished(self, results: list[Result], allow_weak: bool) -> list[Result]:
        if allow_weak or self.listener.allow_weak:
            results = [result.excused("allow_weak=True") for result in results]
        self.listener.results += results
        return results


def comparison_of(
    problem: Problem, kernel: Any, may_modify: Iterable[str | int], recording: Recording
) -> Comparison:
    recording.dtype, recording.listener.backend = problem.dtype, described(problem)
    caller = Caller(kernel, problem.arguments, problem.followed, as_names(may_modify))
    return Comparison(problem, caller, recording.about)


def as_names(may_modify: Iterable[str | int] | str | int) -> tuple[str | int, ...]:
    return (may_modify,) if isinstance(may_modify, str | int) else tuple(may_modify)


def described(problem: Problem) -> dict[str, Any]:
    """As in `Run.backends`."""
    first = next(iter({**problem.arguments.tensors, **problem.followed.captured}.values()))
    return {
        "version": problem.framework.VERSION,
        "device": problem.framework.device_of(first),
        "precision": {},
    }


def _name_of(*functions: Any) -> str:
    """A class stands for its module, and for its `apply`."""
    for function in functions:
        owner = getattr(function, "func", function)  # of a partial
        owner = getattr(owner, "__self__", None) or owner
        if (name := getattr(owner, "__name__", type(owner).__name__)).isidentifier():
            return str(name)
    return "kernel"

"""`assert_conforms`: a kernel against a reference that the user already has, in the caller's process."""

import contextlib
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from opconform.adapter.engines import engine_name, engines
from opconform.adapter.execution import has_lost_the_device
from opconform.adapter.kernels.registry import operator_name
from opconform.answer.sliced import Effort
from opconform.check.diagnosis import diagnosed
from opconform.frontends.conforms.arguments import Arguments
from opconform.frontends.conforms.calling import USUAL
from opconform.frontends.conforms.examination import Examination, Settings, named
from opconform.frontends.conforms.hints import against_blindness
from opconform.frontends.conforms.other_upstreams import under_other_upstreams
from opconform.frontends.conforms.self_check import self_checked
from opconform.frontends.conforms.thorough import PROMISES, REQUIREMENTS, Further
from opconform.frontends.listening import LISTENERS, Listener
from opconform.model.graph import BACKWARD, FORWARD, Program
from opconform.model.machine import cores
from opconform.model.result import CRASH, ERROR, FAIL, FAILURES, PASS, REJECTED, Result
from opconform.model.variants import declared
from opconform.ops import lookup
from opconform.ops.accuracy.precision import FULL, Precision
from opconform.report.file_names import unique_file_name
from opconform.report.ownership import require_room_for_a_saved_case

__tracebackhide__ = True


class WeakPass(UserWarning):
    """A pass that a plainly wrong kernel would have had too."""


class Inconclusive(AssertionError):
    """Nothing was found wrong, but zeros or any answer would have passed, or something was not compared."""


def assert_conforms(
    kernel: Callable[..., Any],
    reference: Callable[..., Any] | str,
    args: Sequence[Any],
    kwargs: Mapping[str, Any] | None = None,
    *,
    precision: Precision = FULL,
    may_modify: Iterable[str | int] = (),
    backward: bool | Mapping[str, int] | None = None,
    upstream: Any = None,
    thorough: bool = False,
    allow_weak: bool = False,
    seed: int = 0,
    save: str | PathLike[str] | None = None,
    judge_rows: int | None = None,
    engine: str | None = None,
    requires: Iterable[str] | str = (),
    promises: Iterable[str] | str = (),
) -> list[Result]:
    """Raise AssertionError unless `kernel(*args, **kwargs)` is as right as rounding allows.

    `reference` is a torch function or module, or an operator's name. Gradients are checked for tensors with
    `requires_grad`, under `upstream`, which is nested like the results, or under one that is drawn with
    `seed`; `backward={"order": 2}` checks their gradients too. `may_modify` lists positions or names of
    arguments, and "upstream". `thorough` also tries other layouts, sizes and values, guard zones and reused
    buffers, but for what the kernel `requires`. `promises` are what it is held to besides. `save` is a folder
    to write a failure to, as a case. With `judge_rows`, large tensors are judged on a sample of that many
    rows. `engine` says what computes the verdict: by default NumPy, or for large tensors their own GPU. The
    caller's tensors and objects are left as they were.

    Raises Inconclusive for a blind pass, unless `allow_weak`, and CannotFollow for a reference with no bound.
    """
    name = operator_name(reference) if isinstance(reference, str) else _name_of(kernel, reference)
    listener = LISTENERS[-1] if LISTENERS else Listener("", name, None)
    about, examination = _about(listener, name), None
    folder = Path(save) if save else listener.saves_to and listener.saves_to / unique_file_name(about["id"])
    try:
        if not isinstance(precision, Precision):
            raise TypeError(f'precision must be like Precision(products="bfloat16"), not {precision!r}')
        if judge_rows is not None and judge_rows < 1:
            raise ValueError(f"judge_rows must be 1 or more, not {judge_rows}")
        required = declared("requires", requires, REQUIREMENTS)
        promised = declared("promises", promises, PROMISES)
        if folder:
            require_room_for_a_saved_case(folder)
        known = lookup(name) if isinstance(reference, str) else reference
        arguments = Arguments(args if isinstance(args, tuple | list) else [args], kwargs or {}, known, kernel)
        devices = map(arguments.framework.device_of, arguments.tensors.values())
        offered = [f"torch:device={device}" for device in devices if device != "cpu"]
        settings = Settings(
            precision=precision,
            may_modify=(may_modify,) if isinstance(may_modify, str | int) else tuple(may_modify),
            order=_order(backward, upstream, arguments.framework.is_inferring()),
            records=arguments.framework.is_recording(),
            upstream=upstream,
            seed=seed,
            effort=Effort(
                listener.threads or cores(),
                judge_rows or listener.judge_rows,
                engines(engine_name(engine) if engine else listener.engine, offered),
            ),
        )
        with arguments.framework.inferring(False) if settings.order else contextlib.nullcontext():
            examination = Examination(kernel, known, arguments, settings)
            listener.backend = _described(examination)
            results = _of_the_usual_call(examination, about, folder)
            if (thorough or promised) and not any(result.status in FAILURES for result in results):
                results += Further(examination, results, about).results(thorough, required, promised)
    except Exception as error:
        listener.results.append(_of_exception(error, examination, about))
        raise
    finally:
        if examination:
            examination.arguments.generators.advance()
    if allow_weak or listener.allow_weak:
        results = [result.excused("allow_weak=True") for result in results]
    listener.results += results
    _raise_or_warn(results, name)
    return results


def _of_the_usual_call(
    examination: Examination, about: Mapping[str, Any], folder: Path | None
) -> list[Result]:
    usual = examination.usual
    results = list(self_checked(examination, list(examination.results(usual, about)), usual))
    backward = examination.backward
    if results[-1].direction == BACKWARD and results[0].status == PASS:
        results[-1], backward = under_other_upstreams(examination, results[-1], about)
    if not (failures := [result for result in results if result.status in FAILURES]):
        return results
    rerun, note = "", "to save it as a case, pass save=FOLDER, or run pytest with --opconform-save"
    if folder:
        from opconform.frontends.conforms.saving import save

        try:
            rerun, note = save(examination, backward, failures, folder), ""
        except (OSError, ValueError) as error:
            note = f"it cannot be saved as a case: {error}"
    last = replace(failures[-1], reason=f"{failures[-1].reason}\n{note}".strip())
    return [
        _diagnosed(examination, replace(last if r is failures[-1] else r, rerun=rerun), backward)
        if r.status in FAILURES
        else r
        for r in results
    ]


def _diagnosed(examination: Examination, result: Result, backward: Program | None) -> Result:
    usual, settings = examination.usual, examination.settings
    program = examination.followed.program if result.direction == FORWARD else backward
    if not program or (program.wrt and program is not usual.backward):
        return result
    values, declared = usual.samples[result.direction].values, examination.precision(settings.precision)
    return diagnosed(result, examination.answer(program), values, declared, settings.effort)


def _raise_or_warn(results: Sequence[Result], name: str) -> None:
    if failures := [result.message for result in results if result.status in FAILURES]:
        raise AssertionError("\n".join(failures))
    if blind := {result.weak_reason: result.id for result in reversed(results) if result.inconclusive}:
        lines = (f"BLIND {check}\n  {reason}" for reason, check in reversed(blind.items()))
        raise Inconclusive("\n".join([*lines, f"  {against_blindness(list(blind))}"]))
    for reason in dict.fromkeys(result.weak_reason for result in results if result.weak):
        warnings.warn(f"{name} passes, but {reason}", WeakPass, stacklevel=3)


def _of_exception(error: Exception, examination: Examination | None, about: Mapping[str, Any]) -> Result:
    """So that no report is green for a test that it has failed."""
    text, direction = f"{type(error).__name__}: {error}", examination.raised_in if examination else ""
    check = named(about, examination.dtype if examination else "", USUAL, direction or FORWARD)
    if has_lost_the_device(error):
        return Result(**check, status=CRASH, reason=text, symptom=CRASH)
    if direction:
        return Result(**check, status=FAIL, reason=f"the kernel raises {text}", symptom=REJECTED)
    return Result(**check, status=ERROR, reason=text)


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


def _name_of(*functions: Any) -> str:
    """A class stands for its module, and for its `apply`."""
    for function in functions:
        owner = getattr(function, "func", function)  # of a partial
        owner = getattr(owner, "__self__", None) or owner
        if (name := getattr(owner, "__name__", type(owner).__name__)).isidentifier():
            return str(name)
    return "kernel"


def _about(listener: Listener, name: str) -> dict[str, Any]:
    listener.calls += 1
    case = listener.test + (f"#{listener.calls}" if listener.calls > 1 else "")
    prefix = f"{listener.file}::{case}" if listener.file else case
    return {"id": prefix, "file": listener.file, "case": case, "op": name, "family": "custom"}


def _described(examination: Examination) -> dict[str, Any]:
    framework = examination.arguments.framework
    first = next(iter({**examination.arguments.tensors, **examination.followed.captured}.values()))
    return {"version": framework.VERSION, "device": framework.device_of(first), "precision": {}}

"""`assert_conforms`: one kernel, in the caller's process."""

import functools
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from opconform.common.graph import Program
from opconform.common.result import FAILURES, Result
from opconform.frontends.conforms.comparison import Comparison
from opconform.frontends.conforms.conclusion import Terms, results_of
from opconform.frontends.conforms.hints import against_blindness
from opconform.frontends.conforms.setting_up import Recording, comparison_of, in_its_mode, problem_of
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
    with Recording(kernel, reference) as recording:
        terms, saves_to = Terms.of(thorough, requires, promises), recording.listener.saves_to
        folder = Path(save) if save else saves_to and saves_to / unique_file_name(recording.about["id"])
        if folder:
            require_room_for_a_saved_case(folder)
        problem = problem_of(
            reference,
            args,
            kwargs,
            kernel,
            precision=precision,
            backward=backward,
            upstream=upstream,
            seed=seed,
            judge_rows=judge_rows,
            engine=engine,
        )
        try:
            with in_its_mode(problem):
                comparison = comparison_of(problem, kernel, may_modify, recording)
                found = list(
                    results_of(comparison, terms, functools.partial(saved, comparison, kernel, folder))
                )
        finally:
            problem.arguments.generators.advance()
    results = recording.finished(found, allow_weak)
    if error := comparison.usual.error:
        raise error
    _raise_or_warn(results, recording.about["op"])
    return results


def saved(
    comparison: Comparison,
    kernel: Any,
    folder: Path | None,
    failures: Sequence[Result],
    backward: Program | None,
) -> list[Result]:
    rerun, note = "", "to save it as a case, pass save=FOLDER, or run pytest with --opconform-save"
    if folder:
        from opconform.frontends.conforms.saving import save

        try:
            require_room_for_a_saved_case(folder)
            rerun, note = save(comparison, kernel, backward, failures, folder), ""
        except (OSError, ValueError) as error:
            note = f"it cannot be saved as a case: {error}"
    last = replace(failures[-1], reason=f"{failures[-1].reason}\n{note}".strip())
    return [replace(failure, rerun=rerun) for failure in (*failures[:-1], last)]


def _raise_or_warn(results: Sequence[Result], name: str) -> None:
    if failures := [result.message for result in results if result.status in FAILURES]:
        raise AssertionError("\n".join(failures))
    if blind := {result.weak_reason: result.id for result in reversed(results) if result.inconclusive}:
        lines = (f"BLIND {check}\n  {reason}" for reason, check in reversed(blind.items()))
        raise Inconclusive("\n".join([*lines, f"  {against_blindness(list(blind))}"]))
    for reason in dict.fromkeys(result.weak_reason for result in results if result.weak):
        warnings.warn(f"{name} passes, but {reason}", WeakPass, stacklevel=3)

"""`assert_conforms`: a kernel against a reference that the user already has, in the caller's process."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from opconform.adapter.kernels.registry import operator_name
from opconform.answer.sliced import Effort
from opconform.frontends.conforms.arguments import Arguments
from opconform.frontends.conforms.examination import Examination
from opconform.frontends.conforms.thorough import PROMISES, REQUIREMENTS, Further
from opconform.frontends.listening import LISTENERS, Listener
from opconform.model.result import Result
from opconform.model.variants import declared
from opconform.ops import Operator, lookup
from opconform.ops.accuracy.precision import FULL, Precision
from opconform.report.file_names import unique_file_name
from opconform.runner.settings import cores

__tracebackhide__ = True


class WeakPass(UserWarning):
    """A pass that a plainly wrong kernel would have had too."""


def assert_conforms(
    kernel: Callable[..., Any],
    reference: Callable[..., Any] | str,
    args: Sequence[Any],
    kwargs: Mapping[str, Any] | None = None,
    *,
    precision: Precision = FULL,
    may_modify: Iterable[str | int] = (),
    backward: bool | Mapping[str, int] | None = None,
    thorough: bool = False,
    seed: int = 0,
    save: str | PathLike[str] | None = None,
    judge_rows: int | None = None,
    requires: Iterable[str] | str = (),
    promises: Iterable[str] | str = (),
) -> list[Result]:
    """Raise AssertionError unless `kernel(*args, **kwargs)` is as right as rounding allows.

    `reference` is a torch function or module, or an operator's name. Gradients are checked for tensors with
    `requires_grad`, under an upstream gradient that is drawn with `seed`; `backward={"order": 2}` checks
    their gradients too. `may_modify` lists positions or
    names of arguments, and "upstream". `thorough` also tries other layouts, sizes and values, guard zones
    and reused buffers, but for what the kernel `requires`. `promises` are what it is held to besides.
    `save` is a folder to write a failure to, as a case. With `judge_rows`, large tensors are judged on a
    sample of that many rows. The caller's tensors are left as they were.

    Raises CannotFollow for a reference that has no bound.
    """
    if not isinstance(precision, Precision):
        raise TypeError(f'precision must be like Precision(products="bfloat16"), not {precision!r}')
    if judge_rows is not None and judge_rows < 1:
        raise ValueError(f"judge_rows must be 1 or more, not {judge_rows}")
    order = _order(backward)
    required, promised = (
        declared("requires", requires, REQUIREMENTS),
        declared("promises", promises, PROMISES),
    )
    known = lookup(operator_name(reference)) if isinstance(reference, str) else reference
    arguments = Arguments(args if isinstance(args, tuple | list) else [args], kwargs or {}, known, kernel)
    name = known.name if isinstance(known, Operator) else _name_of(kernel, reference)
    listener = LISTENERS[-1] if LISTENERS else Listener("", name, None)
    effort = Effort(listener.threads or cores(), judge_rows or listener.judge_rows)
    examination = Examination(kernel, known, arguments, precision, may_modify, order, seed, effort)
    about = _about(listener, name)
    results = list(examination.results(usual := examination.call(), about))
    if (thorough or promised) and not any(result.unexpected for result in results):
        results += list(Further(examination, usual, results, about).results(thorough, required, promised))
    failures = [result for result in results if result.unexpected]
    folder = Path(save) if save else listener.saves_to and listener.saves_to / unique_file_name(about["id"])
    if failures and folder and not failures[0].params:
        results = _saved(examination, results, folder)
    listener.results += results
    listener.backend = _described(examination)
    if failures:
        raise AssertionError("\n".join(result.message for result in results if result.unexpected))
    for reason in dict.fromkeys(result.weak_reason for result in results if result.weak):
        warnings.warn(f"{name} passes, but {reason}", WeakPass, stacklevel=2)
    return results


def _order(backward: bool | Mapping[str, int] | None) -> int | None:
    """Of the derivatives that must be checked."""
    if not isinstance(backward, Mapping):
        return None if backward is None else int(bool(backward))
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


def _saved(examination: Examination, results: list[Result], folder: Path) -> list[Result]:
    from opconform.frontends.conforms.saving import save

    try:
        rerun, trouble = save(examination, folder), ""
    except (OSError, ValueError) as error:
        rerun, trouble = "", f"\nit cannot be saved as a case: {error}"
    return [replace(r, rerun=rerun, reason=r.reason + trouble) if r.unexpected else r for r in results]

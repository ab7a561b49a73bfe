"""`opconform verify`."""

import contextlib
import secrets
import shlex
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from opconform.adapter.following.framework import torch_functions
from opconform.cli import Refusal
from opconform.common.result import Result
from opconform.common.run import CANDIDATE
from opconform.frontends.commands import options
from opconform.frontends.commands.finish import finish
from opconform.frontends.commands.out_folder import reporting_to
from opconform.frontends.commands.progress import progress
from opconform.frontends.conforms.hints import UNSEEN, listed
from opconform.frontends.conforms.setting_up import described
from opconform.frontends.verify.files import ProblemFile
from opconform.frontends.verify.judging import Verifier
from opconform.frontends.verify.remote import Workers
from opconform.ops.core.validation import CannotFollow
from opconform.report.files import withdraw_reports
from opconform.runner.gates import Gates
from opconform.runner.runner import now, recorded
from opconform.runner.settings import DEFAULT_TIMEOUT, Settings


@click.command("verify")
@click.argument("problem", type=options.FILE)
@click.argument("candidates", metavar="CANDIDATE…", type=options.FILE, nargs=-1, required=True)
@click.option("--device", default="cpu", show_default=True, help="Where the models and their inputs go.")
@click.option("--backward", is_flag=True, help="Check the gradients of the inputs and the parameters too.")
@options.group(
    "settings",
    Settings,
    click.option(
        "--seed",
        type=click.IntRange(min=0),
        default=lambda: secrets.randbelow(2**31),
        help="Of the parameters and the inputs. Default: a fresh one.",
    ),
    *options.limit_options,
    *options.effort_options,
)
@options.out_option
@options.allow_weak_option
@options.max_resolution_option
def command(
    problem: Path,
    candidates: Sequence[Path],
    device: str,
    backward: bool,
    out: Path,
    settings: Settings,
    allow_weak: bool,
    max_resolution: float | None,
) -> None:
    """Judge the ModelNew of each CANDIDATE file against the Model of PROBLEM, as in KernelBench.

    Each runs thoroughly, in a process of its own. That is no sandbox: it can do whatever you can.
    """
    file, began = ProblemFile(problem, settings.seed, device), now()
    flags = ["--seed", str(file.seed), *_flags(device, backward, settings)]
    results: list[Result] = []
    is_complete = False
    with reporting_to(out), contextlib.closing(Workers(settings, forks=device == "cpu")) as workers:
        workers.start()
        _require_device(device)
        verifier, labels = Verifier(file, backward, settings), _labels(candidates)
        out.mkdir(parents=True, exist_ok=True)
        withdraw_reports(out)
        judged = []
        with contextlib.suppress(KeyboardInterrupt), progress(len(labels)) as advance:
            for path, label in labels.items():
                rerun = shlex.join(["opconform", "verify", str(problem), str(path), *flags])
                own = list(verifier.results(path, label, workers))
                results += (replace(each, rerun=rerun) if each.unexpected else each for each in own)
                judged.append(label)
                advance(any(each.unexpected for each in own))
            is_complete = True
    backends = {label: {**described(verifier.problem), "role": CANDIDATE} for label in judged}
    run = recorded(results, backends, began=began, seed=file.seed, complete=is_complete)
    status = finish(
        replace(run, warnings=tuple(_unseen(results))),
        out,
        gates=Gates(allow_weak=allow_weak, max_resolution=max_resolution),
    )
    sys.exit(status if is_complete else 130)


def _unseen(results: Sequence[Result]) -> Iterator[str]:
    """What the passes of those that have passed do not cover."""
    failed, labels = {each.backend for each in results if each.unexpected}, defaultdict(list)
    for result in results:
        for remark in result.remarks:
            if remark.startswith(UNSEEN) and result.backend not in failed:
                labels[remark].append(result.backend)
    return (f"{listed(own)}: {remark}" for remark, own in labels.items())


def _flags(device: str, backward: bool, settings: Settings) -> list[str]:
    """Those that a verdict depends on."""
    flags = ["--backward"] if backward else []
    if device != "cpu":
        flags += ["--device", device]
    if settings.timeout != DEFAULT_TIMEOUT:
        flags += ["--timeout", f"{settings.timeout:g}"]
    if settings.judge_rows:
        flags += ["--judge-rows", str(settings.judge_rows)]
    return flags


def _require_device(device: str) -> None:
    try:
        torch_functions().require_device(device)
    except CannotFollow:
        raise Refusal("verify needs torch, which is not installed") from None
    except ValueError as error:
        raise Refusal(f"--device {device}: {error}") from None


def _labels(paths: Sequence[Path]) -> dict[Path, str]:
    """Each file's stem, after as many of its folders as tell it from the others."""
    files = {path.resolve(): path for path in reversed(paths)}
    parts = {path: file.with_suffix("").parts for file, path in files.items()}
    ends = Counter(each[-count:] for each in parts.values() for count in range(1, len(each) + 1))

    def label(own: tuple[str, ...]) -> str:
        return "/".join(next((own[-n:] for n in range(1, len(own)) if ends[own[-n:]] == 1), own))

    return {path: label(parts[path]) for path in paths if path in parts}

"""`opconform repro`."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import click

from opconform.adapter.backend import Unsupported
from opconform.check.answers import Answers
from opconform.check.jobs import job_for
from opconform.check.programs import Drawn
from opconform.cli import Refusal
from opconform.common.graph import DIRECTIONS
from opconform.frontends.commands import options
from opconform.ops.core import InvalidInput
from opconform.report.ownership import require_ours, write_sealed
from opconform.runner.discovery import parse_name
from opconform.runner.host import in_this_process
from opconform.runner.settings import DEFAULT_TIMEOUT
from opconform.tools.repro.script import script


@click.command("repro")
@click.argument("check", metavar="ID")
@click.argument("paths", nargs=-1, metavar="[PATH]…")
@click.option("-b", "--backend", help="Default: the one in ID.")
@click.option("--set", "sets", multiple=True, metavar="NAME=V1,V2", help="As given to the run.")
@options.ops_option
@options.seed_option
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Default: print it.")
def command(
    check: str,
    paths: tuple[str, ...],
    backend: str | None,
    sets: tuple[str, ...],
    seed: int,
    out: Path | None,
) -> None:
    """Write a standalone script for the check ID, of the cases in each PATH (default: the built-in suite).

    It needs only NumPy and the framework, and exits 1 while the bug stands.
    """
    words = check.strip().rsplit(maxsplit=2)
    if len(words) != 3 or words[2] not in DIRECTIONS:
        raise Refusal(f"{check!r} is not a check's id, such as 'Shrink/soft float64 onnxruntime forward'")
    case_id, label, direction = words
    require_ours([out] if out else [])
    if "python" in parse_name(backend or label).options:
        raise Refusal("repro takes no python=; run it in the environment that has the framework")
    host = in_this_process(backend or label)
    cases, _ = options.Suite(paths, sets, ids=[check]).load()
    case = next((case for case in cases if case.id == case_id), None)
    if case is None or direction not in case.directions:
        raise Refusal(f"no check has the id {check!r} in {', '.join(paths) or 'the built-in suite'}")
    target, answers = replace(host.info.target, label=label), Answers(Drawn(case, seed))
    adapter = host.instance(job_for(answers.drawn, target, direction).options)
    try:
        text = script(answers, adapter, target, direction, host.limits)
    except (Unsupported, InvalidInput) as error:
        raise Refusal(f"no script can be written for {label}: {error}") from None
    crashed, outcome = _try(text)
    if crashed:
        text = script(answers, adapter, target, direction, host.limits, crashes=True)
    if out:
        write_sealed({out: text.encode()})
    else:
        click.echo(text, nl=False)
    click.echo(f"run here, the script {outcome}", err=True)


def _try(text: str) -> tuple[bool, str]:
    """Whether the script dies of a signal, and what it does in words."""
    try:
        done = subprocess.run(
            [sys.executable, "-"], input=text, capture_output=True, errors="replace", timeout=DEFAULT_TIMEOUT
        )
    except subprocess.TimeoutExpired:
        return False, "does not end"
    if done.returncode == 0:
        return False, "exits 0: the check passes, or fails on something other than an element's value"
    if "Traceback" in done.stderr:
        return done.returncode < 0, f"raises {done.stderr.strip().splitlines()[-1][:200]}"
    return done.returncode < 0, "crashes" if done.returncode < 0 else "exits 1"

"""`opconform fuzz`."""

import contextlib
import math
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from opconform import ops
from opconform.casefile.load import load
from opconform.cli import Refusal
from opconform.common.result import ACCEPTED, STATUSES, UNSUPPORTED
from opconform.frontends.commands import options
from opconform.frontends.commands.shrink import backend_option, rerun_command, write_case
from opconform.runner import interrupts, spelling
from opconform.runner.runner import Runner
from opconform.runner.settings import Settings
from opconform.tools.fuzz.campaign import Campaign, Finding
from opconform.tools.fuzz.generator import Barren, Generator
from opconform.tools.fuzz.known import KnownCauses
from opconform.tools.fuzz.seeds import Seeds
from opconform.tools.shrink.failure import Bench

DEFAULT_SECONDS = 60


class _TimeIsUp(KeyboardInterrupt):
    """Ends the search wherever it is, as Ctrl-C does."""


@click.command("fuzz", context_settings={"default_map": {"timeout": 5.0, "jobs": 1}})
@backend_option
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]…")
@click.option("--op", multiple=True, metavar="NAME", help="Only cases with this operator; repeatable.")
@click.option("--dtype", multiple=True, metavar="NAME", help="Only this dtype; repeatable.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, 10**8, min_open=True),
    metavar="N",
    help=f"How long to search. Default: {DEFAULT_SECONDS}, unless --cases is given.",
)
@click.option("--cases", "most", type=options.COUNT, metavar="N", help="Stop after this many cases.")
@click.option(
    "--invalid",
    type=click.FloatRange(0, 1),
    default=0.1,
    show_default=True,
    metavar="SHARE",
    help="The share of cases that may be invalid, which the backend must then reject.",
)
@click.option("--out", type=options.FOLDER, default="findings", show_default=True, help="Where to write.")
@options.engine_options
def command(
    backend: str,
    paths: tuple[Path, ...],
    op: tuple[str, ...],
    dtype: tuple[str, ...],
    seconds: float | None,
    most: int | None,
    invalid: float,
    out: Path,
    settings: Settings,
) -> None:
    """Search for failures by mutating the built-in cases and those in each PATH. Each distinct failure is
    shrunk, and written to OUT as a case file.

    Exits 0 if there is no finding, 1 if there is one, and 2 on bad input or if no check ran.
    """
    findings: list[Finding] = []

    def found(finding: Finding) -> None:
        findings.append(finding)
        write_case(finding.failure, finding.remark, out)

    # The seed goes into each case, so that a finding fails again without it.
    with interrupts.interruptible(), Runner([backend], replace(settings, seed=0)) as runner:
        runner.learn_operators()
        operators = options.each_parsed("--op", spelling.operator, op)
        operators = tuple(name for graph in operators for name in graph.split("+")) or tuple(ops.names())
        dtypes = options.each_parsed("--dtype", spelling.dtype, dtype)
        cases = load([Path("builtin")]) + (load(paths) if paths else [])
        generator = Generator(Seeds(cases, operators), settings.seed, operators, dtypes, invalid)
        _account_for(operators, generator.operators, named=bool(op), narrowed=bool(dtypes))
        info = runner.info(backend)
        bench = Bench(runner, info.label)
        campaign = Campaign(bench, generator, KnownCauses(bench, cases), info.directions, found)
        out.mkdir(parents=True, exist_ok=True)
        began, stop = time.monotonic(), None
        try:
            with _time_box(seconds or (0 if most else DEFAULT_SECONDS)):
                campaign.run(most or math.inf)
        except Barren as error:
            raise Refusal(str(error)) from None
        except KeyboardInterrupt as interruption:
            stop = None if isinstance(interruption, _TimeIsUp) else interruption
        click.echo("\n".join(_summary(campaign, findings, time.monotonic() - began)))
    if findings:
        click.echo(f"rerun: {rerun_command(out, backend, runner.settings)}")
    if stop:
        sys.exit(interrupts.exit_status(stop))
    if campaign.statuses.total() == campaign.statuses[UNSUPPORTED] and not findings:
        raise Refusal(f"no check ran on {info.label}")
    sys.exit(int(bool(findings)))


def _account_for(asked: Sequence[str], possible: Sequence[str], *, named: bool, narrowed: bool) -> None:
    missing = ", ".join(name for name in asked if name not in possible)
    problem = f"there is no valid case of {missing} to start from; give a PATH that holds one"
    if not possible:
        raise Refusal("none of these operators takes any of these dtypes" if narrowed else problem)
    if missing and (named or not narrowed):
        click.echo(problem, err=True)


@contextlib.contextmanager
def _time_box(seconds: float) -> Iterator[None]:
    """0 sets no limit. A signal, since a hang must not outlast the box."""

    def ring(*arguments: object) -> None:
        raise _TimeIsUp

    if not seconds:
        yield
        return
    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _summary(campaign: Campaign, findings: Sequence[Finding], seconds: float) -> Iterator[str]:
    statuses = campaign.statuses
    counts = "".join(f", {statuses[status]:,} {status}" for status in STATUSES if statuses[status])
    yield f"{campaign.cases:,} cases in {seconds:.0f} s: {statuses.total():,} checks{counts}"
    lenient = sum(finding.failure.result.symptom == ACCEPTED for finding in findings)
    yield f"findings: {len(findings)}" + (f", of which invalid input accepted: {lenient}" if lenient else "")
    if campaign.known_skipped:
        yield f"skipped as known: {campaign.known_skipped}; --no-known reports them"
    if campaign.unrepeated:
        yield f"failures that did not repeat: {campaign.unrepeated}"

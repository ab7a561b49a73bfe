"""`opconform shrink`."""

import itertools
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import click

from opconform.cli import Refusal
from opconform.common.graph import FORWARD
from opconform.common.result import ACCEPTED, FAILURES, Result
from opconform.frontends.commands import options
from opconform.report.file_names import file_name
from opconform.report.groups import group_of
from opconform.report.ownership import is_free_for, write_atomically
from opconform.runner import interrupts
from opconform.runner.runner import Runner
from opconform.runner.selection import PlannedCheck
from opconform.runner.settings import Settings
from opconform.tools.shrink.document import readable
from opconform.tools.shrink.failure import Bench, Failure
from opconform.tools.shrink.oracle import as_it_is, elements
from opconform.tools.shrink.pair import shrunk_pair
from opconform.tools.shrink.shrinker import ATTEMPTS, Shrinker, case_file


def _only(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> str:
    if len(given) > 1:
        raise click.BadParameter("give one backend at a time")
    return given[0]


backend_option = click.option(
    "-b",
    "--backend",
    required=True,
    multiple=True,
    callback=_only,
    metavar="NAME[:OPTION=VALUE,…]",
    help="A backend or a .py file.",
)


@click.command("shrink")
@backend_option
@options.suite_options
@options.engine_options
@click.option("--out", type=options.FOLDER, default="findings", show_default=True, help="Where to write.")
@click.option(
    "--attempts", type=options.COUNT, default=5 * ATTEMPTS, show_default=True, help="The most cases to try."
)
def command(backend: str, suite: options.Suite, settings: Settings, out: Path, attempts: int) -> None:
    """Make a failing check as small as it can be, and write it to OUT as a case file.

    Takes the arguments of `opconform run`, such as --id. Of the checks that they select it shrinks the first
    that fails unexpectedly, or else the first known failure. Exits 0 once it is written, and 2 if none fails.
    """
    with interrupts.interruptible(), Runner([backend], settings) as runner:
        runner.learn_operators()
        cases, selection = suite.load()
        bench = Bench(runner, runner.info(backend).label)
        checks = selection.checks(cases, [bench.label])
        if not checks:
            raise Refusal(f"no check on {bench.label} matches {' '.join(selection.terms()) or 'the cases'}")
        results = list(runner.run(checks, vetted=True))
        failing = [pair for pair in zip(checks, results) if pair[1].status in FAILURES]
        if not failing:
            raise Refusal(f"nothing to shrink: no failure among the selected checks ({len(checks):,})")
        check, result = min(failing, key=lambda pair: pair[1].known)
        click.echo(f"shrinking {check.id}")
        if result.after:
            earlier = [each for each in checks if each.id in result.after]
            paths = _shrink_pair(bench, earlier, check, result, attempts, out)
            click.echo(f"rerun: {rerun_command(paths[0], backend, settings, then=paths[1])}")
            return
        failure = Failure(as_it_is(check.case, settings.seed), result)
        shrinker = Shrinker(bench, failure, attempts, keeps=group_of(result, results).admits)
        remark, status = "The run ended before this was fully shrunk.", 0
        try:
            shrinker.shrink()
            remark = bench.optimiser_remark(shrinker.best)
        except KeyboardInterrupt as interruption:
            status = interrupts.exit_status(interruption)
    small = shrinker.best.case
    path = write_case(shrinker.best, remark, out)
    click.echo(f"\n{path.read_text(encoding='utf-8')}")
    click.echo(f"nodes: {len(check.case.nodes)} to {len(small.nodes)}")
    click.echo(f"input elements: {elements(check.case):,} to {elements(small):,}")
    click.echo(f"rerun: {rerun_command(path, backend, settings)}")
    sys.exit(status)


def _shrink_pair(
    bench: Bench, earlier: list[PlannedCheck], check: PlannedCheck, result: Result, attempts: int, out: Path
) -> list[Path]:
    if len(earlier) != 1:
        raise Refusal(f"{result.reason.splitlines()[0]}; only a pair of checks can be shrunk")
    click.echo(f"it fails only after {earlier[0].id}, so both are shrunk")
    first, second = shrunk_pair(bench, earlier[0], check, result, attempts)
    said = replace(
        second.result, reason=second.result.reason.removeprefix(result.reason.splitlines()[0]).strip()
    )
    texts = (
        readable(replace(first.case, note="This passes, and makes the next case in its worker fail.")),
        case_file(replace(second, result=said), ["It passes alone."]),
    )
    stem = file_name(f"{result.op} after {first.case.op}")
    paths = [_write_anew(text, f"{stem}_{part}", out) for text, part in zip(texts, ("first", "second"))]
    for path, text in zip(paths, texts):
        click.echo(f"\n# {path}\n{text}")
    return paths


def _write_anew(text: str, stem: str, folder: Path) -> Path:
    """A file that is there already is never replaced."""
    paths = (folder / f"{stem}{f'_{number}' if number > 1 else ''}.yaml" for number in itertools.count(1))
    path = next(path for path in paths if is_free_for(path, text))
    write_atomically(path, text)
    return path


def write_case(failure: Failure, remark: str, folder: Path) -> Path:
    """Says so too."""
    text, result = case_file(failure, [remark]), failure.result
    stem = f"{result.op} {'' if result.direction == FORWARD else 'gradient'} {failure.manner}"
    stem = file_name(f"invalid {result.op} accepted" if result.symptom == ACCEPTED else stem)
    path = _write_anew(text, stem, folder)
    lines = [line[:200] for line in result.reason.splitlines()[:2]]
    click.echo("\n  ".join(filter(None, [f"{result.status.upper()} {path} {result.dtype}", *lines, remark])))
    return path


def rerun_command(path: Path, backend: str, settings: Settings, then: Path | None = None) -> str:
    cases = [str(path), str(then), "-j", "1"] if then else [str(path)]
    return f"opconform run {shlex.join([*cases, '-b', backend, *settings.arguments()])}"

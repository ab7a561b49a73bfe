"""`opconform check`."""

from pathlib import Path

import click

from opconform.frontends.commands import options
from opconform.frontends.commands.progress import progress


@click.command("check")
@options.suite_options
@options.ops_option
@options.seed_option
@options.known_options[0]
def command(suite: options.Suite, seed: int, known: tuple[Path, ...]) -> None:
    """Validate the case files in each PATH (default: the built-in suite), and run no backend.

    The reference is computed, so shapes that do not fit and a wrong `expect` are found too.
    """
    from opconform.casefile.case import BadFile, Problem
    from opconform.check.answers import Answers
    from opconform.check.programs import Drawn
    from opconform.known.reading import check_witnesses, read_known
    from opconform.report.text import counted
    from opconform.runner.named_backends import check_named_backends

    check_witnesses(read_known(known))
    loaded, selection = suite.load()
    cases = dict.fromkeys(check.case for check in selection.checks(loaded, ["reference"]))
    if not cases:
        raise click.UsageError("there is no case to check")
    for warning in check_named_backends(cases, {}):
        click.echo(f"warning: {warning}", err=True)
    problems: dict[tuple[Path, int], Problem] = {}
    with progress(len(cases)) as advance:
        for case in cases:
            try:
                Answers(Drawn(case, seed)).validate()
                advance(False)
            except BadFile as error:
                # A mistake in a case shows in every row of its matrix; once is enough.
                problems = {(each.path, each.line): each for each in error.problems} | problems
                advance(True)
    if problems:
        raise BadFile(sorted(problems.values()))
    click.echo(
        f"valid: {counted(len(cases), 'case')} in {counted(len({case.path for case in cases}), 'file')}"
    )

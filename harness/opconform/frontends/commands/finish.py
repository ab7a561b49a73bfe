"""The end of every command that judges: write the reports, print the summary, and give the exit status."""

from collections.abc import Sequence
from pathlib import Path

import click

from opconform.common.run import Run
from opconform.frontends.commands.summary import limited, summary_lines
from opconform.report.baseline import compare
from opconform.report.doubts import with_empty_rejections_weak
from opconform.report.files import write_reports
from opconform.report.groups import grouped
from opconform.report.journal import discard_journal
from opconform.runner.gates import Gates, Objection, Trouble


def finish(
    run: Run,
    out: Path,
    *,
    baseline: Run | None = None,
    gates: Gates | None = None,
    refusals: Sequence[object] = (),
) -> int:
    """`refusals` are bad cases and the like, met along the way: they are printed, and make the status 2."""
    gates = gates or Gates()
    run = gates.applied(grouped(with_empty_rejections_weak(run)))
    unwritten = write_reports(run, out, baseline)
    if run.complete and not unwritten:
        discard_journal(out)
    comparison = compare(run, baseline) if baseline else None
    objections = gates.objections(run, comparison)
    objections += [Objection(Trouble.UNUSABLE, str(refusal)) for refusal in dict.fromkeys(refusals)]
    objections += [Objection(Trouble.UNUSABLE, problem) for problem in unwritten]
    for line in summary_lines(run, comparison, gates):
        click.echo(line)
    if not unwritten:
        click.echo(f"report: {out / 'index.html'}")
    for line in limited([objection.message for objection in objections]):
        click.secho(line, fg="red", err=True)
    return gates.exit_status(objections)

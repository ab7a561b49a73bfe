"""`opconform report`."""

import sys
from pathlib import Path

import click

from opconform.frontends.commands import options
from opconform.frontends.commands.finish import finish
from opconform.report.baseline import shared_with
from opconform.report.merge import merge
from opconform.report.results_file import read_run


@click.command("report")
@click.argument("results", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@options.out_option
@options.baseline_option
@options.ignore_missing_option
def command(results: tuple[Path, ...], out: Path, baseline: Path | None, ignore_missing: bool) -> None:
    """Merge runs into one report. Each of RESULTS is a results.json, or the folder that holds one.

    Exits as `run` does, and with 1 if any of the runs was interrupted.
    """
    run = merge([read_run(path) for path in results])
    earlier = read_run(baseline) if baseline else None
    if earlier and ignore_missing:
        earlier = shared_with(run, earlier)
    status = finish(run, out, baseline=earlier, refusals=[] if run.results else ["the results hold no check"])
    if run.shard:
        click.echo(f"warning: these results hold shard {run.shard.replace(' ', ', ')} and no other", err=True)
    sys.exit(status or int(not run.complete))

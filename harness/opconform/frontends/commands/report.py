"""`opconform report`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from opconform.frontends.commands import options
from opconform.frontends.commands.finish import finish
from opconform.report.baseline import shared_with
from opconform.report.file_names import REPORT_FILES
from opconform.report.journal import unfinished_run
from opconform.report.merge import merge
from opconform.report.ownership import require_ours
from opconform.report.results_file import read_run
from opconform.runner.gates import Gates


@click.command("report")
@click.argument("results", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@options.out_option
@options.baseline_option
@options.ignore_missing_option
@options.allow_weak_option
@click.option("--partial", is_flag=True, help="Accept results that lack a shard, or that were interrupted.")
def command(
    results: tuple[Path, ...],
    out: Path,
    baseline: Path | None,
    ignore_missing: bool,
    allow_weak: bool,
    partial: bool,
) -> None:
    """Merge runs into one report. Each of RESULTS is a results.json, or the folder that holds one.

    Exits as `run` does, and with 1 if a run was interrupted or a backend lacks one of its shards.
    """
    require_ours(out / name for name in REPORT_FILES)
    run = merge([unfinished_run(path) or read_run(path) for path in results])
    run = replace(run, partial=partial and not run.complete)
    earlier = read_run(baseline) if baseline else None
    if earlier and (ignore_missing or run.partial):
        earlier = shared_with(run, earlier)
    refusals = [] if run.results else ["the results hold no check"]
    status = finish(run, out, baseline=earlier, gates=Gates(allow_weak=allow_weak), refusals=refusals)
    if not (run.complete or run.partial):
        click.secho("these results are incomplete; --partial accepts that", fg="red", err=True)
    sys.exit(status or int(not (run.complete or run.partial)))

"""`opconform judge`."""

import sys
from pathlib import Path

import click

from opconform.check.target import Target
from opconform.cli import Refusal
from opconform.common.backend_name import BackendName
from opconform.frontends.commands import options
from opconform.frontends.commands.finish import finish
from opconform.frontends.commands.out_folder import reporting_to
from opconform.known.marking import KnownFailures
from opconform.known.reading import read_known
from opconform.report.files import withdraw_reports
from opconform.report.results_file import read_run
from opconform.runner.gates import Gates
from opconform.runner.runner import recorded
from opconform.tools.corpus.judge import is_untouched_copy, judge_check, read_manifest

_EXISTING = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("judge")
@click.argument("corpus", type=_EXISTING)
@click.argument("outputs", type=_EXISTING)
@click.option("--label", default="remote", show_default=True, help="The runtime's name in the results.")
@click.option("--version", default="", help="The runtime's version, for known failures and the report.")
@options.known_options[0]
@options.out_option
@options.baseline_option
@options.allow_weak_option
@options.max_resolution_option
def command(
    corpus: Path,
    outputs: Path,
    label: str,
    version: str,
    known: tuple[Path, ...],
    out: Path,
    baseline: Path | None,
    allow_weak: bool,
    max_resolution: float | None,
) -> None:
    """Judge the OUTPUTS that a runtime gave for an exported CORPUS, and write the reports."""
    with reporting_to(out):
        if corpus.samefile(outputs):
            raise Refusal(
                "OUTPUTS is the corpus itself, whose expected values would be judged against themselves"
            )
        manifest, target = read_manifest(corpus), Target(label, BackendName(label), version=version)
        if is_untouched_copy(manifest, corpus, outputs):
            raise Refusal(
                "OUTPUTS is a copy of the corpus: its outputs are the expected ones, not a runtime's"
            )
        withdraw_reports(out)
        expected = KnownFailures(read_known(known), target)
        results = [expected.mark(judge_check(entry, corpus, outputs, target)) for entry in manifest["checks"]]
        run = recorded(results, {label: {"version": version}}, seed=manifest["seed"])
        earlier = read_run(baseline) if baseline else None
    sys.exit(
        finish(run, out, baseline=earlier, gates=Gates(allow_weak=allow_weak, max_resolution=max_resolution))
    )

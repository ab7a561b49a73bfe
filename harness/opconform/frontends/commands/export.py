"""`opconform export`."""

import json
from itertools import groupby
from pathlib import Path

import click

from opconform.check.answers import Answers
from opconform.check.programs import Drawn
from opconform.check.target import Target
from opconform.cli import Refusal
from opconform.common.backend_name import BackendName
from opconform.frontends.commands import options
from opconform.frontends.commands.progress import progress
from opconform.report.ownership import write_atomically
from opconform.report.text import counted
from opconform.tools.corpus import files
from opconform.tools.corpus.export import export_check, require_room


@click.command("export")
@options.suite_options
@options.ops_option
@options.seed_option
@click.option("--out", type=options.FOLDER, default="corpus", show_default=True, help="Where to write.")
@click.option("--npz", is_flag=True, help="Also write each check's tensors as data.npz.")
def command(suite: options.Suite, seed: int, out: Path, npz: bool) -> None:
    """Write the checks of each PATH (default: the built-in suite) as ONNX models with their data."""
    cases, selection = suite.load()
    target = Target("exported", BackendName("exported"))
    checks = selection.checks(cases, [target.label])
    if not checks:
        raise Refusal("there is no check to export")
    require_room(out, ((check.case, check.direction) for check in checks))
    out.mkdir(parents=True, exist_ok=True)
    entries = []
    with progress(len(checks)) as advance:
        for case, own in groupby(checks, lambda check: check.case):
            answers = Answers(Drawn(case, seed))
            for check in own:
                entries.append(export_check(answers, target, check.direction, out, npz))
                advance(False)
    manifest = {"format": files.FORMAT, "seed": seed, "checks": entries}
    write_atomically(out / files.MANIFEST, json.dumps(manifest, indent=1))
    left = sum("unsupported" in entry for entry in entries)
    click.echo(f"{out}: {counted(len(entries) - left, 'check')}; {left:,} more cannot be put in files")

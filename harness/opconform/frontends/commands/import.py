"""`opconform import`."""

from collections.abc import Iterator
from pathlib import Path

import click

from opconform.casefile.case import BadFile, Problem
from opconform.casefile.text.yaml_writer import dump
from opconform.cli import Refusal
from opconform.frontends.commands import options
from opconform.frontends.commands.model_options import Feed, feed_options
from opconform.report.ownership import is_free_for, write_atomically
from opconform.report.text import counted
from opconform.tools.onnx_models.imported import as_file, imported
from opconform.tools.onnx_models.inputs import InputSet, data_sets, input_sets
from opconform.tools.onnx_models.model_file import ModelFile, read_model
from opconform.tools.onnx_models.runtimes import any_runtime
from opconform.tools.onnx_models.trace import traced


@click.command("import")
@click.argument("model", type=click.Path(exists=True, path_type=Path))
@feed_options
@click.option("--out", type=options.FOLDER, default="imported", show_default=True, help="Where to write.")
@click.option("--force", is_flag=True, help="Replace case files that are already there.")
def command(model: Path, feed: Feed, out: Path, force: bool) -> None:
    """Write a case for each distinct use of an operator in MODEL, and list what the catalogue lacks.

    MODEL is an ONNX file, or a folder in ONNX's test-data layout, or a folder of those.
    """
    with any_runtime() as runtime:
        result = imported((each, x, traced(each, x.arrays, runtime)) for each, x in _with_inputs(model, feed))
    files = {out / f"{op}.yaml": dump(as_file(op, own)) for op, own in sorted(result.cases.items()) if own}
    notes = dict.fromkeys(case["note"] for own in result.cases.values() for case in own if "note" in case)
    result.warnings += [f"each case says: {note}" for note in notes]
    for path, text in files.items():
        if not force and not is_free_for(path, text):
            raise Refusal(f"{path} is already there; give another --out, or --force")
    out.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        write_atomically(path, text)
    for warning in result.warnings:
        click.echo(f"warning: {warning}")
    for (op, why), count in result.lacking.most_common():
        click.echo(f"{counted(count, 'node')} of {op} not covered: {why}")
    total = result.covered + result.lacking.total()
    click.echo(
        f"{out}: {counted(sum(map(len, result.cases.values())), 'case')} of "
        f"{counted(len(files), 'operator')} cover {result.covered:,} of {counted(total, 'node')} "
        f"({result.covered / max(total, 1):.1%}), not counting {counted(result.literals, 'Constant node')}"
    )
    if not files:
        raise Refusal("no case could be made")


def _with_inputs(path: Path, feed: Feed) -> Iterator[tuple[ModelFile, InputSet]]:
    files = sorted(path.rglob("model.onnx")) if path.is_dir() else [path]
    if not files:
        raise BadFile([Problem(path, 0, "holds no model.onnx")])
    for file in files:
        model = read_model(file)
        beside = data_sets(file.parent) if path.is_dir() else []
        yield from ((model, each) for each in input_sets(model, feed.paths or beside, feed.dims))

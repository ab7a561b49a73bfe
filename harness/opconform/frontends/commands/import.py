"""`opconform import`."""

from collections.abc import Sequence
from pathlib import Path

import click

from opconform.casefile.text.yaml_writer import dump
from opconform.cli import Refusal
from opconform.frontends.commands import options
from opconform.report.files import write_atomically
from opconform.report.text import counted
from opconform.tools.importer.cases import imported
from opconform.tools.importer.model_file import samples


@click.command("import")
@click.argument("model", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--dim", "dims", multiple=True, metavar="NAME=N", help="The size of a dynamic axis; repeatable."
)
@click.option("--out", type=options.FOLDER, default="imported", show_default=True, help="Where to write.")
@click.option("--force", is_flag=True, help="Replace case files that are already there.")
def command(model: Path, dims: Sequence[str], out: Path, force: bool) -> None:
    """Write a case for each distinct use of an operator in MODEL, and list what the catalogue lacks.

    MODEL is an ONNX file, or a folder in ONNX's test-data layout, or a folder of those.
    """
    result = imported(samples(model, dict(options.each_parsed("--dim", _size, dims))))
    files = {
        out / f"{op}.yaml": dump({"op": op, "cases": own}) for op, own in sorted(result.cases.items()) if own
    }
    for path, text in files.items():
        if not force and path.exists() and path.read_bytes() != text.encode():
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


def _size(text: str) -> tuple[str, int]:
    name, _, size = (part.strip() for part in text.rpartition("="))
    if not (name and size.isdecimal()):
        raise ValueError(f"{text!r} is not NAME=N")
    return name, int(size)

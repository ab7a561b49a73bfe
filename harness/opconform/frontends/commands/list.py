"""`opconform list`."""

import json

import click

from opconform.frontends.commands import options


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="As a JSON list.")
@options.ops_option
def command(as_json: bool) -> None:
    """List the operators, with their families, directions and dtypes."""
    from opconform.ops import lookup, names

    operators = [lookup(name) for name in names()]
    if as_json:
        rows = [
            {
                "op": each.name,
                "differentiable": each.differentiable,
                "dtypes": each.dtypes,
                "family": each.family,
            }
            for each in operators
        ]
        click.echo(json.dumps(rows, indent=1))
        return
    name_width = max(len(each.name) for each in operators)
    family_width = max(len(each.family) for each in operators)
    for each in operators:
        directions = "forward, backward" if each.differentiable else "forward"
        dtypes = " ".join(each.dtypes)
        click.echo(f"{each.name:{name_width}}  {each.family:{family_width}}  {directions:17}  {dtypes}")

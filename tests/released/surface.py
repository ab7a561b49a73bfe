"""Prints the public surface of opconform: one line for each thing that a user may rely on."""

import inspect

import click
import pytest

import opconform
from opconform import conventions, dtypes, pytest_plugin
from opconform.cli import main


def of_value(name, value):
    yield name
    if inspect.isfunction(value) or (inspect.isclass(value) and not issubclass(value, Exception)):
        for place, each in enumerate(inspect.signature(value).parameters.values()):
            yield f"{name}({each.name} {'by name' if each.kind is each.KEYWORD_ONLY else f'at {place}'})"
    for member in vars(value) if inspect.isclass(value) else ():
        if not member.startswith("_"):
            yield from of_value(f"{name}.{member}", vars(value)[member])


def lines():
    for name in opconform.__all__:
        yield from of_value(name, getattr(opconform, name))
    for module in (conventions, dtypes):
        for name, value in vars(module).items():
            is_own = name.isupper() or getattr(value, "__module__", "") == module.__name__
            if is_own and not name.startswith("_"):
                yield from of_value(f"{module.__name__}.{name}", value)
    context = click.Context(main)
    for name in main.list_commands(context):
        options = (each for each in main.get_command(context, name).params if isinstance(each, click.Option))
        yield from (f"opconform {name} {flag}" for option in options for flag in option.opts)
    parser = pytest.Parser(_ispytest=True)
    pytest_plugin.pytest_addoption(parser)
    yield from (f"pytest {option.names()[0]}" for option in parser.getgroup("opconform").options)


if __name__ == "__main__":
    print("\n".join(sorted(lines())))

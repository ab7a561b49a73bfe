"""The `opconform` command. Each subcommand is `command` in its namesake under `frontends/commands`."""

import importlib
from typing import Any

import click

import opconform

# The summaries stand here so that `--help` imports none of the commands.
COMMANDS = {
    "run": "Run cases on backends and write the reports.",
    "check": "Validate case files and run nothing.",
    "report": "Merge runs into one report, or compare them with a baseline.",
    "audit": "Show which planted faults the cases would catch.",
    "fuzz": "Search for failures that nobody wrote a case for.",
    "shrink": "Make a failing check as small as it can be.",
    "export": "Write checks as ONNX files, for a runtime that lives elsewhere.",
    "judge": "Judge the outputs that such a runtime sends back.",
    "repro": "Write a standalone script for a check.",
    "model": "Run an ONNX model on backends, and find its first wrong node.",
    "verify": "Judge generated kernels against a problem in KernelBench's form.",
    "import": "Write cases for the operators of an ONNX model.",
    "list": "List the operators.",
    "backends": "Show the installed backends, and how to install the rest.",
}


class Refusal(click.ClickException):
    """Bad input, or a backend that cannot start."""

    exit_code = 2

    def show(self, file: Any = None) -> None:
        click.echo(self.message, err=True)  # bare, so that editors recognise file:line


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return (
            importlib.import_module(f"opconform.frontends.commands.{name}").command
            if name in COMMANDS
            else None
        )

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        bisecting = ctx.args.count("--bisect")
        try:
            return self._invoke_refusing(ctx)
        except click.ClickException as error:
            if bisecting:  # git would take 2 for a bad commit
                from opconform.runner.gates import CANNOT_TEST

                error.show()
                ctx.exit(CANNOT_TEST)
            raise

    def _invoke_refusing(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(130)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:
            from opconform.casefile.case import BadFile
            from opconform.runner.discovery import CannotStart

            if isinstance(error, BadFile | CannotStart | OSError):
                raise Refusal(str(error)) from None
            raise


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(opconform.__version__, prog_name="opconform")
def main() -> None:
    """Test tensor operators, forward and backward, against a reference with derived error bounds."""

"""Options that several commands share.

A group, such as `engine_options`, adds its options to a command and hands it one object in their place.
"""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from opconform.common.machine import cores
from opconform.common.percent import share_of
from opconform.runner import discovery
from opconform.runner.keywords import keyword_test
from opconform.runner.memory import size_of
from opconform.runner.selection import Selection, Shard
from opconform.runner.settings import COMPILE_FACTOR, DEFAULT_TIMEOUT, Settings

if TYPE_CHECKING:
    from opconform.casefile.case import Case

T = TypeVar("T")
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
COUNT = click.IntRange(min=1)
SECONDS = click.FloatRange(min=0, min_open=True)


def _read_by(read: Callable[[str], T]) -> Callable[[str], T]:
    """An option's type. Older releases of click drop the message of a ValueError."""

    def convert(text: str) -> T:
        try:
            return read(text)
        except ValueError as error:
            raise click.BadParameter(str(error)) from None

    return convert


def _engine(text: str) -> str:
    from opconform.adapter.engines import engine_name

    return engine_name(text)


def group(keyword: str, build: Callable[..., Any], *options: Decorator) -> Decorator:
    """The command gets `keyword=build(...)` in place of the options, which are `build`'s parameters."""
    names = list(inspect.signature(build).parameters)

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(command)
        def gathered(**given: Any) -> Any:
            own = {name: given.pop(name) for name in names if name in given}
            return command(**given, **{keyword: build(**own)})

        decorated: Callable[..., Any] = gathered
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def parsed(option: str, parse: Callable[[Any], T], value: Any) -> T:
    try:
        return parse(value)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint=option) from None


def each_parsed(option: str, parse: Callable[[str], T], texts: Iterable[str]) -> tuple[T, ...]:
    from opconform.runner.spelling import split

    return tuple(dict.fromkeys(parsed(option, parse, text) for text in split(texts)))


backend_option = click.option(
    "-b",
    "--backend",
    "backends",
    multiple=True,
    metavar="NAME[:OPTION=VALUE,…]",
    callback=lambda context, parameter, given: list(given) or discovery.default_backends(),
    help=f"A backend or a .py file; repeatable. Default: {', '.join(discovery.DEFAULTS)}, if installed.",
)
_ops_option = functools.partial(
    click.option, "--ops", multiple=True, type=FILE, help="A Python file that defines operators."
)
# For commands without an engine: the files are imported there and then.
ops_option = _ops_option(
    expose_value=False, callback=lambda context, parameter, paths: list(map(discovery.import_file, paths))
)
seed_option = click.option("--seed", type=click.IntRange(min=0), default=0, help="Draws other inputs.")
out_option = click.option("--out", type=FOLDER, default="reports", show_default=True, help="Where to write.")
max_resolution_option = click.option(
    "--max-resolution",
    type=_read_by(share_of),
    metavar="SHARE",
    help="Fail on a pass that a larger scale error, such as 2%, would have got too.",
)
allow_weak_option = click.option(
    "--allow-weak", is_flag=True, help="Accept a blind pass: one that zeros or any answer would have got too."
)
baseline_option = click.option(
    "--baseline",
    type=click.Path(exists=True, path_type=Path),
    metavar="RESULTS",
    help="An earlier results.json; only what has got worse since fails the run.",
)
ignore_missing_option = click.option(
    "--ignore-missing", is_flag=True, help="Compare with the baseline only the checks that both have."
)
known_options = (
    click.option(
        "--known",
        multiple=True,
        type=click.Path(exists=True, path_type=Path),
        help="A known-failures file, or a folder of them; repeatable.",
    ),
    click.option(
        "--no-known", "use_known", flag_value=False, default=True, help="Ignore all known failures."
    ),
)
limit_options = (
    click.option(
        "--timeout",
        type=SECONDS,
        default=DEFAULT_TIMEOUT,
        show_default=True,
        metavar="SECONDS",
        help="The limit on one run of a compiled graph.",
    ),
    click.option(
        "--compile-timeout",
        type=SECONDS,
        metavar="SECONDS",
        help=f"The limit on compiling. Default: {COMPILE_FACTOR} times --timeout.",
    ),
    click.option(
        "--memory",
        type=_read_by(size_of),
        metavar="SIZE",
        help="The limit on a worker's memory, such as 4G, or none. Default: a third of the machine's.",
    ),
)
effort_options = (
    click.option("--judge-rows", type=COUNT, metavar="N", help="Judge large tensors on a sample of N rows."),
    click.option(
        "--engine",
        type=_read_by(_engine),
        metavar="NAME",
        help="What computes the verdict: numpy, torch or torch:device=cuda. Default: numpy, or a GPU in use.",
    ),
)

engine_options = group(
    "settings",
    Settings,
    click.option(
        "-j",
        "--jobs",
        type=COUNT,
        default=cores,
        help="The most workers per backend, and the most processes for references. Default: the cores.",
    ),
    seed_option,
    *limit_options,
    click.option(
        "--repeat", type=COUNT, default=1, help="Run each compiled graph this often, judging every run."
    ),
    *effort_options,
    click.option("--in-process", is_flag=True, help="No workers, for a debugger. A crash ends the run."),
    click.option("--control", metavar="BACKEND", help="Report only the failures that this backend lacks."),
    _ops_option(),
    *known_options,
)


@dataclass(frozen=True)
class Suite:
    """The cases that a command line asks for, as typed."""

    paths: Sequence[str] = ()
    sets: Sequence[str] = ()
    op: Sequence[str] = ()
    dtype: Sequence[str] = ()
    direction: Sequence[str] = ()
    ids: Sequence[str] = ()
    keywords: str = ""
    sample: int | None = None
    shard: str | None = None
    tier: Sequence[str] = ()

    @property
    def arguments(self) -> tuple[str, ...]:
        """For `Settings.case_arguments`."""
        return (*self.paths, *(word for text in self.sets for word in ("--set", text)))

    def load(self) -> tuple[list[Case], Selection]:
        """Call once the user's operators are defined. `Selection.checks` narrows the cases further."""
        from opconform import ops
        from opconform.casefile.load import load
        from opconform.common.suggest import spelled
        from opconform.runner import spelling

        for text in self.paths:
            if text.endswith(".py"):
                raise click.UsageError(f"{text} is no case file; for a backend, say -b {text}")
            if not Path(text).exists() and (name := spelled(text, ops.names())):
                raise click.UsageError(f"there is no file {text}; for an operator, say --op {name}")
        parsed("-k", keyword_test, self.keywords)
        selection = Selection(
            ops=each_parsed("--op", spelling.operator, self.op),
            dtypes=each_parsed("--dtype", spelling.dtype, self.dtype),
            directions=each_parsed("--direction", spelling.direction, self.direction),
            tiers=each_parsed("--tier", spelling.tier, self.tier),
            ids=tuple(text.strip() for text in self.ids),
            keywords=self.keywords,
            sample=self.sample,
            shard=parsed("--shard", Shard.parse, self.shard) if self.shard else None,
        )
        overrides = parsed("--set", spelling.overrides, self.sets)
        return load(self._files(selection), ops=selection.operators, overrides=overrides), selection

    def _files(self, selection: Selection) -> list[Path]:
        from opconform.casefile.load import builtin_suite, case_files

        if selection.ids and not (self.paths or self.sets):
            # An id begins with its file's name, so a rerun need not read the rest of the built-in suite.
            root = builtin_suite()
            starts = {
                f"{file.relative_to(root).with_suffix('').as_posix()}/": file for file in case_files(root)
            }
            return [file for start, file in starts.items() if any(i.startswith(start) for i in selection.ids)]
        return [Path(text) for text in self.paths or ["builtin"]]


suite_options = group(
    "suite",
    Suite,
    click.argument("paths", nargs=-1, metavar="[PATH]…"),
    click.option("--op", multiple=True, metavar="NAME", help="Only this operator; repeatable."),
    click.option("--dtype", multiple=True, metavar="NAME", help="Only this dtype; repeatable."),
    click.option("--direction", multiple=True, metavar="forward|backward", help="Only this direction."),
    click.option("--tier", multiple=True, metavar="core|edge|invalid", help="Only this tier; repeatable."),
    click.option("--id", "ids", multiple=True, metavar="ID", help="Only this check or case; repeatable."),
    click.option(
        "-k",
        "keywords",
        default="",
        metavar="EXPR",
        help="Only checks whose id matches, as in pytest: 'Softmax and not float16'.",
    ),
    click.option(
        "--sample", type=COUNT, metavar="N", help="N checks per operator, spread over dtypes and cases."
    ),
    click.option("--shard", metavar="I/N", help="The I-th of N parts, split by case."),
    click.option(
        "--set", "sets", multiple=True, metavar="NAME=V1,V2", help="Replace a matrix variable's values."
    ),
)

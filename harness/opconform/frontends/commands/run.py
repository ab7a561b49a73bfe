"""`opconform run`."""

from __future__ import annotations

import sys
from collections import deque
from dataclasses import replace
from pathlib import Path

import click

from opconform.cli import Refusal
from opconform.frontends.commands import options
from opconform.frontends.commands.out_folder import reporting_to
from opconform.runner import interrupts
from opconform.runner.discovery import CannotStart
from opconform.runner.runner import Runner
from opconform.runner.selection import PlannedCheck, Selection
from opconform.runner.settings import Settings


@click.command("run")
@options.backend_option
@options.suite_options
@options.engine_options
@options.out_option
@options.baseline_option
@options.ignore_missing_option
@click.option(
    "--require", multiple=True, metavar="OP[:DIRECTION]", help="Fail if no such check ran on a backend."
)
@click.option("--strict", is_flag=True, help="Fail on a weak pass that its case does not explain.")
@options.allow_weak_option
@options.max_resolution_option
@click.option("--bisect", is_flag=True, help="Exit 0, 1 or 125, for `git bisect run`.")
@click.option(
    "--update-known",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Add draft entries for the unexpected failures to this known-failures file.",
)
@click.option("--save-graphs", is_flag=True, help="Keep the backends' graphs, in OUT/graphs.")
@click.option("--resume", is_flag=True, help="Go on with the run that was cut short in OUT.")
def command(
    backends: list[str],
    suite: options.Suite,
    settings: Settings,
    out: Path,
    baseline: Path | None,
    ignore_missing: bool,
    require: tuple[str, ...],
    strict: bool,
    allow_weak: bool,
    max_resolution: float | None,
    bisect: bool,
    update_known: Path | None,
    save_graphs: bool,
    resume: bool,
) -> None:
    """Run the cases in each PATH (default: the built-in suite) and write the reports.

    Exits 0 if nothing unexpected happened; 1 on a failure, a blind pass, or a known failure that now passes;
    2 on bad input, a backend that cannot start, or one that ran no check.
    """
    settings = replace(
        settings, case_arguments=suite.arguments, graphs=out / "graphs" if save_graphs else None
    )
    if update_known and update_known.exists() and update_known not in settings.known:
        settings = replace(settings, known=(*settings.known, update_known))
    with reporting_to(out), interrupts.interruptible(), Runner(backends, settings) as runner:
        # Only now, while the workers import their frameworks.
        from opconform.frontends.commands.collect import collect
        from opconform.frontends.commands.finish import finish
        from opconform.report.baseline import shared_with
        from opconform.report.results_file import read_run
        from opconform.runner import spelling
        from opconform.runner.gates import Gates
        from opconform.runner.named_backends import check_named_backends

        runner.learn_operators()
        required = options.each_parsed("--require", spelling.requirement, require)
        earlier = read_run(baseline) if baseline else None
        checks, selection = _select(suite, runner)
        names = {label: info.name for label, info in runner.backends.items()}
        warnings = check_named_backends({check.case for check in checks}, names)
        selected = {check.backend for check in checks}
        out.mkdir(parents=True, exist_ok=True)  # a folder that cannot be made should not cost a whole run
        kept = list(checks) if update_known else []
        terms = " ".join([*selection.terms(), *(f"--set {text}" for text in suite.sets)])
        run = replace(runner.record(()), selection=(terms,) if terms else (), warnings=tuple(warnings))
        sources = {f"{check.case.file}/{check.case.name}": check.case.source for check in checks}
        run = replace(run, shard=str(selection.shard or ""), sources=sources)
        # -k and --id may leave out a backend that nobody named.
        if click.get_current_context().get_parameter_source("backends") is click.core.ParameterSource.DEFAULT:
            run = replace(
                run, backends={label: run.backends[label] for label in run.backends if label in selected}
            )
        run, stop = collect(runner, checks, run, out, resume)
        if earlier and ignore_missing:
            earlier = shared_with(run, earlier)
        refusals = [*runner.problems, *([stop] if isinstance(stop, CannotStart) else [])]
        gates = Gates(
            allow_weak=allow_weak,
            strict=strict,
            max_resolution=max_resolution,
            required=required,
            bisect=bisect,
        )
        status = finish(run, out, baseline=earlier, gates=gates, refusals=refusals)
        if update_known and not stop:
            from opconform.frontends.commands.update_known import update_known as update

            narrowed = (
                selection.ids
                or selection.tiers
                or selection.keywords
                or selection.sample
                or selection.shard
                or suite.sets
            )
            update(update_known, runner, kept, run.results, whole_cases=not narrowed)
    sys.exit(interrupts.exit_status(stop) if isinstance(stop, KeyboardInterrupt) else status)


def _select(suite: options.Suite, runner: Runner) -> tuple[deque[PlannedCheck], Selection]:
    cases, selection = suite.load()
    backends = list(runner.backends)  # waits for the workers, so not before the cases are read
    checks = selection.checks(cases, backends)
    if not selection.shard and not selection.sample:
        found = {name for check in checks for name in (check.id, check.case.id)} if selection.ids else set()
        for missing in (name for name in selection.ids if name not in found):
            raise Refusal(f"no selected check has the id {missing!r}; the backends are {', '.join(backends)}")
    if not checks:
        shard = [f"--shard {selection.shard}"] if selection.shard else []
        raise Refusal(f"no check matches {' '.join([*selection.terms(), *shard]) or 'the cases given'}")
    return deque(checks), selection

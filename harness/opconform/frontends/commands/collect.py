"""Gathering the results of `opconform run`, with each on disk as soon as it is known."""

import contextlib
import gc
from collections import deque
from dataclasses import replace
from pathlib import Path

import click

from opconform.common.result import Result
from opconform.common.run import INTERRUPTED, Run
from opconform.frontends.commands.progress import progress
from opconform.frontends.commands.resuming import fingerprint_of, resumable
from opconform.report.files import withdraw_reports
from opconform.report.journal import Journal
from opconform.runner.discovery import CannotStart
from opconform.runner.runner import Runner
from opconform.runner.selection import PlannedCheck


def collect(
    runner: Runner, checks: deque[PlannedCheck], run: Run, out: Path, resume: bool
) -> tuple[Run, BaseException | None]:
    """`run` with the results so far, in the checks' order, and what cut them short. It empties `checks`."""
    fingerprint, code = fingerprint_of(runner, checks, run), runner.newly_loaded()
    earlier, earlier_code = resumable(out, fingerprint, code) if resume else ((), [])
    done = {result.id: result for result in earlier}
    if resume:
        click.echo(f"resuming: {len(done):,} of {len(checks):,} checks are done")
    slots: list[Result | None] = [done.get(check.id) for check in checks] if done else [None] * len(checks)
    places = [place for place, result in enumerate(slots) if result is None]
    waiting = (check for result in list(slots) if (check := checks.popleft()) and result is None)
    withdraw_reports(out)
    journal = Journal(
        out, replace(run, results=earlier), fingerprint, list(dict.fromkeys(earlier_code + code))
    )
    stop = None
    gc.freeze()  # else every collection would walk all the cases again
    try:
        with contextlib.closing(journal), progress(len(places), not runner.settings.in_process) as advance:
            for index, result in runner.as_completed(waiting, vetted=True):
                slots[places[index]] = result
                journal.add(result, runner.newly_loaded())
                advance(result.unexpected)
    except (KeyboardInterrupt, CannotStart) as error:
        stop = error
        for index, result in runner.unvetted():
            slots[places[index]] = result
    finally:
        gc.unfreeze()
    failure = "" if stop is None else str(stop) or INTERRUPTED
    warnings = (*run.warnings, *filter(None, [journal.problem]))
    results = [result for result in slots if result]
    return replace(run, results=results, complete=stop is None, failure=failure, warnings=warnings), stop

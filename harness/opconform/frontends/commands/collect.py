"""Gathering the results of `opconform run`, with each on disk as soon as it is known."""

import contextlib
import gc
import hashlib
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import click

from opconform.frontends.commands.progress import progress
from opconform.model.result import Result
from opconform.model.run import INTERRUPTED, Run
from opconform.report.files import withdraw_reports
from opconform.report.journal import Journal, results_to_resume
from opconform.runner.discovery import CannotStart
from opconform.runner.engine import Engine
from opconform.runner.selection import PlannedCheck


def collect(
    engine: Engine, checks: deque[PlannedCheck], run: Run, out: Path, resume: bool
) -> tuple[Run, BaseException | None]:
    """`run` with the results so far, in the checks' order, and what cut them short. It empties `checks`."""
    fingerprint = _fingerprint(engine, checks, run)
    done = {result.id: result for result in results_to_resume(out, fingerprint)} if resume else {}
    if resume:
        click.echo(f"resuming: {len(done):,} of {len(checks):,} checks are done")
    slots: list[Result | None] = [done.get(check.id) for check in checks] if done else [None] * len(checks)
    places = [place for place, result in enumerate(slots) if result is None]
    waiting = (check for result in list(slots) if (check := checks.popleft()) and result is None)
    withdraw_reports(out)
    journal = Journal(out, replace(run, results=list(done.values())), fingerprint)
    stop = None
    gc.freeze()  # else every collection would walk all the cases again
    try:
        with contextlib.closing(journal), progress(len(places), not engine.settings.in_process) as advance:
            for index, result in engine.as_completed(waiting, vetted=True):
                slots[places[index]] = result
                journal.add(result)
                advance(result.unexpected)
    except (KeyboardInterrupt, CannotStart) as error:
        stop = error
        for index, result in engine.unvetted():
            slots[places[index]] = result
    finally:
        gc.unfreeze()
    failure = "" if stop is None else str(stop) or INTERRUPTED
    warnings = (*run.warnings, *filter(None, [journal.problem]))
    results = [result for result in slots if result]
    return replace(run, results=results, complete=stop is None, failure=failure, warnings=warnings), stop


def _fingerprint(engine: Engine, checks: Iterable[PlannedCheck], run: Run) -> str:
    """Of all that earlier results depend on, so that those of an edited kernel are not taken over."""
    settings, digest = engine.settings, hashlib.sha256()
    backends = [(info.label, info.name, info.as_json()) for info in engine.backends.values()]
    about = (
        backends,
        run.versions,
        run.selection,
        run.shard,
        settings.seed,
        settings.repeat,
        settings.use_known,
    )
    digest.update(repr(about).encode())
    sources = [Path(info.source) for info in engine.backends.values() if info.source.lower().endswith(".py")]
    known = [
        file for path in settings.known for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
    ]
    for path in (*sources, *settings.ops, *known, *dict.fromkeys(check.case.path for check in checks)):
        with contextlib.suppress(OSError):
            digest.update(path.expanduser().read_bytes())
    return digest.hexdigest()

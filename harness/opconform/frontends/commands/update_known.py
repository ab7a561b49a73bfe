"""`opconform run --update-known`: what has to be run before the failures can be drafted as entries."""

from collections.abc import Sequence
from pathlib import Path

import click

from opconform.common.result import NUMERIC, Result
from opconform.known.drafts import draft, with_drafts
from opconform.report.groups import groups_of
from opconform.report.ownership import write_atomically
from opconform.runner.runner import Runner
from opconform.runner.selection import PlannedCheck
from opconform.tools.shrink.failure import Bench
from opconform.tools.shrink.witness import witness_for

OTHER_SEEDS = 3


def update_known(
    path: Path, runner: Runner, checks: Sequence[PlannedCheck], results: Sequence[Result], whole_cases: bool
) -> None:
    """Without `whole_cases` some rows of a case's matrix may not have run."""
    by_id = {check.id: check for check in checks}
    # Which checks a wrong value shows in, and by how much, may depend on the values drawn.
    numeric = {(r.backend, r.op) for r in results if r.unexpected and r.symptom in NUMERIC}
    again = [check for check in checks if (check.backend, check.case.op) in numeric]
    seeds = range(runner.settings.seed + 1, runner.settings.seed + 1 + OTHER_SEEDS)
    elsewhere = [
        r
        for r in runner.run(check._replace(seed=seed) for seed in seeds for check in again)
        if _needs_entry(r)
    ]
    entries = []
    for group in (group for group in groups_of(results) if _needs_entry(group.members[0])):
        smallest, ops = group.smallest, {result.op for result in group.members}
        witness = witness_for(
            Bench(runner, smallest.backend), by_id[smallest.id].case, smallest, group.admits
        )
        ran = [result for result in results if result.backend == group.backend and result.op in ops]
        alike = [r for r in elsewhere if r.backend == group.backend and r.op in ops and group.admits(r)]
        target = runner.backends[smallest.backend].target
        entries.append(draft(target, group.members, alike, ran if whole_cases else [], witness))
    if entries:
        write_atomically(path.resolve(), with_drafts(path, entries))
    click.echo(
        f"{path}: {len(entries)} drafted; give each a reason" if entries else f"{path}: nothing to add"
    )


def _needs_entry(result: Result) -> bool:
    """An `error` has no symptom, and needs mending."""
    return bool(result.symptom) and not result.known

"""`opconform audit`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from json import dumps

import click

from opconform.cli import Refusal
from opconform.frontends.commands import options
from opconform.frontends.commands.progress import progress
from opconform.tools.audit.campaign import Fate, audit, groups


@click.command("audit")
@options.suite_options
@options.ops_option
@options.seed_option
@click.option(
    "--min-caught",
    metavar="SHARE",
    callback=lambda context, parameter, text: options.parsed("--min-caught", _share, text or "0"),
    help="Exit 1 if a smaller share is caught: 99%, 99 or 0.99.",
)
@click.option("--all", "show_all", is_flag=True, help="List the faults that are caught too.")
@click.option("--json", is_flag=True, help="Print every fault as JSON.")
def command(suite: options.Suite, seed: int, min_caught: float, show_all: bool, json: bool) -> None:
    """Plant faults in a right implementation, and show which of them the cases in each PATH (default: the
    built-in suite) would catch. No backend is run.
    """
    cases, selection = suite.load()
    found = groups((check.case, check.direction) for check in selection.checks(cases, ["audit"]))
    wanted = {
        group: own for group, own in found.items() if not selection.ops or group.op in selection.operators
    }
    outcomes: list[Fate] = []
    with progress(len(wanted)) as advance:
        for group, own in wanted.items():
            outcomes += audit(group, own, seed)
            advance(False)
    if not outcomes:
        raise Refusal("there is no case to plant a fault in")
    share = sum(bool(outcome.caught_by) for outcome in outcomes) / len(outcomes)
    click.echo(
        dumps(list(map(_record, outcomes)), indent=1) if json else "\n".join(_lines(outcomes, show_all))
    )
    sys.exit(int(share < min_caught))


def _share(text: str) -> float:
    number = float(text.strip().removesuffix("%"))
    if not 0 <= number <= 100:
        raise ValueError(f"{text} is not between 0 and 100%")
    return number / 100 if number > 1 or "%" in text else number


def _record(outcome: Fate) -> dict[str, object]:
    fate = {"caught": bool(outcome.caught_by), "caught_by": outcome.caught_by, "why_not": outcome.why_not}
    return {**outcome.group._asdict(), "fault": str(outcome.fault), **fate}


def _lines(outcomes: Sequence[Fate], show_all: bool) -> Iterator[str]:
    for group, own in groupby(outcomes, lambda outcome: outcome.group):
        faults = list(own)
        yield f"{' '.join(group)}: {sum(bool(one.caught_by) for one in faults)} of {len(faults)} caught"
        for one in faults:
            if not one.caught_by:
                yield f"  SURVIVED {one.fault} ({one.why_not})"
            elif show_all:
                yield f"  caught {one.fault} ({one.caught_by})"
    planted = Counter(outcome.fault.kind for outcome in outcomes)
    caught = Counter(outcome.fault.kind for outcome in outcomes if outcome.caught_by)
    yield ""
    yield from (f"{caught[kind]:>7,} of {count:>6,}  {kind}" for kind, count in planted.most_common())
    yield f"caught {caught.total():,} of {planted.total():,} faults ({caught.total() / planted.total():.2%})"

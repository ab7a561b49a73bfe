"""A run in the terminal. Its length is bounded, however many checks fail; the reports hold the rest."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

import click

from opconform.common.result import BLIND, FAILURES, PASS, STATUSES, UNSUPPORTED, Result
from opconform.common.run import Run
from opconform.report.baseline import Changes
from opconform.report.doubts import doubts
from opconform.report.groups import FailureGroup
from opconform.report.outcomes import FIXED, KNOWN, WEAK
from opconform.report.overview import overview
from opconform.report.scores import Score, correct
from opconform.report.text import counted, first_line, printable
from opconform.runner.gates import Gates

SHOWN_FAILURES, SHOWN_LINES, SHOWN_REASONS, MESSAGE_LINES, WIDTH = 10, 20, 3, 30, 300
COLOURS = {PASS: "green", KNOWN: "yellow", **dict.fromkeys((*FAILURES, BLIND, FIXED), "red")}


def summary_lines(run: Run, comparison: Changes | None = None, gates: Gates | None = None) -> Iterator[str]:
    seen = overview(run, comparison)
    worse = None if comparison is None else {change.check.id for change in comparison.broken}
    yield from _groups(seen.new_groups, worse)
    fixed = [] if comparison else [result for result in run.results if result.fixed]
    yield from (line for result in fixed[:SHOWN_FAILURES] for line in _message(result))
    if len(fixed) > SHOWN_FAILURES:
        yield from (f"{len(fixed) - SHOWN_FAILURES:,} more known failures now pass; the report has them", "")
    yield from limited([_clipped(printable(f"BLIND {each.id}: {each.weak_reason}")) for each in seen.blind])
    if gates:
        named = {result.id for result in seen.blind}
        others = (result for result in run.results if result.id not in named)
        yield from limited(list(filter(None, map(gates.complaint, others))))
    if comparison:
        yield from _changes(comparison)
    for score in seen.scores:
        yield from _backend(score)
    if seen.has_only_candidates and len(seen.candidates) > 1:
        yield click.style(seen.headline, bold=True)
    warnings = limited([f"warning: {warning}" for warning in (*run.warnings, *doubts(run))])
    yield from (click.style(warning, fg="yellow") for warning in warnings)
    if not run.complete:
        how = "the run was stopped before its last check" if run.failure and run.results else run.shortfall
        yield click.style(f"incomplete: {how}", fg="yellow" if run.partial else "red")


def limited(lines: Sequence[str], most: int = SHOWN_LINES, indent: str = "") -> Iterator[str]:
    yield from (indent + line for line in lines[:most])
    if len(lines) > most:
        yield f"{indent}… and {len(lines) - most:,} more"


def _groups(groups: Sequence[FailureGroup], worse: Container[str] | None) -> Iterator[str]:
    """A few failures are all shown. Of more, each of the first groups shows its smallest."""
    members = {id(g): [each for each in g.members if worse is None or each.id in worse] for g in groups}
    total = sum(map(len, members.values()))
    for number, group in enumerate(groups[:SHOWN_FAILURES], 1):
        own = members[id(group)]
        if total > 1:
            yield click.style(f"{number}. {group.backend}: {_clipped(printable(group.title))}", bold=True)
            yield f"   {_clipped(printable(group.description))}"
        shown = own if total <= SHOWN_FAILURES else [group.smallest if group.smallest in own else own[0]]
        yield from (line for result in shown for line in _message(result))
    if rest := groups[SHOWN_FAILURES:]:
        yield f"{counted(len(rest), 'more group')}:"
        yield from limited(
            [
                _clipped(f"{len(g.members):>7,} {g.worst[0].tier:7} {g.backend}: {printable(g.title)}")
                for g in rest
            ]
        )
    if total > SHOWN_FAILURES:
        yield from (
            f"{counted(total, 'failure')} in {counted(len(groups), 'group')}; the report has them all",
            "",
        )


def _message(result: Result) -> Iterator[str]:
    heading, *lines = result.message.splitlines()
    rerun = [lines.pop()] if result.rerun else []
    yield click.style(heading, fg="red", bold=True)
    yield from [*limited([_clipped(line) for line in lines], MESSAGE_LINES), *rerun, ""]


def _changes(comparison: Changes) -> Iterator[str]:
    for title, changes in comparison.sections.items():
        if changes:
            yield click.style(f"{title}: {len(changes):,}", bold=True)
            lines = [f"{change.check.id}: {change.before} -> {change.now}" for change in changes]
            yield from limited(lines, SHOWN_FAILURES, "  ")
    has_changed = any(comparison.sections.values()) or comparison.newly_blind
    yield f"since the baseline: {comparison}" if has_changed else "no change from the baseline"


def _backend(score: Score) -> Iterator[str]:
    results, version, weak = score.results, score.about.get("version", ""), score.outcomes[WEAK]
    counts = score.outcomes + Counter({PASS: weak})
    parts = [
        click.style(f"{counts[outcome]:,} {outcome}", fg=COLOURS.get(outcome))
        + (f" ({weak:,} weak)" if weak and outcome == PASS else "")
        for outcome in (*STATUSES, BLIND, KNOWN, FIXED)
        if counts[outcome]
    ]
    yield f"{click.style(f'{score.label} {version}'.strip(), bold=True)}: {', '.join(parts) or 'no checks'}"
    if correct(score.core) < score.core.total() and len(results) > SHOWN_FAILURES:
        yield f"  on core input, {score.core_correctness} of {counted(score.core.total(), 'check')} pass"
    reasons = _commonest(results, lambda result: result.status == UNSUPPORTED)
    if len(reasons) <= SHOWN_REASONS or counts[UNSUPPORTED] == len(results):
        yield from (
            f"  {count:,} unsupported: {_clipped(reason)}" for reason, count in reasons[:SHOWN_REASONS]
        )
    if loosely := sum(result.known_loosely for result in results):
        yield f"  {counted(loosely, 'known failure')} under entries with no symptom, which accept anything"
    if unlisted := [result for result in results if result.unlisted_version]:
        passed = sum(result.status == PASS for result in unlisted)
        yield (
            f"  {counted(len(unlisted), 'check')} with known failures that do not list version {version!r}: "
            f"{passed:,} passed; neither outcome fails the run"
        )


def _commonest(results: Iterable[Result], wanted: Callable[[Result], bool]) -> list[tuple[str, int]]:
    return Counter(first_line(result.reason) for result in results if wanted(result)).most_common()


def _clipped(line: str) -> str:
    return line if len(line) <= WIDTH else f"{line[:WIDTH]}…"

"""What has changed since the baseline, at the top of the page."""

from collections.abc import Mapping, Sequence

from opconform.common.result import BLIND, Result
from opconform.report.baseline import MISSING, Change, Changes
from opconform.report.page.links import MOST_LINKED, check_row, href, panel, row

UNCHANGED = "Unchanged"


def sections_of(comparison: Changes) -> Mapping[str, Sequence[Change]]:
    """By title, with the new blind passes among those that fail the run."""
    *worse, fixes = comparison.sections.items()
    blind = [Change(result, f"not {BLIND}", BLIND) for result in comparison.newly_blind]
    return dict([*worse, ("New blind passes", blind), fixes])


def changes_section(comparison: Changes, results: Sequence[Result]) -> str:
    sections = sections_of(comparison)
    parts = [
        panel(title, len(changes), map(_change_row, changes[:MOST_LINKED]), href(change=title))
        for title, changes in sections.items()
        if changes
    ]
    changed = {change.check.id for changes in sections.values() for change in changes}
    if old := sum(result.unexpected and result.id not in changed for result in results):
        link = f'<a class="all" href="{href(status="unexpected", change=UNCHANGED)}">{old:,} unexpected</a>'
        parts.append(f'<p class="panel">No change from the baseline, and so no reason to fail: {link}</p>')
    if not parts:
        return ""
    return f'<section id="changes" aria-label="Changes since the baseline">{"".join(parts)}</section>'


def _change_row(change: Change) -> str:
    if change.now == MISSING:
        return row(to=change.check, kind=MISSING, label=str(change), name=change.check.id, why="")
    return check_row(change.check, label=str(change))

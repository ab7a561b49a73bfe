"""Addresses of the page's views, and the panels of links that stand at its top."""

from collections.abc import Iterable
from urllib.parse import urlencode

from opconform.common.result import Result
from opconform.report.clues import clues
from opconform.report.outcomes import outcome
from opconform.report.text import escaped, first_line

MOST_LINKED = 5
_LONGEST_REASON = 240


def href(**state: str) -> str:
    """The keys are those of assets/filters.js."""
    return escaped("#" + urlencode({"view": "checks", **state}, errors="replace"))


def row(*, to: Result | str, kind: str, label: str, name: str, why: str) -> str:
    """It opens a check, or goes to an address from `href`."""
    target = f'href="{href(check=to.id)}" data-check' if isinstance(to, Result) else f'href="{to}"'
    if len(why) > _LONGEST_REASON:
        why = f"{why[:_LONGEST_REASON]}…"
    return (
        f'<li><a class="check" {target}><span class="mark {kind}">{escaped(label)}</span>'
        f'<span class="id">{escaped(name)}</span><span class="why">{escaped(why)}</span></a></li>'
    )


def check_row(check: Result, label: str = "", name: str = "") -> str:
    why = first_line(check.known_reason if check.fixed else check.reason or check.weak_reason)
    why = "; ".join(filter(None, [*clues(check), why]))
    return row(to=check, kind=outcome(check), label=label or outcome(check), name=name or check.id, why=why)


def panel(title: str, count: int, rows: Iterable[str], see_all: str) -> str:
    """`rows` are the first few of the `count` that `see_all` opens."""
    rest = f'<a class="all" href="{see_all}">See all {count:,}</a>' if count > MOST_LINKED else ""
    return (
        f'<section class="panel"><header><h2>{title} <span class="count">{count:,}</span></h2>{rest}</header>'
        f'<ul class="checks">{"".join(rows)}</ul></section>'
    )

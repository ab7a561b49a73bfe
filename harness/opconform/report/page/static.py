"""The top of the page, which is plain HTML and so is readable where scripts are blocked."""

from collections import Counter
from collections.abc import Iterator

from opconform.common.result import BLIND
from opconform.common.run import Run
from opconform.report.clues import clues
from opconform.report.groups import FailureGroup
from opconform.report.outcomes import CORRECT, FIXED, is_scored, outcome
from opconform.report.overview import Overview
from opconform.report.page.cards import candidates_panel, cards
from opconform.report.page.changes import changes_section
from opconform.report.page.links import MOST_LINKED, check_row, href, panel
from opconform.report.page.models import model_panels
from opconform.report.text import escaped

_MOST_MESSAGES = 50
_LONGEST_MESSAGE = 4000


def about(run: Run) -> str:
    facts = [run.time, f"seed {run.seed}", *run.selection, run.platform]
    facts += [f"{name} {version}" for name, version in run.versions.items()]
    return "".join(f"<li>{escaped(fact)}</li>" for fact in facts if fact)


def summary(seen: Overview) -> str:
    parts = [f'<p class="warning" role="note">{escaped(warning)}</p>' for warning in seen.warnings()]
    if seen.comparison:
        parts.append(changes_section(seen.comparison, seen.run.results))
    elif not seen.has_only_candidates:
        parts += _what_fails_the_run(seen)
    if seen.candidates:
        parts.append(candidates_panel(seen.candidates))
    return "\n".join([*parts, *model_panels(seen.models), cards(seen.scores)])


def _what_fails_the_run(seen: Overview) -> Iterator[str]:
    if groups := seen.new_groups:
        rows = map(_group_row, groups[:MOST_LINKED])
        yield panel("Causes", len(groups), rows, href(view="groups", status="unexpected"))
    if fixed := [result for result in seen.unexpected if result.fixed]:
        rows = map(check_row, fixed[:MOST_LINKED])
        yield panel("Known failures that now pass", len(fixed), rows, href(status=FIXED))
    if seen.blind:
        yield panel(
            "Blind passes", len(seen.blind), map(check_row, seen.blind[:MOST_LINKED]), href(status=BLIND)
        )


def _group_row(group: FailureGroup) -> str:
    """It opens the smallest of its failures."""
    smallest = group.smallest
    return (
        f'<li><a class="check" href="{href(check=smallest.id)}" data-check>'
        f'<span class="mark {outcome(smallest)}">{len(group.members):,}</span>'
        f'<span class="cause"><b>{escaped(group.backend)}</b> {escaped(group.title)}</span>'
        f'<span class="why">{escaped("; ".join([group.description, *clues(smallest)]))}</span></a></li>'
    )


def without_script(seen: Overview) -> str:
    """The matrix in its plainest form, and the first failures in full."""
    scored = list(filter(is_scored, seen.run.results))
    ran = Counter((each.op, each.backend) for each in scored)
    correct = Counter((each.op, each.backend) for each in scored if outcome(each) in CORRECT)
    labels = [score.label for score in seen.scores]
    rows = ["".join(f"<th>{escaped(name)}</th>" for name in ["Correct, of those that ran", *labels])]
    for op in sorted({op for op, _ in ran}):
        shares = (f"<td>{correct[op, label]}/{ran[op, label]}</td>" for label in labels)
        rows.append(f"<th>{escaped(op)}</th>{''.join(shares)}")
    shown = [*seen.unexpected[:_MOST_MESSAGES], *seen.blind[:_MOST_MESSAGES]][:_MOST_MESSAGES]
    messages = "".join(f"<pre>{escaped(result.message[:_LONGEST_MESSAGE])}</pre>" for result in shown)
    return f'<div class="scroller wide"><table><tr>{"<tr>".join(rows)}</table></div>{messages}'

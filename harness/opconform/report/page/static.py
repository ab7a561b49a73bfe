"""The top of the page, which is plain HTML and so is readable where scripts are blocked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from urllib.parse import urlencode

from opconform.model.result import BLIND, ERROR, FAIL, NATIVE, PASS, TIMEOUT, UNSUPPORTED, Result
from opconform.model.run import Run
from opconform.report.baseline import MISSING, Change, Changes
from opconform.report.groups import FailureGroup
from opconform.report.overview import FIXED, OUTCOMES, WEAK, Overview, Score, outcome
from opconform.report.page.models import model_panels
from opconform.report.text import escaped

_MOST_LINKED = 5
_MOST_MESSAGES = 50
_LONGEST_MESSAGE = 4000
_HIDDEN_AT_ZERO = (TIMEOUT, ERROR, FIXED)


def about(run: Run) -> str:
    facts = [run.time, f"seed {run.seed}", *run.selection, run.platform]
    facts += [f"{name} {version}" for name, version in run.versions.items()]
    return "".join(f"<li>{escaped(fact)}</li>" for fact in facts if fact)


def summary(seen: Overview) -> str:
    parts = [f'<p class="warning" role="note">{escaped(warning)}</p>' for warning in seen.warnings()]
    if seen.comparison:
        parts.append(_changes(seen.comparison))
    elif groups := seen.new_groups:
        parts.append(
            _panel("Causes", len(groups), map(_group_link, groups[:_MOST_LINKED]), _href(view="groups"))
        )
    if fixed := [result for result in seen.unexpected if result.fixed and not seen.comparison]:
        links = (_check_link(result, FIXED, FIXED, result.known_reason) for result in fixed[:_MOST_LINKED])
        parts.append(_panel("Known failures that now pass", len(fixed), links, _href(status=FIXED)))
    if seen.blind:
        links = (_check_link(result, WEAK, BLIND, result.weak_reason) for result in seen.blind[:_MOST_LINKED])
        parts.append(_panel("Blind passes", len(seen.blind), links, _href(status=WEAK)))
    parts += model_panels(seen.run.results, lambda result: _href(check=result.id))
    parts.append(f'<section class="cards" aria-label="Backends">{"".join(map(_card, seen.scores))}</section>')
    return "\n".join(parts)


def _group_link(group: FailureGroup) -> str:
    """It opens the smallest of its failures."""
    return (
        f'<li><a class="check" href="{_href(check=group.smallest.id)}" data-check>'
        f'<span class="mark {outcome(group.smallest)}">{len(group.members):,}</span>'
        f'<span class="cause"><b>{escaped(group.backend)}</b> {escaped(group.title)}</span>'
        f'<span class="why">{escaped(group.description)}</span></a></li>'
    )


def _href(**state: str) -> str:
    return escaped("#" + urlencode({"view": "checks", **state}, errors="replace"))


def _changes(comparison: Changes) -> str:
    panels = [
        _panel(title, len(changes), map(_change_link, changes[:_MOST_LINKED]), _href(change=title))
        for title, changes in comparison.sections.items()
        if changes
    ]
    nothing = '<p class="panel">No regression, new failure, lost coverage or fix since the baseline.</p>'
    body = "".join(panels) or nothing
    return f'<section id="changes" aria-label="Changes since the baseline">{body}</section>'


def _change_link(change: Change) -> str:
    kind = MISSING if change.now == MISSING else PASS if change.now == PASS else outcome(change.check)
    return _check_link(change.check, kind, str(change), change.reason)


def _check_link(check: Result, kind: str, label: str, reason: str) -> str:
    return (
        f'<li><a class="check" href="{_href(check=check.id)}" data-check>'
        f'<span class="mark {kind}">{label}</span><span class="id">{escaped(check.id)}</span>'
        f'<span class="why">{escaped(reason[:200])}</span></a></li>'
    )


def _panel(title: str, count: int, links: Iterable[str], href: str) -> str:
    rest = f'<a class="all" href="{href}">See all {count:,}</a>' if count > _MOST_LINKED else ""
    return (
        f'<section class="panel"><header><h2>{title} <span class="count">{count:,}</span></h2>{rest}</header>'
        f'<ul class="checks">{"".join(links)}</ul></section>'
    )


def _card(score: Score) -> str:
    ran, counts = score.ran.total(), score.outcomes + score.known
    core = (
        f"{score.core[True]:,} of {score.core.total():,}",
        [(PASS, score.core[True]), (FAIL, score.core[False])],
    )
    build = " · ".join(escaped(score.about[key]) for key in ("version", "device") if score.about.get(key))
    verdicts = [(kind, score.scored[kind]) for kind in OUTCOMES]
    routes = sorted(score.ran.items(), key=lambda route: (route[0] != NATIVE, route[0]))
    route_keys = "".join(
        f'<a href="{_href(backend=score.label, via=via)}">'
        f'<i data-part="{escaped(via)}"></i>{count:,} {escaped(via)}</a>'
        for via, count in routes
    )
    count_links = "".join(
        f'<a class="{kind if counts[kind] else "zero"}" href="{_href(backend=score.label, status=kind)}" '
        f'title="{meaning}"><b>{counts[kind]:,}</b> <span class="mark {kind}">{kind}</span>'
        f"{f'<small>{score.known[kind]:,} known</small>' if score.known[kind] else ''}</a>"
        for kind, meaning in OUTCOMES.items()
        if counts[kind] or kind not in _HIDDEN_AT_ZERO
    )
    declared = "".join(f"<li>{escaped(text)}</li>" for text in score.declared)
    return f"""<article class="card">
<header><h2>{escaped(score.label)}</h2> <span>{build}</span></header>
{_meter("Correct", score.correctness, f"{score.passed:,} of {ran:,}", verdicts, ran)}
{_meter("On core input", score.core_correctness, *core, score.core.total()) if score.core else ""}
{_meter("Coverage", score.coverage, f"{ran:,} of {score.offered:,}", routes, score.offered)}
<p class="routes">{route_keys}</p>
<p class="counts">{count_links}</p>
{declared and f'<div class="declared">Its bounds allow for its declared precision:<ul>{declared}</ul></div>'}
</article>"""


def _meter(title: str, figure: str, caption: str, parts: Sequence[tuple[str, int]], whole: int) -> str:
    bar = "".join(
        f'<i data-part="{escaped(name)}" style="width:{count / whole:.2%}"></i>'
        for name, count in parts
        if count
    )
    return (
        f'<div class="meter"><p>{title} <b>{figure}</b> <span>{caption}</span></p>'
        f'<div class="bar">{bar}</div></div>'
    )


def without_script(seen: Overview) -> str:
    """The matrix in its plainest form, and the first failures in full."""
    cells: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    kinds = Counter((r.op, r.backend, r.status == PASS) for r in seen.run.results if r.status != UNSUPPORTED)
    for (op, label, passed), count in kinds.items():
        cells[op][label, passed] = count
    labels = [score.label for score in seen.scores]
    rows = ["".join(f"<th>{escaped(name)}</th>" for name in ["Passed, of those that ran", *labels])]
    for op, cell in sorted(cells.items()):
        shares = (
            f"<td>{cell[label, True]}/{cell[label, True] + cell[label, False]}</td>" for label in labels
        )
        rows.append(f"<th>{escaped(op)}</th>{''.join(shares)}")
    messages = (escaped(result.message[:_LONGEST_MESSAGE]) for result in seen.unexpected[:_MOST_MESSAGES])
    return f"<table><tr>{'<tr>'.join(rows)}</table>" + "".join(f"<pre>{text}</pre>" for text in messages)

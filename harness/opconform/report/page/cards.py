"""A card for each backend, and a line for each candidate.

A count's link opens just the checks that it counts.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from opconform.common.result import CORE, FAIL, NATIVE, PASS, UNSUPPORTED
from opconform.report.candidates import CandidateVerdict
from opconform.report.outcomes import KNOWN, OUTCOMES, WEAK
from opconform.report.page.links import href, row
from opconform.report.scores import Score, correct, percent
from opconform.report.text import escaped

_SHOWN_AT_ZERO = (PASS, WEAK, FAIL, KNOWN, UNSUPPORTED)


def cards(scores: Sequence[Score]) -> str:
    if not (backends := [_card(score) for score in scores if not score.is_candidate]):
        return ""
    return f'<section class="cards" aria-label="Backends">{"".join(backends)}</section>'


def candidates_panel(verdicts: Sequence[CandidateVerdict]) -> str:
    rows = (
        row(
            to=each.worst or href(backend=each.label),
            kind=each.outcome,
            label=each.outcome,
            name=each.label,
            why=each.why,
        )
        for each in verdicts
    )
    count = f"{sum(each.passes for each in verdicts):,} of {len(verdicts):,} pass"
    return (
        f'<section class="panel candidates"><header><h2>Candidates <span class="count">{count}</span></h2>'
        f'</header><ul class="checks">{"".join(rows)}</ul></section>'
    )


def _card(score: Score) -> str:
    build = " · ".join(escaped(score.about[key]) for key in ("version", "device") if score.about.get(key))
    parts = [
        f"<header><h2>{escaped(score.label)}</h2> <span>{build}</span></header>",
        _correctness("Correct", score.scored, backend=score.label),
        # An empty block keeps the rows of neighbouring cards level.
        _correctness("On core input", score.core, backend=score.label, tier=CORE)
        if score.core
        else "<p></p>",
        _coverage(score),
        _counts(score),
    ]
    if declared := "".join(f"<li>{escaped(text)}</li>" for text in score.declared):
        parts.append(
            f'<div class="declared">Its bounds allow for its declared precision:<ul>{declared}</ul></div>'
        )
    return '<article class="card">{}</article>'.format("\n".join(parts))


def _correctness(title: str, outcomes: Counter[str], **filters: str) -> str:
    part, whole = correct(outcomes), outcomes.total()
    caption = (
        f'<a href="{href(**filters, scored="1", status="correct")}">{part:,}</a> of '
        f'<a href="{href(**filters, scored="1")}">{whole:,}</a>'
    )
    return _meter(title, percent(part, whole), caption, ((kind, outcomes[kind]) for kind in OUTCOMES), whole)


def _coverage(score: Score) -> str:
    routes = sorted(score.ran.items(), key=lambda route: (route[0] != NATIVE, route[0]))
    ran = f'<a href="{href(backend=score.label, scored="1")}">{score.ran.total():,}</a>'
    keys = "".join(
        f'<a href="{href(backend=score.label, scored="1", via=via)}">'
        f'<i data-part="{escaped(via)}"></i>{count:,} {escaped(via)}</a>'
        for via, count in routes
    )
    meter = _meter("Coverage", score.coverage, f"{ran} of {score.offered:,}", routes, score.offered)
    return f'{meter}\n<p class="routes">{keys}</p>'


def _meter(title: str, figure: str, caption: str, parts: Iterable[tuple[str, int]], whole: int) -> str:
    bar = "".join(
        f'<i data-part="{escaped(name)}" style="width:{count / whole:.2%}"></i>'
        for name, count in parts
        if count
    )
    return (
        f'<div class="meter"><p>{title} <b>{figure}</b> <span>{caption}</span></p>'
        f'<div class="bar">{bar}</div></div>'
    )


def _counts(score: Score) -> str:
    """Each check is in one of them."""
    kinds = [kind for kind in OUTCOMES if score.outcomes[kind] or kind in _SHOWN_AT_ZERO]
    return f'<ul class="counts">{"".join(_count(score, kind) for kind in kinds)}</ul>'


def _count(score: Score, kind: str) -> str:
    count = score.outcomes[kind]
    links = [
        f'<a class="{kind if count else "zero"}" href="{href(backend=score.label, status=kind)}" '
        f'title="{OUTCOMES[kind]}"><b>{count:,}</b> <span class="mark {kind}">{kind}</span></a>'
    ]
    if kind == KNOWN:
        links += (
            f'<a class="among" href="{href(backend=score.label, status=KNOWN, ended=status)}">'
            f"{number:,} by {status}</a>"
            for status, number in sorted(score.known.items())
            if status != FAIL
        )
    return f"<li>{' '.join(links)}</li>"

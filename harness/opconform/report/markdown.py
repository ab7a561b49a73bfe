"""summary.md: the run on a CI job's page."""

import re
from collections.abc import Iterable, Iterator, Sequence

from opconform.common.result import Result
from opconform.report.baseline import Change
from opconform.report.candidates import CandidateVerdict
from opconform.report.clues import clues
from opconform.report.groups import FailureGroup
from opconform.report.outcomes import OUTCOMES, outcome
from opconform.report.overview import Overview
from opconform.report.scores import Score
from opconform.report.text import printable
from opconform.report.whole_models import WholeModel

# Together these keep the file far below the 1 MiB that GitHub shows of a job summary.
_MOST_LISTED = 50
_LONGEST_LINE = 300
_LONGEST_MESSAGE = 2000


def markdown_text(seen: Overview) -> str:
    blocks = [f"## {'✅' if seen.sound else '❌'} opconform: {_text(seen.headline)}"]
    blocks += [f"> ⚠️ {_text(warning)}" for warning in seen.warnings()]
    sections = seen.comparison.sections if seen.comparison else {}
    for title, changes in sections.items():
        if changes:
            blocks += _section(title, len(changes), ["\n".join(map(_change, changes[:_MOST_LISTED]))])
    if seen.candidates:
        lines = map(_candidate, seen.candidates[:_MOST_LISTED])
        blocks += _section("Candidates", len(seen.candidates), ["\n".join(lines)])
    if (groups := seen.new_groups) and not seen.has_only_candidates:
        blocks += _section("Causes", len(groups), ["\n".join(map(_group, groups[:_MOST_LISTED]))])
    if seen.blind:
        lines = map(_blind, seen.blind[:_MOST_LISTED])
        blocks += _section(
            "New blind passes" if seen.comparison else "Blind passes", len(seen.blind), ["\n".join(lines)]
        )
    if seen.models:
        blocks += _section("Models", len(seen.models), ["\n".join(map(_model, seen.models[:_MOST_LISTED]))])
    if backends := [score for score in seen.scores if not score.is_candidate]:
        blocks += ["### Backends", "\n".join(_table(backends))]
    blocks += [
        f"{_code(score.label)} declares {_code(declared)}"
        for score in seen.scores
        for declared in score.declared[:_MOST_LISTED]
    ]
    title, failures = "Unexpected results", seen.unexpected
    if seen.comparison:
        title, failures = "What broke", [change.check for change in seen.comparison.broken]
    # Each group's smallest failure comes before a second of any.
    leading = {group.smallest.id: place for place, group in enumerate(seen.groups)}
    failures = sorted(failures, key=lambda each: leading.get(each.id, len(leading)))
    if failures:
        blocks += _section(title, len(failures), (_fenced(each.message) for each in failures[:_MOST_LISTED]))
    if known := sorted((group for group in seen.groups if not group.cause), key=lambda group: group.title):
        listed = "\n".join(map(_group, known[:_MOST_LISTED]))
        blocks += _section("Known failures, by entry", len(known), [listed])
    return "\n\n".join(blocks) + "\n"


def _section(title: str, count: int, blocks: Iterable[str]) -> list[str]:
    rest = [f"… and {count - _MOST_LISTED:,} more, in index.html."] if count > _MOST_LISTED else []
    return [f"### {title} ({count:,})", *blocks, *rest]


def _group(group: FailureGroup) -> str:
    return f"1. {_code(group.backend)} {_text(group.title)} ({_text(group.description)})"


def _candidate(verdict: CandidateVerdict) -> str:
    return f"- {_code(verdict.label)}: **{verdict.outcome}** {_code(verdict.why)}"


def _blind(result: Result) -> str:
    return f"- {_code(result.id)}: {_code(result.weak_reason)}"


def _model(model: WholeModel) -> str:
    worst = model.worst
    found = clues(worst) if worst.unexpected else []
    return "; ".join([f"- {_code(model.title)}: **{outcome(worst)}**", model.extent, *map(_code, found)])


def _change(change: Change) -> str:
    return f"- {_code(change.check.id)}: {change} {_code(change.reason)}".rstrip()


def _table(scores: Sequence[Score]) -> Iterator[str]:
    columns = [kind for kind in OUTCOMES if any(score.outcomes[kind] for score in scores)]
    yield _row(["Backend", "Version", "Device", "Correct", "On core input", "Coverage", *columns, "Ran as"])
    yield _row(["---"] * 3 + ["--:"] * (3 + len(columns)) + ["---"])
    for score in scores:
        names = [score.label, score.about.get("version", ""), score.about.get("device", "")]
        counts = [f"{score.outcomes[kind]:,}" for kind in columns]
        routes = ", ".join(f"{count:,} {via}" for via, count in score.ran.most_common())
        yield _row(
            [
                *map(_text, names),
                score.correctness,
                score.core_correctness,
                score.coverage,
                *counts,
                _text(routes),
            ]
        )


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _one_line(text: object) -> str:
    return _shortened(" ".join(printable(str(text)).split()), _LONGEST_LINE)


def _shortened(text: str, length: int) -> str:
    """Keeps both ends: a crash's cause and the rerun command come last."""
    return text if len(text) <= length else f"{text[: length // 2]} … {text[-length // 2 :]}"


def _text(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$#@!]|:(?=\S)|(?<=www)\.", r"\\\g<0>", _one_line(text))


def _fence(text: str, shortest: int) -> str:
    """More backticks than the text has in a row, so that nothing in it can close them."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: object) -> str:
    line = _one_line(text)
    fence, padding = _fence(line, 1), " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""


def _fenced(text: str) -> str:
    text = _shortened(printable(text), _LONGEST_MESSAGE)
    fence = _fence(text, 3)
    return f"{fence}text\n{text}\n{fence}"

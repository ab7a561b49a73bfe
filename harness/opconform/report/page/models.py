"""A panel for each whole model: its outputs, its nodes or calls in order, and those to look at first."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from opconform.common.result import FAILURES, PASS, UNSUPPORTED, WATCH_LABEL, Result
from opconform.report.clues import clues
from opconform.report.outcomes import outcome, severity
from opconform.report.page.links import MOST_LINKED, check_row, href, row
from opconform.report.text import counted, escaped, first_line
from opconform.report.whole_models import WholeModel, call_of

_MOST_OPEN = 3
_MOST_PANELS = 20


def model_panels(models: Sequence[WholeModel]) -> Iterator[str]:
    """Where there are several, those with nothing unexpected are folded."""
    for place, model in enumerate(models[:_MOST_PANELS]):
        is_wanted = len(models) == 1 or model.worst.unexpected
        yield _panel(model, is_open=is_wanted and place < _MOST_OPEN)
    if rest := models[_MOST_PANELS:]:
        yield f'<p class="panel">The checks of {counted(len(rest), "more model")} are in the views below.</p>'


def _panel(model: WholeModel, is_open: bool) -> str:
    kind, step = outcome(model.worst), "call" if model.is_watched else "node"
    parts = [
        f'<summary><h2>{escaped(model.title)}</h2> <span class="mark {kind}">{kind}</span> '
        f'<span class="count">{model.extent}</span></summary>',
        _rows("The model as a whole", [_outputs_row(each) for each in model.outputs]),
        f'<h3>Its {step}s in order</h3><p class="caption">A full bar is an error as large as its bound, '
        "or a failure. A hatched one was not judged.</p>",
    ]
    for call, steps in groupby((each for each in model.steps if each.position), key=call_of):
        wrong = [each for each in model.outputs if call_of(each) == call and each.status in FAILURES]
        parts.append(_bars(call, list(steps), wrong))
    parts += _listings(model, step)
    see_all, checks = href(model=model.name, backend=model.backend), counted(len(model.results), "check")
    parts.append(f'<p><a class="all" href="{see_all}">See all {checks}</a></p>')
    return f'<details class="panel model"{" open" if is_open else ""}>{"".join(parts)}</details>'


def _outputs_row(outputs: Result) -> str:
    name = _with_call(outputs.case, outputs)
    if outcome(outputs) == PASS:
        return row(to=outputs, kind=PASS, label=PASS, name=name, why=_share(outputs))
    return check_row(outputs, name=name)


def _bars(call: int, steps: Sequence[Result], wrong_outputs: Sequence[Result]) -> str:
    """A node that is right alone stands for the outputs, if it is in the part that spoils them."""
    blamed = {name: outputs for outputs in wrong_outputs for name in outputs.nodes}
    bars = []
    for step in steps:
        outputs = blamed.get(step.case) if step.status == PASS else None
        classes = f"{outcome(outputs)} joined" if outputs else outcome(step)
        height = min(step.used or 0.0, 1.0) if step.status == PASS and not outputs else 1.0
        how = "in the smallest wrong part" if outputs else _share(step)
        words = f"{_name(step)} ({_operator(step)}): {how}"
        bars.append(
            f'<a class="{classes}" href="{href(check=(outputs or step).id)}" data-check tabindex="-1" '
            f'title="{escaped(words)}" style="--share:{height:.2f}"></a>'
        )
    heading = f'<p class="caption">Call {call}</p>' if call else ""
    return f'{heading}<div class="nodes" aria-hidden="true" tabindex="-1">{"".join(bars)}</div>'


def _listings(model: WholeModel, step: str) -> Iterator[str]:
    wrong = [each for each in model.steps if each.status in FAILURES]
    passes = [each for each in model.steps if each.status == PASS]
    yield _rows(f"Wrong {step}s", [_step_row(each) for each in wrong[:MOST_LINKED]], len(wrong))
    joined = {
        (call_of(each), name) for each in model.outputs if each.status in FAILURES for name in each.nodes
    }
    part = [each for each in passes if (call_of(each), each.case) in joined]
    yield _rows(
        "Right alone, but in the smallest wrong part", list(map(_step_row, part[:MOST_LINKED])), len(part)
    )
    weak = sorted((each for each in passes if each.weak), key=severity)
    yield _rows("Weak or blind", list(map(_step_row, weak[:MOST_LINKED])), len(weak))
    yield _rows("Not judged", list(map(_step_row, model.unjudged[:MOST_LINKED])), len(model.unjudged))
    if not (wrong or part):
        inexact = sorted(
            (each for each in passes if each.used and not each.weak), key=lambda each: -(each.used or 0)
        )
        yield _rows("Nearest their bounds", list(map(_step_row, inexact[:MOST_LINKED])))


def _rows(title: str, rows: Collection[str], count: int = 0) -> str:
    if not rows:
        return ""
    if count > len(rows):
        title += f": the first {len(rows)} of {count:,}"
    return f'<h3>{title}</h3><ul class="checks">{"".join(rows)}</ul>'


def _step_row(step: Result) -> str:
    place = f"number {step.position:,}" if step.position else ""
    about = ", ".join(filter(None, [_operator(step), place]))
    why = "; ".join(filter(None, [about, *clues(step), first_line(step.reason or step.weak_reason)]))
    return row(to=step, kind=outcome(step), label=_share(step), name=_with_call(_name(step), step), why=why)


def _name(step: Result) -> str:
    """All of a watched block's calls have its test for their case."""
    return step.op if step.backend == WATCH_LABEL else step.case


def _operator(step: Result) -> str:
    return step.direction if step.backend == WATCH_LABEL else step.op


def _with_call(name: str, result: Result) -> str:
    return f"{name}, call {call}" if (call := call_of(result)) else name


def _share(result: Result) -> str:
    """Only a sharp pass has one, since a weak pass's bound says little and a failure need not exceed it."""
    if result.status == UNSUPPORTED:
        return "not judged"
    if outcome(result) != PASS or result.used is None:
        return outcome(result)
    return f"{_used_text(result.used)} of its bound" if result.used else "exact"


def _used_text(used: float) -> str:
    """As `usedText` in assets/dom.js."""
    if used < 0.01:
        return "<1%"
    return ">99%" if 0.99 < used < 1 else f"{math.floor(100 * min(used, 1) + 0.5)}%"

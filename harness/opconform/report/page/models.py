"""A model's nodes in their order, each with its share of its bound."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from opconform.model.result import FAILURES, UNSUPPORTED, Result
from opconform.report.overview import outcome
from opconform.report.text import counted, escaped

_NEAREST = 5


def model_panels(results: Sequence[Result], link: Callable[[Result], str]) -> Iterator[str]:
    """One for each model, backend and call. `link` gives the address that opens a check."""
    rows = defaultdict(list)
    for result in (each for each in results if each.case in each.nodes):
        rows[result.file, result.backend, result.params.get("call")].append(result)
    for (file, backend, call), nodes in rows.items():
        if all(each.status == UNSUPPORTED for each in nodes):
            continue
        title = f"{file} on {backend}{f', call {call}' if call else ''}"
        bars = "".join(
            f'<a class="{outcome(each)}" href="{link(each)}" data-check tabindex="-1" title="{_words(each)}" '
            f'style="--share:{_height(each):.2f}"></a>'
            for each in nodes
        )
        wrong = [each for each in nodes if each.status in FAILURES]
        listed = (wrong or sorted(nodes, key=lambda each: -(each.used or 0)))[:_NEAREST]
        items = "".join(
            f'<li><a class="check" href="{link(each)}" data-check><span class="mark {outcome(each)}">'
            f'{_share(each)}</span><span class="id">{escaped(each.case)}</span>'
            f'<span class="why">{escaped(each.op)}, node {nodes.index(each) + 1:,}</span></a></li>'
            for each in listed
        )
        yield (
            f'<section class="panel model"><header><h2>{escaped(title)} '
            f'<span class="count">{counted(len(nodes), "node")}</span></h2></header>'
            f"<p>The bars are the nodes in order. A full one is an error as large as its bound. Below are "
            f"{'the first wrong nodes' if wrong else 'the nodes nearest their bounds'}.</p>"
            f'<div class="nodes" aria-hidden="true">{bars}</div><ul class="checks">{items}</ul></section>'
        )


def _height(result: Result) -> float:
    return 1.0 if result.status in (*FAILURES, UNSUPPORTED) else min(result.used or 0.0, 1.0)


def _share(result: Result) -> str:
    if result.used is None or (result.status in FAILURES and result.used <= 1):
        return "not judged" if result.status == UNSUPPORTED else result.status
    return f"{result.used:.0%} of its bound" if result.used < 10 else f"{result.used:.2g} times its bound"


def _words(result: Result) -> str:
    return escaped(f"{result.case} ({result.op}): {_share(result)}")

"""junit.xml: a suite for each backend and a test case for each check."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from opconform.common.result import BLIND, FAIL, PASS, Result
from opconform.common.run import Run
from opconform.report.doubts import idle_backends
from opconform.report.text import escaped

_AS_A_WHOLE = (
    '<testsuite name="opconform" tests="1" failures="0" errors="1" skipped="0" time="0">\n'
    '<testcase classname="opconform" name="the run as a whole" time="0">'
    '<error message="{}"/></testcase>\n</testsuite>'
)


def junit_text(run: Run) -> str:
    """Red exactly where the run is: known failures are skips, as pytest writes an xfail."""
    suites = defaultdict(list)
    for result in run.results:
        suites[result.backend].append(result)
    lines = ['<?xml version="1.0" encoding="utf-8"?>', f'<testsuites name="opconform" {_time(run.results)}>']
    for label, results in suites.items():
        lines += _suite(label, results)
    idle = [f"no check ran on {label}" for label in idle_backends(run)]
    if why := "; ".join(filter(None, ["" if run.partial else run.shortfall, *idle, *run.objections])):
        lines.append(_AS_A_WHOLE.format(escaped(why)))
    return "\n".join([*lines, "</testsuites>\n"])


def _suite(label: str, results: Sequence[Result]) -> Iterator[str]:
    tags = [_tag(result) for result in results]
    count = Counter(tags)
    yield (
        f'<testsuite name="{escaped(label)}" tests="{len(results)}" failures="{count["failure"]}" '
        f'errors="{count["error"]}" skipped="{count["skipped"]}" {_time(results)}>'
    )
    classes = {op: escaped(f"{label}.{op}") for op in {result.op for result in results}}
    for result, tag in zip(results, tags):
        start = f'<testcase classname="{classes[result.op]}" name="{escaped(result.id)}" {_time([result])}'
        yield f"{start}>{_outcome(result, tag)}</testcase>" if tag else f"{start}/>"
    yield "</testsuite>"


def _time(results: Sequence[Result]) -> str:
    return f'time="{sum(result.seconds for result in results):.3f}"'


def _tag(result: Result) -> str:
    if result.unexpected:
        return "failure" if result.fixed or result.status in (FAIL, PASS) else "error"
    return "" if result.status == PASS else "skipped"


def _outcome(result: Result, tag: str) -> str:
    if result.fixed:
        kind, headline = "fixed", "a known failure now passes"
    elif result.inconclusive:
        kind, headline = BLIND, result.weak_reason
    elif result.known:
        kind, headline = "known", f"known failure: {result.known_reason}"
    else:
        kind, headline = result.status, result.reason
    first_line = headline.partition("\n")[0]
    body = escaped(result.message) if result.unexpected or result.known else ""
    return f'<{tag} type="{kind}" message="{escaped(first_line)}">{body}</{tag}>'

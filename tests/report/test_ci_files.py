"""junit.xml and summary.md, each read back by a real parser."""

from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from opconform.report.baseline import compare
from opconform.report.junit import junit_text
from opconform.report.markdown import markdown_text
from opconform.report.overview import overview
from opconform.report.results_file import read_run, results_text
from opconform.report.scores import percent
from support.results import result, run_of


def parsed_junit(run):
    return ElementTree.fromstring(junit_text(run).encode())


def test_junit_is_red_exactly_where_the_run_is():
    statuses = ["pass", "fail", "crash", "timeout", "error", "unsupported"]
    known, fixed = result("known", "fail", known=True), result("fixed", fixed=True)
    (suite,) = parsed_junit(run_of(*(result(status, status) for status in statuses), known, fixed))
    tags = ["".join(child.tag for child in case) for case in suite]
    assert tags == ["", "failure", "error", "error", "error", "skipped", "skipped", "failure"]
    counts = {"tests": "8", "failures": "2", "errors": "3", "skipped": "2"}
    assert suite.attrib == {"name": "mine", "time": "0.000", **counts}


def test_junit_has_times_even_after_results_json(tmp_path):
    (tmp_path / "results.json").write_text(
        results_text(run_of(result("a", seconds=0.25), result("b", seconds=1.5)))
    )
    (suite,) = parsed_junit(read_run(tmp_path))
    assert [each.get("time") for each in (suite, *suite)] == ["1.750", "0.250", "1.500"]


def test_junit_of_an_interrupted_run_is_not_green():
    assert "interrupted" in parsed_junit(run_of(result(), complete=False)).find(".//error").get("message")


def test_junit_spells_out_control_characters():
    crash = result(status="crash", reason="SIGSEGV\n\x1b[31m<b>\x1b[0m\x00\udc80 ]]> &")
    assert parsed_junit(run_of(crash)).find(".//error").text.endswith(r"<b>\x00\udc80 ]]> &")


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.text(st.characters(max_codepoint=0xA0) | st.sampled_from("\ud800\ufffe\uffff\U0001f600")))
def test_junit_is_valid_whatever_the_text(text):
    crash = result(text, "crash", op=text, backend=text, reason=text)
    assert len(parsed_junit(run_of(crash)).findall(".//testcase/error")) == 1


@pytest.mark.parametrize(
    "text", ["<img src=x>", "a|b", "`` ``` x", "[a](b) **c** _d_ ~~e~~", "&amp; \\", "a\n# b"]
)
def test_markdown_keeps_text_as_text(text):
    def tokens(name):
        about = {name: {"version": name, "precision": {name: name}}}
        run = run_of(result(name, "fail", backend=name, reason=name), backends=about, warnings=(name,))
        summary = markdown_text(overview(run, compare(run, run_of())))
        blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(summary)
        return [token for block in blocks for token in block.children or [block]]

    assert [token.type for token in tokens(text)] == [token.type for token in tokens("plain")]
    assert " ".join(text.split()) in [token.content for token in tokens(text)]


def test_markdown_fits_a_job_page_and_puts_changes_first():
    names = [f"{n}{'😀' * 400}" for n in range(200)]
    run = run_of(*(result(name, "crash", reason="😀" * 5000) for name in names))
    summary = markdown_text(overview(run, compare(run, run_of(*map(result, names[:100])))))
    assert len(summary.encode()) < 1_000_000
    assert (
        summary.index("Regressions (100)") < summary.index("New failures (100)") < summary.index("Backends")
    )
    assert "150 more" in summary


def test_skipping_lowers_coverage_and_earns_no_correctness():
    honest = [
        result("a"),
        result("b", via="decomposed"),
        result("c", "fail", known=True),
        result("d", "crash"),
    ]
    skipping = [result("a", backend="skips"), result("b", "unsupported", backend="skips")]
    mine, skips = overview(run_of(*honest, *skipping)).scores
    assert (mine.correctness, mine.coverage) == ("50%", "100%")
    assert mine.ran == {"native": 3, "decomposed": 1}
    assert (skips.correctness, skips.coverage) == ("100%", "25%")


def test_only_all_is_a_hundred_percent():
    assert (percent(99_999, 100_000), percent(3, 3), percent(0, 0)) == ("99.9%", "100%", "–")

"""The reports of whole models, watched calls, assertions and candidates."""

from urllib.parse import urlencode

import click
import pytest

from opconform.common.variants import words_of
from opconform.frontends.commands.summary import summary_lines
from opconform.report.baseline import compare
from opconform.report.markdown import markdown_text
from opconform.report.overview import overview
from support.results import result, run_of

BLIND = {"weak": True, "blind": True, "weak_reason": "y: zeros would pass too"}
DIAGNOSIS = 'it is as accurate as TF32; if that is meant, pass precision=Precision(products="tf32")'


def words(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def in_the_terminal(run, comparison=None):
    return click.unstyle("\n".join(summary_lines(run, comparison)))


def test_a_model_says_how_much_of_it_was_judged_over_all_its_calls(open_report):
    def node(name, position, call, status="pass"):
        params = {"call": call} if call else {}
        about = {"file": "net.onnx", "nodes": (name,) if name != "outputs" else (), "params": params}
        return result(name, status, id=f"{name} {call}", position=position, **about)

    run = run_of(
        node("unreached", 0, 0, "unsupported"),
        node("else", 1, 2),
        node("outputs", 0, 2, "unsupported"),
        node("odd", 2, 2, "unsupported"),
        node("then", 1, 1),
        node("odd", 2, 1, "unsupported"),
        node("outputs", 0, 1),
    )
    page, extent = open_report(run), "2 of 4 nodes judged, but not its outputs"
    assert words(page, ".model .count") == [extent] and extent in markdown_text(overview(run))
    assert words(page, ".model .id") == ["outputs, call 1", "outputs, call 2", "odd, call 2", "unreached"]
    bars = page.locator(".nodes").evaluate_all("all => all.map(row => [...row.children].map(a => a.title))")
    assert bars == [[f"{name} (Add): pass", "odd (Add): not judged"] for name in ("then", "else")]


def test_watched_calls_have_a_panel_for_each_block_and_name_their_module(open_report):
    def call(test, position, op, status="pass", **rest):
        about = {"file": "t.py", "backend": "watch", "op": op, "position": position}
        return result(test, status, id=f"{test} {position}", **about, **rest)

    run = run_of(
        call("test_right", 1, "aten.mm"),
        call("test_step", 10, "aten.gelu", "fail", nodes=("blocks.3.mlp",), reason="it is off"),
        call("test_step", 11, "aten.nonzero", "unsupported", dtype=""),
        call("test_step", 9, "aten.mm", nodes=("blocks.3.attention",)),
        result(backend="assert_conforms"),
    )
    page = open_report(run, "view=checks&q=attention")
    assert words(page, ".model summary") == [
        "t.py::test_step, watched fail 2 calls judged, and 1 kind of call not",
        "t.py::test_right, watched pass 1 call judged",
    ]
    wrong, unjudged = words(page, ".model[open] .check")
    assert wrong == "fail aten.gelu forward, number 10; module: blocks.3.mlp; it is off"
    assert unjudged.startswith("not judged aten.nonzero")
    assert words(page, "#view .id") == ["test_step 9"]
    assert [score.coverage for score in overview(run).scores] == ["75%", "100%"]


def test_the_wrong_layer_and_the_diagnosis_show_wherever_the_failure_does(open_report):
    reason = (
        f"the first wrong layer is 1.fc (Linear), forward\n  y: it is off\n  {DIAGNOSIS}\ny: it is off too"
    )
    failure = result(status="fail", backend="assert_conforms", nodes=("1.fc",), reason=reason)
    for view in ("groups", "checks"):
        page = open_report(run_of(failure), urlencode({"view": view, "check": failure.id}))
        clues = "first wrong layer: 1.fc; it is as accurate as TF32"
        assert [clues in text and "core" not in text for text in words(page, ".why")] == [True, True]
    assert page.inner_text(".diagnosis") == f"Diagnosis: {DIAGNOSIS}"
    assert "First wrong layer 1.fc" in words(page, "dialog dl")[0]


def test_a_check_says_what_narrows_its_verdict(open_report):
    sampled = result("big", judged_share=0.0625, resolution=0.004, local_resolution=0.03)
    stale = result("stale", "fail", variant="guarded", after=("Add/earlier",))
    for check, texts in [
        (sampled, ["6.3% of its elements", "0.40%", "3.0%"]),
        (stale, [words_of("guarded"), "Add/earlier"]),
    ]:
        facts = " ".join(
            open_report(run_of(check), urlencode({"check": check.id})).inner_text("dialog dl").split()
        )
        assert [text for text in texts if text not in facts] == []


def test_backends_disagree_on_outputs_that_fail_under_another_operator(open_report):
    checks = [
        result("outputs", status, op=op, backend=backend, id=f"net/outputs float32 {backend} forward")
        for status, op, backend in [("fail", "MatMul+Add", "mine"), ("pass", "model", "other")]
    ]
    assert len(words(open_report(run_of(*checks), "view=checks&disagree=1"), "#view .id")) == 2


def test_a_candidate_has_one_verdict_and_no_scores(open_report):
    results = [
        result("a", backend="late"),
        result("b", "fail", backend="late", reason="y: it is off"),
        result("a", backend="blind", **BLIND),
        *(result(case, backend="right") for case in "abc"),
    ]
    run = run_of(*results, backends={each.backend: {"role": "candidate"} for each in results})
    page, summary = open_report(run), markdown_text(overview(run))
    assert words(page, ".candidates .check") == [
        "pass right passes 3 checks",
        "fail late y: it is off",
        "blind blind y: zeros would pass too",
    ]
    for text in (page.inner_text("h1"), summary, in_the_terminal(run)):
        assert "1 of 3 candidates passes" in text
    assert "%" not in page.inner_text("main") + summary
    page.click(".candidates .check")
    assert len(words(page, "#view .id")) == 3


def test_a_blind_pass_is_not_correct_in_any_report():
    run = run_of(
        result("a"), result("b", **BLIND), result("c", **BLIND, weak_explained="it cancels"), result("d")
    )
    assert "| 75% | – | 100% | 2 | 1 | 1 |" in markdown_text(overview(run))
    assert "(1 weak), 1 blind" in in_the_terminal(run)


@pytest.mark.parametrize(
    ("now", "about", "headline"),
    [
        (result(), {}, "No worse than the baseline: 0 regressions and 1 fix"),
        (result(**BLIND), {}, "Worse than the baseline: 0 regressions, 1 new blind pass and 0 fixes"),
        (
            result(),
            {"complete": False},
            "Interrupted after 1 check. Since the baseline: 0 regressions and 1 fix",
        ),
    ],
)
def test_the_headline_gives_the_changes_whatever_else_it_says(now, about, headline):
    run = run_of(now, **about)
    comparison = compare(run, run_of(result(status="fail")))
    assert overview(run, comparison).headline == headline
    assert headline.partition("baseline: ")[2] in in_the_terminal(run, comparison)

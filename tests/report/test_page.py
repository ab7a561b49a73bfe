"""Using the page. What rests on the browser, such as history and focus, is tried in Firefox too."""

import re
import shlex
from urllib.parse import urlencode

import pytest

from opconform.report.page.data import MOST_TENSORS
from support.results import WRONG_TENSOR, result, run_of

expect = pytest.importorskip("playwright.sync_api").expect

FAILURE = result(
    "rows[n=3]",
    "fail",
    op="Softmax",
    direction="backward",
    family="normalisation",
    reason="grad(input): 2 of 6 elements outside their bound\nall 2 are in the last column",
    rerun="opconform run -b my_kernels.py --id 'Softmax/rows[n=3] float32 mine backward'",
    source="op: Softmax\ninputs: {input: [2, $n]}",
    tensors=(WRONG_TENSOR,),
    used=float("inf"),
)
SOFTMAX = {"op": "Softmax", "family": "normalisation"}
ADD = {"family": "elementwise"}
WEAK = result(
    "zeros",
    **ADD,
    weak=True,
    weak_reason="zeros would pass",
    weak_explained="the sum is zero",
    note="cancels",
    remarks=("computed in float64",),
    open_elements=3,
    used=0.0,
)
KNOWN = result("big", "crash", **ADD, known=True, known_reason="overflows an index", unlisted_version=True)
RUN = run_of(
    result("rows[n=3]", **SOFTMAX, used=0.12),
    result("rows[n=9]", **SOFTMAX, used=0.57),
    FAILURE,
    result("rows[n=3]", **SOFTMAX, direction="backward", backend="other", via="gradient-graph", used=0.3),
    result("rows[n=3]", "unsupported", **SOFTMAX, dtype="float16", reason="no half kernel"),
    result("rows[n=3]", **SOFTMAX, dtype="float16", backend="other", used=0.2),
    WEAK,
    KNOWN,
    backends={
        "mine": {"version": "0.3", "device": "cuda", "precision": {"Add": "a float16 accumulator"}},
        "other": {"version": "2.0"},
    },
    complete=False,
)


def listed(page):
    return page.locator("#view .id").all_inner_texts()


in_both_browsers = pytest.mark.parametrize("browser_name", ["chromium", "firefox"])


def test_the_top_of_the_page_needs_no_script(open_report):
    text = " ".join(open_report(RUN, java_script_enabled=False).inner_text("body").split())
    for expected in [
        "1 unexpected failure in 8 checks",
        "This run is incomplete",
        "do not list its version",
        "mine 0.3 · cuda Correct 60% 3 of 5 Coverage 83.3% 5 of 6 5 native",
        "2 pass 1 weak 1 fail 1 known 1 by crash 1 unsupported",
        "Add: a float16 accumulator",
        "1 native 1 gradient-graph",
        "Softmax 2/3 2/2",
        FAILURE.rerun,
    ]:
        assert expected in text


@in_both_browsers
def test_the_keyboard_goes_from_search_to_a_failure_and_back(open_report):
    page = open_report(RUN)
    assert page.locator(".family").all_text_contents() == ["elementwise", "normalisation"]
    page.keyboard.press("/")
    page.keyboard.type("SOFT")
    assert page.locator(".operator th").all_inner_texts() == ["Softmax"]
    assert page.get_attribute(".operator td", "aria-label") == "2 pass, 1 fail, 1 unsupported"
    for key in ["ArrowDown", "Enter", "ArrowDown", "ArrowDown", "ArrowDown", "Space", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("dialog .id")).to_have_text(FAILURE.id)
    page.keyboard.press("Escape")
    expect(page).not_to_have_url(re.compile("check="))
    for key in ["ArrowUp", "ArrowUp", "ArrowUp", "ArrowUp", "Enter"]:
        page.keyboard.press(key)
    assert page.locator(".setting, .case").count() == 0


@in_both_browsers
def test_a_failure_shows_where_to_look(open_report):
    page = open_report(RUN)
    page.click(".panel .check")
    expect(page.locator("dialog pre")).to_have_text([FAILURE.reason, FAILURE.rerun, FAILURE.source])
    assert page.locator(".worst td").all_inner_texts() == ["[1, 2]", "nan", "0.01172", "± 4e-05"]
    assert (
        page.locator(".cells i").evaluate_all("cells => cells.map(c => c.dataset.shade).join('')") == "001004"
    )
    bins = [" ".join(text.split()) for text in page.locator(".histogram .fail").all_inner_texts()]
    assert bins == ["≤ 2", "≤ 10", "≤ 100 1", "≤ 10,000", "> 10,000 1"]
    page.click(".peers a")
    expect(page.locator("dialog")).to_contain_text("opconform's gradient graph")


def test_a_check_shows_all_that_qualifies_it(open_report):
    page = open_report(RUN)
    weak = [
        "zeros would pass",
        "the sum is zero",
        "cancels",
        "computed in float64",
        "3 elements",
        "accumulator",
    ]
    for check, texts in [(WEAK, weak), (KNOWN, ["overflows an index", "status is crash", "not one that"])]:
        page.evaluate("view => location.hash = view", urlencode({"check": check.id}))
        for text in texts:
            expect(page.locator("dialog")).to_contain_text(text)


def test_filters(open_report):
    page = open_report(RUN, "view=checks")
    assert listed(page)[0] == FAILURE.id
    for name, value, count in [
        ("status", "unexpected", 1),
        ("status", "pass", 4),
        ("dtype", "float16", 2),
        ("direction", "backward", 2),
        ("backend", "other", 2),
        ("via", "native", 6),
    ]:
        page.select_option(f"[name={name}]", value)
        assert len(listed(page)) == count
        page.select_option(f"[name={name}]", "")
    page.fill("[name=q]", "half kernel")
    assert listed(page) == ["Softmax/rows[n=3] float16 mine forward"]
    page.click("[name=clear]")
    page.check("[name=disagree]")
    assert listed(page) == [FAILURE.id, "Softmax/rows[n=3] float32 other backward"]
    page.go_back()
    expect(page.locator("#view .id")).to_have_count(8)
    page.click(".card .counts a.weak")
    assert listed(page) == [WEAK.id]


def test_an_address_brings_back_its_view(open_report):
    page = open_report(RUN)
    page.select_option("[name=dtype]", "float32")
    for row in ["Softmax", "float32 backward"]:
        page.get_by_role("button", name=row).click()
    page.click(".case .fail a")
    view = page.inner_text("#view")
    shared = open_report(RUN, page.url.partition("#")[2])
    expect(shared.locator("dialog .id")).to_have_text(FAILURE.id)
    assert shared.inner_text("#view") == view
    assert shared.input_value("[name=dtype]") == "float32"


def test_changes_since_a_baseline_come_first(open_report):
    gone = [result(f"c{n}", backend="gone") for n in range(6)]
    baseline = run_of(result("broken"), result("mended", "fail"), *gone)
    page = open_report(run_of(result("broken", "fail"), result("mended")), baseline=baseline)
    titles = page.locator("main h2").all_inner_texts()
    assert titles == ["Regressions 1", "Lost coverage 6", "Fixes 1", "mine"]
    page.click("text=See all 6")
    assert listed(page) == [check.id for check in gone]
    assert page.inner_text("#view .mark") == "pass → missing"


@pytest.mark.parametrize(
    "text", ['</script><!--<script></noscript><img src=x id="in">"\'$index&amp;', "__proto__"]
)
def test_names_and_messages_stay_text(open_report, text):
    fields = ["op", "dtype", "backend", "via", "family", "reason", "note", "known_reason", "rerun", "source"]
    check = result(text, "fail", tensors=(WRONG_TENSOR | {"name": text},), **dict.fromkeys(fields, text))
    texts = {"op": text, "file": text, "nodes": (text,), "reason": f"{text} precision=Precision("}
    others = [
        result(text, "fail", backend="watch", position=1, variant=text, **texts),
        result(text, "fail", backend=f"{text} as a candidate", **texts),
    ]
    about = {text: {"version": text, "precision": {text: text}}, others[1].backend: {"role": "candidate"}}
    run = run_of(check, *others, backends=about, platform=text)
    page = open_report(run, urlencode({"backend": text}))
    for row in [".operator button", ".setting button", ".case a"]:
        page.click(row)
    expect(page.locator("dialog pre")).to_have_text([text] * 3)
    assert (page.text_content("dialog .id"), page.text_content(".card h2")) == (check.id, text)
    assert page.locator("img").count() == 0
    assert open_report(run, java_script_enabled=False).locator("img").count() == 0


def test_the_theme_follows_the_system_until_it_is_switched(open_report):
    page = open_report(RUN, color_scheme="dark")
    brightness = "Number(getComputedStyle(document.documentElement).backgroundColor.match(/\\d+/)[0])"
    assert page.evaluate(brightness) < 50
    page.click("#theme")
    assert page.evaluate(brightness) > 200
    page.reload()
    assert page.evaluate(brightness) > 200


def test_every_view_fits_a_phone_and_many_backends_fit_a_window(open_report):
    nodes = [result(f"node{n}", file="net.onnx", position=n, used=0.1) for n in range(1, 500)]
    many = [result(backend=f"backend_with_a_long_name_{n}", used=0.1) for n in range(12)]
    page = open_report(run_of(*RUN.results, *nodes, *many), viewport={"width": 360, "height": 700})
    for width in (360, 1280):
        page.set_viewport_size({"width": width, "height": 700})
        for view in ["open=Softmax", "view=groups", "view=checks", "view=accuracy"]:
            page.evaluate("view => location.hash = view", view)
            assert page.evaluate("document.documentElement.scrollWidth") <= width, view
    page.set_viewport_size({"width": 360, "height": 400})
    page.locator(".gauge").nth(5).focus()
    page.keyboard.press("Shift+Tab")
    label, link = (page.locator(each).first.bounding_box() for each in ("tbody th", "a:focus"))
    assert link["x"] >= label["x"] + label["width"]
    page.click(".panel .check")
    page.locator("dialog .copyable").last.scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Close")).to_be_in_viewport()
    assert page.evaluate("document.querySelector('dialog').scrollWidth") <= 360


def test_a_flood_of_failures_is_paged_and_does_not_crowd_out_a_rare_one(open_report):
    flood = [result(f"c{n}", "fail", tensors=(WRONG_TENSOR,) * 10) for n in range(MOST_TENSORS // 10)]
    page = open_report(run_of(*flood, FAILURE), "view=checks")
    assert len(listed(page)) == 200
    page.press(".more", "Enter")
    assert page.inner_text("a:focus .id") == listed(page)[200]
    page.locator("#view .check").last.click()
    expect(page.locator(".tensor")).to_have_count(1)
    page.keyboard.press("Escape")
    page.locator("#view .check").nth(-2).click()
    expect(page.locator("dialog")).to_contain_text("too many wrong tensors")


def test_an_empty_run_and_an_unknown_check_say_so(open_report):
    page = open_report(run_of(), "view=nonsense&check=gone")
    expect(page.locator("dialog")).to_contain_text("no such check")
    assert page.inner_text("h1") == "No check ran on any backend"


def test_a_failures_worst_error_never_reads_as_a_pass(open_report):
    barely, misshapen = result("barely", "fail", used=1.02), result("misshapen", "fail", used=0.0)
    page = open_report(run_of(barely, misshapen), urlencode({"view": "checks", "check": barely.id}))
    expect(page.locator("#detail dl")).to_contain_text("1.02× its bound")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#detail h2")).to_contain_text("misshapen")
    expect(page.locator("#detail dl")).not_to_contain_text("Worst error")


def test_a_heading_sorts_the_operators_nearest_their_bound_to_the_top(open_report):
    run = run_of(*(result("a", op=op, used=used) for op, used in (("Abs", 0.1), ("Erf", 0.9), ("Neg", 0.5))))
    page = open_report(run, "view=accuracy")
    page.locator("thead").get_by_role("button", name="mine").click()
    assert page.locator("tbody th b").all_inner_texts() == ["Erf", "Neg", "Abs"]


def test_a_pass_shows_its_shapes_its_case_and_its_command(open_report):
    passed = result("it's", shapes={"A": [2, 3]})
    about = {
        "backends": {"mine": {"rerun": "opconform run -b mine.py"}},
        "sources": {f"{passed.file}/it's": "op: Add"},
    }
    page = open_report(run_of(passed, **about), urlencode({"check": passed.id}))
    expect(page.locator("#detail")).to_contain_text("A [2, 3]")
    command, source = page.locator("#detail pre").all_inner_texts()
    assert (shlex.split(command)[-2:], source) == (["--id", passed.id], "op: Add")
    page.keyboard.press("Escape")
    expect(page.locator("tr.case a:focus")).to_have_count(1)


def test_search_reads_whole_messages_and_tells_dtypes_apart(open_report):
    run = run_of(FAILURE, result("a", dtype="float16"), result("b", dtype="bfloat16"))
    page = open_report(run, "view=checks")
    for words, count in (("last column", 1), ("float16", 1), ("bfloat", 1)):
        page.get_by_role("searchbox").fill(words)
        expect(page.locator("#view .id")).to_have_count(count)
    page.go_back()
    expect(page.locator("#view .id")).to_have_count(3)


@in_both_browsers
def test_back_skips_closed_checks_and_the_first_failure_is_near(open_report):
    page = open_report(RUN)
    for _ in range(2):
        page.keyboard.press("Tab")
    expect(page.locator(".panel a.check:focus")).to_contain_text("Softmax")
    page.locator("#tabs").get_by_text("Checks").click()
    for _ in range(2):
        page.locator("#view a.check").first.click()
        page.get_by_role("button", name="Close").click()
        expect(page.locator("#detail")).to_be_hidden()
    page.go_back()
    expect(page.locator("#tabs [aria-current=true]")).to_have_text("Operators")


@in_both_browsers
def test_back_and_forward_retrace_each_step_through_the_views(open_report):
    page = open_report(RUN)
    look = """() => [
        document.querySelector("#view").innerText,
        document.querySelector("#tabs [aria-current=true]").innerText,
        [...new FormData(document.querySelector("form"))].join(),
        document.querySelector("dialog[open] .id")?.innerText,
    ]"""
    seen = [page.evaluate(look)]
    # The second Enter is on the tab of the view that is shown already.
    for control, keys in [
        ("#tabs a >> nth=1", ["Enter", "Enter"]),
        ("#view .check", ["Enter"]),
        ("[name=clear]", ["Enter"]),
        ("#tabs a >> nth=3", ["Enter"]),
        ("[name=q]", ["s", "o", "f"]),
        (".gauge", ["Enter"]),
    ]:
        page.focus(control)
        for key in keys:
            page.keyboard.press(key)
        if control == ".gauge":
            expect(page.locator("dialog")).to_be_visible()
        seen.append(page.evaluate(look))
    assert len(set(map(str, seen))) == len(seen)
    for step, expected in [*((-1, each) for each in seen[-2::-1]), *((1, each) for each in seen[1:])]:
        page.evaluate("step => history.go(step)", step)
        page.wait_for_function(f"wanted => String(({look})()) === String(wanted)", arg=expected, timeout=5000)


def test_back_returns_to_the_place_and_the_link_in_a_long_view(open_report):
    page = open_report(run_of(*(result(op=f"Op{n}", status="fail") for n in range(150))), "view=accuracy")
    link = page.locator(".usage a").last
    link.scroll_into_view_if_needed()
    link.click()
    assert len(listed(page)) == 1
    page.go_back()
    expect(link).to_be_in_viewport()
    expect(link).to_be_focused()

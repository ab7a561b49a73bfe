"""Each number and colour on the page, against results.json."""

import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

import pytest

from opconform.report.files import write_reports
from support.models import command, faulty_runtime, judged, perceptron
from support.page import (
    FAILURES,
    LOOKS,
    WORST_FIRST,
    Report,
    colour_name,
    grouped,
    ids,
    look,
    outcome,
    rounded_down,
    share_in_words,
    shown,
)
from support.results import assorted, result, run_of


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """A run with every status, merged with that of a model whose runtime has a wrong fusion."""
    pytest.importorskip("onnxruntime")
    root = tmp_path_factory.mktemp("reports")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setattr(sys, "path", list(sys.path))  # loading a backend's file adds its folder
        judged(perceptron(4, 2), "-b", faulty_runtime(fused=True), "--dim", "batch=5", "--in-process")
    # Rows of the Accuracy view that have no inexact pass.
    plain = [
        result(op="Neg", used=0.0),
        result("crash", "crash", op="Abs"),
        result("exact", op="Abs", used=0.0),
        result(op="Mod", used=0.0, weak=True, weak_reason="any answer would pass"),
    ]
    write_reports(run_of(*assorted(1), *plain), root / "run")
    write_reports(run_of(*assorted(2), *assorted(3, ["gone"])[:8]), root / "old")
    command("report", root / "run", root / "out", "--out", root / "alone")
    command("report", root / "run", root / "out", "--out", root / "compared", "--baseline", root / "old")
    released = Path(__file__).parents[1] / "released" / "1f9e048"
    command("report", released, "--out", root / "released")
    return {
        "alone": Report.of(root / "alone"),
        "compared": Report.of(root / "compared", root / "old"),
        "released": Report(root / "released", Report.of(released).results, []),
    }


@pytest.fixture(params=["compared", "released"])
def report(reports, request):
    return reports[request.param]


def test_the_sample_has_every_outcome_and_every_change(reports):
    report = reports["compared"]
    assert set(map(outcome, [*report.results, *report.missing()])) == set(LOOKS)
    assert [len(changes) > 1 for changes in report.changes().values()] == [True] * 5


def test_each_count_on_a_card_is_that_of_the_results_and_of_its_link(report, open_folder):
    cards = look(
        open_folder(report.folder),
        """all(".card").map((card) => ({
            label: text(card.querySelector("h2")),
            meters: all(".meter", card).map((meter) => ({
                text: text(meter.querySelector("p")),
                links: all("a", meter).map((link) => follow(link.hash)),
                bar: all(".bar i", meter).map((part) =>
                    [parseFloat(part.style.width), getComputedStyle(part).backgroundColor]),
            })),
            counts: all(".counts a, .routes a", card).map((link) => [text(link), follow(link.hash)]),
            marks: all(".counts a:not(.zero) .mark", card).map(read),
        }))""",
    )
    by_backend = {label: own for (label,), own in grouped(report.results, "backend").items()}
    assert sorted(card["label"] for card in cards) == sorted(by_backend)
    for card in cards:
        own = by_backend[card["label"]]
        ran = [r for r in own if r["status"] in FAILURES or (r["status"] == "pass" and not r.get("invalid"))]
        check_meters(card["meters"], own, ran, by_backend)
        expected = defaultdict(list)
        for each in own:
            expected[outcome(each)].append(each)
            if each["known"] and each["status"] != "fail":
                expected[f"by {each['status']}"].append(each)
        for each in ran:
            expected[each["via"]].append(each)
        found = {words: sorted(opened) for words, opened in card["counts"] if opened or words[0] != "0"}
        assert found == {f"{len(members)} {name}": ids(members) for name, members in expected.items()}
        assert set(map(shown, card["marks"])) == {(kind, kind) for kind in map(outcome, own)}


def check_meters(meters, own, ran, by_backend):
    *of_correctness, coverage = meters
    tiers = {"Correct": ran, "On core input": [each for each in ran if each.get("tier") == "core"]}
    tiers = {title: whole for title, whole in tiers.items() if whole}
    for meter, (title, whole) in zip(of_correctness, tiers.items(), strict=True):
        right = [each for each in whole if outcome(each) in ("pass", "weak", "fixed")]
        assert meter["text"] == f"{title} {rounded_down(right, len(whole))} {len(right)} of {len(whole)}"
        assert list(map(sorted, meter["links"])) == [ids(right), ids(whole)]
        widths = Counter()
        for width, colour in meter["bar"]:
            widths[colour_name(colour)] += width * len(whole) / 100
        assert widths == pytest.approx(Counter(LOOKS[outcome(each)][1] for each in whole), abs=0.01)
    cases = grouped(own, "file", "case").keys()
    rivals = [results for results in by_backend.values() if cases & grouped(results, "file", "case").keys()]
    offered = max(sum(not each.get("invalid") for each in results) for results in rivals)
    offered += sum(each.get("invalid", False) for each in ran)
    assert coverage["text"] == f"Coverage {rounded_down(ran, offered)} {len(ran)} of {offered}"
    assert list(map(sorted, coverage["links"])) == [ids(ran)]
    assert sum(width for width, _ in coverage["bar"]) == pytest.approx(100 * len(ran) / offered, abs=0.05)


PANELS = """all("section.panel").map((panel) => [
    text(panel.querySelector("h2")),
    all(".check", panel).map((link) => [target(link), read(link.querySelector(".mark"))]),
    panel.querySelector(".all") && follow(panel.querySelector(".all").hash),
])"""


def test_with_a_baseline_the_headline_and_the_panels_give_the_changes(reports, open_folder):
    report = reports["compared"]
    page, changes = open_folder(report.folder), report.changes()
    regressions, new = (
        f"{len(changes[title])} {title.lower()}"
        + (f" ({known} known)" if (known := sum(each["known"] for each in changes[title])) else "")
        for title in ("Regressions", "New failures")
    )
    words = (
        f"{regressions}, {new}, {len(changes['Lost coverage'])} checks lost, "
        f"{len(changes['New blind passes'])} new blind passes and {len(changes['Fixes'])} fixes"
    )
    assert page.inner_text("h1") == f"Worse than the baseline: {words}"
    assert words in (report.folder / "summary.md").read_text("utf-8")
    panels = look(page, PANELS)
    assert sorted(title for title, *_ in panels) == sorted(f"{t} {len(own)}" for t, own in changes.items())
    for title, rows, opened in panels:
        own = {each["id"]: each for each in changes[title.rpartition(" ")[0]]}
        assert sorted(opened or [check for check, _ in rows]) == sorted(own)
        assert [shown(mark)[1] for _, mark in rows] == [outcome(own[check]) for check, _ in rows]
    changed = {each["id"] for own in changes.values() for each in own}
    old = [r for r in report.results if outcome(r) in WORST_FIRST[:6] and r["id"] not in changed]
    count, opened = look(page, 'all("p.panel a").flatMap((link) => [text(link), follow(link.hash)])')
    assert (count, sorted(opened)) == (f"{len(old)} unexpected", ids(old))


def test_without_one_they_give_what_is_unexpected_by_cause(reports, open_folder):
    report = reports["alone"]
    page, counts = open_folder(report.folder), Counter(map(outcome, report.results))
    failures = [each for each in report.results if outcome(each) in FAILURES]
    assert page.inner_text("h1") == (
        f"{len(failures)} unexpected failures, {counts['blind']} blind passes "
        f"and {counts['fixed']} fixed known failures in {len(report.results)} checks"
    )
    causes = grouped(failures, "backend", "group")
    assert [title for title, *_ in look(page, PANELS)] == [
        f"Causes {len(causes)}",
        f"Known failures that now pass {counts['fixed']}",
        f"Blind passes {counts['blind']}",
    ]
    rows = 'all("#view .check").map((row) => [read(row.querySelector(".mark")), row.hash])'
    page.click(".panel .all")
    assert len(look(page, rows)) == len(causes)
    page.click("[name=clear]")
    found = look(page, f"{rows}.map(([mark, hash]) => [mark, follow(hash)])")
    groups = grouped([each for each in report.results if each["status"] in FAILURES], "backend", "group")
    assert sorted((shown(mark), sorted(opened)) for mark, opened in found) == sorted(
        ((str(len(own)), outcome(own[0])), ids(own)) for own in groups.values()
    )


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_each_check_is_listed_in_its_own_symbol_and_colour_the_worst_first(reports, open_folder, theme):
    report = reports["compared"]
    page = open_folder(report.folder, "view=checks")
    page.evaluate("theme => document.documentElement.style.colorScheme = theme", theme)
    rows = look(page, 'all("#view .check").map((row) => [target(row), read(row.querySelector(".mark"))])')
    expected = {each["id"]: outcome(each) for each in [*report.results, *report.missing()]}
    assert {check: shown(mark)[1] for check, mark in rows} == expected
    assert [expected[check] for check, _ in rows] == sorted(expected.values(), key=WORST_FIRST.index)
    assert page.inner_text("#shown") == f"{len(expected)} checks (with the {len(report.missing())} missing)"
    assert set(map(shown, look(page, 'all("#legend .mark").map(read)'))) == {(kind, kind) for kind in LOOKS}


def test_each_cell_of_the_matrix_counts_its_checks(report, open_folder):
    page = open_folder(report.folder)
    look(page, '[".operator", ".setting"].forEach((rows) => all(rows).forEach((row) => row.click()))')
    backends = look(page, 'all("thead th").slice(1).map(text)')
    rows = look(
        page,
        """all("tr.branch, tr.case").map((row) => [[...row.classList].at(-1), text(row.cells[0]),
            all("td", row).map((cell) => [all(".mark", cell).map(read), all("a", cell).map(target)])])""",
    )
    checks, linked = [*report.results, *report.missing()], {}
    for level, label, cells in rows:
        if level == "operator":
            members = of_operator = [each for each in checks if each["op"] == label]
        elif level == "setting":
            members = [r for r in of_operator if f"{r['dtype']} {r['direction']}" == label]
        for backend, (marks, links) in zip(backends, cells, strict=True):
            if level == "case":
                linked |= {check: (backend, shown(mark)) for check, mark in zip(links, marks, strict=True)}
                continue
            counts = Counter(outcome(each) for each in members if each["backend"] == backend)
            assert set(map(shown, marks)) == {(str(count), kind) for kind, count in counts.items()}
    assert linked == {each["id"]: (each["backend"], (outcome(each),) * 2) for each in checks}


ACCURACY = """all(".accuracy tbody tr:not(.family)").map((row) => [
    row.cells[0].ariaLabel.replaceAll("\\u200b", ""),
    all("td", row).map((cell) => ({
        gauge: all(".gauge", cell).map((link) => [text(link), target(link),
            parseFloat(link.querySelector("i").style.width), parseFloat(link.querySelector("u").style.left)]),
        resolution: text(cell.querySelector(".resolution")),
        counts: all(".among", cell).map((link) => [read(link.firstChild), link.hash]),
    })),
])"""


def is_notable(each):
    return each["status"] in FAILURES or outcome(each) in ("weak", "blind")


def passes_in(results):
    return [each for each in results if each["status"] == "pass"]


def test_accuracy_leaves_out_only_what_is_exact_and_each_figure_is_true(report, open_folder):
    page = open_folder(report.folder, "view=accuracy")
    backends, rows = look(page, 'all("thead th").slice(1).map(text)'), dict(look(page, ACCURACY))
    expected = {
        " ".join(key): own
        for key, own in grouped(report.results, "op", "dtype").items()
        if any(map(is_notable, own)) or any(each.get("used") for each in passes_in(own))
    }
    expected |= {f"All of these {dtype}": own for (dtype,), own in grouped(report.results, "dtype").items()}
    assert rows.keys() == expected.keys()
    links = {}
    for label, cells in rows.items():
        for backend, cell in zip(backends, cells, strict=True):
            own = [each for each in expected[label] if each["backend"] == backend]
            check_gauge(cell, passes_in(own))
            counts = Counter(map(outcome, filter(is_notable, own)))
            assert {shown(mark) for mark, _ in cell["counts"]} == {(f"{n} {k}", k) for k, n in counts.items()}
            for mark, address in cell["counts"]:
                links[address] = ids(each for each in own if outcome(each) == shown(mark)[1])
    assert look(page, f"{json.dumps(list(links))}.map((hash) => follow(hash).sort())") == list(links.values())


def check_gauge(cell, passes):
    # A weak pass that uses none of its bound may have no bound at all.
    used = {r["id"]: r["used"] for r in passes if r.get("used") or (r.get("used") == 0 and not r["weak"])}
    assert len(cell["gauge"]) == min(len(used), 1)
    for words, check, width, tick in cell["gauge"]:
        shares = sorted(used.values())
        assert (words, used[check]) == (share_in_words(shares[-1]), pytest.approx(shares[-1], abs=1e-3))
        assert [width, tick] == pytest.approx([100 * shares[-1], 100 * shares[len(shares) // 2]], abs=0.11)
    coarsest = max((each.get("resolution", 0) for each in passes), default=0)
    if coarsest in (0, 1e300):
        assert cell["resolution"] == ("resolves nothing" if coarsest else "")
    else:
        figure = cell["resolution"].removeprefix("resolves ")
        share = float(figure.rstrip("%")) / (100 if "%" in figure else 1)
        assert share == pytest.approx(coarsest, rel=0.05)


@pytest.mark.parametrize(
    ("order", "backend", "weight"),
    [
        ("used", "", lambda passes: max((round(each.get("used", 0), 3) for each in passes), default=0)),
        ("used", "other", lambda passes: max((each.get("used", 0) for each in passes), default=0)),
        ("resolution", "", lambda passes: max((each.get("resolution", 0) for each in passes), default=0)),
        ("weak", "", lambda passes: sum(each["weak"] for each in passes)),
    ],
)
def test_accuracy_ranks_its_rows(reports, open_folder, order, backend, weight):
    report = reports["alone"]
    page = open_folder(report.folder, f"view=accuracy&sort={backend}")
    page.select_option("[name=by]", order)
    passes = [each for each in passes_in(report.results) if backend in ("", each["backend"])]
    rows = grouped(passes, "op", "dtype")
    weights = [weight(rows[tuple(label.split())]) for label, _ in look(page, ACCURACY)]
    assert weights == sorted(weights, reverse=True) and weights[0] == max(map(weight, rows.values()))


def test_a_models_panel_shows_the_wrong_fusion_among_its_nodes_in_order(reports, open_folder):
    report = reports["compared"]
    page = open_folder(report.folder)
    own = {each["case"]: each for each in report.results if each["file"] == "net.onnx"}
    outputs, order = own["outputs"], [f"{op}{n}" for n in range(4) for op in ("product", "bias", "relu")]
    assert (outputs["nodes"], Counter(map(outcome, own.values()))) == (order[6:8], {"pass": 12, "fail": 1})
    assert page.inner_text(".model summary") == "net.onnx on faulty fail 12 of 12 nodes judged"
    assert list(map(shown, look(page, 'all(".model .mark").map(read)'))) == [
        ("fail", "fail"),
        ("fail", "fail"),
        (f"{share_in_words(own['product2']['used'])} of its bound", "pass"),
        ("exact", "pass"),
    ]
    assert "smallest wrong part: product2, bias2" in page.inner_text(".model .check")
    bars = look(
        page,
        """all(".nodes a").map((bar) => [target(bar), getComputedStyle(bar).borderBottomColor,
            Number(bar.style.getPropertyValue("--share"))])""",
    )
    for name, (check, colour, height) in zip(order, bars, strict=True):
        if name in outputs["nodes"]:
            assert (check, colour_name(colour), height) == (outputs["id"], "red", 1)
        else:
            assert (check, colour_name(colour)) == (own[name]["id"], "green")
            assert height == pytest.approx(own[name]["used"], abs=0.006)
    assert page.inner_text(".model .all") == "See all 13 checks"
    assert sorted(look(page, 'follow(all(".model .all")[0].hash)')) == ids(own.values())


def test_each_open_check_gives_its_own_figures(reports, open_folder):
    report = reports["alone"]
    own = [each for each in report.results if each["backend"] == "mine"]
    details = look(
        open_folder(report.folder, "view=checks&backend=mine"),
        """(async () => {
            const found = {};
            for (const link of all("#view .check")) {
                link.click();
                while (text(all("dialog .id")[0]) !== target(link)) await new Promise(setTimeout);
                const facts = all("dialog dt").map((name) => [text(name), text(name.nextSibling)]);
                found[target(link)] = [read(all("dialog h2 .mark")[0]), Object.fromEntries(facts)];
            }
            return found;
        })()""",
    )
    for each in own:
        mark, facts = details[each["id"]]
        assert shown(mark) == (outcome(each),) * 2
        assert facts.get("Blind because") == (each["weak_reason"] if each.get("blind") else None)
        assert facts.get("Accepted because") == each.get("blind_excused")
        used, error = each.get("used", 0), facts.get("Worst error", "none")
        if used > 1:
            assert error == f"{'>10⁶' if used > 1e6 else f'{used:g}'}× its bound"
        else:
            assert error == (f"{share_in_words(used)} of its bound" if used else "none")
        if (resolution := each.get("resolution", 0)) == 1e300:
            assert facts["Resolution"].startswith("none") and "would have failed" not in facts["Resolution"]
        else:
            figures = re.findall(
                r"([\d.]+)% .* would have failed", facts.get("Resolution", "0% . would have failed")
            )
            assert list(map(float, figures)) == [pytest.approx(100 * resolution)]

"""A pass that zeros or any answer would have got too fails the run, by whichever way it is run."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import opconform as library
from opconform.casefile.files import builtin_suite
from support.running import opconform, written

CHECK = "Loose/Loose float32 numpy forward"
RUN = ("run", "Loose.yaml", "-b", "numpy")
NO_GRADIENT = """
from opconform import Kernels
backend = Kernels("mine", thorough=False)
backend.forward("Mul", dtypes=["float32"], no_gradient=["B"])(lambda a, b: a * b)
backend.backward("Mul", dtypes=["float32"])(lambda g, a, b: (g * b, None) if a.shape == g.shape else None)
"""


def write_case(more="tolerance: {atol: 100}"):
    Path("Loose.yaml").write_text(f"name: Loose\nop: Exp\ninputs: [[8]]\nbackward: false\n{more}\n")


@pytest.fixture(autouse=True)
def blind_case(project):
    write_case()


def colours(folder="reports"):
    """Of the page, the summary and JUnit."""
    page, summary = (Path(folder, name).read_text("utf-8") for name in ("index.html", "summary.md"))
    junit = ElementTree.parse(Path(folder, "junit.xml"))
    passed = junit.find(".//failure") is None and junit.find(".//error") is None
    greens = [
        "<title>opconform: No verdict" not in page and "This fails the run" not in page,
        "✅" in summary,
        passed,
    ]
    return {"green" if is_green else "red" for is_green in greens}


def by_pytest(*options):
    Path("pytest.ini").write_text("[pytest]\nopconform_cases = Loose.yaml\nopconform_backends = numpy\n")
    return subprocess.run([sys.executable, "-m", "pytest", *options], capture_output=True, text=True)


def test_it_fails_the_run_and_each_report_names_it_and_the_way_on():
    done = opconform(*RUN)
    assert (done.exit_code, colours()) == (1, {"red"})
    assert [(each["status"], each["weak"], each["blind"]) for each in written()["results"]] == [
        ("pass", True, True)
    ]
    reports = (Path("reports", name).read_text("utf-8") for name in ("summary.md", "junit.xml", "index.html"))
    for text in (done.output, *reports):
        assert CHECK in text and "zeros would pass too" in text and "--allow-weak" in text


def test_it_is_accepted_on_request_but_not_by_strict():
    assert (opconform(*RUN, "--allow-weak").exit_code, colours()) == (0, {"green"})
    assert (opconform(*RUN, "--allow-weak", "--strict").exit_code, colours()) == (1, {"red"})


def test_it_is_accepted_where_its_case_explains_it():
    write_case("tolerance: {atol: 100}\nweak: only its shape matters")
    assert (opconform(*RUN, "--strict").exit_code, colours()) == (0, {"green"})


def test_a_coarse_pass_fails_only_a_gate_and_then_its_reports_too():
    write_case("tolerance: {rtol: 0.2}")
    assert opconform(*RUN).exit_code == 0
    for gate in (["--strict"], ["--max-resolution", "2%"], ["--require", "Exp:backward"]):
        assert (opconform(*RUN, *gate).exit_code, colours()) == (1, {"red"})


def test_bisect_cannot_test_such_a_commit():
    assert opconform(*RUN, "--bisect").exit_code == 125


def test_a_merged_report_is_as_red_as_its_runs():
    opconform(*RUN, "--out", "refused")
    opconform(*RUN, "--out", "allowed", "--allow-weak")
    assert (opconform("report", "allowed").exit_code, colours()) == (0, {"green"})
    assert (opconform("report", "allowed", "refused").exit_code, colours()) == (1, {"red"})
    assert (opconform("report", "refused", "--allow-weak").exit_code, colours()) == (0, {"green"})


def test_a_baseline_forgives_only_a_pass_that_was_blind_there_too():
    opconform(*RUN, "--out", "blind")
    Path("unmarked.json").write_text(Path("blind/results.json").read_text().replace(', "blind": true', ""))
    write_case("")
    opconform(*RUN, "--out", "sharp")
    write_case()
    for baseline, status in {"blind": 0, "unmarked.json": 0, "sharp": 1}.items():
        done = opconform(*RUN, "--baseline", baseline)
        assert (done.exit_code, CHECK in done.output) == (status, bool(status))
        assert ("❌" in Path("reports/summary.md").read_text("utf-8")) == bool(status)
        assert by_pytest("--opconform-baseline", baseline).returncode == status


def test_a_gradient_that_a_kernel_declares_away_is_blind_unless_the_case_does_not_want_it():
    Path("mine.py").write_text(NO_GRADIENT)
    Path("Mul.yaml").write_text("{op: Mul, inputs: [[4], [4]]}")
    done = opconform("run", "Mul.yaml", "-b", "mine.py")
    assert (done.exit_code, "backward: grad(B): the case wants it" in done.output) == (1, True)
    Path("Mul.yaml").write_text("{op: Mul, inputs: [[4], [4]], backward: {wrt: [A]}}")
    assert opconform("run", "Mul.yaml", "-b", "mine.py", "--strict").exit_code == 0


@pytest.mark.parametrize(
    "paths", [[], ["builtin"], [builtin_suite() / "Mul.yaml"]], ids=["default", "word", "path"]
)
def test_in_the_built_in_suite_only_strict_fails_it(paths):
    Path("mine.py").write_text(NO_GRADIENT)
    selection = (
        "--op",
        "Mul",
        "--dtype",
        "float32",
        "--direction",
        "backward",
        "--tier",
        "core",
        "-k",
        "Mul/",
    )
    assert (opconform("run", *paths, "-b", "mine.py", *selection).exit_code, colours()) == (0, {"green"})
    assert any(each.get("blind") and not each.get("weak_explained") for each in written()["results"])
    assert opconform("run", *paths, "-b", "mine.py", *selection, "--strict").exit_code == 1


def judged_on_the_expected_outputs(*options):
    for check in json.loads(Path("corpus/manifest.json").read_text())["checks"]:
        Path("outputs", check["folder"]).mkdir(parents=True, exist_ok=True)
        shutil.copy(
            Path("corpus", check["folder"], "test_data_set_0/output_0.pb"), Path("outputs", check["folder"])
        )
    return opconform("judge", "corpus", "outputs", *options).exit_code


def test_a_corpus_is_judged_likewise():
    opconform("export", "Loose.yaml")
    assert (judged_on_the_expected_outputs(), colours()) == (1, {"red"})
    assert (judged_on_the_expected_outputs("--allow-weak"), colours()) == (0, {"green"})


def test_a_corpus_of_the_built_in_suite_is_excused():
    undefined_slope = "Pow/constant_exponent[exponent=nan] float32"
    opconform("export", "--op", "Pow", "--set", "exponent=nan", "--id", undefined_slope)
    assert (judged_on_the_expected_outputs(), colours()) == (0, {"green"})
    assert any("built-in" in each.get("blind_excused", "") for each in written()["results"])


@pytest.mark.parametrize("allow_weak", [False, True])
def test_the_library_calls_it_unexpected(allow_weak):
    (case,) = library.load_cases("Loose.yaml")
    check = library.Check(case, allow_weak=allow_weak)
    judged = check.judge({name: (0 * value).astype("float32") for name, value in check.reference.items()})
    for result in (judged, *library.run([case], "numpy", allow_weak=allow_weak)):
        assert (result.status, result.blind, result.unexpected) == ("pass", True, not allow_weak)


def test_it_fails_its_item_under_pytest():
    done = by_pytest("--opconform-out", "reports")
    assert (done.returncode, colours()) == (1, {"red"})
    assert f"BLIND {CHECK}" in done.stdout and "--opconform-allow-weak" in done.stdout
    assert (by_pytest("--opconform-out", "reports", "--opconform-allow-weak").returncode, colours()) == (
        0,
        {"green"},
    )

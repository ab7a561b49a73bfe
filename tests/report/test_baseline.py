import pytest

from opconform.report.baseline import compare
from support.results import result, run_of


def run_with(status, **rest):
    return run_of(result("steady"), *([result("changing", status, **rest)] if status else []))


@pytest.mark.parametrize(
    ("before", "now", "section", "failed"),
    [
        ("pass", "pass", None, False),
        ("pass", "fail", "Regressions", True),
        ("pass", "crash", "Regressions", True),
        ("pass", "timeout", "Regressions", True),
        ("pass", "error", "Regressions", True),
        ("pass", "unsupported", "Lost coverage", True),
        ("pass", None, "Lost coverage", True),
        ("fail", "pass", "Fixes", False),
        ("fail", "fail", None, False),
        ("fail", "crash", None, False),
        ("fail", "unsupported", "Lost coverage", True),
        ("fail", None, "Lost coverage", True),
        ("unsupported", "pass", None, False),
        ("unsupported", "fail", "New failures", True),
        ("unsupported", None, None, False),
        (None, "pass", None, False),
        (None, "fail", "New failures", True),
        (None, "unsupported", None, False),
    ],
)
def test_each_change_has_its_place(before, now, section, failed):
    comparison = compare(run_with(now), run_with(before))
    found = {
        title: [change.check.case for change in changes] for title, changes in comparison.sections.items()
    }
    assert {title: cases for title, cases in found.items() if cases} == (
        {section: ["changing"]} if section else {}
    )
    assert comparison.failed == failed


def test_a_regression_recorded_as_known_is_shown_and_accepted():
    comparison = compare(run_with("fail", known=True), run_with("pass"))
    assert ([str(change) for change in comparison.regressions], comparison.failed) == (
        ["pass → fail (known)"],
        False,
    )


def test_a_whole_missing_backend_is_lost_coverage():
    comparison = compare(run_of(result()), run_of(result(), result(backend="other")))
    assert [change.check.backend for change in comparison.lost_coverage] == ["other"]


@pytest.mark.parametrize("narrowing", [{"selection": ("--op Add",)}, {"shard": "1/2"}])
def test_what_a_run_left_out_on_purpose_is_not_lost(narrowing):
    narrow, both = run_of(result(), **narrowing), (result(), result("b"))
    comparison = compare(narrow, run_of(*both))
    assert (comparison.failed, comparison.not_selected) == (False, 1)
    assert compare(narrow, run_of(*both, **narrowing)).failed
    assert compare(run_of(result(status="unsupported"), **narrowing), run_of(*both)).failed
